"""The likeliest next words, by a beam search over characters.

A word's chance is that of the board writing all of its letters and then anything that ends it. A mark or a line break
counts as a word, so the chances of all possible words add up to nearly 1.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from galton.board.pegs import Floats
from galton.writing.drop import Place
from galton.writing.writer import Writer
from galton_model.tokens.context import OTHER

LONGEST = 24  # characters
MOST_WORDS = 100
FAINTEST_WANTED = 1e-9  # the chance of a prefix, below which not even a wanted word is followed
APOSTROPHES = "'’"  # inside a word, they are part of it
_BEGUN = re.compile(rf"\w[\w{APOSTROPHES}]{{0,{LONGEST}}}\Z")


class NextWord(NamedTuple):
    word: str  # whole, though the text may have its first letters already
    chance: float
    addition: str  # to the text


@dataclass(frozen=True, eq=False)
class Prefix:
    """The first characters of what comes next. A token model can reach the same ones in several ways."""

    chance: float
    addition: str  # to the text
    begun: str  # of the word
    place: Place
    parent: Prefix | None = None
    token: int = -1  # that led here from the parent
    share: float = 1.0  # of that token's chance, which came this way


class Ending(NamedTuple):
    """A whole word."""

    word: str
    chance: float
    prefix: Prefix
    token: int | None  # the mark that it is, or its last letter. If None, any character that ends the prefix


def next_words(writer: Writer, place: Place, count: int) -> list[NextWord]:
    """The `count` likeliest words, likeliest first. The beam is widened if it may have missed one."""
    for attempt, least_width in enumerate(writer.beams, 1):
        search = Search(writer, count, width=max(least_width, 3**attempt * count))
        search.run(place)
        if search.is_complete:
            break
    return [NextWord(ending.word, ending.chance, search.addition_of(ending)) for ending in search.found]


class Search:
    """One beam search."""

    def __init__(
        self, writer: Writer, count: int, width: int, *, as_written: bool = False, wanted: Collection[str] = ()
    ) -> None:
        """The prefixes are read as if typed, or else `as_written` by balls. `wanted` words are found however rare."""
        self.found: list[Ending] = []
        self._writer = writer
        self._count = count
        self._width = width
        self._as_written = as_written
        self._wanted = wanted
        self._begins_word, self._in_word = word_characters(writer.bins.characters)
        self._bar = 0.0  # the chance that a word must beat to make the list
        self._best_pruned = 0.0  # the highest chance of a prefix that the beam had no room for

    @property
    def is_complete(self) -> bool:
        """Whether nothing that was pruned could have made the list."""
        return self._best_pruned <= self._bar

    def addition_of(self, ending: Ending) -> str:
        last = "" if ending.token is None else self._writer.bins.characters[ending.token]
        return ending.prefix.addition + last

    def run(self, place: Place) -> None:
        ends_word = self._as_written and place.word_ended
        beam = [Prefix(1.0, "", "" if ends_word else _begun_word(place.seen), place)]
        while beam:
            probs = self._writer.probs_at([prefix.place for prefix in beam])
            if ends_word:
                probs = given_no_letter(probs, self._writer.bins.characters)
                ends_word = False
            longer: list[Prefix] = []
            for prefix, row in zip(beam, probs, strict=True):
                longer += self._extend(prefix, prefix.chance * row)
            beam = self._prune(longer)

    def _extend(self, prefix: Prefix, chances: Floats) -> Iterator[Prefix]:
        """Note the words that end at a prefix or one character later, and yield the prefixes that go on."""
        has_new_letters = bool(prefix.begun and prefix.addition)
        if has_new_letters:
            self.found.append(Ending(prefix.begun, float(chances[~self._in_word].sum()), prefix, None))
        is_letter = self._in_word if prefix.begun else self._begins_word
        likeliest = np.argsort(-chances)[: self._width]
        likely = likeliest[chances[likeliest] > self._bar].tolist()
        for token in dict.fromkeys(likely + self._towards_wanted(prefix)):
            chance = float(chances[token])
            character = self._writer.bins.characters[token]
            addition = prefix.addition + character
            word = prefix.begun + character
            if is_letter[token]:
                longest = 2 if is_wide(character) else LONGEST  # Chinese has no spaces to end a word
                if len(word) >= longest:
                    self.found.append(Ending(word, chance, prefix, token))
                else:
                    yield Prefix(chance, addition, word, prefix.place, prefix, token)
            elif addition == " ":
                yield Prefix(chance, addition, "", prefix.place, prefix, token)
            elif not has_new_letters and character != " ":  # a mark or a line break
                self.found.append(Ending(character, chance, prefix, token))

    def _towards_wanted(self, prefix: Prefix) -> list[int]:
        """The tokens by which a prefix can go on to a wanted word."""
        begun = prefix.begun
        characters = [word[len(begun) : len(begun) + 1] for word in self._wanted if word.startswith(begun)]
        if self._wanted and not prefix.addition:
            characters += [" ", *(word[0] for word in self._wanted)]
        token_of = self._writer.card.alphabet.token_of
        return [token_of[character] for character in characters if character in token_of]

    def _prune(self, prefixes: list[Prefix]) -> list[Prefix]:
        """Keep the best words, and return the next beam: the best prefixes that could still beat one of them."""
        possible = sorted((ending for ending in self.found if ending.chance > 0), key=lambda ending: -ending.chance)
        self.found = possible[: self._count] + [each for each in possible[self._count :] if each.word in self._wanted]
        self._bar = possible[self._count - 1].chance if len(possible) >= self._count else 0
        hopeful = self._best(prefixes)
        return self._best([onward for prefix in hopeful for onward in self._moved_on(prefix)])

    def _best(self, prefixes: list[Prefix]) -> list[Prefix]:
        ranked = sorted(prefixes, key=lambda prefix: (prefix.chance, prefix.addition), reverse=True)
        hopeful = [prefix for prefix in ranked if prefix.chance > self._bar]
        if len(hopeful) > self._width:
            self._best_pruned = max(self._best_pruned, hopeful[self._width].chance)
        best = hopeful[: self._width]
        others = (prefix for prefix in ranked[len(best) :] if prefix.chance > FAINTEST_WANTED)
        return best + [prefix for prefix in others if any(word.startswith(prefix.begun) for word in self._wanted)]

    def _moved_on(self, prefix: Prefix) -> list[Prefix]:
        """A new prefix at the place after its last character, once for each way of getting there."""
        if not self._as_written:
            return [replace(prefix, place=self._writer.after(prefix.place, prefix.addition[-1]))]
        ways = self._writer.ways_on(prefix.place, prefix.token)
        return [replace(prefix, chance=prefix.chance * share, place=place, share=share) for share, place in ways]


def given_no_letter(probs: Floats, characters: str) -> Floats:
    """Some rows of probabilities, once it is known that the next character doesn't go on with a word."""
    _, in_word = word_characters(characters)
    allowed = np.where(in_word, 0, probs)
    if not allowed.any():  # since the word ended, a ban or a cut has left only letters
        return probs
    shares: Floats = allowed / allowed.sum(-1, keepdims=True)
    return shares


def _begun_word(text: str) -> str:
    """The letters of the word that a text ends in the middle of."""
    begun = _BEGUN.search(text)
    return begun[0] if begun and not is_wide(begun[0][-1]) else ""


@cache
def word_characters(characters: str) -> tuple[np.typing.NDArray[np.bool], ...]:
    """Which characters can begin a word, and which can go on with one."""
    letters = np.array([unicodedata.category(character)[0] in "LMN" for character in characters])
    return letters, letters | np.isin(list(characters), [*APOSTROPHES, OTHER])


def is_wide(character: str) -> bool:
    """Whether it is of a script without spaces, such as Chinese. Korean is wide too, but has them."""
    return unicodedata.east_asian_width(character) == "W" and not "가" <= character <= "힣"
