"""A model's vocabulary: the characters that it knows, and the token that stands for each."""

import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from galton_model.text.cleaning import CHUNK, NOT_TEXT

type Tokens = NDArray[np.int16]

MOST_CHARACTERS = 8000
MOST_NAMED = 12  # of the unknown characters, in a notice
ASCII = "".join(map(chr, range(128)))  # the textbook's alphabet, in which a character's token is its code
_PLAIN_FORMS = str.maketrans("‘’‚“”„«»‐‑–—−\tßæœøłđÆŒØŁĐ", "'''" + '"""""' + "----- saooldAOOLD")


@dataclass(frozen=True)
class Alphabet:
    """A character's token is its index in `characters`. An alphabet grows only at its end, so tokens never change."""

    characters: str = "\n"

    def __post_init__(self) -> None:
        distinct = len(set(self.characters)) == len(self)
        has_newline = "\n" in self.characters  # a text begins after one, and an item of a list ends with one
        is_text = not NOT_TEXT.search(self.characters.removeprefix(ASCII))
        if not (distinct and has_newline and is_text and len(self) <= MOST_CHARACTERS):
            raise ValueError("not an alphabet")

    def __len__(self) -> int:
        return len(self.characters)

    @cached_property
    def token_of(self) -> dict[str, int]:
        return {character: token for token, character in enumerate(self.characters)}

    def grown(self, text: str) -> Alphabet:
        """This alphabet and the new characters of `text`, or the commonest of them if they don't all fit."""
        counts = np.zeros(sys.maxunicode + 1, np.int64)
        for points in _code_points(text):
            tally = np.bincount(points)
            counts[: len(tally)] += tally
        new = [point for point in np.flatnonzero(counts).tolist() if chr(point) not in self.token_of]
        kept = sorted(new, key=lambda point: -counts[point])[: MOST_CHARACTERS - len(self)]
        return Alphabet(self.characters + "".join(map(chr, sorted(kept))))

    def encode(self, text: str) -> Tokens:
        """The newline with which every text begins, and then the tokens of its known characters."""
        table = np.full(sys.maxunicode + 1, -1, np.int16)
        table[list(map(ord, self.characters))] = np.arange(len(self))
        tokens = np.full(len(text) + 1, self.token_of["\n"], np.int16)
        count = 1
        for points in _code_points(text):
            found = table[points]
            known = found[found >= 0]
            tokens[count : count + len(known)] = known
            count += len(known)
        return tokens[:count]

    def decode(self, tokens: Tokens) -> str:
        return "".join(map(self.characters.__getitem__, tokens.tolist()))

    def notice(self, text: str) -> str:
        """A sentence about the characters of `text` that a model of this alphabet doesn't know, if there are any."""
        unknown = [character for character in self.unknown(text) if unicodedata.category(character) != "Zs"]  # spaces
        if not unknown:
            return ""
        named = " ".join(map(repr, unknown[:MOST_NAMED]))
        if len(unknown) > MOST_NAMED:
            named += " and others"
        return f"This model never saw {named}, so it reads the nearest that it knows, or nothing."

    def known(self, text: str) -> str:
        """`text` without the characters that are not in the alphabet."""
        return "".join(character for character in text if character in self.token_of)

    def nearest(self, text: str, otherwise: str = "") -> str:
        """`text` with each unknown character in its plain form or its other case, or failing those as `otherwise`."""

        def known_form(character: str) -> str:
            forms = character.swapcase(), plain_form(character), plain_form(character).swapcase()
            return next((form for form in forms if form in self.token_of), otherwise)

        return text.translate({ord(character): known_form(character) for character in self.unknown(text)})

    def unknown(self, text: str) -> str:
        """The characters of `text` that are not in the alphabet, once each."""
        return "".join(character for character in dict.fromkeys(text) if character not in self.token_of)


def plain_form(character: str) -> str:
    """A character as a typewriter would have it: é is e, and ’ is '."""
    return unicodedata.normalize("NFKD", character.translate(_PLAIN_FORMS))[0]


def _code_points(text: str) -> Iterator[NDArray[np.uint32]]:
    for start in range(0, len(text), CHUNK):
        yield np.frombuffer(text[start : start + CHUNK].encode("utf-32-le"), "<u4")
