"""Where the self-contained app starts."""

import multiprocessing

from galton.cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # a job's process is this same program
    main()
