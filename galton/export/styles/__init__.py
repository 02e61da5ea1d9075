"""The poster styles. Each is one function that draws drops into a box on an SVG canvas."""

from collections.abc import Callable
from dataclasses import dataclass

from pygame import FRect

from galton.export.drop_arrays import DropArrays
from galton.export.styles import exposure, multiples, tapestry, threads
from galton.export.svg import SvgCanvas
from galton_model.errors import Field, require_choice


@dataclass(frozen=True)
class Style:
    draw: Callable[[SvgCanvas, FRect, list[DropArrays], int], None]  # the last argument is the seed
    about: str
    legend: str  # follows "900 characters, " in the caption
    length: int  # the usual number of characters
    longest: int
    readable: bool  # whether the text can be read back from the picture
    every_mode: bool = False
    theme: str = "night"  # unless another is chosen


STYLES = {
    "threads": Style(threads.draw, "Each character's path as a fine line.", "one thread each", 900, 40_000, False),
    "exposure": Style(exposure.draw, "A long exposure of a million beads.", "a million beads", 700, 40_000, False),
    "tapestry": Style(tapestry.draw, "A woven row for each character.", "one row each", 400, 3000, True),
    "multiples": Style(multiples.draw, "A small board for each character.", "one board each", 20, 120, True),
    "modes": Style(multiples.draw_modes, "The five modes side by side.", "five ways", 220, 400, True, every_mode=True),
}


def style_of(name: str) -> Style:
    require_choice(Field("style"), name, STYLES)
    return STYLES[name]
