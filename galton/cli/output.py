"""Results go to standard output, and everything else to standard error."""

import io
import json
import os
import shlex
import subprocess
import sys

from galton_model.text import tidy


def prepare() -> None:
    """A terminal shows what it can of any text, and a file gets all of it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def result(text: str) -> None:
    print(tidy(text), flush=True)


def record(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def notice(text: str) -> None:
    print(tidy(text).replace("\n", " "), file=sys.stderr, flush=True)


def command(*words: str) -> str:
    """A command line that can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
