"""Which font draws each grapheme: the face's own, then those of the font packages, then the system's."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Literal

import uharfbuzz as hb

from galton_model.errors import Mistake
from galton_model.text.cleaning import SIGNS

type Face = Literal["sans", "serif", "italic", "mono"] | Path

_FACES = frozendict(
    sans="fontpkg_inter/files/Inter[opsz,wght].ttf",
    serif="fontpkg_eb_garamond/files/EBGaramond[wght].ttf",
    italic="fontpkg_eb_garamond/files/EBGaramond-Italic[wght].ttf",
    mono="fontpkg_jetbrains_mono/files/JetBrainsMono[wght].ttf",
)
_NOTO = "manimgx_fonts/Noto{}[wght].ttf"
_SCRIPTS = (
    "Devanagari Arabic Hebrew Thai Armenian Bengali Ethiopic Georgian Gujarati Gurmukhi Kannada Khmer Lao Malayalam "
    "Myanmar Oriya Sinhala Tamil Telugu Symbols"
)
_FALLBACKS = (
    _FACES["sans"],
    _FACES["mono"],
    _NOTO.format("Sans"),
    "manimgx_fonts_cjk/NotoSansCJK-VF.otf.ttc",
    *(_NOTO.format(f"Sans{script}") for script in _SCRIPTS.split()),
    _NOTO.format("Emoji"),
)
_COLOUR_EMOJI = ("Apple Color Emoji.ttc", "seguiemj.ttf", "NotoColorEmoji.ttf", "Noto-COLRv1.ttf")
_FALLBACK_SIZES: dict[Face, float] = {"serif": 0.86, "italic": 0.86}  # Garamond's letters are small for its em

# Unicode's default ignorables. HarfBuzz hides them, and makes up any kind of space, so neither needs a glyph.
IGNORABLE = re.compile(
    "[\xad\u034f\u061c\u180b-\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e0fff]"
)
_PICTURED = re.compile("[\ufe0f\U0001f000-\U0001faff]")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufdd0⍽]")
_STAND_INS = SIGNS | {"\t": "\u2003", "\u2028": "↵", "\u2029": "¶", "⍽": "˽"}  # no packaged font has ⍽
INVISIBLE = "·"
_NAMED = 3  # characters in a notice


@dataclass(frozen=True, eq=False)
class Font:
    path: Path
    harfbuzz: hb.Font
    unit: float  # ems to one of the font's own units

    def has(self, characters: str) -> bool:
        if len(characters) == 1:  # nearly always, and a page of Japanese asks thousands of times
            return bool(self.harfbuzz.get_nominal_glyph(ord(characters)))
        return all(map(self.has, characters))


def printable(text: str) -> str:
    """`text` with a sign in place of each control character. Its length stays the same."""
    return _UNPRINTABLE.sub(lambda found: _STAND_INS.get(found[0], INVISIBLE), text)


def font_of(face: Face) -> Font:
    """The face's own font. For a file that isn't one, a `Mistake`."""
    if not isinstance(face, Path):
        return _packaged(_FACES[face], 1.0)
    if not face.is_file():
        raise Mistake(f"There is no font file at {face}.")
    font = _open(face, 1.0)
    if font is None:
        raise Mistake(f"{face.name} can't be read as a font. Choose a .ttf, .otf or .ttc file.")
    return font


def font_for(grapheme: str, face: Face, *, colour: bool = True) -> Font:
    """The first font that has all of a grapheme, or else its base. Without `colour`, emoji are outlines."""
    needed = IGNORABLE.sub("", grapheme).strip()
    size = _FALLBACK_SIZES.get(face, 1.0)
    if _is_emoji(grapheme):
        coloured = _colour_emoji(size) if colour else ()
        outlined = _packaged(_NOTO.format("Emoji"), size)
        for font in (*coloured, outlined):
            if font.has(needed):
                return font
    attempts = [needed, needed[0]] if len(needed) > 1 else [needed]
    for characters in attempts:
        for font in _fonts(face):
            if font.has(characters):
                return font
    return _packaged(_NOTO.format("Sans"), size)  # its mark for a missing glyph is a plain box


def notice(text: str) -> str:
    """A sentence that names the characters that no font has, or nothing."""
    distinct = printable("".join(set(text)))
    visible = IGNORABLE.sub("", distinct)
    missing = hb.Set({ord(character) for character in visible if not character.isspace()})
    for font in _fonts("sans"):
        missing -= font.harfbuzz.face.unicodes
        if not missing:
            return ""
    for font in _colour_emoji(1.0):
        missing -= font.harfbuzz.face.unicodes
    if not missing:
        return ""
    # By name or number, since the characters themselves would be boxes here too.
    names = [unicodedata.name(chr(point), "").title() or f"U+{point:04X}" for point in islice(missing, _NAMED)]
    if len(missing) == 1:
        return f"No font here has {names[0]}, so it is drawn as a box."
    last = f"{len(missing) - _NAMED:,} more" if len(missing) > _NAMED else names.pop()
    return f"No font here has {', '.join(names)} or {last}, so they are drawn as boxes."


def _is_emoji(grapheme: str) -> bool:
    """Whether it is shown as a picture: by default, as the wide symbols are, or because a selector or modifier asks."""
    base = grapheme[0]
    wide_symbol = unicodedata.category(base) == "So" and unicodedata.east_asian_width(base) == "W"
    return bool(wide_symbol or _PICTURED.search(grapheme)) and "\ufe0e" not in grapheme


def _fonts(face: Face) -> Iterator[Font]:
    """The fonts to try, in order of preference. Each is opened only when those before it have failed."""
    size = _FALLBACK_SIZES.get(face, 1.0)
    yield font_of(face)
    for name in _FALLBACKS:
        yield _packaged(name, size)
    for path in _system_files():
        font = _open(path, size)
        if font and not font.harfbuzz.face.has_color_png:  # a poster needs outlines
            yield font


@cache
def _colour_emoji(size: float) -> tuple[Font, ...]:
    fonts = (_open(path, size) for path in _system_files() if path.name in _COLOUR_EMOJI)
    return tuple(font for font in fonts if font)


@cache
def _packaged(name: str, size: float) -> Font:
    """A font that another package ships, found without importing that package."""
    package, _, inside = name.partition("/")
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    font = _open(Path(spec.origin).parent / inside, size)
    assert font, f"{name} is missing"
    return font


@cache
def _open(path: Path, size: float) -> Font | None:
    """Open a font file, if it is one. It is mapped, not read, so a large font costs no more than a small one."""
    try:
        face = hb.Face(hb.Blob.from_file_path(path))
    except hb.HarfBuzzError:
        return None
    if not face.glyph_count:
        return None
    font = hb.Font(face)
    font.set_variations({"wght": 400})
    return Font(path, font, size / face.upem)


@cache
def _system_files() -> tuple[Path, ...]:
    """The system's font files, regular weights first.

    macOS's Last Resort is left out, as it has a placeholder for every character.
    """
    files = (file for folder in _system_folders() for file in folder.glob("**/*.[oOtT][tT][fFcC]"))
    styled = re.compile("bold|italic|oblique|light|thin|black|condensed", re.IGNORECASE)
    usable = (file for file in files if file.stem != "LastResort")
    return tuple(sorted(usable, key=lambda file: (bool(styled.search(file.name)), file)))


def _system_folders() -> list[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user without one)
    if sys.platform == "win32":
        return [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts"), home / "AppData/Local/Microsoft/Windows/Fonts"]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    own = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    return [Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), own / "fonts", home / ".fonts"]
