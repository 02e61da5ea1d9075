"""The command line: it parses, calls and prints.

Each command imports its heavy modules lazily, so that it starts at once.
"""

import gc
import os
import sys

from galton.cli import launch, signals  # noqa: F401 (launch notes the time)
lazy from galton.cli.commands import run

FIRST_COLLECTION = 200_000  # objects. Starting up makes many, and next to no garbage


def main() -> None:
    # The matrices are small: numpy's threads take longer to start than they save, and would fight torch's in training.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _put_off_collecting()
    signals.treat_as_ctrl_c()
    sys.exit(run(sys.argv[1:]))


def _put_off_collecting() -> None:
    """Have the first search for garbage come late, and the rest as usual."""
    usual = gc.get_threshold()
    gc.set_threshold(FIRST_COLLECTION)
    gc.callbacks.append(lambda phase, counts: gc.set_threshold(*usual))
