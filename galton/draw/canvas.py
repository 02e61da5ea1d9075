"""A surface to draw on in points, which are pixels at 1280×800 and grow with the window."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect, Rect

from galton.draw import lettering, sprites
from galton.draw.fonts import Face
from galton.draw.shaping import Line, break_lines, fitting, shape
from galton.draw.theme import Colour, Theme

LEFT = 0.0
CENTRE = 0.5
RIGHT = 1.0
BODY, SMALL = 14.0, 12.5  # sizes of type
PARAGRAPH_LEADING = 1.5
BASELINE = 0.36  # ems below a line's middle

# The width and height in points:
DESIGN_ROOM = 1280, 800  # a larger window is scaled up to have this
PROJECTOR_ROOM = 1220, 730
LEAST_ROOM = 1100, 730  # a smaller window is scaled down to have this


@dataclass(frozen=True)
class Canvas:
    surface: pygame.Surface
    theme: Theme
    scale: float  # pixels to a point

    @classmethod
    def fitted(cls, surface: pygame.Surface, theme: Theme, *, large: bool = False) -> Canvas:
        """Make a canvas whose scale suits the surface's size. `large` is for a projector.

        Small windows shrink the type less than the board, so that it stays readable.
        """

        def scale_for(room: tuple[int, int]) -> float:
            return min(surface.width / room[0], surface.height / room[1])

        wanted = max(1.0, scale_for(PROJECTOR_ROOM if large else DESIGN_ROOM))
        return cls(surface, theme, min(wanted, scale_for(LEAST_ROOM)))

    @property
    def area(self) -> FRect:
        return FRect(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def themed(self, theme: Theme) -> Canvas:
        """The same surface, to draw on in other colours."""
        return Canvas(self.surface, theme, self.scale)

    def pixels(self, box: FRect) -> Rect:
        left, top = round(box.left * self.scale), round(box.top * self.scale)
        return Rect(left, top, round(box.right * self.scale) - left, round(box.bottom * self.scale) - top)

    def inset(self, box: FRect, points: float = 1) -> FRect:
        """Shrink a box by the same whole number of pixels on every side, so that a border is even at any scale."""
        border = 2 * max(1, round(points * self.scale))
        return FRect([length / self.scale for length in self.pixels(box).inflate(-border, -border)])

    @contextmanager
    def clipped(self, box: FRect) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(before.clip(self.pixels(box)))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def box(self, box: FRect, colour: Colour, radius: float = 0) -> None:
        rect = self.pixels(box)
        corner = min(round(radius * self.scale), rect.width // 2, rect.height // 2)
        bounds = self.surface.get_rect()
        self.surface.fill(colour, rect.inflate(-2 * corner, 0).clip(bounds))
        if corner > 0:
            self.surface.fill(colour, rect.inflate(0, -2 * corner).clip(bounds))
            sprites.paint_corners(self.surface, rect, sprites.corners(corner, colour))

    def card(self, box: FRect, radius: float = 10) -> None:
        """Draw a box that floats above the rest."""
        self.box(box.inflate(2, 2), self.theme.line, radius + 1)
        self.box(box, self.theme.panel, radius)

    def veil(self, strength: float = 0.75) -> None:
        """Push everything drawn so far into the background."""
        kept = round(255 * (1 - strength))
        added = [channel - (channel * kept + 255) // 256 for channel in self.theme.background]  # so that it stays exact
        self.surface.fill((kept, kept, kept), special_flags=pygame.BLEND_RGB_MULT)  # far quicker than an alpha blit
        self.surface.fill(added, special_flags=pygame.BLEND_RGB_ADD)

    def rule(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        """Draw a line whose thickness is the same number of pixels wherever it falls."""
        scale = self.scale
        size = max(1, round(width * scale)), max(1, round(height * scale))
        self.surface.fill(colour, (round(x * scale), round(y * scale), *size))

    def outline(self, box: FRect, colour: Colour) -> None:
        pygame.draw.rect(self.surface, colour, self.pixels(box), max(1, round(self.scale)))

    def disc(self, x: float, y: float, radius: float, colour: Colour, halo: float = 0.0) -> None:
        pixels = round(radius * self.scale * 4) / 4  # in quarters, so that few sprites are made
        sprite = sprites.disc(pixels, colour, halo)
        place = round(x * self.scale) - sprite.width // 2, round(y * self.scale) - sprite.height // 2
        self.surface.blit(sprite, place, special_flags=pygame.BLEND_PREMULTIPLIED)

    def curve(self, x: NDArray[np.floating], y: NDArray[np.floating], colour: Colour, thickness: float = 1.5) -> None:
        """Draw a smooth line through the points, as hairlines side by side."""
        if len(x) < 2:
            return
        points = (x + 1j * y) * self.scale
        heading = np.gradient(points)
        normal = 1j * heading / (np.abs(heading) + 1e-9)
        reach = max(0.0, thickness * self.scale - 1) / 2
        hairlines = int(4 * reach) + 2 if reach else 1  # at most half a pixel apart
        for offset in np.linspace(-reach, reach, hairlines):
            line = points + normal * offset
            pixels = np.column_stack([line.real, line.imag]).tolist()
            if len(pixels) == 2:  # for which the ends that aalines draws vary from run to run
                pygame.draw.aaline(self.surface, colour, *pixels)
            else:
                pygame.draw.aalines(self.surface, colour, False, pixels)

    def text(
        self, text: str, x: float, y: float, colour: Colour, size: float = BODY, face: Face = "sans", at: float = LEFT
    ) -> float:
        """Draw a line whose middle is at `y`, and return its width."""
        line = shape(text, face)
        self.line(line, x - at * line.width * size, y + BASELINE * size, (colour,) * len(text), size)
        return line.width * size

    def line(self, line: Line, x: float, baseline: float, colours: tuple[Colour, ...], size: float) -> None:
        """Draw a shaped line from its left end, with a colour for each character."""
        left, top = round(x * self.scale), round(baseline * self.scale)
        glyphs = lettering.sprites(line, colours, size * self.scale)
        self.surface.fblits([(glyph, (left + dx, top + dy)) for glyph, dx, dy in glyphs], pygame.BLEND_PREMULTIPLIED)

    def measure(self, text: str, size: float = BODY, face: Face = "sans") -> float:
        return shape(text, face).width * size

    def shorten(self, text: str, room: float, size: float = BODY, face: Face = "sans") -> str:
        """`text`, or as much of it as fits with an ellipsis."""
        return _shortened(text, face, room / size)

    def wrap(self, text: str, room: float, size: float = BODY) -> list[str]:
        starts = break_lines(text, "sans", room / size)
        return [text[start:end].rstrip() for start, end in pairwise([*starts, len(text)])]

    def paragraph(self, text: str, x: float, y: float, room: float, colour: Colour, size: float = SMALL) -> float:
        """Draw wrapped lines downwards from `y`, and return their height."""
        lines = self.wrap(text, room, size)
        for number, line in enumerate(lines):
            self.text(line, x, y + (number + 0.5) * size * PARAGRAPH_LEADING, colour, size)
        return len(lines) * size * PARAGRAPH_LEADING


@lru_cache(maxsize=512)
def _shortened(text: str, face: Face, room: float) -> str:
    if shape(text, face).width <= room + 1e-9:  # a box made to measure fits, whatever the rounding
        return text
    return fitting(text, face, room - shape("…", face).width).rstrip() + "…"


def as_png(surface: pygame.Surface) -> bytes:
    png = io.BytesIO()
    pygame.image.save(surface, png, "png")
    return png.getvalue()
