"""Smooth little shapes. Each is worked out once, as how much of each pixel it covers, and then only copied."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from galton.board.flight import Floats32
from galton.draw.theme import Colour

type Sheet = NDArray[np.object_]  # an array of sprites, so that numpy can pick thousands at once


def distance_to_path(points: ArrayLike, reach: tuple[int, int]) -> Floats32:
    """How far each pixel within `reach` of the centre is from a path through `points`, which are (x, y)."""
    y, x = np.ogrid[-reach[1] : reach[1] + 1, -reach[0] : reach[0] + 1]
    # Points are complex numbers here, so that dividing by a segment projects on to it.
    pixels = (x + 1j * y).astype(np.complex64)[..., None]
    path = (np.asarray(points) @ [1, 1j]).astype(np.complex64)
    starts = path[:-1]
    spans = np.diff(path) + 1e-6
    along = ((pixels - starts) / spans).real.clip(0, 1)
    distances: Floats32 = np.abs(pixels - starts - along * spans).min(-1)
    return distances


def distance_to_centre(reach: int) -> Floats32:
    """How far each pixel within `reach` of the centre is from it."""
    return distance_to_path([(0, 0), (0, 0)], (reach, reach))


def within[F: np.floating](distance: NDArray[F], radius: float) -> NDArray[F]:
    """The cover of a shape that reaches `radius` from its spine."""
    cover: NDArray[F] = np.clip(radius + 0.5 - distance, 0, min(1.0, 2 * radius))
    return cover


def round_cover(radius: float, halo: float = 0.0) -> Floats32:
    """The cover of a disc, with a glow around it as strong as `halo`."""
    reach = int((4 * radius if halo else radius) + 0.5)
    distance = distance_to_centre(reach)
    glow = halo * (1 - distance / max(1, reach)).clip(0, 1) ** 2.5
    return within(distance, radius).clip(min=glow)


def sheet(covers: Floats32, colours: Sequence[Colour]) -> Sheet:
    """A sprite for each of `covers` (..., height, width) in each colour, with the colours as the last axis."""
    *shape, height, width = covers.shape
    sprites = np.empty((int(np.prod(shape)), len(colours)), object)
    white = np.repeat((covers.reshape(-1, width, 1) * 255 + 0.5).astype(np.uint8), 4, axis=2)
    strip = pygame.image.frombuffer(white.data, (width, len(white)), "BGRA")
    for column, colour in enumerate(colours):
        tinted = strip.copy()
        tinted.fill((*colour, 255), special_flags=pygame.BLEND_RGBA_MULT)
        sprites[:, column] = [tinted.subsurface(0, row * height, width, height) for row in range(len(sprites))]
    return sprites.reshape(*shape, len(colours))


def shaded(colours: NDArray[np.floating], covers: NDArray[np.floating]) -> Sheet:
    """A sprite for each of `covers` (..., height, width). `colours` has RGB as a further axis, and is premultiplied."""
    *shape, height, width, _ = colours.shape
    pixels = np.empty((*shape, height, width, 4), np.uint8)
    pixels[..., 3] = covers * 255 + 0.5
    pixels[..., 2::-1] = (colours + 0.5).clip(0, pixels[..., 3:])
    count = math.prod(shape)
    strip = pygame.image.frombuffer(pixels.data, (width, count * height), "BGRA").copy()
    sprites = np.empty(count, object)
    sprites[:] = [strip.subsurface(0, number * height, width, height) for number in range(count)]
    return sprites.reshape(shape)


def faded(sprite: pygame.Surface, strength: float) -> pygame.Surface:
    """A copy that lets the ground show through."""
    copy = sprite.copy()
    copy.fill([round(255 * strength)] * 4, special_flags=pygame.BLEND_RGBA_MULT)
    return copy


def sprite(cover: Floats32, colour: Colour) -> pygame.Surface:
    surface: pygame.Surface = sheet(cover, [colour])[0]
    return surface


@lru_cache(maxsize=1024)
def disc(radius: float, colour: Colour, halo: float = 0.0) -> pygame.Surface:
    return sprite(round_cover(radius, halo), colour)


@lru_cache(maxsize=1024)
def corners(radius: int, colour: Colour) -> list[pygame.Surface]:
    """The four quarters of a disc, in reading order."""
    return _quarters(sprite(_disc_cover(radius), colour))


@lru_cache(maxsize=8)
def corner_masks(radius: int, colour: Colour) -> list[pygame.Surface]:
    """What lies outside each of those quarters."""
    return _quarters(sprite(1 - _disc_cover(radius), colour))


def paint_corners(surface: pygame.Surface, rect: pygame.Rect, quarters: list[pygame.Surface]) -> None:
    """Copy four sprites, in reading order, into the corners of `rect`."""
    size = quarters[0].width
    places = [(x, y) for y in (rect.top, rect.bottom - size) for x in (rect.left, rect.right - size)]
    surface.fblits(zip(quarters, places, strict=True), pygame.BLEND_PREMULTIPLIED)


def _disc_cover(radius: int) -> Floats32:
    y, x = np.ogrid[0.5 - radius : radius, 0.5 - radius : radius]
    return within(np.hypot(x, y).astype(np.float32), radius)


def _quarters(square: pygame.Surface) -> list[pygame.Surface]:
    half = square.width // 2
    return [square.subsurface(left, top, half, half) for top in (0, half) for left in (0, half)]


def pixels_of(surface: pygame.Surface) -> NDArray[np.uint32]:
    """A 32-bit surface's own memory, row by row."""
    return np.asarray(surface.get_buffer()).view(np.uint32).reshape(surface.height, -1)


def scatter(surface: pygame.Surface, sprites: Sheet, x: NDArray[np.floating], y: NDArray[np.floating]) -> None:
    """Copy sprites of one size, each centred on its (x, y)."""
    if len(sprites):
        width, height = sprites[0].size
        lefts = (x - (width // 2 - 0.5)).astype(int).tolist()
        tops = (y - (height // 2 - 0.5)).astype(int).tolist()
        places = zip(lefts, tops, strict=True)
        surface.fblits(zip(sprites.tolist(), places, strict=True), pygame.BLEND_PREMULTIPLIED)
