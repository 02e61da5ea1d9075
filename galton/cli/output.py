"""Results go to standard output, and everything else to standard error."""

import io
import json
import logging
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from galton import model_store
from galton_model.text.cleaning import tidy

LOG_SECONDS = 5.0


def prepare() -> None:
    """A terminal shows what it can of any text, and a file gets all of it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def log_faults() -> None:
    """Tracebacks go to standard error; or without a console, to a file in the user's folder."""
    if sys.stderr is None:
        model_store.home().mkdir(parents=True, exist_ok=True)
        logging.basicConfig(
            handlers=[logging.FileHandler(model_store.home() / "faults.log", encoding="utf-8", delay=True)]
        )


def fault(error: Exception) -> None:
    """Without a console, Python's own report of a crash would go nowhere."""
    if sys.stderr is None:
        logging.getLogger(__name__).critical("Galton stopped", exc_info=error)
        trouble(f"Galton stopped through a fault of its own. The details are in {model_store.home() / 'faults.log'}")


def result(text: str) -> None:
    print(tidy(text), flush=True)


def record(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def notice(text: str) -> None:
    if text:
        print(tidy(text).replace("\n", " "), file=sys.stderr, flush=True)


def trouble(text: str) -> None:
    """Started from a shortcut on Windows, a program has no console to say it in."""
    if sys.stderr is None:
        import pygame

        pygame.display.message_box("Galton", tidy(text), "error")
    else:
        notice(f"galton: {text}")


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    """A bar in a terminal, and in a log a line every few seconds."""
    from rich.console import Console
    from rich.progress import Progress

    console, logged = Console(stderr=True), time.monotonic()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(doing, total=1)

        def report(share: float) -> None:
            nonlocal logged
            bar.update(task, completed=share)
            if not console.is_terminal and time.monotonic() - logged > LOG_SECONDS:
                logged = time.monotonic()
                notice(f"{doing}: {share:.0%}")

        yield report


def flag(field: str) -> str:
    """How the command line spells one of the library's options."""
    return "--" + {"start": "from", "source": "from", "replace": "force", "words": "text"}.get(field, field).replace(
        "_", "-"
    )


def command(*words: str) -> str:
    """A command line that can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
