"""The table of poster styles. Each gathers its material from a model once, and draws it into a box on a canvas.

A style is a module here and an entry in `STYLES`. Every command reads the table, for the help of --style, so a style's
module is loaded only when it is used. That module has:

    draw(canvas, box, material, variation)
    gather(writer, length, report)      if it needs more of the model than a ball for each character
    KEY                                 if it is `made_of_words`: the small print that says how to read it
    special_legend(length, with_words)  if its `legend` doesn't always hold
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

lazy from pygame import FRect

from galton.export import Report
from galton_model.errors import Field, require_choice
lazy from galton.export.poster.material import Material, gather_drops
lazy from galton.export.poster.styles import card, exposure, meadow, modes, multiples, tapestry, threads, tree, wreath
lazy from galton.export.vector.canvas import VectorCanvas
lazy from galton.writing.writer import Writer

type Gather = Callable[[Writer, int, Report], Material]  # given the number of characters


class StyleModule(Protocol):
    def draw(self, canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None: ...


@dataclass(frozen=True)
class Style:
    module: Callable[[], StyleModule]
    about: str
    _: KW_ONLY
    length: int  # the usual number of characters
    longest: int
    readable: bool = True  # whether the text can be read back from the picture
    made_of_words: bool = False  # choosing such a style is consent to show them
    shows_every_word: bool = False  # then its file carries the words too, even without --with-words
    every_mode: bool = False
    legend: str = ""  # follows "900 characters, " in the small print
    theme: str = "night"  # unless another is chosen
    title_size: float = 25

    @property
    def gather(self) -> Gather:
        return getattr(self.module(), "gather", gather_drops)

    @property
    def key(self) -> str:
        return getattr(self.module(), "KEY", "")

    def legend_for(self, length: int, with_words: bool) -> str:
        special_legend = getattr(self.module(), "special_legend", None)
        special = special_legend(length, with_words) if special_legend else ""
        return special or self.legend


STYLES = frozendict(
    meadow=Style(
        lambda: meadow,
        "A poem or a page, and above each word the others that might have been.",
        length=260,
        longest=2400,
        made_of_words=True,
        shows_every_word=True,
        theme="paper",
        title_size=32,
    ),
    tree=Style(
        lambda: tree,
        "A line or two names, and the tree of all that they might have become.",
        length=32,
        longest=120,
        made_of_words=True,
        shows_every_word=True,
        theme="paper",
        title_size=30,
    ),
    wreath=Style(
        lambda: wreath,
        "A whole book in a ring, around the words that are its own.",
        length=3000,
        longest=5_000_000,
        made_of_words=True,
        theme="paper",
        title_size=56,
    ),
    card=Style(
        lambda: card,
        "A line to share, or a chat in bubbles.",
        length=120,
        longest=600,
        made_of_words=True,
        shows_every_word=True,
        theme="paper",
    ),
    threads=Style(
        lambda: threads,
        "Each character's path as a fine line.",
        length=900,
        longest=40_000,
        readable=False,
        legend="one thread each",
    ),
    exposure=Style(
        lambda: exposure,
        "A long exposure of a million beads.",
        length=700,
        longest=40_000,
        readable=False,
        legend="a million beads",
    ),
    tapestry=Style(
        lambda: tapestry, "A woven row for each character.", length=400, longest=3000, legend="one row each"
    ),
    multiples=Style(
        lambda: multiples, "A small board for each character.", length=20, longest=120, legend="one board each"
    ),
    modes=Style(
        lambda: modes, "The five modes side by side.", length=220, longest=400, legend="five ways", every_mode=True
    ),
)


def style_of(name: str) -> Style:
    require_choice(Field("style"), name, STYLES)
    return STYLES[name]


def describe_styles() -> str:
    """List the styles by what they do with the words, for the help."""
    setting = [name for name, style in STYLES.items() if style.made_of_words]
    private = [name for name, style in STYLES.items() if not style.readable]
    others = [name for name in STYLES if name not in setting + private]
    return f"{_either(setting)}, which set the words; {_either(private)}, which keep them private; {_either(others)}."


def _either(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}"
