"""The likeliest next words, by a beam search over characters.

A word's chance is that of the board writing all of its letters and then anything that ends it. A mark or a line break
counts as a word, so the chances of all possible words add up to nearly 1.
"""

import re
import unicodedata
from collections.abc import Iterator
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
    """The `count` likeliest words, likeliest first. The beam is widened if it may have missed one."""
    for attempt, least_width in enumerate(writer.beams, 1):
        search = _Search(writer, count, width=max(least_width, 3**attempt * count))
        search.run(place)
        if search.is_complete:
            break
    return search.found


class _Search:
    """One beam search."""

    def __init__(self, writer: Writer, count: int, width: int) -> None:
        self.found: list[NextWord] = []
        self._writer = writer
        self._count = count
        self._width = width
        self._begins_word, self._in_word = word_characters(writer.bins.characters)
        self._bar = 0.0  # the chance that a word must beat to make the list
        self._best_pruned = 0.0  # the highest chance of a prefix that the beam had no room for

    @property
    def is_complete(self) -> bool:
        """Whether nothing that was pruned could have made the list."""
        return self._best_pruned <= self._bar

    def run(self, place: Place) -> None:
        beam = [_Prefix(1.0, "", _begun_word(place.seen), place)]
        while beam:
            longer: list[_Prefix] = []
            for prefix, chances in zip(beam, _chances(self._writer, beam), strict=True):
                longer += self._extend(prefix, chances)
            beam = self._prune(longer)

    def _extend(self, prefix: _Prefix, chances: Floats) -> Iterator[_Prefix]:
        """Note the words that end at a prefix or one character later, and yield the prefixes that go on."""
        has_new_letters = bool(prefix.begun and prefix.addition)
        if has_new_letters:
            self.found.append(NextWord(prefix.begun, float(chances[~self._in_word].sum()), prefix.addition))
        is_letter = self._in_word if prefix.begun else self._begins_word
        for token in np.argsort(-chances)[: self._width].tolist():
            chance = float(chances[token])
            if chance <= self._bar:
                break
            character = self._writer.bins.characters[token]
            addition = prefix.addition + character
            word = prefix.begun + character
            if is_letter[token]:
                longest = 2 if is_wide(character) else LONGEST  # Chinese has no spaces to end a word
                if len(word) >= longest:
                    self.found.append(NextWord(word, chance, addition))
                else:
                    yield _Prefix(chance, addition, word, prefix.place)
            elif addition == " ":
                yield _Prefix(chance, addition, "", prefix.place)
            elif not has_new_letters and character != " ":  # a mark or a line break
                self.found.append(NextWord(character, chance, addition))

    def _prune(self, prefixes: list[_Prefix]) -> list[_Prefix]:
        """Keep the best words, and return the next beam: the best prefixes that could still beat one of them."""
        possible = (word for word in self.found if word.chance > 0)
        self.found = sorted(possible, key=lambda word: -word.chance)[: self._count]
        self._bar = self.found[-1].chance if len(self.found) == self._count else 0
        hopeful = sorted((prefix for prefix in prefixes if prefix.chance > self._bar), reverse=True)
        if len(hopeful) > self._width:
            self._best_pruned = max(self._best_pruned, hopeful[self._width].chance)
        after = self._writer.after
        return [prefix._replace(place=after(prefix.place, prefix.addition[-1])) for prefix in hopeful[: self._width]]


def _begun_word(text: str) -> str:
    """The letters of the word that a text ends in the middle of."""
    begun = _BEGUN.search(text)
    return begun[0] if begun and not is_wide(begun[0][-1]) else ""


def _chances(writer: Writer, beam: list[_Prefix]) -> Floats:
    """The chance of each prefix followed by each token."""
    probs = writer.probs_at([prefix.place for prefix in beam])
    chances: Floats = probs * np.array([prefix.chance for prefix in beam])[:, None]
    return chances


@cache
def word_characters(characters: str) -> tuple[np.typing.NDArray[np.bool], ...]:
    """Which characters can begin a word, and which can go on with one."""
    letters = np.array([unicodedata.category(character)[0] in "LMN" for character in characters])
    return letters, letters | np.isin(list(characters), list(APOSTROPHES))


def is_wide(character: str) -> bool:
    """Whether it is of a script without spaces, such as Chinese. Korean is wide too, but has them."""
    return unicodedata.east_asian_width(character) == "W" and not "가" <= character <= "힣"
