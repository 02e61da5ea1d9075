"""How well and how fast Galton learns and writes, beside a plain GPT timed in the same run.

python benchmarks/learning.py CORPORA [shakespeare long names starts writing]
"""

import random
import sys
import tempfile
from pathlib import Path

from baseline import Baseline
from running import galton, report

PARTS = ("shakespeare", "long", "names", "starts", "writing")


def split(folder: Path, text: str, at: int | None = None) -> tuple[str, str]:
    """Galton trains on one file and is scored on another, which it never gets."""
    at = at or len(text) * 9 // 10
    for name, part in (("train.txt", text[:at]), ("test.txt", text[at:])):
        (folder / name).write_text(part, encoding="utf-8")
    return text[:at], text[at:]


def trial(folder: Path, measure: str, training: str, scoring: str = "") -> None:
    run = galton(folder, f"train train.txt --holdout 0 -o model --force {training}")
    loss = galton(folder, f"eval test.txt -m model {scoring}")["loss"]
    report(measure, f"{loss:.3f} from {run['from']}, in {run['seconds']:.1f} s ({run['wall']:.1f} s in all)")


def starts(folder: Path, corpora: Path) -> None:
    """The default start against a start from scratch, on texts of other kinds."""
    alice, french, russian, chinese = (
        (corpora / "other" / f"{name}.txt").read_text(encoding="utf-8")
        for name in ("alice", "french", "russian", "chinese")
    )
    code = "".join(
        path.read_text(encoding="utf-8") for path in sorted(Path(random.__file__).parent.glob("asyncio/*.py"))
    )
    texts = {
        "Alice, 2 KB": (alice[:6000], 2000),
        "Alice, 20 KB": (alice[:30_000], 20_000),
        "French": (french, None),
        "Russian": (russian, None),
        "Chinese": (chinese, None),
        "Python's asyncio": (code, None),
    }
    for name, (text, at) in texts.items():
        split(folder, text, at)
        trial(folder, f"{name}, default start", "--seconds 10")
        trial(folder, f"{name}, from scratch", "--seconds 10 --from scratch")


def writing(folder: Path, baseline: Baseline) -> None:
    """Time writing, without start-up. Galton's start-up is the time of the same command with one character."""
    peer = baseline.rate(5000)
    report("Baseline's writing", f"{peer:,.0f} characters a second")
    for context in (64, 256):
        galton(folder, f"train train.txt --steps 200 --layers 4 --width 128 --context {context} -o model --force")
        for count in (1, 32):
            start_up, whole = (
                min(galton(folder, f"generate -m model --count {count} --length {length}")["wall"] for _ in range(3))
                for length in (1, 5001)
            )
            rate = 5000 * count / (whole - start_up)
            report(f"generate, context {context}, --count {count}", f"{rate:,.0f} a second, {rate / peer:.1f}×")


def main(corpora: Path, parts: tuple[str, ...], folder: Path) -> None:
    plays = (corpora / "tinyshakespeare.txt").read_text(encoding="utf-8")
    training, test = split(folder, plays)
    baseline = Baseline(plays)
    if {"shakespeare", "long", "names"} & {*parts}:
        recipe = baseline.learn(training)
        report("Baseline, pieces of 64", f"{baseline.loss(test):.3f} in {recipe:.1f} s, which is one recipe")
    if "shakespeare" in parts:
        for share, window in ((0.01, 64), (0.6, 256), (1, 256)):
            options = f"--from scratch --seconds {share * recipe}"
            trial(folder, f"{share} recipes, pieces of {window}", options, f"--window {window}")
    if "long" in parts:
        trial(folder, "10 recipes, pieces of 256", f"--from scratch --seconds {10 * recipe}", "--window 256")
    if "writing" in parts:
        writing(folder, baseline)
    if "names" in parts:
        names = (corpora / "other" / "makemore-names.txt").read_text(encoding="utf-8").split()
        random.Random(0).shuffle(names)
        split(folder, "\n".join(names), len("\n".join(names[:-1000])))
        trial(folder, "Names, 1 recipe", f"--lines --from scratch --seconds {recipe}")
    if "starts" in parts:
        starts(folder, corpora)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), tuple(sys.argv[2:]) or PARTS, Path(scratch))
