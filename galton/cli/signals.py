"""Stopping in good order when the terminal is closed, the user logs out, or the process is told to end."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from galton.jobs.signals import STOP_SIGNALS

INTERRUPTED = 130  # the exit status


def treat_as_ctrl_c() -> None:
    """Make each of the `STOP_SIGNALS` do what Ctrl-C does at that moment."""
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
    stopping = threading.Event()

    def stop(number: int, frame: FrameType | None) -> None:
        if signal.Signals(number).name == "SIGHUP":
            _silence(terminals)
        if stopping.is_set():  # a closing terminal sends two, and the second must not cut the tidying short
            return
        stopping.set()
        handler = signal.getsignal(signal.SIGINT)
        if not callable(handler):  # in the background of a script, Ctrl-C is ignored
            handler = signal.default_int_handler
        handler(number, frame)

    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(number, stop)


@contextmanager
def on_ctrl_c(action: Callable[[], object] = lambda: None) -> Iterator[threading.Event]:
    """Within the block, Ctrl-C raises nothing. It sets the event that is yielded, and calls `action`."""
    interrupted = threading.Event()

    def interrupt(number: int, frame: FrameType | None) -> None:
        interrupted.set()
        action()

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)


def _silence(descriptors: list[int]) -> None:
    """Send output nowhere, since writing to a terminal that has closed is an error."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
