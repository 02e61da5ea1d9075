"""Text as sprites."""

from functools import lru_cache
from itertools import groupby

import pygame

from galton.draw.fonts import Face, choose_glyph, screen_font
from galton.draw.theme import Colour

ASCENT, DESCENT = 1.2, 0.4  # room above and below the baseline, in sizes


@lru_cache(maxsize=2**15)
def _advance(character: str, face: Face, size: int) -> int:
    font, drawn = choose_glyph(character, face)
    return round(screen_font(font).get_metrics(drawn, size=size)[0][4])


@lru_cache(maxsize=2048)
def width(text: str, face: Face, size: int) -> int:
    return sum(_advance(character, face, size) for character in text)


@lru_cache(maxsize=2048)
def sprite(text: str, face: Face, size: int, colour: Colour) -> pygame.Surface:
    """The text with its origin at (size, ASCENT × size), which leaves room for marks that hang to the left."""
    surface = pygame.Surface((width(text, face, size) + size + size // 3, (ASCENT + DESCENT) * size), pygame.SRCALPHA)
    x = size
    for font, run in groupby(text, lambda character: choose_glyph(character, face)[0]):
        characters = "".join(run)
        drawn = "".join(choose_glyph(character, face)[1] for character in characters)
        screen_font(font).render_to(surface, (x, round(ASCENT * size)), drawn, colour, size=size)
        x += width(characters, face, size)
    return surface.premul_alpha()


@lru_cache(maxsize=256)
def wrap(text: str, size: int, room: float) -> tuple[str, ...]:
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width(f"{lines[-1]} {word}", "sans", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)
