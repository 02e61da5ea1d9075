"""How long posters and films take, as whole commands, and their peak memory (Linux and macOS).

python benchmarks/art.py CORPORA
"""

import sys
import tempfile
from pathlib import Path

from running import measured, report

RENDERS = [
    *(f"-o a.png --style {style}" for style in ("threads", "exposure", "tapestry", "multiples", "modes")),
    *(f"-o a.png --size A2 --style {style}" for style in ("threads", "exposure", "tapestry")),
    "-o a.png --size A1",
    "-o a.svg",
    "-o a.png --text prose.txt",
    "-o a.mp4 --seconds 10",
    "-o a.mp4 --seconds 40 --sound",
    "-o a.mp4 --seconds 3 --size 4k",
    "-o a.gif --seconds 10",
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "prose.txt").write_bytes((Path(sys.argv[1]) / "other" / "alice.txt").read_bytes()[:30_000])
        for arguments in RENDERS:
            _, seconds, peak = measured(folder, f"render --force --seed 1 {arguments}")
            report(f"`{arguments}`", f"{seconds:.1f} s, {peak:.2f} GB")
