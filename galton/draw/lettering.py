"""Glyphs as sprites, and chances as text."""

import io
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
import uharfbuzz as hb
from numpy.typing import NDArray

from galton.draw.fonts import Font
from galton.draw.shaping import Line
from galton.draw.theme import Colour

PHASES = 4  # positions of a glyph within a pixel
SMALL_TYPE = 20  # pixels. Up to here, the height of the small letters is rounded to whole pixels
LARGE_TYPE = 48  # pixels. From here, a fraction of a pixel doesn't show
FIRST_WIDE = "\u2600"  # symbols, ideographs and emoji lie from here on


class Sprite(NamedTuple):
    """A premultiplied picture, with its corner in pixels from an origin."""

    surface: pygame.Surface
    left: int
    top: int


@lru_cache(maxsize=1024)
def sprites(line: Line, colours: tuple[Colour, ...], size: float) -> tuple[Sprite, ...]:
    """A line's glyphs at `size` pixels to the em, from the left end of its baseline.

    Characters past the last colour are left out.
    """
    drawn_size = round(size * 4) / 4  # so that type that grows or shrinks finds most of its glyphs in the cache
    placed = []
    for font, glyph, x, y, character in line.glyphs:
        if character >= len(colours):
            continue
        # Ideographs and emoji are wide and many, so one position each saves much work and costs no evenness.
        if size >= LARGE_TYPE or line.text[character] >= FIRST_WIDE:
            whole = round(x * size)
            phase = 0
        else:
            whole, phase = divmod(round(x * size * PHASES), PHASES)
        if sprite := _sprite(font, glyph, drawn_size, phase, colours[character]):
            placed.append(Sprite(sprite.surface, whole + sprite.left, round(y * size) + sprite.top))
    return tuple(placed)


@lru_cache(maxsize=4096)
def _sprite(font: Font, glyph: int, size: float, phase: int, colour: Colour) -> Sprite | None:
    if _is_coloured(font) and (picture := _picture(font, glyph, size)):
        return picture
    coverage, left, top = _coverage(font, glyph, size, phase)
    if not coverage.size:
        return None
    height, width = coverage.shape
    pixels = _ink(colour).take(coverage)
    return Sprite(pygame.image.frombuffer(pixels.data, (width, height), "BGRA"), left, top)


@lru_cache(maxsize=8192)
def _coverage(font: Font, glyph: int, size: float, phase: int) -> tuple[NDArray[np.uint8], int, int]:
    """How much of each pixel a glyph covers, and the left and top of those pixels."""
    raster = hb.RasterDraw()
    raster.transform = (size * font.unit, 0, 0, -_vertical_scale(font, size), phase / PHASES, 0)
    raster.draw_glyph(font.harfbuzz, glyph)
    image = raster.render()
    if not image:
        return np.zeros((0, 0), np.uint8), 0, 0
    left, top, width, height, stride = image.extents
    return np.frombuffer(image.buffer, np.uint8).reshape(height, stride)[:, :width], left, top


@lru_cache(maxsize=256)
def _vertical_scale(font: Font, size: float) -> float:
    """Pixels to a font unit. With the baseline and the x-height both on pixel edges, small type is sharp."""
    scale = size * font.unit
    if size > SMALL_TYPE or not font.has("x"):
        return scale
    letter_x = font.harfbuzz.get_nominal_glyph(ord("x"))
    x_height: float = font.harfbuzz.get_glyph_extents(letter_x).y_bearing * scale
    return scale * round(x_height) / x_height if x_height > 4 else scale


@lru_cache(maxsize=1024)
def _ink(colour: Colour) -> NDArray[np.uint32]:
    """The premultiplied pixel for each coverage.

    Blending in sRGB darkens partly covered pixels, which thins light text. So the lighter the ink, the more they get.
    """
    red, green, blue = colour
    lightness = (0.3 * red + 0.6 * green + 0.1 * blue) / 255
    alpha = np.linspace(0, 1, 256) ** (1 - 0.3 * lightness)
    return np.outer(alpha, (blue, green, red, 255)).round().astype(np.uint8).view(np.uint32).ravel()


@lru_cache(maxsize=256)
def _is_coloured(font: Font) -> bool:
    face = font.harfbuzz.face
    return bool(face.has_color_png or face.has_color_paint or face.has_color_layers)


@lru_cache(maxsize=2048)
def _picture(font: Font, glyph: int, size: float) -> Sprite | None:
    """A glyph in its own colours, from a bitmap (Apple's and Noto's emoji) or from layers of outlines (Windows's)."""
    scale = size * font.unit
    extents = font.harfbuzz.get_glyph_extents(glyph)
    if not (extents and extents.width and extents.height):
        return None
    if full := _bitmap(font, glyph):
        box = max(1, round(extents.width * scale)), max(1, round(-extents.height * scale))
        scaled = pygame.transform.smoothscale(full, box)
        return Sprite(scaled, round(extents.x_bearing * scale), round(-extents.y_bearing * scale))
    raster = hb.RasterPaint()
    raster.transform = (scale, 0, 0, -scale, 0, 0)
    raster.set_glyph_extents(extents)
    if not raster.paint_glyph_or_fail(font.harfbuzz, glyph):
        return None
    image = raster.render()
    if not image:
        return None
    left, top, width, height, stride = image.extents
    return Sprite(pygame.image.frombytes(image.buffer, (width, height), "BGRA", pitch=stride), left, top)


@lru_cache(maxsize=256)
def _bitmap(font: Font, glyph: int) -> pygame.Surface | None:
    """A glyph's bitmap at its largest. It is cached because decoding costs more than scaling it to each size."""
    png = font.harfbuzz.get_glyph_color_png(glyph).data
    if not png:
        return None
    bitmap = pygame.image.load(io.BytesIO(png))
    return pygame.image.frombytes(pygame.image.tobytes(bitmap, "BGRA"), bitmap.size, "BGRA").premul_alpha()


def percent(chance: float) -> str:
    """Write a chance as a percentage: never 0% for what can happen, nor 100% for what may not."""
    if 0 < chance < 0.001:
        return "<0.1%"
    if 0.999 < chance < 1 - 1e-12:
        return ">99.9%"
    near_an_end = 0 < chance < 0.0995 or 0.995 <= chance <= 0.999
    return f"{chance:.1%}" if near_an_end else f"{chance:.0%}"
