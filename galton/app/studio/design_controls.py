"""A control for each choice of a design, by the kind that it is declared with."""

import re
from collections.abc import Callable
from functools import partial
from itertools import batched
from pathlib import Path, PurePath
from typing import Any, cast

from pygame import FRect

from galton.app.panels.chooser import FileRequest
from galton.app.studio.colour_controls import ColourControls
from galton.app.studio.draft import SHAPES, Draft
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.fonts import Face, font_of
from galton.draw.theme import Theme, bundled_themes, mix
from galton.export.poster.design import CHOICES, DEFAULTS
from galton.export.vector.sizes import parse_size
from galton.keywords import DesignKeywords
from galton.ui.controls import Control
from galton.ui.widgets import RADIUS, Widgets
from galton_model.errors import Mistake

LABEL, ROW, SECTION = 20.0, 32.0, 16.0  # heights, and the gap between two choices
TILE = 54.0  # the height of a theme's or a font's
PICTURED = ("style", "variation")  # these are picked from thumbnails
NOT_IN_CLIPS = ("small_print",)
COLOURS = tuple(name for name, choice in CHOICES.items() if choice.kind in ("colour", "colours"))
OVERRIDDEN = frozendict(theme=("photo", *COLOURS), photo=COLOURS)  # the choices that each of these resets
LENGTHS = frozendict({0: "Fitted", 8: "8 s", 15: "15 s", 30: "30 s", 60: "60 s"})
CLIP_SWITCHES = frozendict(statistics="Show the odds", sound="Sound, in an MP4")
TURNED_SCREENS = frozendict({"landscape": "portrait", "portrait": "landscape", "square": "square", "4k": "2160x3840"})

type DrawControl = Callable[[FRect, str], None]  # it cuts the room for a choice from the top of a box


class DesignControls:
    def __init__(self, widgets: Widgets, draft: Draft, ask: Callable[[FileRequest], None]) -> None:
        self._widgets = widgets
        self._draft = draft
        self._ask = ask
        self._colours = ColourControls(widgets, draft)

    def draw(self, box: FRect, group: str, theme: Theme | None) -> None:
        """Draw a group's controls. `theme` has the colours that the picture came out in."""
        is_clip = self._draft.is_clip
        by_kind: dict[str, DrawControl] = {
            "name": self._draw_presets,
            "file": self._draw_file,
            "text": self._draw_text,
            "number": self._draw_number,
            "switch": self._draw_switch,
            "colour": partial(self._colours.draw, theme=theme),
            "colours": partial(self._colours.draw, theme=theme),
        }
        by_name: dict[str, DrawControl] = {
            "theme": self._draw_themes,
            "font": self._draw_fonts,
            "size": self._draw_shapes if is_clip else self._draw_sizes,
        }
        hidden = PICTURED + NOT_IN_CLIPS if is_clip else PICTURED
        for name, choice in CHOICES.items():
            if choice.group == group and name not in hidden:
                draw_control = by_name.get(name, by_kind[choice.kind])
                draw_control(box, name)

    def draw_clip(self, box: FRect) -> None:
        widgets = self._widgets
        draft = self._draft
        widgets.label(take(box, LABEL), "Length")
        widgets.choice(take(box, ROW, 8), LENGTHS, draft.seconds, partial(setattr, draft, "seconds"))
        widgets.words(box, "All of the text is written in that time. Fitted goes at a reader's pace.", gap=SECTION)
        for name, title in CLIP_SWITCHES.items():
            on = getattr(draft, name)
            widgets.switch(take(box, 26, 8), title, on, partial(setattr, draft, name, not on))

    def take_file(self, name: str, path: Path) -> None:
        """Give a choice a file. Colours from a file take the place of those that were picked one by one."""
        if name == "font":
            font_of(path)  # which refuses a file that is no font
        self._set(name, str(path))

    def _set(self, name: str, value: object) -> None:
        changes = {other: DEFAULTS[other] for other in OVERRIDDEN.get(name, ())}
        changes[name] = value
        self._draft.change(**cast(DesignKeywords, changes))

    def _value(self, name: str) -> Any:
        return getattr(self._draft.design, name)

    def _cells(self, box: FRect, name: str, columns: int, height: float = ROW) -> dict[str, FRect]:
        """Draw a choice's heading, and return a box for each of its presets."""
        self._widgets.label(take(box, LABEL), CHOICES[name].title)
        cells: dict[str, FRect] = {}
        for presets in batched(CHOICES[name].presets(), columns, strict=False):
            cells.update(zip(presets, split(take(box, height), columns), strict=False))
        return cells

    def _draw_presets(self, box: FRect, name: str) -> None:
        for preset, cell in self._cells(box, name, 3).items():
            self._widgets.button(cell, preset.title(), partial(self._set, name, preset), on=preset == self._value(name))
        take(box, 0, SECTION - 6)

    def _draw_sizes(self, box: FRect, name: str) -> None:
        widgets = self._widgets
        size = self._draft.design.size.lower()
        wide = _is_wide(size)
        turned = _turned(size)
        upright = turned if wide else size
        for preset, cell in self._cells(box, name, 3).items():
            pick = partial(self._set, name, _turned(preset) if wide else preset)
            widgets.button(cell, _size_title(preset), pick, on=preset.lower() == upright)
        is_preset = upright in map(str.lower, CHOICES[name].presets())
        own_size = "" if is_preset else size
        widgets.field(take(box, ROW, 10), "own size", own_size, self._set_size, "Another: 40x50cm, 1080x1350")
        if turned != size:
            widgets.switch(take(box, 26, SECTION), "Landscape", wide, partial(self._set, name, turned))

    def _set_size(self, typed: str) -> None:
        size = typed.replace(" ", "")
        if not size:
            return
        try:
            parse_size(size, "poster")
        except Mistake as mistake:
            raise Mistake(str(mistake).removeprefix("size ")) from mistake
        self._set("size", size)

    def _draw_shapes(self, box: FRect, name: str) -> None:
        draft = self._draft
        self._widgets.label(take(box, LABEL), "Shape")
        self._widgets.choice(take(box, ROW, SECTION), SHAPES, draft.shape, partial(setattr, draft, "shape"))

    def _draw_themes(self, box: FRect, name: str) -> None:
        canvas = self._widgets.canvas
        design = self._draft.design
        chosen = self._draft.theme_name
        for preset, cell in self._cells(box, name, len(bundled_themes()), TILE).items():
            theme = bundled_themes()[preset]
            on = preset == chosen and not design.photo
            ring = canvas.theme.ink if on else canvas.theme.line
            thickness = 2 if on else 1
            self._widgets.add(Control(preset.title(), cell, partial(self._set, name, preset)), ring)
            canvas.box(canvas.inset(cell, thickness), theme.background, RADIUS - thickness)
            for dot in range(4):
                canvas.disc(cell.centerx + 11 * (dot - 1.5), cell.top + 18, 4, theme.of_bin(1 + 2 * dot, 9))
            canvas.text(preset.title(), cell.centerx, cell.bottom - 16, theme.ink, SMALL, at=CENTRE)
        self._draw_file_button(take(box, ROW), name, "A theme file…")

    def _draw_fonts(self, box: FRect, name: str) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        for preset, cell in self._cells(box, name, 4, TILE).items():
            on = preset == self._value(name)
            control = Control(preset.title(), cell, partial(self._set, name, preset))
            self._widgets.add(control, theme.ink if on else theme.control)
            ink = theme.background if on else mix(theme.muted, theme.ink, 0.65)
            size = 19 if preset in ("sans", "mono") else 22
            canvas.text("Ag", cell.centerx, cell.top + 18, ink, size, cast(Face, preset), CENTRE)
            canvas.text(preset.title(), cell.centerx, cell.bottom - 13, ink, 11, at=CENTRE)
        self._draw_file_button(take(box, ROW, SECTION), name, "A font file of your own…")

    def _draw_file(self, box: FRect, name: str) -> None:
        self._draw_file_button(take(box, ROW, SECTION), name, f"{CHOICES[name].title}…")

    def _draw_file_button(self, row: FRect, name: str, title: str) -> None:
        """Draw a button that asks for a file, or that names the one in use, with another beside it to drop that."""
        widgets = self._widgets
        choice = CHOICES[name]
        value = self._value(name)
        request = FileRequest(title.rstrip("…"), partial(self.take_file, name), suffixes=choice.suffixes)
        ask = partial(self._ask, request)
        if value and value not in choice.presets():
            widgets.button(take_left(row, row.width - 38), PurePath(value).name, ask, on=True, name=f"{name} file")
            widgets.button(row, "×", partial(self._set, name, DEFAULTS[name]), name=f"no {name} file")
        else:
            widgets.button(row, title, ask, name=f"{name} file")

    def _draw_text(self, box: FRect, name: str) -> None:
        """Draw a field. If its default is None, an empty string is a choice of its own: to leave it out."""
        widgets = self._widgets
        choice = CHOICES[name]
        value = self._value(name)
        can_leave_out = DEFAULTS[name] is None and not self._draft.is_clip
        widgets.label(take(box, LABEL), choice.title)
        hint = choice.help.partition(": ")[2].rstrip(".").capitalize()
        row = take(box, ROW, 8 if can_leave_out else SECTION)
        widgets.field(row, name, value or "", lambda text: self._set(name, text or DEFAULTS[name]), hint, live=True)
        if can_leave_out:
            left_out = value == ""
            toggle = partial(self._set, name, None if left_out else "")
            widgets.switch(take(box, 26, SECTION - 4), "No title or small print at all", left_out, toggle)

    def _draw_number(self, box: FRect, name: str) -> None:
        widgets = self._widgets
        choice = CHOICES[name]
        value = self._value(name)
        least, most = choice.limits
        span = most - least
        step = 1 if isinstance(value, int) else 0.5

        def move(share: float) -> None:
            self._set(name, step * round((least + share * span) / step))

        widgets.label(take(box, LABEL, 0), choice.title, f"{value:g}")
        widgets.slider(take(box, 26, 2), name, (value - least) / span, move, step / span)
        widgets.words(box, choice.help, gap=SECTION)

    def _draw_switch(self, box: FRect, name: str) -> None:
        choice = CHOICES[name]
        on = self._value(name)
        self._widgets.switch(take(box, 26, 2), choice.title, on, partial(self._set, name, not on))
        self._widgets.words(box, choice.help, gap=SECTION)


def _size_title(size: str) -> str:
    """A size as its button shows it: "A4", "Letter" or "8×10 in"."""
    if size[0].isalpha():
        return size.title()
    lengths = size[:-2].replace("x", "×")
    unit = size[-2:]
    return f"{lengths} {unit}"


def _is_wide(size: str) -> bool:
    parsed = parse_size(size, "poster")
    return parsed.width > parsed.height


def _turned(size: str) -> str:
    """The same paper, the other way round."""
    if found := re.fullmatch(r"([\d.]+)[x×]([\d.]+)(\D*)", size):
        width, height, unit = found.groups()
        return f"{height}x{width}{unit}"
    if size.endswith("-landscape"):
        return size.removesuffix("-landscape")
    return TURNED_SCREENS.get(size, f"{size}-landscape")
