"""Hash the texts of the bundled models, whose own files can't change, and the words of English.

python model/hash_bundled.py assets/hashes.safetensors --shakespeare plays.txt --names names.txt --english BOOK...

Suggestions use them to leave out copies and non-words.
"""

import argparse
from collections import Counter
from pathlib import Path

import safetensors.numpy

from galton_model.text.hashes import WORD, TextHashes, words_in
from galton_model.text.reading import read_text

FEWEST_USES = 2  # of a word, since one that comes only once may be a misprint


def ordinary_words(text: str) -> set[str]:
    """The words that a text writes in lower case, which leaves out names."""
    uses = Counter(word for word in WORD.findall(text) if word.islower() or word.startswith(("I'", "I’")))
    return {"i", *words_in(" ".join(word for word, count in uses.items() if count >= FEWEST_USES))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--shakespeare", type=Path, required=True)
    parser.add_argument("--names", type=Path, required=True)
    parser.add_argument("--english", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()
    plays = read_text([arguments.shakespeare])
    hashes = {
        "shakespeare": TextHashes.of(plays, is_list=False, longest_prose=len(plays)),
        "names": TextHashes.of(read_text([arguments.names]), is_list=True),
        "english": TextHashes.of_entries(ordinary_words(read_text(arguments.english))),
    }
    tensors = {name: each.bits for name, each in hashes.items()}
    arguments.output.write_bytes(safetensors.numpy.save(tensors))


if __name__ == "__main__":
    main()
