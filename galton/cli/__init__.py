"""The command line: it parses, calls and prints.

Each command imports what it needs when it runs, so that it starts at once.
"""

import os
import signal
import sys
from types import FrameType

from galton.cli import launch  # noqa: F401 (it notes the time)


def main() -> None:
    # The matrices are small: numpy's threads take longer to start than they save, and would fight torch's in training.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, _interrupt)
    from galton.cli.commands import run

    sys.exit(run(sys.argv[1:]))


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Stop as tidily as on Ctrl-C, even in the background of a script, where that is ignored."""
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(number, frame)
