"""The description that a poster's file carries, in every format that was released. docs/formats.md has its keys.

Older formats end here. Reading gives today's fields of an `Artwork`, among them its `Quirks`.
"""

import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

lazy from PIL.PngImagePlugin import PngImageFile
lazy from pypdfium2 import PdfDocument

from galton.draw.theme import theme_of
from galton.export.poster.design import Design
from galton.writing.options import Options
from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.text.cleaning import tidy

FORMAT = 3
SUFFIXES = (".png", ".svg", ".pdf")
_KEY = "galton"  # of the description, in each kind of file
_REQUIRED = frozenset({"design", "length", "options", "theme", "model", "withheld"})
_OPTIONAL = frozenset({"model_name", "public", "with_words", "seal"})


@dataclass(frozen=True)
class Quirks:
    """How the release that first drew a poster differs from this one. A redrawing does as that release did."""

    skips_unknown_characters: bool = False  # of the prompt and the words, rather than read the nearest known ones
    keeps_abstract_styles_wordless: bool = False  # even if the file may carry the words


NO_QUIRKS = Quirks()
_QUIRKS_OF_FORMAT = frozendict(
    {
        1: Quirks(skips_unknown_characters=True, keeps_abstract_styles_wordless=True),
        2: Quirks(keeps_abstract_styles_wordless=True),
        3: NO_QUIRKS,
    }
)


def first_format(quirks: Quirks) -> int:
    """The number by which a file records these quirks: that of the format that had them."""
    return max(number for number, known in _QUIRKS_OF_FORMAT.items() if known == quirks)


def is_poster(path: Path) -> bool:
    """Whether to open a file as a poster. A PDF is more often a text to read, so it must have a description."""
    suffix = path.suffix.lower()
    if suffix != ".pdf":
        return suffix in SUFFIXES
    try:
        return _find_description(path) is not None
    except (OSError, *PARSE_ERRORS):
        return False


def describe(fields: Mapping[str, Any]) -> str:
    """Write an artwork's fields as the JSON of today's format."""
    return json.dumps(
        {
            "design": fields["design"].saved(),
            "length": fields["length"],
            "options": asdict(fields["options"]),
            "theme": fields["theme"],
            "model": fields["model"],
            "model_name": fields["model_name"],
            "public": fields["public"],
            "with_words": fields["with_words"],
            "withheld": fields["withheld"],
            "seal": fields["text_hash"],
            "format": FORMAT,
            "first_format": first_format(fields["quirks"]),
        }
    )


def read_fields(path: Path) -> dict[str, Any]:
    """Read an artwork's fields from a poster of any format."""
    try:
        description = _find_description(path)
        if description is None:
            raise Mistake(f"{path} isn't a poster from Galton, or has lost its description on the way.")
        stored = json.loads(description)
        if stored["format"] > FORMAT:
            raise Mistake(f"{path} is in a newer format. Upgrade Galton to open it.")
        return _parse(*_migrate(stored))
    except (OSError, *PARSE_ERRORS) as error:
        reason = getattr(error, "strerror", None) or "it is damaged, or not a poster from Galton"
        raise Mistake(f"Can't read {path}: {reason}.") from error


def _find_description(path: Path) -> str | None:
    suffix = path.suffix.lower()
    if suffix == ".png":
        with PngImageFile(path) as image:
            return image.info.get(_KEY)
    if suffix == ".pdf":
        with closing(PdfDocument(path.read_bytes())) as document:
            return str(document.get_metadata_value(_KEY)) or None
    with path.open("rb") as file:
        return next((element.text for _, element in ElementTree.iterparse(file) if element.get("id") == _KEY), None)


def _migrate(stored: dict[str, Any]) -> tuple[dict[str, Any], Quirks]:
    """Turn a description of any format into today's keys, and the quirks that stand for its version."""
    stored = dict(stored)
    if "design" not in stored:  # before format 3, these were the only choices
        stored["design"] = {name: stored.pop(name) for name in ("style", "size", "caption")}
    saved_in = stored.pop("format")
    first_saved_in = stored.pop("first_format", saved_in)
    if type(first_saved_in) is not int or first_saved_in not in _QUIRKS_OF_FORMAT:
        raise ValueError("no such format")
    return stored, _QUIRKS_OF_FORMAT[first_saved_in]


def _parse(stored: dict[str, Any], quirks: Quirks) -> dict[str, Any]:
    """Make values of today's keys, and refuse what Galton can't have written: anyone may have made the file."""
    if not _REQUIRED <= stored.keys() <= _REQUIRED | _OPTIONAL:
        raise ValueError("not the keys of a poster")
    try:
        design = Design(**stored["design"])
        options = Options(**stored["options"])
        theme_of(stored["theme"])
    except Mistake as error:
        raise ValueError(error) from error
    withheld = tuple(stored["withheld"])
    text_hash = stored.get("seal", "")
    names = design.size, design.font, design.theme, stored["model"], stored.get("model_name", "")
    if design.saved() != asdict(design):
        raise ValueError("a poster holds no path")
    if any(tidy(text) != text for text in (*names, text_hash, options.words)):
        raise ValueError("a poster holds only tidy text")
    if type(stored["length"]) is not int:
        raise ValueError("a length is a whole number")
    if not set(withheld) <= {"prompt", "words"}:
        raise ValueError("only the prompt and the words are withheld")
    fields = {key: value for key, value in stored.items() if key != "seal"}
    return fields | {
        "design": design,
        "options": options,
        "withheld": withheld,
        "text_hash": text_hash,
        "quirks": quirks,
    }
