"""The top peg, many times as large and with its odds, so that anyone can see what a peg does."""

from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from galton.draw import materials
from galton.draw.canvas import CENTRE, SMALL, Canvas
from galton.draw.theme import Theme, mix
from galton.scene.frame import Frame

SMALLEST, LARGEST = 44.0, 62.0  # the radius of its ring
ANGLE_STEP = 0.02  # radians from one picture to the next
CAPTION = "Each peg tilts to its odds"
FIGURE_SIZE = 15.0


def paint_close_up(canvas: Canvas, box: FRect, frame: Frame, *, captioned: bool) -> None:
    radius = min(LARGEST, (box.width - 8) / 2, (box.height - 30) / 2)
    if radius < SMALLEST:
        return
    theme = canvas.theme
    scale = canvas.scale
    caption = CAPTION if canvas.measure(CAPTION, SMALL) <= box.width + 12 else "The top peg"
    x = box.left + max(radius, canvas.measure(caption, SMALL) / 2)
    y = box.top + radius + 2
    angle = round(float(frame.pegs.angle[0]) / ANGLE_STEP) * ANGLE_STEP
    lens = _lens(radius * scale, theme)
    peg = _see_saw(0.62 * radius * scale, angle, theme)
    for picture, height in ((lens, y), (peg, y - 0.14 * radius)):
        place = picture.get_rect(center=(round(x * scale), round(height * scale)))
        canvas.surface.blit(picture, place, special_flags=pygame.BLEND_PREMULTIPLIED)

    right = round(100 * float(frame.pegs.tilt[0]))
    size = FIGURE_SIZE * radius / LARGEST
    for side, chance in ((-1, 100 - right), (1, right)):
        colour = theme.ink if chance >= 50 else theme.muted
        canvas.text(f"{chance}%", x + side * 0.37 * radius, y + 0.54 * radius, colour, size, at=CENTRE)
    if captioned:
        canvas.text(caption, x, y + radius + 15, theme.muted, SMALL, at=CENTRE)


@lru_cache(maxsize=4)
def _lens(radius: float, theme: Theme) -> pygame.Surface:
    ground = mix(theme.background, (0, 0, 0), 0.3 if theme.is_dark else 0.03)
    return materials.ring(radius, 0.035 * radius, theme.faded(theme.peg, 0.8), ground)


@lru_cache(maxsize=160)
def _see_saw(reach: float, angle: float, theme: Theme) -> pygame.Surface:
    picture: pygame.Surface = materials.see_saws(reach, 0.125 * reach, np.array([angle], np.float32), theme)[0]
    return picture
