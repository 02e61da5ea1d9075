"""The poster styles. Each gathers its material from a model once, and draws it into a box on a canvas."""

from collections.abc import Callable
from dataclasses import dataclass

from pygame import FRect

from galton.export import Report
from galton.export.poster.material import Material, gather_drops
from galton.export.poster.styles import card, exposure, meadow, multiples, tapestry, threads, tree, wreath
from galton.export.vector.canvas import VectorCanvas
from galton.writing.writer import Writer
from galton_model.errors import Field, require_choice


@dataclass(frozen=True)
class Style:
    draw: Callable[[VectorCanvas, FRect, Material], None]
    about: str
    length: int  # the usual number of characters
    longest: int
    readable: bool = True  # whether the text can be read back from the picture
    legend: str = ""  # follows "900 characters, " in the small print
    key: str = ""  # how to read a style that is made of the words. Choosing one is consent to show them
    whole: bool = False  # every word is set, so the file may as well carry them
    gather: Callable[[Writer, int, Report], Material] = gather_drops  # given the number of characters
    every_mode: bool = False
    theme: str = "night"  # unless another is chosen
    title_size: float = 25


STYLES = {
    "meadow": Style(
        meadow.draw, "A poem or a page, and above each word the others that might have been.", 260, 2400,
        key=meadow.KEY, whole=True, gather=meadow.gather, theme="paper", title_size=32,
    ),
    "tree": Style(
        tree.draw, "A line or two names, and the tree of all that they might have become.", 32, 120,
        key=tree.KEY, whole=True, gather=tree.gather, theme="paper", title_size=30,
    ),
    "wreath": Style(
        wreath.draw, "A whole book in a ring, around the words that are its own.", 3000, 5_000_000,
        key=wreath.KEY, gather=wreath.gather, theme="paper", title_size=56,
    ),
    "card": Style(
        card.draw, "A line to share, or a chat in bubbles.", 120, 600, key=card.KEY, whole=True, theme="paper"
    ),
    "threads": Style(threads.draw, "Each character's path as a fine line.", 900, 40_000, False, "one thread each"),
    "exposure": Style(exposure.draw, "A long exposure of a million beads.", 700, 40_000, False, "a million beads"),
    "tapestry": Style(tapestry.draw, "A woven row for each character.", 400, 3000, legend="one row each"),
    "multiples": Style(multiples.draw, "A small board for each character.", 20, 120, legend="one board each"),
    "modes": Style(
        multiples.draw_modes, "The five modes side by side.", 220, 400, legend="five ways",
        gather=multiples.gather_modes, every_mode=True,
    ),
}  # fmt: skip


def style_of(name: str) -> Style:
    require_choice(Field("style"), name, STYLES)
    return STYLES[name]
