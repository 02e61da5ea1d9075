"""The same board at its other two jobs: filling in blanks, and translating. Both come to an end."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from galton.board.bins import Bins
from galton.board.pegs import Floats
from galton.writing.drop import Drop, Place
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.card import Card, read_card
from galton_model.text import BLANK_SIGN, tidy

if TYPE_CHECKING:
    from galton_model.reader import Reader

EXAMPLES = {  # to work on until someone types a line
    "next": "",
    "blank": "The _ld man sat b_ the _ire, and to_d us a _ong st_ry.",
    "translate": "four hundred and twenty-one thousand and nine",
}
_MARKS = {"_": BLANK_SIGN, "\\_": "_", "\\\\": "\\"}


class Filler(Writer):
    """A place holds the whole line, and each ball fills the blank of which the model is surest."""

    def __init__(
        self, card: Card, options: Options, reader: "Reader | None", bins: Bins | None, rival: "Reader | None"
    ) -> None:
        """`rival` is a GPT, which shows what the left side alone suggests."""
        super().__init__(card, options, bins=bins)
        self.reader, self.rival = reader, rival

    @property
    def given(self) -> str:
        return tidy(self.options.prompt).replace("_", "").replace("\\", "")

    def start(self, passage: int = 0) -> Place:
        """`_` is a blank, and `\\_` is an underscore."""
        line = re.sub(r"\\?_|\\\\", lambda mark: _MARKS[mark[0]], tidy(self.options.prompt))
        return Place(self.options.mode, self.options.seed, passage, line, line)

    def after(self, place: Place, character: str) -> Place:
        line = place.seen[: place.slot] + character + place.seen[place.slot + 1 :]
        return Place(place.mode, place.seed, place.passage, place.prompt, line, place.position + 1)

    def over(self, place: Place) -> bool:
        return BLANK_SIGN not in place.seen

    def drops(self, place: Place) -> Iterator[Drop]:
        beliefs: dict[int, Floats] = {}
        while not self.over(place):
            blanks = [found.start() for found in re.finditer(BLANK_SIGN, place.seen)]
            for blank in blanks:  # a blank's odds change only when one in its view is filled
                if blank not in beliefs:
                    beliefs[blank] = self._belief(place, blank)
            place = place._replace(slot=max(blanks, key=lambda blank: beliefs[blank].max()))
            (drop,) = self._fall([place], beliefs[place.slot][None])
            yield replace(drop, aside=self._rivals_guess(place))
            beliefs = {
                blank: belief for blank, belief in beliefs.items() if abs(blank - place.slot) > self.card.config.context
            }
            place = self.after(place, drop.character)

    def line(self, place: Place) -> str:
        return place.seen.replace(BLANK_SIGN, "_")

    def in_view(self, place: Place) -> tuple[str, int]:
        line, context = f"\n{place.seen} ", self.card.config.context
        start = max(0, min(place.slot + 1 - context // 2, len(line) - context))
        return line[start : start + context], place.slot + 1 - start

    def text_of(self, drops: Sequence[Drop]) -> str:
        return self.line(self.after(drops[-1].place, drops[-1].character) if drops else self.start())

    def _belief(self, place: Place, slot: int) -> Floats:
        if place.mode != "gpt":
            left = "\n" + self.card.alphabet.known(place.seen[:slot])
            return np.asarray(MODES[place.mode].predict(self.known, [left])[0])
        assert self.reader
        text, at = self.in_view(place._replace(slot=slot))
        return np.asarray(self.reader.everywhere(text)[at])

    def _rivals_guess(self, place: Place) -> Floats | None:
        if self.rival is None or place.mode != "gpt":
            return None
        card = self.rival.card
        (guess,) = self.rival([card.in_view("\n" + card.alphabet.known(place.seen[: place.slot]))])
        numbers = card.alphabet.numbers
        return np.array(
            [guess[numbers[character]] if character in numbers else 0 for character in self.bins.characters]
        )


def as_typed(line: str) -> str:
    """The prompt that gives a filler this line."""
    return line.replace("\\", "\\\\").replace("_", "\\_").replace(BLANK_SIGN, "_")


class Translator(Writer):
    """A place holds the source, a tab, and the translation so far. A newline ends it, and so does a full context."""

    def __init__(self, card: Card, options: Options, reader: "Reader | None", bins: Bins | None) -> None:
        super().__init__(card, options, bins=bins)
        self.reader = reader

    @property
    def given(self) -> str:
        return self.card.alphabet.nearest(" ".join(tidy(self.options.prompt).split()))

    def start(self, passage: int = 0) -> Place:
        source = self.card.alphabet.known(self.given)[: self.card.config.context - 1]
        return Place(self.options.mode, self.options.seed, passage, source + "\t", source + "\t")

    def after(self, place: Place, character: str) -> Place:
        return Place(place.mode, place.seed, place.passage, place.prompt, place.seen + character, place.position + 1)

    def over(self, place: Place) -> bool:
        return place.seen.endswith("\n") or place.position >= self.card.config.context - 1 or place.prompt == "\t"

    def drops(self, place: Place) -> Iterator[Drop]:
        while not self.over(place):
            if self.reader and place.mode == "gpt":
                belief, heeded = self.reader.translating(place.seen)
                drop = replace(self._fall([place], belief[None])[0], aside=heeded)
            else:
                (drop,) = self._fall([place], MODES[place.mode].predict(self.known, [place.seen]))
            yield drop
            place = self.after(place, drop.character)

    def line(self, place: Place) -> str:
        return place.seen.removeprefix(place.prompt).removesuffix("\n")

    def text_of(self, drops: Sequence[Drop]) -> str:
        return super().text_of(drops).removesuffix("\n")


def writer_for(
    card: Card,
    options: Options,
    reader: "Reader | None" = None,
    bins: Bins | None = None,
    rival: "Reader | None" = None,
) -> Writer:
    """The kind of writer that suits a model's task."""
    if card.config.task == "blank":
        return Filler(card, options, reader, bins, rival)
    return (Translator if card.config.task == "translate" else Writer)(card, options, reader, bins)


def open_writer(path: Path, options: Options, task: str = "next", *, abreast: bool = False) -> Writer:
    """A writer for a model's file, if it is a model for `task`. Only the GPT needs the weights, and so torch."""
    card = read_card(path)
    card.require_task(task, path.stem)
    if options.mode != "gpt":
        return writer_for(card, options)
    import torch

    from galton_model.model import Model

    if not abreast:  # one character is too little work to share out
        torch.set_num_threads(1)
    return writer_for(card, options, Model.load(path).reader())
