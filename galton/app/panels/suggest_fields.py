"""The three things that can be asked of a suggestion: its beginning, a word in it, and its greatest length."""

from functools import partial

from pygame import FRect

from galton.draw.boxes import GAP, take, take_left
from galton.draw.canvas import SMALL
from galton.ui.controls import Action
from galton.ui.widgets import Widgets
from galton.writing.suggestions import Wish
from galton_model.errors import Mistake

FIELDS_HEIGHT = 48.0
LENGTH_WIDTH = 76.0


class WishFields:
    def __init__(self, widgets: Widgets, submit: Action) -> None:
        self._widgets = widgets
        self._submit = submit
        self.beginning = ""
        self.containing = ""
        self.longest = ""

    def wish(self, like: tuple[str, ...]) -> Wish:
        digits = self.longest.strip()
        if digits and not (digits.isdecimal() and int(digits) > 0):
            raise Mistake("“Longest” takes a number of letters, such as 30.")
        return Wish(like=like, containing=self.containing.strip(), longest=int(digits) if digits else None)

    def draw(self, box: FRect) -> None:
        width = (box.width - LENGTH_WIDTH) / 2 - GAP
        self._draw_field(take_left(box, width), "beginning", "Begins with", "anything")
        self._draw_field(take_left(box, width), "containing", "Has the word", "any")
        self._draw_field(box, "longest", "Longest", "letters")

    def _draw_field(self, box: FRect, name: str, label: str, hint: str) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        canvas.text(label, box.left + 1, take(box, 16, 4).centery, canvas.theme.muted, SMALL)
        change = partial(setattr, self, name)
        widgets.field(box, name, getattr(self, name), change, hint, live=True, submit=self._submit)
