"""Glass, metal and wood, as pixels. Sizes are in pixels, and the light comes from the top left."""

from functools import lru_cache

import numpy as np
import pygame

from galton.board.flight import Floats32
from galton.draw import sprites
from galton.draw.theme import Colour, Theme

SHADOW_FALL = 0.3 + 0.45j  # where a marble's shadow lies, in radii
SMALLEST_SHADOWED = 2.2  # radius. A smaller marble's shadow would only blur it
GRAIN_SEED = 11


def shadow_strength(theme: Theme) -> float:
    return 0.55 if theme.is_dark else 0.2


@lru_cache(maxsize=32)
def marbles(radius: float, colours: tuple[Colour, ...], shadow: float) -> sprites.Sheet:
    """A glass marble in each colour: dark at the rim, with a glint, and a glow where the light leaves it."""
    place, cover, alpha = _sphere(radius, shadow)
    glow = _spot(place, 0.28 + 0.36j, 0.62)
    body = 0.66 + 0.5 * glow - 0.24 * np.abs(place).clip(max=1) ** 4
    if radius < SMALLEST_SHADOWED:
        body = np.ones_like(body)
    glint = _spot(place, -0.36 - 0.42j, max(0.24, 0.7 / radius)) * min(1.0, radius / 4)
    white = 1.05 * glint + 0.14 * glow**3
    tints = np.array(colours, np.float32)[:, None, None] * body[..., None]
    lit = tints + (255 - tints) * white.clip(max=1)[..., None]
    return sprites.shaded(lit.clip(max=255) * cover[..., None], alpha)


@lru_cache(maxsize=32)
def ball(radius: float, colour: Colour, shadow: float) -> pygame.Surface:
    """A polished ball that lets no light through."""
    place, cover, alpha = _sphere(radius, shadow)
    body = 1.02 - 0.36 * (np.abs(place + 0.3 + 0.38j) / 1.45).clip(max=1) ** 2
    tint = np.array(colour, np.float32) * body[..., None]
    lit = tint + (255 - tint) * 0.8 * _spot(place, -0.36 - 0.42j, 0.3)[..., None]
    surface: pygame.Surface = sprites.shaded(lit.clip(max=255) * cover[..., None], alpha).item()
    return surface


def see_saws(reach: float, radius: float, angles: Floats32, theme: Theme) -> sprites.Sheet:
    """A round bar on a pin, at each angle. It reaches so far to each side, and is twice `radius` thick."""
    fall = (0.5 + 1.2j) * radius
    pin_radius = 1.45 * radius
    steepest = float(np.abs(angles).max())
    place = _places(int(reach + 2 * radius + 1), int(reach * np.sin(steepest) + 2.6 * radius + 1))
    levelling = np.exp(-1j * angles).astype(np.complex64)[:, None, None]

    def from_spine(points: np.ndarray) -> np.ndarray:
        turned: np.ndarray = points * levelling
        turned -= turned.real.clip(-reach, reach)
        return turned

    offset = from_spine(place)
    bar = sprites.within(np.abs(offset), radius)
    pin = sprites.within(np.abs(place), pin_radius)
    rim = sprites.within(np.abs(place), pin_radius + 0.3 * radius)
    shade = _roundness(offset.imag / max(radius, 1.0)) * (1 - 0.55 * rim)
    shade += (_roundness((place.imag + 0.6 * place.real) / max(pin_radius, 1.5)) - shade) * pin
    cover = np.maximum(bar, pin)
    shadow = ((radius - np.abs(from_spine(place - fall))) / (0.9 * radius + 0.5) + 0.6).clip(0, 1)
    alpha = cover + (1 - cover) * shadow * shadow_strength(theme)
    return sprites.shaded(_polished(theme.peg, shade) * cover[..., None], alpha)


@lru_cache(maxsize=16)
def rod(length: int, radius: float, colour: Colour, shadow: float) -> pygame.Surface:
    """An upright rod with a round top, and its shadow to the right. Its axis is the sprite's middle."""
    reach = int(3 * radius + 1)
    y, x = np.ogrid[:length, -reach : reach + 1]
    above = np.minimum(y - radius, 0)
    cover = sprites.within(np.hypot(x, above), radius)
    beside = (1 - np.hypot(x - 1.3 * radius, np.minimum(y - 3 * radius, 0)) / (1.8 * radius)).clip(0, 1)
    metal = _polished(colour, _roundness(x / max(radius, 1.0)))
    surface: pygame.Surface = sprites.shaded(metal * cover[..., None], cover + (1 - cover) * beside * shadow).item()
    return surface


def ring(radius: float, thickness: float, colour: Colour, ground: Colour) -> pygame.Surface:
    """A round metal rim, and the ground within it."""
    place = _places(int(radius + 1), int(radius + 1))
    distance = np.abs(place)
    outwards = distance - radius + thickness
    rim = sprites.within(np.abs(outwards), thickness)[..., None]
    away_from_light = (0.5 * place.real + 0.87 * place.imag) / distance.clip(min=1)
    metal = _polished(colour, _roundness(outwards / thickness * away_from_light))
    cover = sprites.within(distance, radius)
    colours = metal * rim + np.array(ground, np.float32) * (cover[..., None] - rim).clip(min=0)
    surface: pygame.Surface = sprites.shaded(colours, cover).item()
    return surface


def plank(length: int, width: int, colour: Colour, scale: float, number: int) -> Floats32:
    """The colours of a piece of wood, as (along, across, RGB). Each `number` has a grain of its own."""
    random = np.random.default_rng([GRAIN_SEED, number])

    def noise(along: float, across: float) -> Floats32:
        """Values from -1 to 1, which change over so many points each way."""
        size = int(length / scale / along) + 2, int(width / scale / across) + 2
        coarse = pygame.Surface(size, depth=32)
        pygame.surfarray.pixels_red(coarse)[:] = random.integers(256, size=size)
        fine = pygame.surfarray.array_red(pygame.transform.smoothscale(coarse, (length, width)))
        return fine.astype(np.float32) / 127.5 - 1

    rings = np.sin(np.arange(width, dtype=np.float32) / scale * 0.9 + 7 * noise(170, 22))
    grain = 1 + 0.13 * noise(260, 7) + 0.07 * rings + 0.1 * noise(70, 1.2) + 0.06 * noise(7, 0.9)
    warmth = np.array([0.85, 1.05, 1.2], np.float32)  # the darker streaks are redder too
    return np.asarray(np.array(colour, np.float32) * (1 + (grain[..., None] - 1) * warmth), np.float32)


def _places(across: int, down: int) -> np.ndarray:
    """The pixels within reach of a centre, as complex numbers."""
    y, x = np.ogrid[-down : down + 1, -across : across + 1]
    return np.asarray(x + 1j * y, np.complex64)


def _sphere(radius: float, shadow: float) -> tuple[np.ndarray, Floats32, Floats32]:
    """Each pixel's place in radii, how much of it a sphere covers, and how much with its shadow."""
    has_shadow = radius >= SMALLEST_SHADOWED
    reach = int((1.55 * radius if has_shadow else radius) + 0.5)
    place = _places(reach, reach) / radius
    cover = sprites.within(np.abs(place) * radius, radius)
    cast = ((1.15 - np.abs(place - SHADOW_FALL)) / 0.5).clip(0, 1) * (shadow if has_shadow else 0)
    return place, cover, cover + (1 - cover) * cast


def _spot(place: np.ndarray, centre: complex, radius: float) -> Floats32:
    return np.asarray(np.exp(-((np.abs(place - centre) / radius) ** 2)), np.float32)


def _roundness(across: np.ndarray) -> np.ndarray:
    """How bright round metal is, from -1 at its lit edge to 1 at the other. Above 1 it glints."""
    across = across.clip(-1, 1)
    brightness: np.ndarray = 0.8 - 0.26 * across + 0.42 * np.exp(-(((across + 0.42) / 0.36) ** 2))
    return brightness


def _polished(colour: Colour, brightness: np.ndarray) -> np.ndarray:
    """A metal's colour at each brightness."""
    body = np.array(colour, np.float32) * brightness.clip(max=1)[..., None]
    lit: np.ndarray = body + (255 - body) * 1.5 * (brightness - 1).clip(0, 0.6)[..., None]
    return lit
