"""The choices in a poster's design. Each is declared once, here.

The command line's options, Python's keywords, the window's controls and the saved file all follow from `CHOICES`.
This module is imported by every command, so what it needs for checking a value is imported only then.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, Literal, cast

from galton_model.errors import Field, Mistake, require_choice, require_range
from galton_model.text.cleaning import tidy

if TYPE_CHECKING:
    from galton.draw.fonts import Face

Kind = Literal["name", "text", "colour", "colours", "file", "number", "switch"]

STYLE_NAMES = ("meadow", "tree", "wreath", "card", "threads", "exposure", "tapestry", "multiples", "modes")
FONTS = ("serif", "italic", "sans", "mono")
SIZES = ("A5", "A4", "A3", "A2", "A1", "letter", "8x10in", "11x14in", "12x18in", "18x24in", "12x12in", "30x30cm")
_COLOUR = "#[0-9a-fA-F]{6}"


@dataclass(frozen=True)
class Choice:
    title: str  # of its control in the window
    help: str
    kind: Kind
    group: str
    presets: Callable[[], Collection[str]] = tuple  # of a name. The value may also be a file, if there are `suffixes`
    suffixes: tuple[str, ...] = ()  # of the files that it takes
    limits: tuple[float, float] = (0, 0)  # of a number, which is whole if its default is an int


def _themes() -> Collection[str]:
    from galton.draw.theme import bundled_themes

    return bundled_themes()


def _choice(default: Any, *declaration: Any, **more: Any) -> Any:
    return field(default=default, metadata={"choice": Choice(*declaration, **more)})


@dataclass(frozen=True)
class Design:
    """An empty string leaves a colour to the theme, and the theme to the style."""

    style: str = _choice(
        "threads", "Style", "meadow, tree, wreath or card, which set the words; threads or exposure, which keep "
        "them private; tapestry, multiples or modes.", "name", "Layout", lambda: STYLE_NAMES,
    )  # fmt: skip
    variation: int = _choice(
        0, "Variation", "Another arrangement of the same marks.", "number", "Layout", limits=(0, 99)
    )
    size: str = _choice(
        "A4", "Size", "A1 to A5, A3-landscape, 30x40cm, 12x12in, WxH pixels, landscape, square, portrait or 4k.",
        "name", "Layout", lambda: SIZES,
    )  # fmt: skip
    margin: float = _choice(7.2, "Margins", "In percent of the shorter side.", "number", "Layout", limits=(0, 25))

    theme: str = _choice(
        "", "Colours", "night, paper, brass, clear, or a file of your own.", "name", "Colours", _themes, (".toml",)
    )
    photo: str = _choice(
        "", "From a photo", "Take the colours from this picture.", "file", "Colours",
        suffixes=(".jpg", ".jpeg", ".png", ".webp"),
    )  # fmt: skip
    background: str = _choice("", "Background", 'The colour of the paper, such as "#fffaf0".', "colour", "Colours")
    ink: str = _choice("", "Ink", "The colour of the type.", "colour", "Colours")
    accent: str = _choice("", "Accent", "The colour of the surprising words.", "colour", "Colours")
    palette: str = _choice("", "Palette", 'The colours of the marks, such as "#0e7a78,#d1352b".', "colours", "Colours")

    font: str = _choice(
        "serif", "Font", "serif, italic, sans, mono, or a font file.", "name", "Type", lambda: FONTS,
        (".ttf", ".otf", ".ttc"),
    )  # fmt: skip
    caption: str | None = _choice(
        None, "Title", 'A title. "" leaves out the title and the small print.', "text", "Type"
    )
    author: str = _choice("", "Author", "A line under the title: a name, a date or a place.", "text", "Type")
    small_print: bool = _choice(True, "Small print", "The key, the model and the seed.", "switch", "Type")

    bleed: float = _choice(
        0.0, "Bleed", "Millimetres of background beyond each edge, for a printer to trim.", "number", "Printing",
        limits=(0, 20),
    )  # fmt: skip
    transparent: bool = _choice(False, "Transparent", "Leave out the background.", "switch", "Printing")
    pens: int = _choice(
        0, "Pens", "For a plotter: this many layers of plain strokes. 0 is for printing.", "number", "Printing",
        limits=(0, 12),
    )  # fmt: skip

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if not (value is None and declared.default is None):
                object.__setattr__(self, declared.name, _checked(Field(declared.name), value, declared.default))
        require_choice(Field("style"), self.style, STYLE_NAMES)

    @property
    def face(self) -> Face:
        return cast("Face", self.font) if self.font in FONTS else Path(self.font)

    def require_font(self) -> None:
        """A reopened poster knows only the name of the user's font."""
        from galton.draw.fonts import font_of

        if isinstance(self.face, Path) and not self.face.exists():
            choices = f" a font file, or one of: {', '.join(FONTS)}."
            raise Mistake(f"The font {self.face} isn't at hand. Give ", Field("font"), choices)
        font_of(self.face)

    def saved(self) -> dict[str, Any]:
        """Without paths: a font is known by its file's name, and a theme's or a photo's colours are saved instead."""
        theme = self.theme if self.theme in _themes() and not self.photo else ""
        return asdict(self) | {"theme": theme, "photo": "", "font": PurePath(self.font).name}


CHOICES: dict[str, Choice] = {declared.name: declared.metadata["choice"] for declared in fields(Design)}
DEFAULTS: dict[str, Any] = {declared.name: declared.default for declared in fields(Design)}


def _checked(name: Field, value: Any, default: object) -> object:
    choice = CHOICES[name]
    if choice.kind == "switch":
        if not isinstance(value, bool):
            raise Mistake(name, f" must be True or False, not {value!r:.40}.")
        return value
    if choice.kind == "number":
        require_range(name, value, *choice.limits)
        if isinstance(default, int) and value != int(value):
            raise Mistake(name, f" must be a whole number, not {value}.")
        return int(value) if isinstance(default, int) else float(value)
    if choice.suffixes and isinstance(value, Path):
        return str(value)
    if not isinstance(value, str):
        raise Mistake(name, f" must be a string, not {value!r:.40}.")
    if choice.kind == "colour" and not re.fullmatch(f"({_COLOUR})?", value):
        raise Mistake(name, f' must be a colour such as "#1a2b3c", not {value!r:.40}.')
    if choice.kind == "colours" and not re.fullmatch(f"({_COLOUR}(, ?{_COLOUR}){{0,63}})?", value):
        raise Mistake(name, f' must be colours with commas between, such as "#0e7a78,#d1352b", not {value!r:.40}.')
    return tidy(value) if choice.kind == "text" else value
