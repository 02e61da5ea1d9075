"""Whether a model finishes a name that it has only just read, with every head and without the one that matters most.

python benchmarks/copying.py CORPORA MODEL...
"""

import random
import sys
from pathlib import Path

from galton import model_store
from galton_model.activations import Inspection, inspect
from running import report

SENTENCE = "\nThe dog was called {}. Come here, {}"
NAMES = 300


def main(corpora: str, *models: str) -> None:
    everyone = Path(corpora, "other", "first-names.txt").read_text(encoding="utf-8").title().split()
    names = random.Random(0).sample([name for name in everyone if len(name) >= 3], NAMES)
    cases = []  # a sentence that breaks off in a name, and the next letter
    for name in names:
        cut = max(2, len(name) - 2)
        cases.append((SENTENCE.format(name, name[:cut]), name[cut]))
    for model in map(model_store.load_checkpoint, models):
        seen = inspect(model, Inspection(SENTENCE.format("Wimzo", "Wim")))
        characters = model.card.alphabet.characters
        report(f"{model.name}: z after Wim", f"{seen.probs[characters.index('z')]:.1%}")
        for off in ([], [seen.head.place]):
            right = sum(characters[model.predictor(off)([text])[0].argmax()] == letter for text, letter in cases)
            report(f"{model.name}: names right, with {off or 'no head'} off", f"{right / NAMES:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
