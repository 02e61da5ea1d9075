"""The writer sets the pegs, lets a ball fall, and writes down where it landed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from galton.board.bins import KINDS, Bins
from galton.board.pegs import Floats, lattice, solve, walk_each
from galton.writing.drop import Drop, Place, coins
from galton.writing.modes import MODES, Knowledge
from galton.writing.options import Options
from galton.writing.sampling import temper
from galton_model.card import Card
from galton_model.mistakes import Mistake
from galton_model.text import tidy

if TYPE_CHECKING:
    from galton_model.reader import Reader

MOST_AT_ONCE = 2048  # characters of given words


def bins_for(card: Card, kind: str) -> Bins:
    return KINDS[kind](card.alphabet.characters, card.counts.letters + card.held_out.letters)


class Writer:
    """It keeps no text of its own: every drop follows from a place, so any place can be returned to."""

    endless = True  # it writes on and on, rather than working on one line
    example = ""  # a prompt to work on until someone types one

    def __init__(self, card: Card, options: Options, reader: "Reader | None" = None, bins: Bins | None = None) -> None:
        """Without a reader, it can write in every mode but the GPT's."""
        self.card, self.options, self.reader = card, options, reader
        self.bins = bins or bins_for(card, options.bins)
        self.known = Knowledge(card, self.bins, options.bias, reader)

    def but(self, card: Card | None = None, **changes: Any) -> Self:
        """The same board, with a later card of its model or with other options."""
        return type(self)(card or self.card, replace(self.options, **changes), self.reader, self.bins)

    @classmethod
    def exercise(cls, text: str) -> str:
        """A prompt that sets it to work on an excerpt of the kind of text that it learned."""
        return ""

    # What it is given

    @cached_property
    def words(self) -> str:
        """The user's words as the model reads them, character for character."""
        alphabet = self.card.alphabet
        return alphabet.nearest(self.options.words, otherwise=" " if " " in alphabet.numbers else "\n")

    def require_readable_words(self) -> None:
        letters = "".join(filter(str.isalnum, self.options.words)) or self.options.words.strip()
        if 2 * len(self.card.alphabet.nearest(letters)) < len(letters):
            raise Mistake("This model doesn't know the letters of that text. Train one on it first: galton train FILE")

    @property
    def given(self) -> str:
        """All that the user has given it to read."""
        return tidy(self.options.prompt) + self.options.words

    @property
    def notice(self) -> str:
        """A sentence about the characters of the prompt or the words that the model doesn't know, if there are any."""
        unknown = self.card.alphabet.unknown(self.given)
        named = " ".join(map(repr, unknown[:12])) + (" and others" if len(unknown) > 12 else "")
        return unknown and f"This model never saw {named}, so it reads the nearest that it knows, or nothing."

    # Places

    def start(self, passage: int = 0) -> Place:
        """The first place of a passage, whose only context is the prompt."""
        prompt = self.card.alphabet.nearest(tidy(self.options.prompt))
        return Place(self.options.mode, self.options.seed, passage, prompt, self.card.in_view("\n" + prompt))

    def after(self, place: Place, character: str) -> Place:
        """The next place. In a list, a newline ends the item, and the next starts afresh from the prompt."""
        text = "\n" + place.prompt if self.card.lines and character == "\n" else place.seen + character
        return place.onward(self.card.in_view(text))

    def following(self, drop: Drop) -> Place:
        return self.after(drop.place, self.bins.characters[drop.number])

    def over(self, place: Place) -> bool:
        """Whether there is nothing left to write."""
        return False

    def in_view(self, place: Place) -> tuple[str, int]:
        """What the model reads at a place, and the character in it whose vector makes the prediction."""
        return place.seen, -1

    def line(self, place: Place) -> str:
        """The work so far, as a person would read it."""
        return place.seen

    def text_of(self, drops: Sequence[Drop]) -> str:
        return "".join(drop.character for drop in drops)

    # Drops

    def drops(self, place: Place) -> Iterator[Drop]:
        """The text that follows from `place`."""
        count = 4
        while words := self.words[place.position : place.position + count]:  # known in advance, so read in bulk
            *places, place = accumulate(words, self.after, initial=place)
            drops = self._fall(places, self._predict(places), [self.card.alphabet.numbers[c] for c in words])
            yield from (replace(drop, character=self.options.words[drop.place.position]) for drop in drops)
            count = min(2 * count, MOST_AT_ONCE)
        yield from (drop for (drop,) in self.abreast([place]))

    def abreast(self, places: Sequence[Place]) -> Iterator[list[Drop]]:
        """Several texts of one mode at once, which costs little more than one."""
        while True:
            drops = self._fall(places, self._predict(places))
            yield drops
            places = list(map(self.following, drops))

    def again(self, drop: Drop, attempt: int) -> Drop:
        """The same place under this writer's options. Its own attempt keeps its coins; another flips new ones."""
        kept = drop.forced and attempt == drop.place.attempt
        fresh = self._refall(drop, drop.place._replace(attempt=attempt), [drop.number] if kept else None)
        return replace(fresh, character=drop.character) if kept else fresh

    def forced(self, drop: Drop, number: int) -> Drop:
        """The same place, with a ball that is known to have written character `number`."""
        return self._refall(drop, drop.place, [number])

    def _predict(self, places: Sequence[Place]) -> Floats:
        return MODES[places[0].mode].predict(self.known, [place.seen for place in places])

    def _refall(self, drop: Drop, place: Place, forced: list[int] | None) -> Drop:
        belief = drop.belief[None] if MODES[place.mode].tempered else self._predict([place])  # the bias may have moved
        (fresh,) = self._fall([place], belief, forced)
        return replace(fresh, heeded=drop.heeded, guess=drop.guess)

    def _fall(self, places: Sequence[Place], beliefs: Floats, forced: list[int] | None = None) -> list[Drop]:
        """A ball for each place. Given the characters that they are `forced` to write, only their paths are chance."""
        options, bins = self.options, self.bins
        tempered = MODES[places[0].mode].tempered
        chances = temper(beliefs, options.temperature, options.top_k, options.top_p) if tempered else beliefs
        odds = bins.gather(chances)
        right = _aimed(len(bins))[bins.of[forced]] if forced else solve(odds).right
        luck = coins(places, len(bins))  # one coin to pick within the bin, then one for each row
        first_bin, drops = lattice(len(bins)).pegs, []
        for row, path in enumerate(walk_each(right, luck[:, 1:])):
            group = bins.groups[path[-1] - first_bin]
            number = forced[row] if forced else _pick(group, chances[row], luck.item(row, 0))
            shown = beliefs[row], chances[row], odds[row]
            drops.append(Drop(places[row], *shown, path, number, bins.characters[number], bool(forced)))
        return drops


@cache
def _aimed(bins: int) -> Floats:
    """For each bin, the pegs that send every ball there, by any path alike."""
    return solve(np.eye(bins)).right


def _pick(group: tuple[int, ...], chances: Floats, coin: float) -> int:
    """The last, exact draw among the characters that share a bin."""
    so_far = list(accumulate(map(chances.item, group)))
    return group[bisect_right(so_far, coin * so_far[-1], hi=len(group) - 1)]
