"""A conversation in bubbles: the user's on the right, and everyone else's on the left."""

import math
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from pygame import FRect

from galton.draw.canvas import LEFT, RIGHT, SMALL, Canvas
from galton.draw.shaping import break_lines, is_rtl, shape
from galton.draw.text_layout import ASCENT, LEADING
from galton.draw.theme import Colour, mix
from galton.scene.piles import easing

WIDEST = 0.88  # of the room, for one bubble
TINT = 0.19  # of its speaker's colour, in a bubble's ground
SCROLL_SECONDS = 0.2
DOT_SECONDS = 1.1  # in which each of the dots rises once
# In points:
NAME_ROOM = 21.0
RUN_GAP, SPEAKER_GAP = 4.0, 10.0  # over a bubble of the same speaker as the last, and of another
MARGIN = 4.0  # around all the bubbles, for the ring of one that is picked
# In ems:
SIDE_PADDING, TOP_PADDING = 0.7, 0.36
CORNER = 0.75
DOTS_WIDTH = 1.7


class Bubble(NamedTuple):
    name: str
    text: str
    colour: Colour
    own: bool = False
    shown: int | None = None  # characters, while it is being written. With none yet, it has dots


class _Wrapped(NamedTuple):
    rows: tuple[str, ...]
    width: float  # in ems
    rtl: bool


class _Placed(NamedTuple):
    bubble: Bubble
    wrapped: _Wrapped
    box: FRect  # from the top of the whole conversation
    headed: bool  # it begins a run of one speaker's messages, so their name stands above it


class BubbleView:
    """A scrolling view of a conversation. `update` lays the bubbles out, and `paint` draws them."""

    def __init__(self) -> None:
        self.box = FRect(0, 0, 1, 1)
        self.following = True  # the latest message is kept in view
        self.height = 0.0  # of the whole conversation
        self.top = 0.0  # how much of that is above the box
        self._goal = 0.0  # that `top` is easing towards
        self._size = 1.0
        self._placed: list[_Placed] = []
        self._time = 0.0

    @property
    def overflow(self) -> float:
        return max(0.0, self.height - self.box.height)

    @property
    def moving(self) -> bool:
        return self.top != self._goal

    def update(self, bubbles: Sequence[Bubble], box: FRect, size: float, dt: float) -> None:
        self.box = box
        self._size = size
        self._time += dt
        self._placed = _place(bubbles, box, size)
        self.height = self._placed[-1].box.bottom + MARGIN if bubbles else 0.0
        self._goal = self.overflow if self.following else min(self._goal, self.overflow)
        self.top = min(self.top + (self._goal - self.top) * easing(dt, SCROLL_SECONDS), self.overflow)
        if abs(self._goal - self.top) < 0.5:
            self.top = self._goal

    def scroll(self, points: float) -> None:
        self._goal = min(max(0.0, self._goal + points), self.overflow)
        self.following = self._goal == self.overflow

    def scroll_to(self, share: float) -> None:
        self.scroll(share * self.overflow - self._goal)
        self.top = self._goal

    def bring_into_view(self, number: int) -> None:
        box = self._placed[number].box
        lowest = box.bottom + MARGIN - self.box.height
        highest = box.top - NAME_ROOM - MARGIN
        self.scroll(min(max(self._goal, lowest), highest) - self._goal)

    def box_of(self, number: int) -> FRect:
        """Where a bubble is now, which may be out of view."""
        return self._placed[number].box.move(0, self.box.top - self.top)

    def bubble_at(self, x: float, y: float) -> int | None:
        return next((number for number in range(len(self._placed)) if self.box_of(number).collidepoint(x, y)), None)

    def paint(self, canvas: Canvas, ground: Colour, marked: Container[int] = (), focus: int | None = None) -> None:
        """Draw the bubbles that are in view. The `marked` have a ring, and so has the one with the `focus`."""
        corner = CORNER * self._size
        with canvas.clipped(self.box.inflate(2 * MARGIN + 4, 0)):
            for number, placed in enumerate(self._placed):
                if placed.box.bottom + MARGIN < self.top or placed.box.top - NAME_ROOM > self.top + self.box.height:
                    continue
                box = self.box_of(number)
                colour = placed.bubble.colour
                if number == focus:
                    canvas.box(box.inflate(8, 8), canvas.theme.focus, corner + 4)
                    canvas.box(box.inflate(4, 4), ground, corner + 2)
                if placed.headed:
                    self._paint_name(canvas, placed.bubble, box)
                fill = mix(ground, colour, TINT)
                if number in marked:
                    canvas.box(box, colour, corner)
                    canvas.box(canvas.inset(box, 2), fill, corner - 2)
                else:
                    canvas.box(box, fill, corner)
                if placed.wrapped.rows:
                    self._paint_rows(canvas, placed.wrapped, box)
                else:
                    self._paint_dots(canvas, box, fill, colour)

    def _paint_name(self, canvas: Canvas, bubble: Bubble, box: FRect) -> None:
        name = canvas.shorten(bubble.name, self.box.width - 12, SMALL)
        x = box.right - 6 if bubble.own else box.left + 6
        canvas.text(name, x, box.top - NAME_ROOM / 2 - 1, bubble.colour, SMALL, at=RIGHT if bubble.own else LEFT)

    def _paint_rows(self, canvas: Canvas, wrapped: _Wrapped, box: FRect) -> None:
        size = self._size
        inside = box.inflate(-2 * SIDE_PADDING * size, -2 * TOP_PADDING * size)
        for number, row in enumerate(wrapped.rows):
            line = shape(row, "serif", wrapped.rtl)
            left = inside.right - line.width * size if wrapped.rtl else inside.left
            baseline = inside.top + (number * LEADING + ASCENT) * size
            canvas.line(line, left, baseline, (canvas.theme.ink,) * len(row), size)

    def _paint_dots(self, canvas: Canvas, box: FRect, fill: Colour, colour: Colour) -> None:
        size = self._size
        for step in (-1, 0, 1):
            rise = max(0.0, math.sin(math.tau * (self._time / DOT_SECONDS - step / 6)))
            x = box.centerx + 0.6 * size * step
            canvas.disc(x, box.centery - 0.14 * size * rise, 0.17 * size, mix(fill, colour, 0.5 + 0.5 * rise))


def _place(bubbles: Sequence[Bubble], room: FRect, size: float) -> list[_Placed]:
    placed: list[_Placed] = []
    y = MARGIN - SPEAKER_GAP
    for bubble in bubbles:
        headed = not placed or placed[-1].bubble.name != bubble.name
        y += SPEAKER_GAP + NAME_ROOM if headed else RUN_GAP
        wrapped = _wrap(bubble.text, bubble.shown, WIDEST * room.width / size - 2 * SIDE_PADDING)
        width = (wrapped.width + 2 * SIDE_PADDING) * size
        height = (max(1, len(wrapped.rows)) * LEADING + 2 * TOP_PADDING) * size
        left = room.right - width if bubble.own else room.left
        placed.append(_Placed(bubble, wrapped, FRect(left, y, width, height), headed))
        y += height
    return placed


@lru_cache(maxsize=2048)
def _wrap(text: str, shown: int | None, room: float) -> _Wrapped:
    """Break the whole text into rows, and keep what is `shown`, so that no word jumps as the message grows."""
    visible = text[:shown]
    if not visible:
        return _Wrapped((), DOTS_WIDTH, rtl=False)
    rtl = is_rtl(text)
    bounds = pairwise([*break_lines(text, "serif", room), len(text)])
    rows = tuple(visible[start:end].rstrip() for start, end in bounds if start < len(visible))
    width = max(shape(row, "serif", rtl).width for row in rows)
    return _Wrapped(rows, width if shown is None else max(width, DOTS_WIDTH), rtl)
