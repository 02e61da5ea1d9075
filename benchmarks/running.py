"""Running Galton as a user does."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


def galton(folder: Path, arguments: str) -> dict[str, Any]:
    """The last record of a command run in `folder`, with the whole command's seconds as `wall`."""
    command = [sys.executable, "-m", "galton", *arguments.split(), "--json"]
    environment, began = os.environ | {"GALTON_HOME": str(folder)}, time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=True)
    return {"wall": time.perf_counter() - began, **json.loads(done.stdout.splitlines()[-1])}


def report(measure: str, figure: str) -> None:
    print(f"| {measure} | {figure} |", flush=True)
