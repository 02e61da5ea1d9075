"""The board filling in blanks: a place holds the whole line, and each ball fills the blank that is surest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from galton.board.pegs import Floats
from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer
from galton_model.text import BLANK_SIGN, tidy

if TYPE_CHECKING:
    from galton_model.reader import Reader

AT_ONCE = 64  # blanks
_MARKS = {"_": BLANK_SIGN, "\\_": "_", "\\\\": "\\"}


class Filler(Writer):
    endless = False
    example = "The _ld man sat b_ the _ire, and to_d us a _ong st_ry."

    @classmethod
    def exercise(cls, text: str) -> str:
        return with_blanks(text, [slot for slot in range(3, len(text), 7) if not text[slot].isspace()])

    @property
    def given(self) -> str:
        return tidy(self.options.prompt).replace("_", "").replace("\\", "")

    def start(self, passage: int = 0) -> Place:
        """`_` is a blank, and `\\_` is an underscore."""
        line = re.sub(r"\\?_|\\\\", lambda mark: _MARKS[mark[0]], tidy(self.options.prompt))
        return Place(self.options.mode, self.options.seed, passage, line, line)

    def after(self, place: Place, character: str) -> Place:
        return place.onward(place.seen[: place.slot] + character + place.seen[place.slot + 1 :])

    def over(self, place: Place) -> bool:
        return BLANK_SIGN not in place.seen

    def in_view(self, place: Place) -> tuple[str, int]:
        view = self._view(place, place.slot)
        return f"\n{place.seen} "[view.start + 1 : view.stop + 1], place.slot - view.start

    def line(self, place: Place) -> str:
        return place.seen.replace(BLANK_SIGN, "_")

    def text_of(self, drops: Sequence[Drop]) -> str:
        return self.line(self.after(drops[-1].place, drops[-1].character) if drops else self.start())

    def drops(self, place: Place) -> Iterator[Drop]:
        sureness = np.full(len(place.seen), -1.0)
        beliefs: dict[int, Floats] = {}
        stale = [slot for slot, character in enumerate(place.seen) if character == BLANK_SIGN]
        while not self.over(place):
            for first in range(0, len(stale), AT_ONCE):
                blanks = [place._replace(slot=slot) for slot in stale[first : first + AT_ONCE]]
                for blank, belief in zip(blanks, self._predict(blanks), strict=True):
                    beliefs[blank.slot], sureness[blank.slot] = belief, belief.max()
            slot, context = int(sureness.argmax()), self.card.config.context
            (drop,) = self._fall([place._replace(slot=slot)], beliefs.pop(slot)[None])
            yield drop
            place, sureness[slot] = self.after(drop.place, drop.character), -1
            near = beliefs.keys() & range(slot - context, slot + context)
            stale = sorted(blank for blank in near if slot in self._view(place, blank))

    def beside(self, drop: Drop, gpt: "Reader") -> Drop:
        """The drop, with what a GPT makes of its left side alone."""
        alphabet = gpt.card.alphabet
        (guess,) = gpt([gpt.card.in_view("\n" + alphabet.known(drop.place.seen[: drop.place.slot]))])
        chances = dict(zip(alphabet.characters, guess, strict=True))
        return replace(drop, guess=np.array([chances.get(character, 0.0) for character in self.bins.characters]))

    def _view(self, place: Place, slot: int) -> range:
        """The places that a blank sees. The line has a newline before it, at -1, and a space after it."""
        context = self.card.config.context
        start = max(-1, min(slot - context // 2, len(place.seen) + 1 - context))
        return range(start, start + context)

    def _predict(self, places: Sequence[Place]) -> Floats:
        if self.reader and places[0].mode == "gpt":
            return self.reader.filling([self.in_view(place) for place in places])
        lefts = ("\n" + self.card.alphabet.known(text[:at]) for text, at in map(self.in_view, places))
        return super()._predict([place._replace(seen=left) for place, left in zip(places, lefts, strict=True)])


def with_blanks(line: str, slots: list[int]) -> str:
    """The prompt that gives a filler this line, with blanks at `slots` as well as those that it has."""
    line = "".join(BLANK_SIGN if slot in slots else character for slot, character in enumerate(line))
    return line.replace("\\", "\\\\").replace("_", "\\_").replace(BLANK_SIGN, "_")
