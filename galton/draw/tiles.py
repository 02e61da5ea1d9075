"""The tiles under the bins, each with its bin's label."""

from functools import lru_cache

import numpy as np
import pygame

from galton.board.bins import REST
from galton.draw import sprites
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.fonts import Face
from galton.draw.shaping import shape
from galton.draw.theme import Colour, Theme, mix
from galton.scene.frame import Heaps
from galton.scene.layout import TILE_HEIGHT, BoardLayout
from galton_model.text.cleaning import sign

NARROWEST = 12.5  # points. Narrower bins have their tiles in two rows, each twice as wide
WORD_WIDTH = 30.0  # from which a tile has room for words
SMALLEST_TYPE = 8.0
NARROWEST_TYPE = 0.78  # a long word is squeezed so far before it is made smaller
EDGE = 2.5  # how much of a tile's thickness shows below its face
POP = 6.0  # how far a tile jumps when a ball lands in its bin
TINT_STEPS = 4


class TilePainter:
    """Holds the places of the tiles, for one size of board."""

    def __init__(self, canvas: Canvas, layout: BoardLayout) -> None:
        self._rows = 1 if layout.pitch >= NARROWEST else 2
        gap = min(0.08 * layout.pitch + 0.4, 4.0)
        width = self._rows * layout.pitch - gap
        height = min(TILE_HEIGHT, 1.75 * width) if self._rows == 1 else TILE_HEIGHT / 2 + 1
        self.size = max(2, round(width * canvas.scale)), round(height * canvas.scale)  # in pixels
        self._layout = layout
        self._stagger = (self._rows - 1) * (height + 1.5)
        self._labels: tuple[str, ...] = ()
        self._at_rest: list[tuple[pygame.Surface, tuple[int, int]]] = []  # the tiles of those, ready to copy

    def centre(self, bin: int) -> tuple[float, float]:
        return self._layout.bin_middle(bin), self._layout.labels + (bin % 2 - 0.5) * self._stagger

    def paint(self, canvas: Canvas, heaps: Heaps, strengths: dict[int, float]) -> None:
        """Paint every tile. One whose bin a ball has just landed in jumps, and takes the bin's colour."""
        if heaps.labels != self._labels:
            self._labels = heaps.labels
            self._at_rest = [self._place(canvas, bin, 0) for bin in range(len(heaps.labels))]
        blits = self._at_rest.copy()
        for bin, strength in strengths.items():
            blits[bin] = self._place(canvas, bin, strength)
        canvas.surface.fblits(blits, pygame.BLEND_PREMULTIPLIED)
        if heaps.scales is not None:
            for bin in np.flatnonzero(heaps.scales != 1).tolist():
                self._paint_scale(canvas, bin, banned=not heaps.scales[bin])

    def _place(self, canvas: Canvas, bin: int, strength: float) -> tuple[pygame.Surface, tuple[int, int]]:
        """A tile's picture, and the pixel of its corner."""
        theme = canvas.theme
        tint = 0.6 * round(strength * TINT_STEPS) / TINT_STEPS
        ground = mix(theme.on_tile.background, theme.of_bin(bin, len(self._labels)), tint)
        picture = tile(self._labels[bin], self.size, ground, theme.on_tile, canvas.scale)
        x, y = self.centre(bin)
        y -= POP * strength**2
        return picture, (round(x * canvas.scale - self.size[0] / 2), round(y * canvas.scale - self.size[1] / 2))

    def _paint_scale(self, canvas: Canvas, bin: int, *, banned: bool) -> None:
        """Strike out a banned bin's tile, or put a dot on one whose odds were moved."""
        theme = canvas.theme.on_tile
        x, y = self.centre(bin)
        width, height = np.array(self.size) / canvas.scale
        if banned:
            reach = np.array([-0.4, 0.4])
            canvas.curve(x + reach * width, y - 1 - 0.8 * reach * height, theme.warning, thickness=2)
        else:
            canvas.disc(x, y - height / 2 + 1, 3, theme.surprise)


@lru_cache(maxsize=1024)
def tile(label: str, size: tuple[int, int], ground: Colour, theme: Theme, scale: float) -> pygame.Surface:
    """A tile's picture. Its size is in pixels, and leaves out the shadow below it."""
    picture = blank_tile(size, ground, scale).copy()
    face = size[0], size[1] - round(EDGE * scale)
    lettering = _lettering(label, face, theme, scale)
    picture.blit(lettering, ((face[0] - lettering.width) // 2, 0), special_flags=pygame.BLEND_PREMULTIPLIED)
    return picture


@lru_cache(maxsize=256)
def blank_tile(size: tuple[int, int], ground: Colour, scale: float) -> pygame.Surface:
    width, height = size
    edge = round(EDGE * scale)
    radius = min(3.5 * scale, width / 4)
    y, x = np.ogrid[0.5 : height + edge, 0.5:width]

    def cover_down_to(bottom: float) -> np.ndarray:
        beyond = np.hypot(x - x.clip(radius, width - radius), y - y.clip(radius, max(radius, bottom - radius)))
        return sprites.within(beyond, radius)

    body = cover_down_to(height)
    face = cover_down_to(height - edge)
    colour = np.array(ground, np.float32)
    edge_colour = 0.76 * colour * (colour / max(*ground, 1)) ** 1.5  # deeper, as well as darker
    shadow = cover_down_to(height + edge) * 0.3 * ((height + edge - y) / max(edge, 1)).clip(0, 1)
    colours = (face * (1.03 - 0.1 * y / height))[..., None] * colour + (body - face)[..., None] * edge_colour
    surface: pygame.Surface = sprites.shaded(colours, body + (1 - body) * shadow).item()
    return surface


@lru_cache(maxsize=512)
def _lettering(label: str, room: tuple[int, int], theme: Theme, scale: float) -> pygame.Surface:
    """A label as large as fits a tile's face. Marks are set in the sans, in which they are heavier."""
    width = room[0] - min(0.16 * room[0], 7 * scale)
    text = sign(label.strip() or label)
    is_wide = room[0] >= WORD_WIDTH * scale
    face: Face = "serif" if any(map(str.isalpha, text)) else "sans"
    size = min(0.68 * room[1], 1.15 * room[0]) * (1 if face == "serif" else 0.84)
    is_cut = len(text) > 1 and not is_wide and face == "serif"  # the first of a bin's characters stands for the rest
    if is_cut:
        text = text[0]
    size = min(size, width / NARROWEST_TYPE / max(shape(text, face).width, 0.01))
    if len(text) == 1:
        size = min(size, width / max(shape(text, face).width, 0.01) * 1.1)
    size = max(size, min(SMALLEST_TYPE * scale, room[0]))

    scratch = pygame.Surface((round(max(room[0], width / NARROWEST_TYPE)) + 2, room[1]), pygame.SRCALPHA)
    canvas = Canvas(scratch, theme, 1)
    if is_wide:
        text = canvas.shorten(text, width / NARROWEST_TYPE, size, face)
    middle = room[1] / 2 - (0.1 if face == "serif" else 0.02) * size
    for _ in range(2):  # which makes thin strokes solid
        canvas.text(text, scratch.width / 2, middle, theme.ink, size, face, CENTRE)
    if is_cut:
        canvas.text(REST, scratch.width / 2, room[1] - 0.3 * width - 2 * scale, theme.ink, 0.8 * width, at=CENTRE)
    squeeze = max(NARROWEST_TYPE, width / max(canvas.measure(text, size, face), 1))
    if squeeze < 1:
        return pygame.transform.smoothscale(scratch, (round(scratch.width * squeeze), scratch.height))
    return scratch
