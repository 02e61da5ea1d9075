"""Picking a colour: a field of saturation and brightness, a bar of hues, and its code."""

import colorsys
import re
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
import pygame
from pygame import Event, FRect

from galton.draw import sprites
from galton.draw.boxes import take, take_left
from galton.draw.canvas import Canvas
from galton.draw.theme import Colour, code
from galton.ui.controls import Action, Control, Point
from galton.ui.widgets import ARROWS, Widgets
from galton_model.errors import Mistake

HEIGHT = 168.0
STEP = 0.04  # of an arrow key
CORNER = 6.0
Pick = Callable[[Colour], object]


class ColourPicker:
    """It remembers what it last gave, since a grey has no hue and black no saturation."""

    def __init__(self) -> None:
        self._hsv = 0.0, 0.0, 0.0

    def draw(self, widgets: Widgets, box: FRect, colour: Colour, pick: Pick, buttons: dict[str, Action | None]) -> None:
        hue, saturation, value = (
            self._hsv if _rgb(*self._hsv) == colour else colorsys.rgb_to_hsv(*np.divide(colour, 255))
        )

        def move(*hsv: float) -> None:
            first, second, third = (min(max(float(share), 0.0), 1.0) for share in hsv)
            self._hsv = first, second, third
            pick(_rgb(*self._hsv))

        shades, hues, row = take(box, box.height - 66, 12), take(box, 14, 10), take(box, 30)
        _field(widgets, shades, "shade", hue, (saturation, 1 - value), colour, lambda x, y: move(hue, x, 1 - y))
        _field(widgets, hues, "hue", None, (hue, 0.5), _rgb(hue, 1, 1), lambda x, y: move(x, saturation, value))
        widgets.field(take_left(row, 92), "colour code", code(colour), partial(_typed, pick))
        widgets.buttons(row, buttons)


def _field(
    widgets: Widgets, box: FRect, name: str, hue: float | None, at: Point, colour: Colour,
    move: Callable[[float, float], object],
) -> None:  # fmt: skip
    """The shades of a hue; or with none, the hues."""
    canvas = widgets.canvas

    def point(to: Point) -> None:
        move((to[0] - box.left) / box.width, (to[1] - box.top) / box.height)

    def key(event: Event) -> bool:
        down, across = ARROWS.get(event.key, (0, 0)) if event.type == pygame.KEYDOWN else (0, 0)
        if used := bool(across or (down and hue is not None)):
            move(at[0] + across * STEP / (2 if hue is None else 1), at[1] + down * STEP)
        return used

    widgets.add(Control(name, box, point=point, drags=True, key=key))
    pixels = canvas.pixels(box)
    canvas.surface.blit(_gradient(pixels.size, hue), pixels)
    round_off(canvas, box, canvas.theme.panel)
    x, y = box.left + at[0] * box.width, box.top + at[1] * box.height
    for radius, ring in ((9, (40, 40, 40)), (8, (255, 255, 255)), (6, colour)):
        canvas.disc(x, y, radius, ring)


def round_off(canvas: Canvas, box: FRect, ground: Colour) -> None:
    """Cover the corners of a picture with the colour that is around it."""
    rect, radius = canvas.pixels(box), round(CORNER * canvas.scale)
    places = [(x, y) for y in (rect.top, rect.bottom - radius) for x in (rect.left, rect.right - radius)]
    canvas.surface.fblits(zip(_corner_covers(radius, ground), places, strict=True), pygame.BLEND_PREMULTIPLIED)


@lru_cache(maxsize=8)
def _corner_covers(radius: int, ground: Colour) -> list[pygame.Surface]:
    y, x = np.ogrid[0.5 - radius : radius, 0.5 - radius : radius]
    whole = sprites.sprite(1 - sprites.within(np.hypot(x, y).astype(np.float32), radius), ground)
    return [whole.subsurface(left, top, radius, radius) for top in (0, radius) for left in (0, radius)]


@lru_cache(maxsize=4)
def _gradient(size: tuple[int, int], hue: float | None) -> pygame.Surface:
    across, down = np.linspace(0, 1, size[0])[:, None, None], np.linspace(0, 1, size[1])[:, None]
    if hue is None:
        colours = np.array([[_rgb(share, 1, 1)] * size[1] for share in across.ravel().tolist()])
    else:
        colours = (255 + across * (np.array(_rgb(hue, 1, 1)) - 255)) * (1 - down)
    return pygame.surfarray.make_surface(colours.round().astype(np.uint8))


def _rgb(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * share) for share in colorsys.hsv_to_rgb(hue, saturation, value))
    return red, green, blue


def _typed(pick: Pick, text: str) -> None:
    if not (found := re.fullmatch("#?([0-9a-fA-F]{6})", text.strip())):
        raise Mistake("A colour's code looks like #1a2b3c.")
    red, green, blue = bytes.fromhex(found[1])
    pick((red, green, blue))
