"""The signals that ask a process to end, and how a job's process outlasts them."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

# Windows has no SIGHUP, and sends SIGBREAK when its console closes.
STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def stop_signals_ignored() -> Iterator[None]:
    """Carry on through them. They reach a whole group of processes, and the parent decides what becomes of a job."""
    before = {number: signal.signal(number, signal.SIG_IGN) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
