"""Which characters share a bin, and in what order the bins stand."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats

REST = "…"
MOST_FOLDED = 40  # bins
MOST_SEPARATE = 128
RARE_BIN_LOAD = 3  # a bin of rare characters may get this many times an even share of the balls
_BEFORE_LETTERS = ("0-9", "\n", "'-", "!?")
_AFTER_LETTERS = (".", ",", ":;", "()")
_MARKS = {
    "'-": "'\"-‐‑–—‘’“”„«»「」",
    "!?": "!?¡¿！？",
    ".": ".。",
    ",": ",，、",
    ":;": ":;：；",
    "()": "()[]{}（）",
    " ": " \t\u3000",
    "\n": "\n",
    "й": "йЙ",  # a letter in its own right, though Unicode spells it as и with an accent
}
_FAMILY_OF_MARK = {mark: family for family, marks in _MARKS.items() for mark in marks}


@dataclass(frozen=True, eq=False)
class Bins:
    characters: str  # the alphabet
    labels: tuple[str, ...]
    groups: tuple[tuple[int, ...], ...]  # the numbers of each bin's characters, commonest first

    def __len__(self) -> int:
        return len(self.groups)

    @cached_property
    def of(self) -> NDArray[np.intp]:
        """The bin of each character."""
        order, starts = self._layout
        return np.searchsorted(starts, np.argsort(order), side="right") - 1

    def gather(self, probs: Floats) -> Floats:
        """Sum the chances of the characters into those of their bins."""
        order, starts = self._layout
        return np.add.reduceat(probs.take(order, axis=-1), starts, axis=-1)

    def spread(self, odds: Floats) -> Floats:
        """Share the chance of each bin evenly among its characters."""
        probs: Floats = (odds / np.bincount(self.of))[self.of]
        return probs

    @cached_property
    def _layout(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The characters' numbers, bin after bin, and the place among them at which each bin starts."""
        order = np.concatenate(self.groups)
        starts = np.cumsum([0, *map(len, self.groups[:-1])])
        return order, starts


def folded(characters: str, counts: Floats) -> Bins:
    """Make at most 40 bins. A letter shares with its capital and its accented forms, and marks share by kind."""
    families = _families(characters, _family)
    absent = [family for family, group in families.items() if not counts[group].any() and family != "\n"]
    rest = sorted(token for family in (REST, *absent) for token in families.pop(family, []))
    rare = _make_room(families, counts, rest, most=MOST_FOLDED)
    letters = sorted(families.keys() - {*_BEFORE_LETTERS, *_AFTER_LETTERS, " "})
    letters.insert(len(letters) // 2, " ")
    order = [family for family in (*_BEFORE_LETTERS, *letters, *_AFTER_LETTERS) if family in families]
    return _bins(characters, counts, {family: families[family] for family in order}, rare)


def one_each(characters: str, counts: Floats) -> Bins:
    """A bin for each character, up to 128."""
    families = _families(characters, str)
    rare = _make_room(families, counts, [], most=MOST_SEPARATE)
    order = sorted(families, key=lambda character: (character == "\n", character))
    return _bins(characters, counts, {character: families[character] for character in order}, rare)


WORDS = "words"  # the kind in which a ball writes a word. The letter board then spells only the rare ones
KINDS = {"folded": folded, "all": one_each, WORDS: folded}


def _family(character: str) -> str:
    """The label of the folded bin that a character belongs in."""
    if character in _FAMILY_OF_MARK:
        return _FAMILY_OF_MARK[character]
    if character.isdigit():
        return "0-9"
    if unicodedata.category(character)[0] in "LM":
        return unicodedata.normalize("NFD", character)[0].casefold()[0]
    return REST


def _families(characters: str, family: Callable[[str], str]) -> dict[str, list[int]]:
    families = defaultdict(list)
    for token, character in enumerate(characters):
        families[family(character)].append(token)
    return dict(families)


def _make_room(families: dict[str, list[int]], counts: Floats, rest: list[int], most: int) -> list[list[int]]:
    """Move the rarest families to `rest` until all fit in `most` bins, and return the bins that `rest` is split into.

    In a large alphabet the rare characters are most of the text, so they get more bins the more they weigh.
    """
    weights = counts / max(1, counts.sum())
    rest_weight = weights[rest].sum()

    def bins_of_rest() -> int:
        return min(len(rest), max(1, math.ceil(rest_weight * most / RARE_BIN_LOAD)))

    for family in sorted(families, key=lambda family: weights[families[family]].sum()):
        if len(families) + bins_of_rest() <= most:
            break
        rest_weight += weights[families[family]].sum()
        rest += families.pop(family)
    rest.sort(key=lambda token: (-counts[token], token))
    return [rest[start :: bins_of_rest()] for start in range(bins_of_rest())]


def _bins(characters: str, counts: Floats, named: dict[str, list[int]], rare: list[list[int]]) -> Bins:
    labels = list(named)
    if len(rare) == 1:
        labels.append(REST)
    else:
        labels += [characters[group[0]] + REST for group in rare]
    groups = [sorted(group, key=lambda token: -counts[token]) for group in (*named.values(), *rare)]
    return Bins(characters, tuple(labels), tuple(map(tuple, groups)))
