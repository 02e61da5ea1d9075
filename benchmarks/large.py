"""How soon 100 MB of text starts training, and in how much memory (Linux and macOS).

python benchmarks/large.py CORPORA
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from running import report

SIZE = 100_000_000


def trial(measure: str, unit: bytes, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "large.txt").open("wb") as file:
            file.writelines([unit] * round(SIZE / len(unit)))
        command = [sys.executable, "-m", "galton", "train", "large.txt", "--seconds", "2", "-o", "model", *options]
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            assert process.stderr and process.stderr.readline().startswith(b"Training")
            started = time.perf_counter() - began
            peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    report(measure, f"starts in {started:.1f} s, peaks at {peak / 1e9:.2f} GB")


if __name__ == "__main__":
    other = Path(sys.argv[1]) / "other"
    plays = (other / "shakespeare-plays.txt").read_bytes()
    trial("Plain English", plays)
    trial("With emoji, which make Python use four bytes a character", plays + "“é” 👋\n".encode())
    trial("French in Windows-1252", (other / "french.txt").read_text(encoding="utf-8").encode("cp1252", "ignore"))
    trial("A list of 14 million names", (other / "makemore-names.txt").read_bytes(), "--lines")
