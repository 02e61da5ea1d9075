"""The switch for the sound: a loudspeaker, with waves while it is on and a cross while it is off."""

from functools import lru_cache

import pygame
from pygame import FRect

from galton.draw.theme import Colour
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets, soft_ink

SIDE = 20  # of the picture, in points, which are also the units of its shapes
SUPERSAMPLING = 8
CONE = ((1.5, 7.3), (5, 7.3), (9.6, 3.2), (9.6, 16.8), (5, 12.7), (1.5, 12.7))
CROSS = (((13, 7.4), (18.2, 12.6)), ((13, 12.6), (18.2, 7.4)))
WAVE_CENTRE = pygame.Vector2(9.5, 10)
WAVE_RADII = 4.4, 8.2
WAVE_DEGREES = 46  # to each side
STROKE = 1.5


def draw_sound_switch(widgets: Widgets, box: FRect, press: Action, *, on: bool) -> None:
    canvas = widgets.canvas
    theme = canvas.theme
    widgets.add(Control("Sound", box, press), theme.ink if on else theme.control)
    picture = _loudspeaker(round(SIDE * canvas.scale), theme.background if on else soft_ink(theme), on=on)
    canvas.surface.blit(picture, picture.get_rect(center=canvas.pixels(box).center))


@lru_cache(maxsize=4)
def _loudspeaker(pixels: int, colour: Colour, *, on: bool) -> pygame.Surface:
    large = pygame.Surface((pixels * SUPERSAMPLING, pixels * SUPERSAMPLING), pygame.SRCALPHA)
    large.fill((*colour, 0))
    scale = large.width / SIDE
    pygame.draw.polygon(large, colour, [(x * scale, y * scale) for x, y in CONE])
    if on:
        angles = range(-WAVE_DEGREES, WAVE_DEGREES + 1)
        dots = [WAVE_CENTRE + pygame.Vector2(radius, 0).rotate(angle) for radius in WAVE_RADII for angle in angles]
    else:
        dots = [pygame.Vector2(start).lerp(end, step / 50) for start, end in CROSS for step in range(51)]
    for dot in dots:
        pygame.draw.circle(large, colour, dot * scale, STROKE * scale / 2)
    return pygame.transform.smoothscale(large, (pixels, pixels))
