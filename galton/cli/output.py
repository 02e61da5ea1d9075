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

lazy import pygame
lazy from rich.console import Console
lazy from rich.progress import Progress

from galton import model_store
from galton_model.text.cleaning import tidy

LOG_SECONDS = 5.0
_FLAGS = frozendict(start="from", source="from", replace="force", words="text")  # where Python has another name


def prepare() -> None:
    """Set the streams up for any text. A terminal shows what it can of it, and a file gets all of it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def log_faults() -> None:
    """Without a console, send tracebacks to a file in the user's folder."""
    if sys.stderr is None:
        model_store.home().mkdir(parents=True, exist_ok=True)
        logging.basicConfig(
            handlers=[logging.FileHandler(model_store.home() / "faults.log", encoding="utf-8", delay=True)]
        )


def fault(error: Exception) -> None:
    """Report a crash if there is no console, where Python's own report would go nowhere."""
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
    """Say what went wrong: in a message box, if the program was started from a shortcut and has no console."""
    if sys.stderr is None:
        pygame.display.message_box("Galton", tidy(text), "error")
    else:
        notice(f"galton: {text}")


@contextmanager
def progress(doing: str) -> Iterator[Callable[[float], None]]:
    """Show progress: as a bar in a terminal, and in a log as a line every few seconds."""
    console = Console(stderr=True)
    logged = time.monotonic()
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
    return "--" + _FLAGS.get(field, field).replace("_", "-")


def command(*words: str) -> str:
    """A command line that can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
