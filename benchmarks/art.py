"""How long posters and films take, as whole commands, and their peak memory (Linux and macOS).

python benchmarks/art.py
"""

import tempfile
from pathlib import Path

from galton import model_store
from running import measured, report

RENDERS = [
    *(f"-o a.png --style {style}" for style in ("threads", "exposure")),
    *(f"-o a.png --size A2 --style {style}" for style in ("threads", "exposure")),
    "-o a.png --size A1",
    "-o a.png --style meadow --text sixty-words.txt",
    "-o a.png --style tree --text names.txt",
    "-o a.png --style wreath --text book.txt",
    "-o a.pdf --style exposure",
    "-o a.svg --style exposure --pens 4",
    "-o a.mp4 --seconds 15",
    "-o a.mp4 --seconds 3 --size 4k",
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sample = model_store.SAMPLE.read_text(encoding="utf-8")
        texts = {
            "sixty-words": " ".join(sample.split()[:60]),
            "names": "Sam & Alex",
            "book": sample * (10**6 // len(sample)),
        }
        for name, text in texts.items():
            Path(scratch, f"{name}.txt").write_text(text, encoding="utf-8")
        for arguments in RENDERS:
            _, seconds, peak = measured(Path(scratch), f"render --force --seed 1 {arguments}")
            report(f"`{arguments}`", f"{seconds:.1f} s, {peak:.2f} GB")
