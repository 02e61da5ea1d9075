"""The writer sets the pegs, lets a ball fall, and writes down where it landed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from galton.board.bins import KINDS, Bins
from galton.board.pegs import Floats, solve, walk_each
from galton.writing.drop import Drop, Place, coins
from galton.writing.modes import MODES, Knowledge, Predict
from galton.writing.options import Options
from galton.writing.sampling import temper
from galton_model.card import Card
from galton_model.text import tidy


def bins_for(card: Card, kind: str) -> Bins:
    return KINDS[kind](card.alphabet.characters, card.counts.letters + card.held_out.letters)


class Writer:
    """It keeps no text of its own: every drop follows from a place, so any place can be returned to."""

    def __init__(self, card: Card, options: Options, gpt: Predict | None = None, bins: Bins | None = None) -> None:
        self.card, self.options = card, options
        self.bins = bins or bins_for(card, options.bins)
        self.known = Knowledge(card, self.bins, options.bias, gpt)

    @cached_property
    def words(self) -> str:
        return self.card.alphabet.known(self.options.words)

    @property
    def given(self) -> str:
        """All that the user has given it to read."""
        return tidy(self.options.prompt) + self.options.words

    @property
    def notice(self) -> str:
        """A sentence about the characters that must be left out of the prompt or the words, if there are any."""
        unknown = self.card.alphabet.unknown(self.given)
        named = " ".join(map(repr, unknown[:12])) + " and others" * (len(unknown) > 12)
        return unknown and f"This model never saw {named}, so it reads your words without that."

    def start(self, passage: int = 0) -> Place:
        """The first place of a passage, whose only context is the prompt."""
        prompt = self.card.alphabet.known(tidy(self.options.prompt))
        return Place(self.options.mode, self.options.seed, passage, prompt, self.card.in_view("\n" + prompt))

    def after(self, place: Place, character: str) -> Place:
        """The next place. In a list, a newline ends the item, and the next starts afresh from the prompt."""
        text = "\n" + place.prompt if self.card.lines and character == "\n" else place.seen + character
        return Place(place.mode, place.seed, place.passage, place.prompt, self.card.in_view(text), place.position + 1)

    def over(self, place: Place) -> bool:
        """Whether there is nothing left to write. Prose and lists go on for ever."""
        return False

    def drops(self, place: Place) -> Iterator[Drop]:
        """The endless text that follows from `place`."""
        count = 4
        while words := self.words[place.position : place.position + count]:  # known in advance, so read in bulk
            *places, place = accumulate(words, self.after, initial=place)
            drops = self._fall(places, MODES[place.mode].predict(self.known, [place.seen for place in places]))
            yield from map(self.forced, drops, map(self.card.alphabet.numbers.__getitem__, words))
            count = min(2 * count, 512)
        yield from (drop for (drop,) in self.abreast([place]))

    def line(self, place: Place) -> str:
        """The work so far, as a person would read it."""
        return place.seen

    def in_view(self, place: Place) -> tuple[str, int]:
        """What the model reads at a place, and the character in it whose vector makes the prediction."""
        return place.seen, -1

    def text_of(self, drops: Sequence[Drop]) -> str:
        return "".join(drop.character for drop in drops)

    def abreast(self, places: Sequence[Place]) -> Iterator[list[Drop]]:
        """Several texts of one mode at once, which costs little more than one."""
        predict = MODES[places[0].mode].predict
        while True:
            drops = self._fall(places, predict(self.known, [place.seen for place in places]))
            yield drops
            places = [self.after(drop.place, drop.character) for drop in drops]

    def again(self, drop: Drop, attempt: int) -> Drop:
        """The same place under this writer's options. Its own attempt keeps its coins; another flips new ones."""
        place = drop.place._replace(attempt=attempt)
        mode = MODES[place.mode]
        (fresh,) = self._fall([place], drop.belief[None] if mode.tempered else mode.predict(self.known, [place.seen]))
        fresh = replace(fresh, aside=drop.aside)
        return self.forced(fresh, drop.number) if drop.forced and attempt == drop.place.attempt else fresh

    def forced(self, drop: Drop, number: int) -> Drop:
        """The same place and odds, with a ball that is known to have written character `number`."""
        certain = np.zeros((1, len(self.bins)))
        certain[0, self.bins.of[number]] = 1
        (path,) = walk_each(solve(certain).right, coins([drop.place], len(self.bins))[:, 1:])
        return replace(drop, path=path, number=number, character=self.bins.characters[number], forced=True)

    def _fall(self, places: Sequence[Place], beliefs: Floats) -> list[Drop]:
        options, bins = self.options, self.bins
        tempered = MODES[places[0].mode].tempered
        chances = temper(beliefs, options.temperature, options.top_k, options.top_p) if tempered else beliefs
        odds = bins.gather(chances)
        luck = coins(places, len(bins))  # one coin to pick within the bin, then one for each row
        pegs = solve(odds)
        first_bin = pegs.to_left.shape[-1]
        drops = []
        for index, path in enumerate(walk_each(pegs.right, luck[:, 1:])):
            row = chances[index]
            number = _pick(bins.groups[path[-1] - first_bin], row, luck.item(index, 0))
            drops.append(Drop(places[index], beliefs[index], row, odds[index], path, number, bins.characters[number]))
        return drops


def _pick(group: tuple[int, ...], chances: Floats, coin: float) -> int:
    """The last, exact draw among the characters that share a bin."""
    so_far = list(accumulate(map(chances.item, group)))
    return group[bisect_right(so_far, coin * so_far[-1], hi=len(group) - 1)]
