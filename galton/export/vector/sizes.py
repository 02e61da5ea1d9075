"""How large a picture is, in pixels and on paper."""

import re
from dataclasses import dataclass

from galton_model.errors import Field, Mistake

DPI = 300
_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4}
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
_SHORTEST, _SLENDEREST = 200, 3
_MOST_PIXELS = {"poster": (71e6, "A1 at 300 dpi"), "film": (4096 * 2304, "4K")}


@dataclass(frozen=True)
class Size:
    width: float  # in millimetres
    height: float

    @classmethod
    def of_pixels(cls, width: float, height: float) -> Size:
        return cls(width * 25.4 / DPI, height * 25.4 / DPI)

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.width * DPI / 25.4), round(self.height * DPI / 25.4)


def parse_size(text: str, kind: str) -> Size:
    """`kind` is "poster" or "film"."""
    size, (most, largest) = _parse(text.lower()), _MOST_PIXELS[kind]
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
        return Size(*sorted(_PAPERS[paper], reverse=paper != text))
    if text in _SCREENS:
        return Size.of_pixels(*_SCREENS[text])
    if match := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)[x×](\d{1,9}(?:\.\d+)?)(mm|cm|in)?", text):
        width, height, unit = float(match[1]), float(match[2]), _MILLIMETRES.get(match[3])
        return Size(width * unit, height * unit) if unit else Size.of_pixels(width, height)
    return None
