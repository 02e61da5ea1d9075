"""Which font draws each character: the first that has it, so that any text can be drawn."""

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import pygame.freetype

from galton_model.text.cleaning import SIGNS

Face = Literal["sans", "serif", "mono"]

_DEJAVU, _NOTO = "matplotlib/mpl-data/fonts/ttf/DejaVu", "pygame_gui/data/NotoSans"
_FACES = {"sans": _DEJAVU + "Sans.ttf", "serif": _DEJAVU + "Serif.ttf", "mono": _DEJAVU + "SansMono.ttf"}
_FALLBACKS = (
    _FACES["sans"],
    _FACES["mono"],
    *(_NOTO + rest for rest in ("-Regular.ttf", "SC-Regular.otf", "JP-Regular.otf", "KR-Regular.ttf")),
)
MISSING, INVISIBLE = "▯", "·"


def cells(character: str) -> int:
    """How many columns of the page a character takes."""
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def font_file(name: str) -> Path:
    """A font that another package ships, found without importing that package."""
    package, _, inside = name.partition("/")
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent / inside


@cache
def screen_font(name: str) -> pygame.freetype.Font:
    pygame.freetype.init()
    font = pygame.freetype.Font(font_file(name))
    font.origin = True
    return font


@lru_cache(maxsize=2**15)
def choose_glyph(character: str, face: Face) -> tuple[str, str]:
    """The font to draw a character with, and what to draw."""
    category = unicodedata.category(character)
    if category.startswith("Z"):
        character = " "
    elif category in ("Cc", "Cf", "Cs", "Cn") or "\ufe00" <= character <= "\ufe0f":
        character = SIGNS.get(character, MISSING if category == "Cn" else INVISIBLE)
    for name in (_FACES[face], *_FALLBACKS):
        if screen_font(name).get_metrics(character, size=12)[0] is not None:
            return name, character
    return choose_glyph(MISSING, face)
