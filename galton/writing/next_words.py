"""The likeliest next words, by a beam search over characters.

A word's chance is that of the board writing all of its letters and then anything that ends it. A mark or a line break
counts as a word, so the chances of all possible words add up to nearly 1.
"""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from galton.board.pegs import Floats
from galton.writing.drop import Place
from galton.writing.writer import Writer

LONGEST = 24  # characters
MOST_WORDS = 100
APOSTROPHES = "'’"  # inside a word, they are part of it
_BEGUN = re.compile(rf"\w[\w{APOSTROPHES}]{{0,{LONGEST}}}\Z")


class NextWord(NamedTuple):
    word: str  # whole, though the text may have its first letters already
    chance: float
    addition: str  # to the text


class _Prefix(NamedTuple):
    chance: float
    addition: str
    begun: str  # of the word
    place: Place


def next_words(writer: Writer, place: Place, count: int) -> list[NextWord]:
    """Likeliest first. The beam is widened if it left out a prefix that could have made the list."""
    for widening, width in enumerate(writer.beams):
        words, complete = _search(writer, place, count, max(width, 3 ** (widening + 1) * count))
        if complete:
            break
    return words


def _search(writer: Writer, place: Place, count: int, width: int) -> tuple[list[NextWord], bool]:
    characters, begun = writer.bins.characters, _BEGUN.search(place.seen)
    letters, in_word = kinds(characters)
    beam = [_Prefix(1.0, "", begun[0] if begun and not is_wide(begun[0][-1]) else "", place)]
    found: list[NextWord] = []
    bar = pruned = 0.0  # the chance that makes the list, and the highest that was left out
    while beam:
        longer = []
        for prefix, probs in zip(beam, _chances(writer, beam), strict=True):
            if prefix.begun and prefix.addition:
                found.append(NextWord(prefix.begun, float(probs[~in_word].sum()), prefix.addition))
            for token in np.argsort(-probs)[:width].tolist():
                character, chance = characters[token], float(probs[token])
                addition, word = prefix.addition + character, prefix.begun + character
                if chance <= bar:
                    break
                if (in_word if prefix.begun else letters)[token]:
                    if len(word) >= (2 if is_wide(character) else LONGEST):  # Chinese has no spaces to end a word
                        found.append(NextWord(word, chance, addition))
                    else:
                        longer.append(_Prefix(chance, addition, word, prefix.place))
                elif addition == " ":
                    longer.append(_Prefix(chance, addition, "", prefix.place))
                elif not (prefix.begun and prefix.addition) and character != " ":
                    found.append(NextWord(character, chance, addition))
        found = sorted((word for word in found if word.chance > 0), key=lambda word: -word.chance)[:count]
        bar = found[-1].chance if len(found) == count else 0
        longer = sorted((prefix for prefix in longer if prefix.chance > bar), reverse=True)
        pruned = max(pruned, longer[width].chance if len(longer) > width else 0)
        beam = [prefix._replace(place=writer.after(prefix.place, prefix.addition[-1])) for prefix in longer[:width]]
    return found, pruned <= bar


def _chances(writer: Writer, beam: list[_Prefix]) -> Floats:
    """Of each prefix followed by each token."""
    probs = writer.probs_at([prefix.place for prefix in beam])
    chances: Floats = probs * np.array([prefix.chance for prefix in beam])[:, None]
    return chances


@cache
def kinds(characters: str) -> tuple[np.typing.NDArray[np.bool], ...]:
    """Which can begin a word, and which can go on with one."""
    letters = np.array([unicodedata.category(character)[0] in "LMN" for character in characters])
    return letters, letters | np.isin([*characters], [*APOSTROPHES])


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) == "W" and not "가" <= character <= "힣"
