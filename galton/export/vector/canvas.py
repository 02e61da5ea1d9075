"""A canvas of strokes, fills and type. Its shorter side is 1000 units long at every size, and it knows no file format.

A point is a complex number, x + iy, with y downwards.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from galton.board.pegs import Floats
from galton.draw.fonts import Face, Font
from galton.draw.shaping import fitting, shape
from galton.draw.theme import Colour, Theme
from galton.export.vector.figures import Figures, Points, circles, outline
from galton.export.vector.sizes import Size

type Paint = Colour | Floats  # one colour, or for each figure how far along the theme's ramp its colour is

SHORT_SIDE = 1000  # units
SHADES = 16  # colours taken from the ramp
NIB = 0.3  # millimetres: the pen that a plot is made for
TOP = 1  # the level of type, and of the marks that a plot never leaves out
BEHIND = -1  # the level of faint marks that lie under the rest
LEFT, CENTRE, RIGHT = 0, 0.5, 1  # which point of a line of type stands at its x
WIDTH_RATIO = 1.09  # between one width of stroke and the next
OPACITY_STEPS = 24
LONGEST_DROPPED_WORD = 15  # characters. `shorten` cuts a longer word, rather than leave it out


@dataclass(frozen=True)
class PageSetup:
    """The typeface of a picture, and how it is to be printed."""

    face: Face = "serif"
    bleed: float = 0.0  # millimetres of background beyond each edge
    transparent: bool = False
    pens: int = 0  # of a plotter. 0 is for printing


DEFAULT_SETUP = PageSetup()


class Batch(NamedTuple):
    """Figures, each with its own paint."""

    level: int  # higher ones are drawn later
    figures: Figures
    colours: NDArray[np.int64]  # 0xRRGGBB
    widths: Floats  # 0 for a fill
    opacities: Floats

    def taken(self, rows: NDArray[np.bool]) -> Batch:
        """Only the figures of these rows."""
        return Batch(self.level, self.figures.taken(rows), self.colours[rows], self.widths[rows], self.opacities[rows])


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
    """Collects figures and type, which `marks` then gives in the order of painting."""

    def __init__(self, size: Size, theme: Theme, setup: PageSetup = DEFAULT_SETUP) -> None:
        self.size = size
        self.theme = theme
        self.setup = setup
        self.unit = min(size.width, size.height) / SHORT_SIDE  # in millimetres. The next four are in units
        self.width = size.width / self.unit
        self.height = size.height / self.unit
        self.bleed = setup.bleed / self.unit
        self.nib = NIB / self.unit
        self.for_plotter = setup.pens > 0
        self.face: Face = setup.face
        self.emphasis = emphasis_of(self.face)
        self.labels: list[Label] = []
        # For each glyph and colour: every origin, and the scale and turn there as a complex factor.
        self.glyphs: dict[tuple[Font, int, Colour], list[tuple[complex, complex]]] = defaultdict(list)
        self._batches: dict[tuple[int, str], list[Batch]] = defaultdict(list)
        self._shades = np.array([packed(theme.of_bin(shade, SHADES)) for shade in range(SHADES)])

    def shade(self, share: float) -> Colour:
        """The colour that lies `share` of the way along the theme's ramp."""
        return self.theme.of_bin(round(min(1.0, max(0.0, share)) * (SHADES - 1)), SHADES)

    def stroke(self, figures: Figures, paint: Paint, width: ArrayLike, opacity: ArrayLike = 1, level: int = 0) -> None:
        """Draw the figures' outlines. `width` and `opacity` are one for all, or one for each. A width of 0 fills."""
        count = len(figures.points)
        if not count:
            return
        if isinstance(paint, tuple):
            colours = np.full(count, packed(paint))
        else:
            shades = (paint.clip(0, 1) * (SHADES - 1)).round().astype(int)
            colours = np.full(count, self._shades[shades])
        widths = np.full(count, width, float)
        opacities = np.full(count, opacity, float)
        self._batches[level, figures.verbs].append(Batch(level, figures, colours, widths, opacities))

    def fill(self, figures: Figures, paint: Paint, opacity: ArrayLike = 1, level: int = 0) -> None:
        self.stroke(figures, paint, 0, opacity, level)

    def fill_or_outline(self, figures: Figures, paint: Paint, level: int = 0) -> None:
        """Fill the figures, or for a plotter draw only their outlines."""
        self.stroke(figures, paint, self.nib if self.for_plotter else 0, level=level)

    def dots(self, centres: ArrayLike, radii: ArrayLike, paint: Paint, opacity: ArrayLike = 1, level: int = 0) -> None:
        self.fill(circles(centres, radii), paint, opacity, level)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour,
        face: Face = "sans",
        *,
        at: float = LEFT,
        heading: complex = 1,
        curvature: float = 0,
    ) -> None:
        """Set a line of type on the baseline `y`, with its point `at` (LEFT, CENTRE or RIGHT) at `x`.

        There it runs along `heading`, and bends clockwise by `curvature` radians a unit.
        """
        line = shape(text, face, colour=False)
        anchor = complex(x, y)

        def along(distance: float) -> tuple[complex, complex]:
            """The point of the baseline at that distance from the anchor, and its direction there."""
            if not curvature:
                return anchor + heading * distance, heading
            turn = complex(np.exp(1j * curvature * distance))
            return anchor + heading * (turn - 1) / (1j * curvature), heading * turn

        left = -at * line.width * size
        half_glyph = 0.25 * size  # on a curve, a glyph is upright at about its middle
        for glyph in line.glyphs:
            middle, direction = along(left + glyph.x * size + half_glyph)
            origin = middle + direction * complex(-half_glyph, glyph.y * size)
            self.glyphs[glyph.font, glyph.id, colour].append((origin, direction * size))
        if text.strip() and line.width:
            start, _ = along(left)
            end, _ = along(left + line.width * size)
            self.labels.append(Label(text, start, end, size))

    def ray(self, text: str, start: complex, direction: complex, size: float, colour: Colour) -> None:
        """Set a word that stands out from `start` in a direction, and is never upside down."""
        if direction.real >= 0:
            heading = direction
            at = float(LEFT)
        else:
            heading = -direction
            at = RIGHT
        anchor = start + 0.22j * size * heading  # so that the ray runs through the middle of the small letters
        self.text(text, anchor.real, anchor.imag, size, colour, self.emphasis, at=at, heading=heading)

    def batches(self) -> Iterator[Batch]:
        """Yield everything but the type, in one batch for each level and kind of figure."""
        for (level, verbs), batches in self._batches.items():
            yield Batch(
                level,
                Figures(verbs, np.concatenate([batch.figures.points for batch in batches])),
                colours=np.concatenate([batch.colours for batch in batches]),
                widths=np.concatenate([batch.widths for batch in batches]),
                opacities=np.concatenate([batch.opacities for batch in batches]),
            )

    def marks(self) -> list[Mark]:
        """All that was drawn, in the order of painting."""
        marks = [mark for batch in self.batches() for mark in _group_by_paint(batch)]
        for (font, glyph, colour), places in self.glyphs.items():
            figures = outline(font, glyph)
            if figures.verbs:
                marks.append(Mark(TOP + 1, packed(colour), width=0, opacity=1, figures=placed(figures, places)))
        return sorted(marks, key=lambda mark: (mark.level, mark.colour, mark.width, mark.opacity))


def emphasis_of(face: Face) -> Face:
    """The face for words that stand out. Only the serif has an italic."""
    return "italic" if face == "serif" else face


def _group_by_paint(batch: Batch) -> Iterator[Mark]:
    """Yield a mark for each paint. Widths and opacities are rounded to steps too small to see, so many share one."""
    width_steps = np.round(np.log(batch.widths.clip(0.01)) / np.log(WIDTH_RATIO))
    widths = np.where(batch.widths > 0, WIDTH_RATIO**width_steps, 0).round(2)
    opacity_steps = (np.sqrt(batch.opacities.clip(0, 1)) * OPACITY_STEPS).round()
    opacities = (opacity_steps / OPACITY_STEPS) ** 2
    order = np.lexsort((opacities, widths, batch.colours))
    paints = np.column_stack([batch.colours, widths, opacities])[order]
    changes = np.diff(paints, axis=0).any(1)
    starts = np.flatnonzero(np.append(True, changes))
    for (colour, width, opacity), rows in zip(paints[starts].tolist(), np.split(order, starts[1:]), strict=True):
        if opacity:
            yield Mark(batch.level, int(colour), width, opacity, batch.figures.taken(rows))


def placed(glyph: Figures, places: list[tuple[complex, complex]]) -> Figures:
    """Copy a glyph's outline to each of `places`: an origin, and a complex factor that scales and turns it."""
    origins, factors = np.array(places).T[..., None]
    points: Points = origins + factors * glyph.points
    return Figures(glyph.verbs, points)


def packed(colour: Colour) -> int:
    """The colour as 0xRRGGBB."""
    return int.from_bytes(bytes(colour))


def measure(text: str, size: float, face: Face = "sans") -> float:
    """The width of a line of type."""
    return shape(text, face, colour=False).width * size


def shorten(text: str, room: float, size: float, face: Face) -> str:
    """Cut a text that is wider than `room` to as many whole words as fit, and an ellipsis."""
    if fitting(text, face, room / size, colour=False) == text:
        return text
    kept = fitting(text, face, (room - measure("…", size, face)) / size, colour=False)
    if text[len(kept)] != " " and " " in kept[-LONGEST_DROPPED_WORD:]:
        kept = kept.rpartition(" ")[0]
    return kept.rstrip(",;:. ") + "…"
