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
    environment = os.environ | {"GALTON_HOME": str(folder)}
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=True)
    return {"wall": time.perf_counter() - began, **json.loads(done.stdout.splitlines()[-1])}


def measured(folder: Path, arguments: str) -> tuple[float, float, float]:
    """A command's seconds until its first notice and until its end, and its peak memory in GB (not on Windows)."""
    command = [sys.executable, "-m", "galton", *arguments.split()]
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        notices = process.stderr.readline()
        first = time.perf_counter() - began
        notices += process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, notices
    return first, time.perf_counter() - began, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def report(measure: str, figure: str) -> None:
    print(f"| {measure} | {figure} |", flush=True)
