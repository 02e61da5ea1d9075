"""How long posters and films take, as whole commands, and their peak memory (Linux and macOS).

python benchmarks/art.py
"""

import tempfile
from pathlib import Path

from running import measured, report

RENDERS = [
    *(f"-o a.png --style {style}" for style in ("threads", "exposure")),
    *(f"-o a.png --size A2 --style {style}" for style in ("threads", "exposure")),
    "-o a.png --size A1",
    "-o a.mp4 --seconds 15",
    "-o a.mp4 --seconds 3 --size 4k",
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for arguments in RENDERS:
            _, seconds, peak = measured(Path(scratch), f"render --force --seed 1 {arguments}")
            report(f"`{arguments}`", f"{seconds:.1f} s, {peak:.2f} GB")
