"""Buttons, sliders, fields and lists. Each draws itself, and leaves a control that says what it does."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import pygame
from pygame import Event, FRect

from galton.draw.boxes import split, take
from galton.draw.canvas import BODY, CENTRE, RIGHT, SMALL, Canvas
from galton.draw.shaping import shape
from galton.draw.theme import Colour, Theme, mix
from galton.ui.controls import Action, Control, Controls, Point
from galton.ui.entry import Entry
from galton.ui.keyboard import name_of

RADIUS = 8.0
LONGEST_FIELD = 500  # characters
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
ARROWS = frozendict(  # how far down and across each goes
    {pygame.K_LEFT: (0, -1), pygame.K_RIGHT: (0, 1), pygame.K_UP: (-1, 0), pygame.K_DOWN: (1, 0)}
)
_PASSED_ON = ("up", "down", "page up", "page down", "ctrl+q")  # by a field that has the focus


def clamp_share(share: float) -> float:
    """The nearest number from 0 to 1."""
    return min(1.0, max(0.0, float(share)))


class Widgets:
    """Draws widgets on a canvas, and keeps the little that they must remember between frames."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.controls = Controls()
        self._entries: dict[str, tuple[str, Entry]] = {}  # by a field's name: its saved value, and the edit in progress
        self._scrolled: dict[str, int] = {}  # by a list's name: its first row in view

    @contextmanager
    def themed(self, theme: Theme) -> Iterator[None]:
        """Draw in other colours for a while."""
        before = self.canvas
        self.canvas = before.themed(theme)
        try:
            yield
        finally:
            self.canvas = before

    def add(self, control: Control, fill: Colour | None = None) -> None:
        """Register a control, and draw its ground and its focus ring."""
        self.controls.all.append(control)
        theme = self.canvas.theme
        if control.name and self.controls.focus == control.name:
            self.canvas.box(control.box.inflate(6, 6), theme.focus, RADIUS + 3)
            self.canvas.box(control.box.inflate(2, 2), theme.panel, RADIUS + 1)
        if fill:
            if self.controls.hovers(control.name):
                fill = mix(fill, theme.ink, 0.1)
            self.canvas.box(control.box, fill, RADIUS)

    def hotspot(self, box: FRect, press: Action) -> None:
        """Let something already drawn be clicked."""
        self.controls.all.append(Control("", box, press))

    def label(self, box: FRect, text: str, right: str = "") -> None:
        self.canvas.text(text, box.left, box.centery, self.canvas.theme.muted, SMALL)
        self.canvas.text(right, box.right, box.centery, self.canvas.theme.muted, SMALL, at=RIGHT)

    def words(self, box: FRect, text: str, colour: Colour | None = None, gap: float = 10) -> None:
        """Draw a paragraph, cut from the top of `box`."""
        height = self.canvas.paragraph(text, box.left, box.top, box.width, colour or self.canvas.theme.muted)
        take(box, height, gap)

    def button(self, box: FRect, text: str, press: Action | None, *, on: bool = False, name: str = "") -> None:
        """Draw a button. With nothing to do, it is greyed out."""
        canvas = self.canvas
        theme = self.canvas.theme
        if press:
            self.add(Control(name or text, box, press), theme.ink if on else theme.control)
        else:
            canvas.box(box, mix(theme.panel, theme.control, 0.5), RADIUS)
        if on:
            ink = theme.background
        elif press:
            ink = soft_ink(theme)
        else:
            ink = theme.faded(theme.muted, 0.6)
        canvas.text(canvas.shorten(text, box.width - 4), *box.center, ink, at=CENTRE)

    def link(self, line: FRect, text: str, press: Action, name: str = "") -> None:
        """Draw a small button with no ground, which is cut from the right of `line`."""
        canvas = self.canvas
        box = FRect(0, 0, canvas.measure(text, SMALL) + 14, 22).move_to(midright=line.midright)
        self.add(Control(name or text, box, press), canvas.theme.panel)
        canvas.text(text, box.right - 7, box.centery, canvas.theme.ink, SMALL, at=RIGHT)
        line.width -= box.width

    def buttons(self, box: FRect, actions: Mapping[str, Action | None]) -> None:
        for part, (text, press) in zip(split(box, len(actions)), actions.items(), strict=True):
            self.button(part, text, press)

    def choice[T](self, box: FRect, titles: Mapping[T, str], chosen: T, choose: Callable[[T], object]) -> None:
        for part, (value, title) in zip(split(box, len(titles)), titles.items(), strict=True):
            self.button(part, title, partial(choose, value), on=value == chosen)

    def switch(self, box: FRect, text: str, on: bool, press: Action, name: str = "") -> None:
        canvas = self.canvas
        theme = self.canvas.theme
        self.add(Control(name or text, box, press))
        track = FRect(box.left + 2, box.centery - 8, 28, 16)
        canvas.box(track, theme.focus if on else theme.line, 8)
        knob = FRect(track.left + (14 if on else 2), track.top + 2, 12, 12)
        canvas.box(knob, theme.ink if on else theme.muted, 6)
        canvas.text(text, track.right + 9, box.centery, soft_ink(theme))

    def slider(self, box: FRect, name: str, share: float, move: Callable[[float], object], step: float) -> None:
        """Draw a slider. `share`, `move` and the keys' `step` all run from 0 to 1."""
        canvas = self.canvas
        theme = self.canvas.theme
        track = box.inflate(-16, 4 - box.height)
        share = min(1.0, share)

        def point(at: Point) -> None:
            move(clamp_share((at[0] - track.left) / track.width))

        def key(event: Event) -> bool:
            steps = {pygame.K_LEFT: -step, pygame.K_RIGHT: step, pygame.K_HOME: -1, pygame.K_END: 1}
            if event.type != pygame.KEYDOWN or event.key not in steps:
                return False
            move(clamp_share(share + steps[event.key]))
            return True

        self.add(Control(name, box, point=point, drags=True, key=key))
        canvas.box(track, theme.line, 2)
        canvas.box(FRect(track.topleft, (track.width * share, 4)), mix(theme.muted, theme.ink, 0.5), 2)
        radius = 8 if self.controls.hovers(name) else 7
        knob = FRect(0, 0, 2 * radius, 2 * radius).move_to(center=(track.left + track.width * share, track.centery))
        canvas.box(knob, theme.ink, radius)

    def meter(self, box: FRect, share: float) -> None:
        self.canvas.box(box, self.canvas.theme.line, box.height / 2)
        self.canvas.box(FRect(box.topleft, (box.width * share, box.height)), self.canvas.theme.focus, box.height / 2)

    def field(
        self, box: FRect, name: str, value: str, enter: Callable[[str], object], hint: str = "",
        *, live: bool = False, submit: Action | None = None,
    ) -> Entry:  # fmt: skip
        """Draw a field that shows `value` until someone types.

        Enter hands over the text, and Escape takes the typing back. If it is `live`, each key hands it over.
        Enter then also calls `submit`.
        """
        canvas = self.canvas
        theme = self.canvas.theme
        room = box.inflate(-20, 0)
        entry = self._entry_for(name, value)
        focused = self.controls.focus == name
        shown = entry.shown
        if not (focused or os.sep in value):  # of a path, the end says most
            shown = canvas.shorten(shown, room.width)
        shown = shown.replace("\n", "↵")  # or a closing one would take no room
        line = shape(shown, "sans")
        caret = line.caret(min(entry.shown_caret, len(shown))) * BODY
        left = room.left - max(0.0, caret - room.width)

        def point(at: Point) -> None:
            entry.point(line.index_at((at[0] - left) / BODY))

        def key(event: Event) -> bool:
            pressed = name_of(event) if event.type == pygame.KEYDOWN and not entry.composing else ""
            if pressed == "escape" or (pressed == "return" and not event.mod & pygame.KMOD_SHIFT):
                if pressed == "return":
                    enter(entry.text)
                    if submit:
                        submit()
                self._entries.pop(name, None)
                self.controls.focus = ""
            else:
                entry.key(event)
                if live:
                    self._entries[name] = entry.text, entry
                    enter(entry.text)
            return pressed not in _PASSED_ON

        self.add(Control(name, box, point=point, drags=True, release=entry.release, key=key, types=True), theme.line)
        canvas.box(canvas.inset(box), theme.background, RADIUS - 1)
        with canvas.clipped(room.inflate(6, 0)):
            selected = range(len(shown))[entry.selection] if focused else range(0)
            for first, last in map(line.span, selected):
                mark = FRect(left + first * BODY, box.top + 6, (last - first) * BODY + 0.5, box.height - 12)
                canvas.box(mark, mix(theme.background, theme.focus, 0.35))
            if shown:
                canvas.text(shown, left, box.centery, theme.ink)
            else:
                canvas.text(canvas.shorten(hint, room.width), left, box.centery, theme.faded(theme.muted, 0.8))
            if focused:
                canvas.rule(left + caret, box.top + 7, 1.4, box.height - 14, theme.ink)
        return entry

    def _entry_for(self, name: str, value: str) -> Entry:
        """A field's edit in progress. It starts again if the value has been changed from elsewhere."""
        saved, entry = self._entries.get(name, (None, None))
        if entry is None or saved != value:
            entry = Entry(value, LONGEST_FIELD)
            self._entries[name] = value, entry
        return entry

    def rows(self, box: FRect, name: str, count: int, height: float) -> Iterator[tuple[int, FRect]]:
        """The rows of a list that are in view. Name each one's control `name:number`, and the focus scrolls it."""
        fit = max(3, int(box.height / height))
        first = self._scrolled.get(name, 0)
        if self.controls.focus.startswith(f"{name}:"):  # keep its neighbours in view, for Tab to reach
            focused = int(self.controls.focus.rpartition(":")[2])
            first = min(max(first, focused + 2 - fit), focused - 1)
        first = max(0, min(first, count - fit))
        self._scrolled[name] = first

        def scroll(by: float) -> None:
            self._scrolled[name] += round(by)
            self.controls.focus = ""

        self.controls.all.append(Control("", box.copy(), scroll=scroll))
        if count > fit:
            tall = max(24.0, box.height * fit / count)
            thumb = FRect(box.right + 6, box.top + (box.height - tall) * first / (count - fit), 4, tall)
            self.canvas.box(thumb, self.canvas.theme.line, 2)
        for number in range(first, min(count, first + fit)):
            yield number, FRect(box.left, box.top + (number - first) * height, box.width, height - 3)

    def row(self, box: FRect, name: str, text: str, note: str, press: Action, *, on: bool = False) -> None:
        """Draw a line of a list or a menu."""
        canvas = self.canvas
        theme = self.canvas.theme
        self.add(Control(name, box, press), theme.line if on else theme.panel)
        taken = canvas.text(note, box.right - 10, box.centery, theme.muted, SMALL, at=RIGHT)
        ink = theme.ink if on else soft_ink(theme)
        canvas.text(canvas.shorten(text, box.width - taken - 30), box.left + 10, box.centery, ink, BODY)

    def grid(
        self, box: FRect, name: str, shape: tuple[int, ...], at: tuple[int, int] | None,
        choose: Callable[[int, int], object], *, bounded: bool = True, marked: bool = True,
    ) -> None:  # fmt: skip
        """Let a cell of something already drawn be picked. Unless `bounded`, the arrows may lead past its edge."""
        canvas = self.canvas
        rows, columns = shape

        def choose_nearest(row: float, column: float) -> None:
            choose(min(max(int(row), 0), rows - 1), min(max(int(column), 0), columns - 1))

        def point(to: Point) -> None:
            x, y = to
            choose_nearest((y - box.top) / box.height * rows, (x - box.left) / box.width * columns)

        def key(event: Event) -> bool:
            if at is None or event.type != pygame.KEYDOWN or event.key not in ARROWS:
                return False
            down, across = ARROWS[event.key]
            go_to = choose_nearest if bounded else choose
            go_to(at[0] + down, at[1] + across)
            return True

        self.controls.all.append(Control(name if at else "", box.copy(), point=point, drags=bounded, key=key))
        if name and self.controls.focus == name:
            canvas.outline(box.inflate(6, 6), canvas.theme.focus)
        if at and marked:
            cell = FRect(0, 0, max(4, box.width / columns), max(4, box.height / rows))
            cell.center = box.left + (at[1] + 0.5) * box.width / columns, box.top + (at[0] + 0.5) * box.height / rows
            canvas.outline(cell.inflate(1, 1), canvas.theme.ink)

    def popup(self, box: FRect, dismiss: Action) -> None:
        """Draw a card that has the mouse and the keyboard to itself until a click lands outside it."""
        self.controls.all = [Control("", self.canvas.area, dismiss), Control("", box.copy())]
        self.canvas.card(box)


def soft_ink(theme: Theme) -> Colour:
    """The colour of the words on a control."""
    return mix(theme.muted, theme.ink, 0.65)
