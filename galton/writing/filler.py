"""The writer for a filler: a place holds the whole line, and each ball fills the blank that is surest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from galton import model_store
from galton.board.pegs import Floats
from galton.writing.drop import Drop, Place
from galton.writing.line_writer import LineWriter, Mark
from galton_model.tasks.blank import predict_blanks
from galton_model.text.cleaning import BLANK_SIGN, tidy

AT_ONCE = 64  # blanks
FEWEST_CARRIED = 30  # characters that it takes over from a GPT's page
MOST_CARRIED = 90
_ESCAPES = {"_": BLANK_SIGN, "\\_": "_", "\\\\": "\\"}


class Filler(LineWriter):
    example = "The _ld man sat b_ the _ire, and to_d us a _ong st_ry."
    hint = "Type _ for a blank, or click a character."
    slow = True
    picture_length = 0

    @classmethod
    def sample_prompt(cls, text: str) -> str:
        return _with_blanks(text, [slot for slot in range(3, len(text), 7) if not text[slot].isspace()])

    @classmethod
    def first_prompt(cls, written: str) -> str:
        line = " ".join(written[-MOST_CARRIED:].split()[1:-1])
        return cls.sample_prompt(line) if len(line) >= FEWEST_CARRIED else cls.example

    @staticmethod
    def heading(place: Place) -> str:
        return {"gpt": "from both sides", "pairs": "from the left"}.get(place.mode) or LineWriter.heading(place)

    @staticmethod
    def cursor(place: Place) -> int:
        return max(0, place.slot)

    @staticmethod
    def mark(place: Place, at: int, focus: Drop | None) -> Mark:
        if place.prompt[at] != BLANK_SIGN:
            return Mark("given")
        return Mark("current blank" if at == place.slot else "blank")

    @staticmethod
    def prompt_on_click(place: Place, at: int) -> str:
        return _with_blanks(place.seen, [at])

    @property
    def given(self) -> str:
        return tidy(self.options.prompt).replace("_", "").replace("\\", "")

    def start(self, passage: int = 0) -> Place:
        """The place before any blank is filled. In the prompt, `_` is a blank and `\\_` is an underscore."""
        line = re.sub(r"\\?_|\\\\", lambda escape: _ESCAPES[escape[0]], tidy(self.options.prompt))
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
        """Fill the surest blank, and then predict again only the blanks that can see it."""
        context = self.card.config.context
        confidence = np.full(len(place.seen), -1.0)  # of each blank, and -1 elsewhere
        predicted: dict[int, Floats] = {}
        stale = [slot for slot, character in enumerate(place.seen) if character == BLANK_SIGN]
        while not self.over(place):
            for first in range(0, len(stale), AT_ONCE):
                blanks = [place._replace(slot=slot) for slot in stale[first : first + AT_ONCE]]
                for blank, probs in zip(blanks, self._predict(blanks), strict=True):
                    predicted[blank.slot] = probs
                    confidence[blank.slot] = probs.max()
            slot = int(confidence.argmax())
            (drop,) = self._fall([place._replace(slot=slot)], predicted.pop(slot)[None])
            yield drop
            place = self.after(drop.place, drop.character)
            confidence[slot] = -1
            near = predicted.keys() & range(slot - context, slot + context)
            stale = sorted(blank for blank in near if slot in self._view(place, blank))

    def annotated(self, drop: Drop) -> Drop:
        """The drop, with what a GPT makes of its left side alone."""
        gpt = model_store.load_bundled(model_store.BASELINE)
        left = gpt.probabilities(gpt.card.alphabet.known(drop.place.seen[: drop.place.slot]))
        return replace(drop, left_only_probs=np.array([left.get(character, 0.0) for character in self.bins.characters]))

    def _view(self, place: Place, slot: int) -> range:
        """The indices that a blank sees. The line has a newline before it, at -1, and a space after it."""
        context = self.card.config.context
        start = max(-1, min(slot - context // 2, len(place.seen) + 1 - context))
        return range(start, start + context)

    def _predict(self, places: Sequence[Place]) -> Floats:
        if places[0].mode == "gpt":
            return predict_blanks(self.predictor, [self.in_view(place) for place in places])
        lefts = ("\n" + self.card.alphabet.known(text[:at]) for text, at in map(self.in_view, places))
        return super()._predict([place._replace(seen=left) for place, left in zip(places, lefts, strict=True)])


def _with_blanks(line: str, slots: list[int]) -> str:
    """The prompt that gives a filler this line, with blanks at `slots` as well as those that it has."""
    line = "".join(BLANK_SIGN if slot in slots else character for slot, character in enumerate(line))
    return line.replace("\\", "\\\\").replace("_", "\\_").replace(BLANK_SIGN, "_")
