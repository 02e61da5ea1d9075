"""How soon 100 MB of text starts training, and in how much memory (Linux and macOS).

python benchmarks/large.py CORPORA
"""

import sys
import tempfile
from pathlib import Path

from running import measured, report

SIZE = 100_000_000


def trial(measure: str, unit: bytes, options: str = "") -> None:
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "large.txt").open("wb") as file:
            file.writelines([unit] * round(SIZE / len(unit)))
        started, _, peak = measured(Path(folder), f"train large.txt --seconds 2 -o model {options}")
    report(measure, f"starts in {started:.1f} s, peaks at {peak:.2f} GB")


if __name__ == "__main__":
    other = Path(sys.argv[1]) / "other"
    plays = (other / "shakespeare-plays.txt").read_bytes()
    trial("Plain English", plays)
    trial("With emoji, which make Python use four bytes a character", plays + "“é” 👋\n".encode())
    trial("French in Windows-1252", (other / "french.txt").read_text(encoding="utf-8").encode("cp1252", "ignore"))
    trial("A list of 14 million names", (other / "makemore-names.txt").read_bytes(), "--lines")
