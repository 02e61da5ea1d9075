"""What never moves: the frame, and the plate that it holds."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect, Rect

from galton.draw import materials, sprites
from galton.draw.canvas import Canvas
from galton.draw.theme import Colour, Theme
from galton.scene.layout import Box

OUTER_RADIUS = 14.0
RECESS = 13.0  # points over which the frame shades the plate
LAMP = 0.5, 0.42  # where the plate is brightest, as shares of its size
BRIGHTEST, DIMMEST = 1.3, 0.62  # of a dark plate's colour. A light one varies far less
SCREW_RADIUS = 3.4


@lru_cache(maxsize=4)
def cabinet(frame: Box, plate: Box, theme: Theme, scale: float) -> pygame.Surface:
    """The picture of an empty board, which fills the pixels of `frame`."""
    whole = Canvas(pygame.Surface((0, 0)), theme, scale)
    outer = whole.pixels(FRect(frame))
    inner = whole.pixels(FRect(plate)).move(-outer.left, -outer.top)
    surface = pygame.Surface(outer.size, depth=32)
    surface.fill(theme.background)
    if inner.width < 2 * RECESS * scale or inner.height < 2 * RECESS * scale:
        return surface
    if theme.plate:
        _paint_plate(surface.subsurface(inner), theme.on_plate)
    if theme.wood:
        _paint_recess(surface.subsurface(inner), round(RECESS * scale), materials.shadow_strength(theme.on_plate))
        _paint_frame(surface, inner, theme.wood, scale)
        _round_off(surface, inner, theme, scale)
    return surface


def plate_shades(theme: Theme, count: int) -> list[Colour]:
    """The colours that a plate takes, from its edge to its middle."""
    spread = 1.0 if theme.is_dark else 0.1
    gains = 1 + (np.linspace(DIMMEST, BRIGHTEST, count) - 1) * spread
    shades = np.outer(gains, theme.background).clip(max=255).round().astype(int)
    return [(red, green, blue) for red, green, blue in shades.tolist()]


def _paint_plate(surface: pygame.Surface, theme: Theme) -> None:
    """Light the plate from a lamp, and give it a fine tooth, which hides the steps between its shades."""
    x, y = np.ogrid[0:1:96j, 0:1:96j]
    light = np.exp(-((x - LAMP[0]) ** 2 + (y - LAMP[1]) ** 2) / 0.24)
    coarse = pygame.Surface(light.shape, depth=32)
    pygame.surfarray.blit_array(coarse, np.array(plate_shades(theme, 64))[(light * 63).astype(int)])
    surface.blit(pygame.transform.smoothscale(coarse, surface.size))
    tooth = pygame.Surface((128, 128), depth=32)
    pygame.surfarray.blit_array(tooth, np.random.default_rng(0).integers(3, size=(128, 128, 1)).repeat(3, axis=2))
    places = [(left, top) for left in range(0, surface.width, 128) for top in range(0, surface.height, 128)]
    surface.fblits([(tooth, place) for place in places], pygame.BLEND_RGB_ADD)


def _paint_recess(surface: pygame.Surface, depth: int, strength: float) -> None:
    """Shade the plate under the frame's top and left, and a little under its right."""
    width, height = surface.size
    for step in range(depth):
        shade = strength * (1 - step / depth) ** 2
        edges = ((0, step, width, 1), 1.2), ((step, 0, 1, height), 0.9), ((width - 1 - step, 0, 1, height), 0.4)
        for edge, share in edges:
            surface.fill([round(255 * (1 - share * shade))] * 3, edge, pygame.BLEND_RGB_MULT)


def _paint_frame(surface: pygame.Surface, inner: Rect, colour: Colour, scale: float) -> None:
    """Lay four planks, mitred at the corners and rounded over at both edges."""
    pixels = pygame.surfarray.pixels3d(surface)
    width, height = surface.size
    left, top, right, bottom = inner.left, inner.top, width - inner.right, height - inner.bottom
    # Each as (along, inwards), with its own width, those of the planks at its ends, and how it faces the light.
    sides = (
        (pixels.swapaxes(0, 1), left, (0, 0), 0.7),
        (pixels[::-1].swapaxes(0, 1), right, (0, 0), -0.7),
        (pixels, top, (left, right), 1.0),
        (pixels[:, ::-1], bottom, (left, right), -1.0),
    )
    for number, (side, thickness, (first, last), facing) in enumerate(sides):
        length = len(side)
        wood = materials.plank(length, thickness, colour, scale, number)
        inwards = np.arange(thickness) + 0.5
        outer_edge = np.exp(-inwards / (2.2 * scale))
        inner_edge = np.exp((inwards - thickness) / (2.0 * scale))
        light = 1 + 0.05 * facing + (0.5 * facing + 0.05) * outer_edge - (0.5 * facing + 0.05) * inner_edge
        along = np.arange(length)[:, None] + 0.5
        mitre = (inwards / min(thickness, top)).clip(max=1)  # a deep rail is mitred only as far as the others
        inside = np.minimum(along - first * mitre, length - along - last * mitre)
        cover = (inside + 0.5).clip(0, 1)[..., None]
        joint = 1 - 0.3 * np.exp(-(inside**2)) if first else 1.0
        lit = (wood * (light * joint)[..., None]).clip(0, 255)
        side[:, :thickness] = side[:, :thickness] * (1 - cover) + lit * cover


def _round_off(surface: pygame.Surface, inner: Rect, theme: Theme, scale: float) -> None:
    """Round the frame's corners, and screw the plate down."""
    masks = sprites.corner_masks(round(OUTER_RADIUS * scale), theme.background)
    sprites.paint_corners(surface, surface.get_rect(), masks)
    screw = materials.ball(SCREW_RADIUS * scale, theme.faded(theme.peg, 0.75), 0.5)
    inset = round(13 * scale)
    slot = np.array([-0.6, 0.6]) * SCREW_RADIUS
    canvas = Canvas(surface, theme, scale)
    for x, turn in ((inner.left + inset, 0.6), (inner.right - inset, -1.0)):
        y = inner.top + inset
        surface.blit(screw, screw.get_rect(center=(x, y)), special_flags=pygame.BLEND_PREMULTIPLIED)
        canvas.curve(x / scale + slot * np.cos(turn), y / scale + slot * np.sin(turn), theme.background, 1)
