"""Running Python in a process of its own."""

import os
import subprocess
import sys


def galton_process(*arguments, **environment):
    environment = {name: value for name, value in (os.environ | environment).items() if value is not None}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, encoding="utf-8")
