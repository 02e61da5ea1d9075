"""A five-pointed star, filled or in outline, which is smooth at any scale."""

from functools import lru_cache

import numpy as np
import pygame

from galton.draw import sprites
from galton.draw.canvas import Canvas
from galton.draw.theme import Colour

WAIST = 0.46  # the radius of the inner corners, as a share of the points'
STROKE = 0.075  # half the outline's width, likewise


def draw_star(canvas: Canvas, x: float, y: float, radius: float, colour: Colour, *, filled: bool) -> None:
    sprite = _sprite(radius * canvas.scale, colour, filled=filled)
    place = round(x * canvas.scale) - sprite.width // 2, round(y * canvas.scale) - sprite.height // 2
    canvas.surface.blit(sprite, place, special_flags=pygame.BLEND_PREMULTIPLIED)


@lru_cache(maxsize=32)
def _sprite(radius: float, colour: Colour, *, filled: bool) -> pygame.Surface:
    reach = int(radius * (1 + STROKE)) + 2
    # Points are complex numbers. The path starts at the top, and ends there too.
    corners = -1j * radius * np.resize([1, WAIST], 11) * np.exp(2j * np.pi * np.arange(11) / 10)
    distance = sprites.distance_to_path(np.column_stack([corners.real, corners.imag]), (reach, reach))
    cover = sprites.within(distance, STROKE * radius)
    if filled:
        y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
        spokes = corners - (x + 1j * y)[..., None]
        winding = np.angle(spokes[..., 1:] * spokes[..., :-1].conj()).sum(-1)  # a whole turn inside, and none outside
        cover = np.where(winding > np.pi, np.float32(1), cover)
    return sprites.sprite(cover, colour)
