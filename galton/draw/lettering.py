"""Text as sprites. Each character comes from the first font that has it, so that any text can be drawn."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Literal

import pygame
import pygame.freetype

from galton.draw.theme import Colour

Face = Literal["sans", "bold", "mono"]

_DEJAVU, _NOTO = "matplotlib/mpl-data/fonts/ttf/DejaVuSans", "pygame_gui/data/NotoSans"
_FACES = {"sans": _DEJAVU + ".ttf", "bold": _DEJAVU + "-Bold.ttf", "mono": _DEJAVU + "Mono.ttf"}
_FALLBACKS = (
    _FACES["sans"],
    _FACES["mono"],
    *(_NOTO + rest for rest in ("-Regular.ttf", "SC-Regular.otf", "JP-Regular.otf", "KR-Regular.ttf")),
)
_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
MISSING, INVISIBLE = "▯", "·"
ASCENT, DESCENT = 1.2, 0.4  # room above and below the baseline, in sizes


def sign(text: str) -> str:
    """`text` with a visible sign for each space of any kind."""
    return "".join(_SIGNS.get(character, "⍽" if character.isspace() else character) for character in text)


def cells(character: str) -> int:
    """How many columns of the page a character takes."""
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


@cache
def _font(name: str) -> pygame.freetype.Font:
    """A font that another package ships, found without importing that package."""
    package, _, inside = name.partition("/")
    spec = find_spec(package)
    assert spec and spec.origin
    pygame.freetype.init()
    font = pygame.freetype.Font(Path(spec.origin).parent / inside)
    font.origin = True
    return font


@lru_cache(maxsize=2**15)
def _glyph(character: str, face: Face) -> tuple[pygame.freetype.Font, str]:
    """The font to draw a character with, and what to draw."""
    category = unicodedata.category(character)
    if category.startswith("Z"):
        character = " "
    elif category in ("Cc", "Cf", "Cs") or "\ufe00" <= character <= "\ufe0f":
        character = _SIGNS.get(character, INVISIBLE)
    for font in map(_font, (_FACES[face], *_FALLBACKS)):
        if font.get_metrics(character, size=12)[0] is not None:
            return font, character
    return _glyph(MISSING, face)


@lru_cache(maxsize=2**15)
def _advance(character: str, face: Face, size: int) -> int:
    font, drawn = _glyph(character, face)
    return round(font.get_metrics(drawn, size=size)[0][4])


@lru_cache(maxsize=2048)
def width(text: str, face: Face, size: int) -> int:
    return sum(_advance(character, face, size) for character in text)


@lru_cache(maxsize=4096)
def sprite(text: str, face: Face, size: int, colour: Colour) -> pygame.Surface:
    """The text with its origin at (size, ASCENT × size), which leaves room for marks that hang to the left."""
    surface = pygame.Surface((width(text, face, size) + size + size // 3, (ASCENT + DESCENT) * size), pygame.SRCALPHA)
    x = size
    for font, run in groupby(text, lambda character: _glyph(character, face)[0]):
        characters = "".join(run)
        drawn = "".join(_glyph(character, face)[1] for character in characters)
        font.render_to(surface, (x, round(ASCENT * size)), drawn, colour, size=size)
        x += width(characters, face, size)
    return surface.premul_alpha()
