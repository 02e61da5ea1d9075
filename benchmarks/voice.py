"""Whether the writing is new, spelt right and made of the text's own words, beside a word-level Markov chain's.

python benchmarks/voice.py TEXT[:CHARACTERS][:WORD_LIST,...]...

It needs markovify. A word list has a word on each line, as Debian's in /usr/share/dict do.
"""

import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

lazy import markovify

from galton import model_store
from galton.writing.options import Options
from galton.writing.texts import texts
from galton.writing.writers import writer_for
from galton_model.model import Model
from galton_model.text.copying import RUN, copied
from judge import bits
from running import galton, report

PIECES, PIECE = 20, 500  # of a sample
RECENT = 300  # characters, within which a repeated run is a loop
JUDGE = "HuggingFaceTB/SmolLM2-135M"
ENGLISH = "american-english-large,british-english-large"
WORD = re.compile(r"[^\W\d_]+")


def sample_of(model: Model, seed: int = 1) -> str:
    return "\n".join(map(str, texts(writer_for(model, Options(seed=seed)), PIECE, PIECES)))


def markov_sample(text: str) -> str:
    random.seed(1)
    chain = markovify.Text(text, state_size=1, well_formed=False)
    sample = ""
    while len(sample) < PIECES * PIECE:
        sample += chain.make_sentence(test_output=False) + " "
    return sample


def shares(text: str, sample: str, dictionary: set[str]) -> dict[str, float]:
    """docs/measurements.md defines them. Each is a percentage."""
    text = " ".join(text.split())
    sample = " ".join(sample.split())
    known = set(WORD.findall(text.lower()))
    words = WORD.findall(sample)
    mid_sentence = set(re.findall(r"(?<=[^\W\d_][ ,]) ?([^\W\d_]+)", sample))
    looped = {
        place
        for start in range(len(sample) - RUN + 1)
        if sample[start : start + RUN] in sample[max(0, start - RECENT) : start + RUN - 1]
        for place in range(start, start + RUN)
    }

    def share_of_words(counts: Callable[[str, bool], bool]) -> float:
        return sum(counts(w, w.lower() in dictionary) for w in words if w.lower() not in known) / len(words)

    long = [word.lower() for word in words if len(word) >= 5]
    found = {
        "copied": float(copied(sample, text).mean()),
        "looped": len(looped) / len(sample),
        "strangers": share_of_words(lambda word, listed: word[0].isupper() and (word in mid_sentence or not listed)),
        "misspelt": share_of_words(lambda word, listed: word[0].islower() and not listed),
        "not words": share_of_words(lambda word, listed: not listed),
        "own": sum(word in known for word in long) / len(long),
    }
    return {name: round(100 * share, 2) for name, share in found.items()}


def read_dictionary(names: str) -> set[str]:
    """English lists capitalise only names, which are left out. German ones capitalise every noun."""
    words = [word for name in names.split(",") for word in Path("/usr/share/dict", name).read_text("utf-8").split()]
    return {word.lower() for word in words if word.islower() or "english" not in names}


def main(*cases: str) -> None:
    for case in cases:
        file, length, lists = [*case.split(":"), "", ""][:3]
        text = Path(file).read_text(encoding="utf-8")[: int(length) if length else None]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "text.txt").write_text(text, encoding="utf-8")
            run = galton(Path(folder), "train text.txt")
            ours = sample_of(model_store.load(Path(folder, run["model"])))
        dictionary = read_dictionary(lists or ENGLISH)
        for writer, sample in ((f"from {run['from']}, {run['wall']:.1f} s", ours), ("markovify", markov_sample(text))):
            figures = shares(text, sample, dictionary) | {"bits": round(bits(sample, JUDGE), 2)}
            report(f"{Path(file).name}, {len(text):,} characters: {writer}", str(figures))
        print(ours[:PIECE])


if __name__ == "__main__":
    main(*sys.argv[1:])
