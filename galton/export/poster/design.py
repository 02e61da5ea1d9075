"""The choices in a poster's design. Each is declared once, here.

The command line's options, Python's keywords, the window's controls and the saved file all follow from `CHOICES`.
This module is imported by every command, so what it needs for checking a value is imported only then.
"""

from dataclasses import asdict, dataclass
from pathlib import Path, PurePath
from typing import Any, cast

from galton.export.poster.styles import STYLES, describe_styles
from galton_model.choices import check_choices, choice, choices_of
from galton_model.errors import Field, Mistake
lazy from galton.draw.fonts import Face, font_of
lazy from galton.draw.theme import bundled_themes

FONTS = ("serif", "italic", "sans", "mono")
SIZES = ("A5", "A4", "A3", "A2", "A1", "letter", "8x10in", "11x14in", "12x18in", "18x24in", "12x12in", "30x30cm")


@dataclass(frozen=True)
class Design:
    """How a poster looks. An empty string leaves a colour to the theme, and the theme to the style."""

    style: str = choice(
        "threads",
        describe_styles(),
        title="Style",
        group="Layout",
        one_of=STYLES,
        presets=lambda: STYLES,
    )
    variation: int = choice(
        0, "Another arrangement of the same marks.", title="Variation", kind="number", group="Layout", limits=(0, 99)
    )
    size: str = choice(
        "A4",
        "A1 to A5, A3-landscape, 30x40cm, 12x12in, WxH pixels, landscape, square, portrait or 4k.",
        title="Size",
        group="Layout",
        presets=lambda: SIZES,
    )
    margin: float = choice(
        7.2, "In percent of the shorter side.", title="Margins", kind="number", group="Layout", limits=(0, 25)
    )

    theme: str = choice(
        "",
        "night, paper, brass, clear, or a file of your own.",
        title="Colours",
        group="Colours",
        presets=lambda: bundled_themes(),
        suffixes=(".toml",),
    )
    photo: str = choice(
        "",
        "Take the colours from this picture.",
        title="From a photo",
        kind="file",
        group="Colours",
        suffixes=(".jpg", ".jpeg", ".png", ".webp"),
    )
    background: str = choice(
        "", 'The colour of the paper, such as "#fffaf0".', title="Background", kind="colour", group="Colours"
    )
    ink: str = choice("", "The colour of the type.", title="Ink", kind="colour", group="Colours")
    accent: str = choice("", "The colour of the surprising words.", title="Accent", kind="colour", group="Colours")
    palette: str = choice(
        "", 'The colours of the marks, such as "#0e7a78,#d1352b".', title="Palette", kind="colours", group="Colours"
    )

    font: str = choice(
        "serif",
        "serif, italic, sans, mono, or a font file.",
        title="Font",
        group="Type",
        presets=lambda: FONTS,
        suffixes=(".ttf", ".otf", ".ttc"),
    )
    caption: str | None = choice(
        None, 'A title. "" leaves out the title and the small print.', title="Title", kind="text", group="Type"
    )
    author: str = choice(
        "", "A line under the title: a name, a date or a place.", title="Author", kind="text", group="Type"
    )
    small_print: bool = choice(
        True, "The key, the model and the seed.", title="Small print", kind="switch", group="Type"
    )

    bleed: float = choice(
        0.0,
        "Millimetres of background beyond each edge, for a printer to trim.",
        title="Bleed",
        kind="number",
        group="Printing",
        limits=(0, 20),
    )
    transparent: bool = choice(False, "Leave out the background.", title="Transparent", kind="switch", group="Printing")
    pens: int = choice(
        0,
        "For a plotter: this many layers of plain strokes. 0 is for printing.",
        title="Pens",
        kind="number",
        group="Printing",
        limits=(0, 12),
    )

    def __post_init__(self) -> None:
        check_choices(self)

    @property
    def face(self) -> Face:
        return cast("Face", self.font) if self.font in FONTS else Path(self.font)

    def require_font(self) -> None:
        """Refuse a font that can't be opened. A reopened poster knows only the name of the user's font."""
        if isinstance(self.face, Path) and not self.face.exists():
            choices = f" a font file, or one of: {', '.join(FONTS)}."
            raise Mistake(f"The font {self.face} isn't at hand. Give ", Field("font"), choices)
        font_of(self.face)

    def saved(self) -> dict[str, Any]:
        """The choices as a file keeps them, with no path.

        A font is known by its file's name, and a theme's or a photo's colours are saved instead.
        """
        theme = self.theme if self.theme in bundled_themes() and not self.photo else ""
        return asdict(self) | {"theme": theme, "photo": "", "font": PurePath(self.font).name}


CHOICES = choices_of(Design)
DEFAULTS = frozendict({name: declared.default for name, declared in CHOICES.items()})
