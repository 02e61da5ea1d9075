"""How large a picture is, in pixels and on paper."""

import re
from dataclasses import dataclass

from galton_model.errors import Field, Mistake

DPI = 300
INCH = 25.4  # millimetres
_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": INCH}
_PAPERS = {
    "a0": (841, 1189),
    "a1": (594, 841),
    "a2": (420, 594),
    "a3": (297, 420),
    "a4": (210, 297),
    "a5": (148, 210),
    "letter": (215.9, 279.4),
}
_SCREENS = {"landscape": (1920, 1080), "square": (1080, 1080), "portrait": (1080, 1920), "4k": (3840, 2160)}
_SHORTEST = 200  # pixels
_SLENDEREST = 3  # the longer side over the shorter
_MOST_PIXELS = {"poster": (71e6, "A1 at 300 dpi"), "film": (4096 * 2304, "4K")}


@dataclass(frozen=True)
class Size:
    width: float  # in millimetres
    height: float

    @classmethod
    def of_pixels(cls, width: float, height: float) -> Size:
        return cls(width * INCH / DPI, height * INCH / DPI)

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width * DPI / INCH), round(self.height * DPI / INCH)


def parse_size(text: str, kind: str) -> Size:
    """Read a size as the user wrote it, and check that it suits `kind`, which is "poster" or "film"."""
    size = _parse(text.lower())
    most, largest = _MOST_PIXELS[kind]
    if size is None:
        raise Mistake(
            Field("size"), f" {text} isn't a size. Try A3, A2-landscape, 30x40cm, 1920x1080, square or portrait."
        )
    short, long = sorted(size.pixels)
    if short * long > most:
        raise Mistake(Field("size"), f" {text} is too large for a {kind}. The limit is {largest}.")
    if short < _SHORTEST or long > _SLENDEREST * short:
        raise Mistake(
            Field("size"), f" {text} is too small or too narrow: use {_SHORTEST} pixels or more, and at most 3 to 1."
        )
    if kind == "film" and (short % 2 or long % 2):
        raise Mistake(Field("size"), f" {text} has an odd number of pixels on a side, and a film needs even ones.")
    return size


def _parse(text: str) -> Size | None:
    paper = text.removesuffix("-landscape")
    if paper in _PAPERS:
        short, long = _PAPERS[paper]
        return Size(short, long) if paper == text else Size(long, short)
    if text in _SCREENS:
        return Size.of_pixels(*_SCREENS[text])
    if match := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)[x×](\d{1,9}(?:\.\d+)?)(mm|cm|in)?", text):
        width, height = float(match[1]), float(match[2])
        unit = _MILLIMETRES.get(match[3])
        return Size(width * unit, height * unit) if unit else Size.of_pixels(width, height)
    return None
