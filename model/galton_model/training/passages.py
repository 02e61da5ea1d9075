"""A text as a token model learns it: in whole sentences or lines, of which a few are held out."""

import re
from collections.abc import Callable, Iterator
from itertools import cycle

import numpy as np

from galton_model.text import punctuation
from galton_model.text.alphabet import Alphabet
from galton_model.text.pieces import Pieces
from galton_model.training.dataset import Dataset
from galton_model.training.holdout import split_lines

LONGEST_UNIT = 400  # characters, after which a sentence that hasn't ended is cut
CHARACTERS_PER_TOKEN = 8  # at most, in practice, so that a row needn't encode more text than it can hold
ROW_SHARES = (1, 0.25, 0.25, 0.25, 0.25)  # of the longest row, that each has in turn

type Encode = Callable[[str], list[int]]

_LINE = re.compile(rf"\S[^\n]{{0,{LONGEST_UNIT}}}\s*")
_SENTENCE = re.compile(rf"\S[^\n]{{0,{LONGEST_UNIT}}}?(?:{punctuation.SENTENCE_END}|(?=\n))\s*|{_LINE.pattern}")


def in_units(
    text: str, alphabet: Alphabet, *, is_list: bool, by_lines: bool, holdout: float | None, unseen: float
) -> Dataset:
    """Cut a text into lines or else sentences, each with the white space after it, and hold some out."""
    spans = np.array([found.span() for found in (_LINE if by_lines else _SENTENCE).finditer(text)], np.int32)
    units = Pieces.between(alphabet.encode(alphabet.nearest(text)), *spans.T)
    split = split_lines(units, None if is_list else units, holdout, unseen)
    return Dataset(alphabet, is_list, split.training, split.held_out, split.unseen, split.gaps)


def texts_of(units: Pieces, text: str, *, is_list: bool) -> list[str]:
    """The units as the text has them. An item of a list ends with just one newline."""
    texts = [text[start : end - 1] for start, end in zip(units.starts.tolist(), units.ends.tolist(), strict=True)]
    return [f"{each.rstrip()}\n" for each in texts] if is_list else texts


def rows(
    units: list[str], encode: Encode, length: int, random: np.random.Generator, *, is_list: bool
) -> Iterator[list[int]]:
    """Yield rows of at most `length` tokens without end. Each begins as writing will, at the start of a unit.

    An item of a list stands alone. Any other row runs on through the units that follow, and wraps round. Most rows
    are short, since it is at a beginning that a base most wants to write a web page.
    """
    lengths = cycle(round(share * length) for share in ROW_SHARES)
    while True:
        for first in random.permutation(len(units)).tolist():
            passage = units[first]
            following = first + 1
            while not is_list and len(passage) < CHARACTERS_PER_TOKEN * length:
                passage += units[following % len(units)]
                following += 1
            yield encode(passage)[: length if is_list else next(lengths)]
