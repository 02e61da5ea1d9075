"""The command line: it parses, calls and prints.

Each command imports what it needs when it runs, so that it starts at once.
"""

import os
import sys

from galton.cli import launch, signals  # noqa: F401 (launch notes the time)


def main() -> None:
    # The matrices are small: numpy's threads take longer to start than they save, and would fight torch's in training.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signals.treat_as_ctrl_c()
    from galton.cli.commands import run

    sys.exit(run(sys.argv[1:]))
