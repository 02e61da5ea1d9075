"""What a style draws on. Its shorter side is 1000 units long at every size, and it knows no file format."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from galton.board.pegs import Floats
from galton.draw.fonts import Face, Font
from galton.draw.shaping import fitting, shape
from galton.draw.theme import Colour, Theme
from galton.export.poster.design import Design
from galton.export.vector.figures import Figures, Points, circles, outline
from galton.export.vector.sizes import Size

Paint = Colour | Floats  # one colour, or for each figure how far along the theme's ramp its colour is

SHADES = 16  # colours taken from the ramp
NIB = 0.3  # millimetres: the pen that a plot is made for
TOP = 1  # the level of type, and of the marks that a plot never leaves out


class Batch(NamedTuple):
    """Figures, each with its own paint."""

    level: int  # higher ones are drawn later
    figures: Figures
    colours: NDArray[np.int64]  # 0xRRGGBB
    widths: Floats  # 0 for a fill
    opacities: Floats


class Mark(NamedTuple):
    """Figures that share their paint."""

    level: int
    colour: int
    width: float
    opacity: float
    figures: Figures

    @property
    def builds_up(self) -> bool:
        """Whether each figure is painted alone. One path doesn't darken where it crosses itself, but is quicker."""
        return bool(self.width) and self.opacity < 1 and len(self.figures.verbs) > 3


class Label(NamedTuple):
    """A line of type, as it was set."""

    text: str
    start: complex  # of its baseline
    end: complex
    size: float


class VectorCanvas:
    def __init__(self, size: Size, theme: Theme, design: Design) -> None:
        self.size, self.theme, self.design = size, theme, design
        self.unit = min(size.width, size.height) / 1000  # in millimetres
        self.width, self.height = size.width / self.unit, size.height / self.unit
        self.bleed, self.nib = design.bleed / self.unit, NIB / self.unit
        self.face: Face = design.face
        self.emphasis: Face = "italic" if self.face == "serif" else self.face
        self.labels: list[Label] = []
        # For each glyph and colour: every origin, and the scale and turn there as a complex factor.
        self.glyphs: dict[tuple[Font, int, Colour], list[tuple[complex, complex]]] = defaultdict(list)
        self._batches: dict[tuple[int, str], list[Batch]] = defaultdict(list)
        self._shades = np.array([packed(theme.of_bin(shade, SHADES)) for shade in range(SHADES)])

    def shade(self, share: float) -> Colour:
        """The colour so far along the ramp."""
        return self.theme.of_bin(round(min(1.0, max(0.0, share)) * (SHADES - 1)), SHADES)

    def stroke(self, figures: Figures, paint: Paint, width: ArrayLike, opacity: ArrayLike = 1, level: int = 0) -> None:
        if isinstance(paint, tuple):
            colours = np.array(packed(paint))
        else:
            colours = self._shades[(paint.clip(0, 1) * (SHADES - 1)).round().astype(int)]
        if count := len(figures.points):
            each = np.full(count, colours), np.full(count, width, float), np.full(count, opacity, float)
            self._batches[level, figures.verbs].append(Batch(level, figures, *each))

    def fill(self, figures: Figures, paint: Paint, opacity: ArrayLike = 1, level: int = 0) -> None:
        self.stroke(figures, paint, 0, opacity, level)

    def dots(self, centres: ArrayLike, radii: ArrayLike, paint: Paint, opacity: ArrayLike = 1, level: int = 0) -> None:
        self.fill(circles(centres, radii), paint, opacity, level)

    def text(
        self, text: str, x: float, y: float, size: float, colour: Colour, face: Face = "sans", at: float = 0,
        heading: complex = 1, curvature: float = 0,
    ) -> None:  # fmt: skip
        """`y` is the baseline, and `at` is 1 to end at `x`. There it runs along `heading`, and bends clockwise."""
        line, anchor = shape(text, face, colour=False), complex(x, y)

        def along(distance: float) -> tuple[complex, complex]:
            if not curvature:
                return anchor + heading * distance, heading
            turn = complex(np.exp(1j * curvature * distance))
            return anchor + heading * (turn - 1) / (1j * curvature), heading * turn

        left = -at * line.width * size
        for glyph in line.glyphs:
            half = 0.25 * size  # on a curve, a glyph is upright at about its middle
            middle, way = along(left + glyph.x * size + half)
            self.glyphs[glyph.font, glyph.id, colour].append(
                (middle + way * complex(-half, glyph.y * size), way * size)
            )
        if text.strip() and line.width:
            self.labels.append(Label(text, along(left)[0], along(left + line.width * size)[0], size))

    def ray(self, text: str, start: complex, way: complex, size: float, colour: Colour) -> None:
        """A word that stands out from `start` in the direction `way`, and is never upside down."""
        heading = way if way.real >= 0 else -way
        anchor = start + 0.22j * size * heading
        self.text(text, anchor.real, anchor.imag, size, colour, self.emphasis, way.real < 0, heading)

    def batches(self) -> Iterator[Batch]:
        """Everything but the type."""
        for (level, verbs), batches in self._batches.items():
            points = np.concatenate([batch.figures.points for batch in batches])
            paints = (np.concatenate(column) for column in [*zip(*batches, strict=True)][2:])
            yield Batch(level, Figures(verbs, points), *paints)

    def marks(self) -> list[Mark]:
        """In the order of painting."""
        marks = [mark for batch in self.batches() for mark in grouped(batch)]
        for (font, glyph, colour), places in self.glyphs.items():
            if (figures := outline(font, glyph)).verbs:
                marks.append(Mark(TOP + 1, packed(colour), 0, 1, placed(figures, places)))
        return sorted(marks, key=lambda mark: mark[:4])


def grouped(batch: Batch) -> Iterator[Mark]:
    """Widths and opacities are rounded to steps too small to see, so that many figures share each."""
    widths = np.where(batch.widths > 0, 1.09 ** np.round(np.log(batch.widths.clip(0.01)) / np.log(1.09)), 0).round(2)
    opacities = ((np.sqrt(batch.opacities.clip(0, 1)) * 24).round() / 24) ** 2
    order = np.lexsort((opacities, widths, batch.colours))
    paints = np.column_stack([batch.colours, widths, opacities])[order]
    starts = np.flatnonzero(np.append(True, np.diff(paints, axis=0).any(1)))
    for (colour, width, opacity), rows in zip(paints[starts].tolist(), np.split(order, starts[1:]), strict=True):
        if opacity:
            yield Mark(batch.level, int(colour), width, opacity, batch.figures.taken(rows))


def placed(glyph: Figures, places: list[tuple[complex, complex]]) -> Figures:
    origins, factors = np.array(places).T[..., None]
    points: Points = origins + factors * glyph.points
    return Figures(glyph.verbs, points)


def packed(colour: Colour) -> int:
    return int.from_bytes(bytes(colour))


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
