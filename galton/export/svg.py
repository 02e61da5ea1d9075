"""A canvas that is drawn on once, as SVG. Its shorter side is 1000 units long at every size."""

from collections import defaultdict
from functools import lru_cache, partial
from html import escape

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from galton.draw.fonts import Face, Font
from galton.draw.shaping import Glyph, fitting, shape
from galton.draw.theme import Colour, Theme, code
from galton.export.sizes import Size

Points = NDArray[np.complex128]  # x + iy, with y downwards

PENS = 12  # colours taken from the theme's ramp
PAPER_LAYER = 99
_LAYER = 'inkscape:groupmode="layer" inkscape:label'


class SvgCanvas:
    """Marks are kept in one layer for each colour, which a plotter takes as one for each pen."""

    def __init__(self, size: Size, theme: Theme) -> None:
        self.size, self.theme = size, theme
        unit = min(size.width, size.height) / 1000
        self.width, self.height = size.width / unit, size.height / unit
        self._layers: dict[tuple[int, Colour], list[str]] = defaultdict(list)

    def pen(self, share: float) -> Colour:
        """The colour so far along the ramp."""
        return self.theme.of_bin(round(min(1.0, max(0.0, share)) * (PENS - 1)), PENS)

    def stroke(self, path: str, colour: Colour, width: float, opacity: float = 1, *, level: int = 0) -> None:
        if path:
            self._add(level, colour, f'd="{path}" stroke-width="{width:.3g}"{_opacity("stroke", opacity)}')

    def fill(self, path: str, colour: Colour, opacity: float = 1, *, level: int = 0) -> None:
        self._add(level, colour, f'd="{path}" stroke="none" fill="{code(colour)}"{_opacity("fill", opacity)}')

    def text(
        self, text: str, x: float, y: float, size: float, colour: Colour, face: Face = "sans", at: float = 0
    ) -> None:
        """Outlines, so that it looks the same without the font. `y` is the baseline; `at` is 1 to end at `x`."""
        line = shape(text, face, colour=False)
        x -= at * line.width * size
        if outlines := "".join(outline(glyph, x, y, size) for glyph in line.glyphs):
            self.fill(outlines, colour, level=1)

    def document(self, metadata: str, pixels: tuple[int, int] | None = None) -> str:
        """Measured in millimetres, unless `pixels` are given."""
        width, height = pixels or (f"{self.size.width:.6g}mm", f"{self.size.height:.6g}mm")
        bleed = f'x="-1" y="-1" width="{self.width + 2:.0f}" height="{self.height + 2:.0f}"'
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"',
            f' width="{width}" height="{height}" viewBox="0 0 {self.width:.3f} {self.height:.3f}"',
            ' fill="none" stroke-linecap="round" stroke-linejoin="round">',
            f'<metadata id="galton">{escape(metadata, quote=False)}</metadata>',
            f'<g {_LAYER}="{PAPER_LAYER} paper"><rect {bleed} fill="{code(self.theme.background)}"/></g>',
        ]
        pens = {colour: number for number, colour in enumerate(dict.fromkeys(c for _, c in sorted(self._layers)), 1)}
        for (_, colour), marks in sorted(self._layers.items()):
            lines += [f'<g {_LAYER}="{pens[colour]} pen" stroke="{code(colour)}">', *marks, "</g>"]
        return "\n".join([*lines, "</svg>\n"])

    def _add(self, level: int, colour: Colour, attributes: str) -> None:
        self._layers[level, colour].append(f"<path {attributes}/>")


def measure(text: str, size: float, face: Face = "sans") -> float:
    return shape(text, face, colour=False).width * size


def shorten(text: str, room: float, size: float, face: Face) -> str:
    """As many whole words as fit, and an ellipsis."""
    if fitting(text, face, room / size, colour=False) == text:
        return text
    kept = fitting(text, face, (room - measure("…", size, face)) / size, colour=False)
    if text[len(kept)] != " " and " " in kept[-15:]:
        kept = kept.rpartition(" ")[0]
    return kept.rstrip(",;:. ") + "…"


def outline(glyph: Glyph, x: float, y: float, size: float) -> str:
    """The path of a glyph whose line starts at `x` on the baseline `y`."""
    template, points = _contours(glyph.font, glyph.id)
    placed = points * size + complex(x + glyph.x * size, y + glyph.y * size)
    return template % tuple(placed.view(np.float64).tolist())


def curves(points: Points) -> list[str]:
    """For each row of points, a path from the first through quadratic curves: control, end, control, end..."""
    template = "M%.2f %.2fQ" + " ".join(["%.2f %.2f"] * (points.shape[1] - 1))
    return [template % tuple(row) for row in np.ascontiguousarray(points, np.complex128).view(np.float64).tolist()]


def dots(centres: Points, radius: float) -> str:
    arc = f"a{radius:.2f} {radius:.2f} 0 1 0"
    circle = f"{arc} {2 * radius:.2f} 0{arc} {-2 * radius:.2f} 0z"
    return "".join(f"M{centre.real - radius:.2f} {centre.imag:.2f}{circle}" for centre in centres.tolist())


def _opacity(of: str, opacity: float) -> str:
    return f' {of}-opacity="{opacity:.3g}"' if opacity < 1 else ""


@lru_cache(maxsize=4096)
def _contours(font: Font, glyph: int) -> tuple[str, Points]:
    """A path with a gap for each coordinate, and the points that fill them, in ems."""
    commands: list[str] = []
    coordinates: list[float] = []

    def record(command: str, *arguments: float) -> None:
        numbers = arguments[:-1]  # the last is HarfBuzz's user data
        commands.append(command + " ".join(["%.2f"] * len(numbers)))
        coordinates.extend(numbers)

    pen = hb.DrawFuncs()
    pen.set_move_to_func(partial(record, "M"))
    pen.set_line_to_func(partial(record, "L"))
    pen.set_quadratic_to_func(partial(record, "Q"))
    pen.set_cubic_to_func(partial(record, "C"))
    pen.set_close_path_func(partial(record, "Z"))
    font.harfbuzz.draw_glyph(glyph, pen)
    return "".join(commands), np.array(coordinates, np.float64).view(np.complex128).conj() * font.unit
