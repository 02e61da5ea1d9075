"""A colour picker: a field of saturation and brightness, a bar of hues, and its code."""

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
from galton.ui.widgets import ARROWS, Widgets, clamp_share
from galton_model.errors import Mistake

HEIGHT = 168.0
STEP = 0.04  # of an arrow key
CORNER = 6.0

type Pick = Callable[[Colour], object]


class ColourPicker:
    """The controls for one colour. It remembers what it last gave, since a grey has no hue and black no saturation."""

    def __init__(self) -> None:
        self._hsv = 0.0, 0.0, 0.0

    def draw(self, widgets: Widgets, box: FRect, colour: Colour, pick: Pick, buttons: dict[str, Action | None]) -> None:
        if _rgb(*self._hsv) == colour:
            hue, saturation, value = self._hsv
        else:
            hue, saturation, value = colorsys.rgb_to_hsv(*np.divide(colour, 255))

        def move_shade(x: float, y: float) -> None:
            self._choose(pick, hue, x, 1 - y)

        def move_hue(x: float, y: float) -> None:
            self._choose(pick, x, saturation, value)

        shades = take(box, box.height - 66, 12)
        hues = take(box, 14, 10)
        row = take(box, 30)
        _field(widgets, shades, "shade", hue=hue, at=(saturation, 1 - value), colour=colour, move=move_shade)
        _field(widgets, hues, "hue", hue=None, at=(hue, 0.5), colour=_rgb(hue, 1, 1), move=move_hue)
        widgets.field(take_left(row, 92), "colour code", code(colour), partial(_pick_code, pick))
        widgets.buttons(row, buttons)

    def _choose(self, pick: Pick, hue: float, saturation: float, value: float) -> None:
        self._hsv = clamp_share(hue), clamp_share(saturation), clamp_share(value)
        pick(_rgb(*self._hsv))


def _field(
    widgets: Widgets, box: FRect, name: str, *, hue: float | None, at: Point, colour: Colour,
    move: Callable[[float, float], object],
) -> None:  # fmt: skip
    """Draw the shades of a hue, or with none the bar of hues, and a knob in `colour`. `at` runs from 0 to 1."""
    canvas = widgets.canvas

    def point(to: Point) -> None:
        move((to[0] - box.left) / box.width, (to[1] - box.top) / box.height)

    def key(event: Event) -> bool:
        if event.type != pygame.KEYDOWN or event.key not in ARROWS:
            return False
        down, across = ARROWS[event.key]
        if hue is None and down:  # the bar leaves these keys to move the focus
            return False
        step = STEP / 2 if hue is None else STEP
        move(at[0] + across * step, at[1] + down * step)
        return True

    widgets.add(Control(name, box, point=point, drags=True, key=key))
    pixels = canvas.pixels(box)
    canvas.surface.blit(_gradient(pixels.size, hue), pixels)
    round_off(canvas, box, canvas.theme.panel)
    x = box.left + at[0] * box.width
    y = box.top + at[1] * box.height
    for radius, ring in ((9, (40, 40, 40)), (8, (255, 255, 255)), (6, colour)):
        canvas.disc(x, y, radius, ring)


def round_off(canvas: Canvas, box: FRect, ground: Colour) -> None:
    """Cover the corners of a picture with the colour that is around it."""
    masks = sprites.corner_masks(round(CORNER * canvas.scale), ground)
    sprites.paint_corners(canvas.surface, canvas.pixels(box), masks)


@lru_cache(maxsize=4)
def _gradient(size: tuple[int, int], hue: float | None) -> pygame.Surface:
    """A picture of every shade of a hue, or with none of every hue."""
    width, height = size
    across = np.linspace(0, 1, width)
    if hue is None:
        colours = np.array([[_rgb(share, 1, 1)] * height for share in across.tolist()])
    else:
        saturation = across[:, None, None]
        value = 1 - np.linspace(0, 1, height)[:, None]
        colours = (255 + saturation * (np.array(_rgb(hue, 1, 1)) - 255)) * value
    return pygame.surfarray.make_surface(colours.round().astype(np.uint8))


def _rgb(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * share) for share in colorsys.hsv_to_rgb(hue, saturation, value))
    return red, green, blue


def _pick_code(pick: Pick, text: str) -> None:
    found = re.fullmatch("#?([0-9a-fA-F]{6})", text.strip())
    if not found:
        raise Mistake("A colour's code looks like #1a2b3c.")
    red, green, blue = bytes.fromhex(found[1])
    pick((red, green, blue))
