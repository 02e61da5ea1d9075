"""Text as sprites, and chances as text."""

from functools import lru_cache
from itertools import groupby

import pygame

from galton.draw.fonts import Face, choose_glyph, screen_font
from galton.draw.scripts import as_shown
from galton.draw.theme import Colour

ASCENT, DESCENT = 1.2, 0.4  # room above and below the baseline, in sizes


@lru_cache(maxsize=2**15)
def _advance(character: str, face: Face, size: int) -> int:
    font, drawn = choose_glyph(character, face)
    return round(screen_font(font).get_metrics(drawn, size=size)[0][4])


@lru_cache(maxsize=2048)
def width(text: str, face: Face, size: int) -> int:
    return sum(_advance(character, face, size) for character in as_shown(text))


@lru_cache(maxsize=2048)
def sprite(text: str, face: Face, size: int, colour: Colour) -> pygame.Surface:
    """The text with its origin at (size, ASCENT × size), which leaves room for marks that hang to the left."""
    surface = pygame.Surface((width(text, face, size) + size + size // 3, (ASCENT + DESCENT) * size), pygame.SRCALPHA)
    x = size
    for font, run in groupby(as_shown(text), lambda character: choose_glyph(character, face)[0]):
        characters = "".join(run)
        drawn = "".join(choose_glyph(character, face)[1] for character in characters)
        screen_font(font).render_to(surface, (x, round(ASCENT * size)), drawn, colour, size=size)
        x += sum(_advance(character, face, size) for character in characters)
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


def percent(chance: float) -> str:
    """Never 0% for what can happen, nor 100% for what may not."""
    if 0 < chance < 0.001 or 0.999 < chance < 1 - 1e-12:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{chance:.0%}" if 0.0995 <= chance < 0.995 or chance == 0 or chance > 0.999 else f"{chance:.1%}"
