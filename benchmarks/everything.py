"""Every command, view and export, on a usual input and on one ten times as large (Linux and macOS).

python benchmarks/everything.py CORPORA

Each line gives the whole command's seconds and peak memory for both. The second should be at most ten times the first.
"""

import os
import sys
import tempfile
from pathlib import Path

from galton import number_words
from running import measured, report

VIEWS = ("overview", "embeddings", "positions", "attention", "blocks", "output", "training")
COMMANDS = [  # {n:5} is 5 for the usual input, and 50 for the large one
    "--help",
    "info",
    "train prose.txt --seconds 5 -o model --force",
    "train pairs.tsv --task translate --seconds 2 -o model --force",
    "generate --length {n:500}",
    "next wherefore --count {n:5}",
    "read prose.txt",
    "eval prose.txt",
    "eval prose.txt -m blanks",
    "eval pairs.tsv -m numbers",
    "fill {line}",
    "translate forty-two",
    "embed prose.txt -o a.png --force",
    "render --force -o a.png --text prose.txt",
    "render --force -o a.svg --text prose.txt",
    "render --force -o a.png --text prose.txt --style exposure",
    "render --force -o a.png --style tapestry --length {n:300}",
    "render --force -o a.png --style multiples --length {n:12}",
    "render --force -o a.png --style modes --length {n:40}",
    "render --force -o a.pdf --text prose.txt --style wreath",
    "render --force -o a.mp4 --sound --seconds {n:3}",
    "render --force -o a.gif --seconds {n:3}",
    *(f"render --force -o a.png --view {view} --length {{n:25}}" for view in VIEWS),
]


class Times(int):
    def __format__(self, usual: str) -> str:
        return str(self * int(usual))


def timed(folder: Path, command: str, times: int, prose: str) -> str:
    (folder / "prose.txt").write_text(prose[: 3000 * times], encoding="utf-8")
    pairs = number_words.pairs(1000 * times, held_out=False)
    (folder / "pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8")
    _, seconds, peak = measured(folder, command.format(n=Times(times), line="the-qu_ck-br_wn-f_x," * 2 * times))
    return f"{seconds:.2f} s, {peak:.2f} GB"


if __name__ == "__main__":
    prose = (Path(sys.argv[1]) / "other" / "alice.txt").read_text(encoding="utf-8")[50_000:]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GALTON_HOME"] = scratch
        for command in COMMANDS:
            scales = (1, 10) if "{" in command or ".txt" in command or ".tsv" in command else (1,)
            report(f"`{command}`", " | ".join(timed(Path(scratch), command, times, prose) for times in scales))
