"""The rows for a design's single colours and its palette, with a picker under the one that is open."""

from functools import partial

from pygame import FRect

from galton.app.studio.draft import Draft
from galton.draw.boxes import take
from galton.draw.theme import Colour, Theme, code, mix
from galton.export.poster.design import CHOICES
from galton.ui import colour_picker
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets

SWATCH, MOST_STOPS = 26.0, 7
_IN_THEME = {"accent": "surprise"}  # where a theme's name for it differs


class ColourControls:
    def __init__(self, widgets: Widgets, draft: Draft) -> None:
        self._widgets, self._draft, self._picker = widgets, draft, colour_picker.ColourPicker()
        self._open: tuple[str, int] | None = None  # a choice, and one of its colours

    def draw(self, box: FRect, name: str, theme: Theme | None) -> None:
        widgets, canvas, choice, row = self._widgets, self._widgets.canvas, CHOICES[name], take(box, SWATCH, 10)
        canvas.text(choice.title, row.left, row.centery, mix(canvas.theme.muted, canvas.theme.ink, 0.65))
        if theme is None:
            return
        colours = _stops(theme) if choice.kind == "colours" else [getattr(theme, _IN_THEME.get(name, name))]
        for number, colour in enumerate(colours):
            swatch = FRect(row.right - SWATCH - (SWATCH + 4) * (len(colours) - 1 - number), row.top, SWATCH, SWATCH)
            on = self._open == (name, number)
            toggle = partial(setattr, self, "_open", None if on else (name, number))
            ring = canvas.theme.ink if on else canvas.theme.faded(canvas.theme.muted, 0.6)
            widgets.add(Control(f"{name} {number + 1}", swatch, toggle), ring)
            canvas.box(canvas.inset(swatch, 1 + on), colour, 7 - on)
        if self._open and self._open[0] == name:
            self._draw_picker(
                take(box, colour_picker.HEIGHT, 16).move(0, 4), name, colours, min(self._open[1], len(colours) - 1)
            )

    def _draw_picker(self, box: FRect, name: str, colours: list[Colour], number: int) -> None:
        def put(*new: Colour) -> None:
            self._draft.change(**{name: ",".join(map(code, [*colours[:number], *new, *colours[number + 1 :]]))})

        buttons: dict[str, Action | None] = {"Reset": partial(self._draft.change, **{name: ""})}
        if CHOICES[name].kind == "colours":
            buttons["Add"] = partial(put, colours[number], colours[number]) if len(colours) < MOST_STOPS else None
            buttons["Remove"] = put if len(colours) > 1 else None
        self._picker.draw(self._widgets, box, colours[number], put, buttons)


def _stops(theme: Theme) -> list[Colour]:
    """Those of its ramp; or if they are too many to show, as many as fit, evenly along it."""
    if len(written := theme.entries["ramp"]) > MOST_STOPS:
        return [theme.of_bin(number, MOST_STOPS) for number in range(MOST_STOPS)]
    return [(red, green, blue) for red, green, blue in (bytes.fromhex(stop[1:]) for stop in written)]
