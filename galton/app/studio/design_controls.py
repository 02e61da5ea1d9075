"""A control for each choice of a design, by the kind that it is declared with."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import Any, cast

from pygame import FRect

from galton.app.studio.colour_controls import ColourControls
from galton.app.studio.draft import SHAPES, Draft
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.fonts import Face, font_of
from galton.draw.theme import Theme, bundled_themes, mix
from galton.export.poster.design import CHOICES, DEFAULTS
from galton.export.poster.styles import style_of
from galton.export.vector.sizes import parse_size
from galton.ui.controls import Control
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake

Ask = Callable[[str, Callable[[Path], object], tuple[str, ...]], None]  # for a file: a title, what takes it, suffixes

LABEL, ROW, SECTION = 20.0, 32.0, 16.0
PICTURED = ("style", "variation")  # these are picked from thumbnails
NOT_IN_CLIPS = ("small_print",)
LENGTHS = {0: "Fitted", 8: "8 s", 15: "15 s", 30: "30 s", 60: "60 s"}


@dataclass
class DesignControls:
    widgets: Widgets
    draft: Draft
    ask: Ask
    colours: ColourControls = field(init=False)

    def __post_init__(self) -> None:
        self.colours = ColourControls(self.widgets, self.draft)

    def draw(self, box: FRect, group: str, theme: Theme | None) -> None:
        """`theme` has the colours that the picture came out in."""
        kinds = {"name": self._name, "file": self._file, "text": self._text, "number": self._number}
        kinds |= {"switch": self._switch}
        kinds |= dict.fromkeys(("colour", "colours"), partial(self.colours.draw, theme=theme))
        special = {"theme": self._theme, "font": self._font, "size": self._shape if self.draft.is_clip else self._size}
        for name, choice in CHOICES.items():
            if choice.group == group and name not in PICTURED + NOT_IN_CLIPS * self.draft.is_clip:
                special.get(name, kinds[choice.kind])(box, name)

    def draw_clip(self, box: FRect) -> None:
        widgets, draft = self.widgets, self.draft
        widgets.label(take(box, LABEL), "Length")
        widgets.choice(take(box, ROW, 8), LENGTHS, draft.seconds, partial(setattr, draft, "seconds"))
        widgets.words(box, "All of the text is written in that time. Fitted goes at a reader's pace.", gap=SECTION)
        for name, title in (("statistics", "Show the odds"), ("sound", "Sound, in an MP4")):
            on = getattr(draft, name)
            widgets.switch(take(box, 26, 8), title, on, partial(setattr, draft, name, not on))

    def take_file(self, name: str, path: Path) -> None:
        """Colours from a file take the place of those that were picked one by one."""
        if name == "font":
            font_of(path)
        self._set(name, str(path))

    def _set(self, name: str, value: Any) -> None:
        picked = [other for other, choice in CHOICES.items() if choice.kind in ("colour", "colours")]
        replaced = {"theme": ["photo", *picked], "photo": picked}.get(name, [])
        self.draft.change(**{other: DEFAULTS[other] for other in replaced}, **{name: value})

    def _value(self, name: str) -> Any:
        return getattr(self.draft.design, name)

    def _cells(self, box: FRect, name: str, columns: int, height: float = ROW) -> dict[str, FRect]:
        """A heading, and a box for each preset."""
        self.widgets.label(take(box, LABEL), CHOICES[name].title)
        presets, cells = list(CHOICES[name].presets()), dict[str, FRect]()
        for first in range(0, len(presets), columns):
            cells.update(zip(presets[first : first + columns], split(take(box, height), columns), strict=False))
        return cells

    def _name(self, box: FRect, name: str) -> None:
        for preset, cell in self._cells(box, name, 3).items():
            title = preset.title()
            self.widgets.button(cell, title, partial(self._set, name, preset), on=preset == self._value(name))
        take(box, 0, SECTION - 6)

    def _size(self, box: FRect, name: str) -> None:
        widgets, size = self.widgets, self.draft.design.size.lower()
        upright, turned = _turned(size) if (wide := _is_wide(size)) else size, _turned(size)
        for preset, cell in self._cells(box, name, 3).items():
            title = preset.title() if preset[0].isalpha() else f"{preset[:-2].replace('x', '×')} {preset[-2:]}"
            pick = partial(self._set, name, _turned(preset) if wide else preset)
            widgets.button(cell, title, pick, on=preset.lower() == upright)
        listed = upright in map(str.lower, CHOICES[name].presets())
        widgets.field(
            take(box, ROW, 10), "own size", "" if listed else size, self._set_size, "Another: 40x50cm, 1080x1350"
        )
        if turned != size:
            widgets.switch(take(box, 26, SECTION), "Landscape", wide, partial(self._set, name, turned))

    def _set_size(self, size: str) -> None:
        if size := size.replace(" ", ""):
            try:
                parse_size(size, "poster")
            except Mistake as mistake:
                raise Mistake(str(mistake).removeprefix("size ")) from mistake
            self._set("size", size)

    def _shape(self, box: FRect, name: str) -> None:
        self.widgets.label(take(box, LABEL), "Shape")
        self.widgets.choice(take(box, ROW, SECTION), SHAPES, self.draft.shape, partial(setattr, self.draft, "shape"))

    def _theme(self, box: FRect, name: str) -> None:
        canvas, design = self.widgets.canvas, self.draft.design
        chosen = design.theme or style_of(design.style).theme
        for preset, cell in self._cells(box, name, 4, 54).items():
            theme, on = bundled_themes()[preset], preset == chosen and not design.photo
            ring = canvas.theme.ink if on else canvas.theme.line
            self.widgets.add(Control(preset.title(), cell, partial(self._set, name, preset)), ring)
            canvas.box(canvas.inset(cell, 1 + on), theme.background, 7 - on)
            for dot in range(4):
                canvas.disc(cell.centerx + 11 * (dot - 1.5), cell.top + 18, 4, theme.of_bin(1 + 2 * dot, 9))
            canvas.text(preset.title(), cell.centerx, cell.bottom - 16, theme.ink, SMALL, at=CENTRE)
        self._own_file(take(box, ROW), name, "A theme file…")

    def _font(self, box: FRect, name: str) -> None:
        canvas, theme = self.widgets.canvas, self.widgets.canvas.theme
        for preset, cell in self._cells(box, name, 4, 54).items():
            on, face = preset == self._value(name), cast(Face, preset)
            self.widgets.add(
                Control(preset.title(), cell, partial(self._set, name, preset)), theme.ink if on else theme.control
            )
            ink = theme.background if on else mix(theme.muted, theme.ink, 0.65)
            canvas.text("Ag", cell.centerx, cell.top + 18, ink, 19 if face in ("sans", "mono") else 22, face, CENTRE)
            canvas.text(preset.title(), cell.centerx, cell.bottom - 13, ink, 11, at=CENTRE)
        self._own_file(take(box, ROW, SECTION), name, "A font file of your own…")

    def _file(self, box: FRect, name: str) -> None:
        self._own_file(take(box, ROW, SECTION), name, f"{CHOICES[name].title}…")

    def _own_file(self, row: FRect, name: str, title: str) -> None:
        choice, value = CHOICES[name], self._value(name)
        own = bool(value) and value not in choice.presets()
        choose = partial(self.ask, title.rstrip("…"), partial(self.take_file, name), choice.suffixes)
        button = take_left(row, row.width - 38 * own)
        self.widgets.button(button, PurePath(value).name if own else title, choose, on=own, name=f"{name} file")
        if own:
            self.widgets.button(row, "×", partial(self._set, name, DEFAULTS[name]), name=f"no {name} file")

    def _text(self, box: FRect, name: str) -> None:
        """If its default is None, an empty string is a choice of its own: to leave it out."""
        widgets, choice, value, optional = self.widgets, CHOICES[name], self._value(name), DEFAULTS[name] is None
        widgets.label(take(box, LABEL), choice.title)
        hint = choice.help.partition(": ")[2].rstrip(".").capitalize()
        optional &= not self.draft.is_clip
        row = take(box, ROW, 8 if optional else SECTION)
        widgets.field(row, name, value or "", lambda text: self._set(name, text or DEFAULTS[name]), hint, live=True)
        if optional:
            leave_out = partial(self._set, name, None if value == "" else "")
            widgets.switch(take(box, 26, SECTION - 4), "No title or small print at all", value == "", leave_out)

    def _number(self, box: FRect, name: str) -> None:
        choice, value = CHOICES[name], self._value(name)
        least, most = choice.limits
        step = 1 if isinstance(value, int) else 0.5

        def move(share: float) -> None:
            self._set(name, step * round((least + share * (most - least)) / step))

        self.widgets.label(take(box, LABEL, 0), choice.title, f"{value:g}")
        self.widgets.slider(take(box, 26, 2), name, (value - least) / (most - least), move, step / (most - least))
        self.widgets.words(box, choice.help, gap=SECTION)

    def _switch(self, box: FRect, name: str) -> None:
        choice, on = CHOICES[name], self._value(name)
        self.widgets.switch(take(box, 26, 2), choice.title, on, partial(self._set, name, not on))
        self.widgets.words(box, choice.help, gap=SECTION)


def _is_wide(size: str) -> bool:
    parsed = parse_size(size, "poster")
    return parsed.width > parsed.height


def _turned(size: str) -> str:
    """The same paper, the other way round."""
    if found := re.fullmatch(r"([\d.]+)[x×]([\d.]+)(\D*)", size):
        return f"{found[2]}x{found[1]}{found[3]}"
    if size.endswith("-landscape"):
        return size.removesuffix("-landscape")
    screens = {"landscape": "portrait", "portrait": "landscape", "square": "square", "4k": "2160x3840"}
    return screens.get(size, f"{size}-landscape")
