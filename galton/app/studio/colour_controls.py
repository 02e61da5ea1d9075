"""The rows for a design's single colours and its palette, with a picker under the one that is open."""

from functools import partial
from typing import cast

from pygame import FRect

from galton.app.studio.draft import Draft
from galton.draw.boxes import take
from galton.draw.theme import Colour, Theme, code, mix
from galton.export.poster.design import CHOICES
from galton.keywords import DesignKeywords
from galton.ui import colour_picker
from galton.ui.controls import Action, Control
from galton.ui.widgets import RADIUS, Widgets

SWATCH = 26.0
MOST_STOPS = 7  # colours of a palette
_IN_THEME = frozendict(accent="surprise")  # where a theme's name for it differs


class ColourControls:
    def __init__(self, widgets: Widgets, draft: Draft) -> None:
        self._widgets = widgets
        self._draft = draft
        self._picker = colour_picker.ColourPicker()
        self._open: tuple[str, int] | None = None  # a choice, and one of its colours

    def draw(self, box: FRect, name: str, theme: Theme | None) -> None:
        canvas = self._widgets.canvas
        choice = CHOICES[name]
        row = take(box, SWATCH, 10)
        canvas.text(choice.title, row.left, row.centery, mix(canvas.theme.muted, canvas.theme.ink, 0.65))
        if theme is None:
            return
        colours = _stops(theme) if choice.kind == "colours" else [getattr(theme, _IN_THEME.get(name, name))]
        for number, colour in enumerate(colours):
            following = len(colours) - 1 - number
            swatch = FRect(row.right - SWATCH - (SWATCH + 4) * following, row.top, SWATCH, SWATCH)
            self._draw_swatch(swatch, name, number, colour)
        if self._open and self._open[0] == name:
            number = min(self._open[1], len(colours) - 1)  # the last may have been removed
            self._draw_picker(take(box, colour_picker.HEIGHT, 16).move(0, 4), name, colours, number)

    def _draw_swatch(self, box: FRect, name: str, number: int, colour: Colour) -> None:
        canvas = self._widgets.canvas
        on = self._open == (name, number)
        toggle = partial(setattr, self, "_open", None if on else (name, number))
        ring = canvas.theme.ink if on else canvas.theme.faded(canvas.theme.muted, 0.6)
        thickness = 2 if on else 1
        self._widgets.add(Control(f"{name} {number + 1}", box, toggle), ring)
        canvas.box(canvas.inset(box, thickness), colour, RADIUS - thickness)

    def _draw_picker(self, box: FRect, name: str, colours: list[Colour], number: int) -> None:
        colour = colours[number]

        def replace_with(*new: Colour) -> None:
            self._set(name, [*colours[:number], *new, *colours[number + 1 :]])

        buttons: dict[str, Action | None] = {"Reset": partial(self._set, name, [])}
        if CHOICES[name].kind == "colours":
            buttons["Add"] = partial(replace_with, colour, colour) if len(colours) < MOST_STOPS else None
            buttons["Remove"] = replace_with if len(colours) > 1 else None
        self._picker.draw(self._widgets, box, colour, replace_with, buttons)

    def _set(self, name: str, colours: list[Colour]) -> None:
        self._draft.change(**cast(DesignKeywords, {name: ",".join(map(code, colours))}))


def _stops(theme: Theme) -> list[Colour]:
    """The colours of a theme's ramp; or if they are too many to show, as many as fit, evenly along it."""
    codes = theme.entries["ramp"]
    if len(codes) > MOST_STOPS:
        return [theme.of_bin(number, MOST_STOPS) for number in range(MOST_STOPS)]
    channels = (bytes.fromhex(each.removeprefix("#")) for each in codes)
    return [(red, green, blue) for red, green, blue in channels]
