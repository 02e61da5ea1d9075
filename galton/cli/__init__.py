"""The command line: it parses, calls and prints.

Each command imports its heavy modules lazily, so that it starts at once.
"""

import os
import sys

from galton.cli import launch, signals  # noqa: F401 (launch notes the time)
lazy from galton.cli.commands import run


def main() -> None:
    # The matrices are small: numpy's threads take longer to start than they save, and would fight torch's in training.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signals.treat_as_ctrl_c()
    sys.exit(run(sys.argv[1:]))
