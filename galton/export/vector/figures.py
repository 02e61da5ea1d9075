"""The geometry of marks, in arrays: many figures of one kind at a time."""

from functools import lru_cache, partial
from itertools import batched
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import ArrayLike, NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.draw.fonts import Font

type Points = NDArray[np.complex128]  # x + iy, with y downwards

_KAPPA = 0.5523  # how far a cubic's controls reach, for a quarter of a unit circle
_QUARTERS = np.outer([1, 1j, -1, -1j], [1 + _KAPPA * 1j, _KAPPA + 1j, 1j])
_CIRCLE = np.append(1, _QUARTERS)


class Figures(NamedTuple):
    """Paths that have the same verbs, and differ only in their points."""

    verbs: str  # M moves and L draws a line, each to one point. C draws a cubic curve with three
    points: Points  # a row for each figure

    def taken(self, rows: NDArray[np.intp] | NDArray[np.bool] | slice) -> Figures:
        """Only the figures of these rows."""
        return Figures(self.verbs, self.points[rows])

    def coordinates(self) -> Floats:
        """The points as x, y, x, y..., a row for each figure."""
        return np.ascontiguousarray(self.points).view(np.float64)


def lines(points: ArrayLike) -> Figures:
    """A polyline through each row of points."""
    rows = np.atleast_2d(np.asarray(points, complex))
    return Figures("M" + "L" * (rows.shape[1] - 1), rows)


def curves(points: ArrayLike) -> Figures:
    """For each row of points, quadratic curves from the first: control, end, control, end..."""
    rows = np.atleast_2d(np.asarray(points, complex))
    starts = rows[:, :-1:2]
    controls = rows[:, 1::2]
    ends = rows[:, 2::2]
    cubic = np.empty((len(rows), 1 + 3 * ends.shape[1]), complex)
    cubic[:, ::3] = rows[:, ::2]
    cubic[:, 1::3] = (starts + 2 * controls) / 3
    cubic[:, 2::3] = (ends + 2 * controls) / 3
    return Figures("M" + "C" * ends.shape[1], cubic)


def splines(knots: Points) -> Figures:
    """A smooth curve near each row of knots, from its first to its last."""
    points = np.empty((len(knots), 2 * knots.shape[1] - 3), complex)
    points[:, 1::2] = knots[:, 1:-1]  # the inner knots are the controls
    points[:, 2:-1:2] = (knots[:, 1:-2] + knots[:, 2:-1]) / 2  # and the curves meet halfway between them
    points[:, [0, -1]] = knots[:, [0, -1]]
    return curves(points)


def circles(centres: ArrayLike, radii: ArrayLike) -> Figures:
    return Figures("MCCCC", np.reshape(centres, (-1, 1)) + np.reshape(radii, (-1, 1)) * _CIRCLE)


def rounded_box(box: FRect, radii: tuple[float, float, float, float]) -> Figures:
    """A box with round corners, whose radii go clockwise from the bottom right."""
    corners = box.bottomright, box.bottomleft, box.topleft, box.topright
    points: list[complex] = []
    for quarter, corner, radius in zip(_QUARTERS, corners, radii, strict=True):
        end = quarter[2]
        start = end / 1j
        arc = np.append(start, quarter) - start - end  # of radius 1, as seen from the corner that it cuts off
        points.extend(complex(*corner) + radius * arc)
    return Figures("MCLCLCLCL", np.array([[*points, points[0]]]))


def lengths(figures: Figures) -> Floats:
    """The length of each figure, which must be a single stroke. A curve's is taken along its controls."""
    total: Floats = np.abs(np.diff(figures.points)).sum(1)
    return total


@lru_cache(maxsize=4096)
def outline(font: Font, glyph: int) -> Figures:
    """A glyph's outline, in ems from its origin."""
    verbs: list[str] = []
    points: list[complex] = []

    def record(verb: str, *arguments: float) -> None:
        verbs.append(verb)
        coordinates = arguments[:-1]  # the last is HarfBuzz's user data
        points.extend(complex(x, y) for x, y in batched(coordinates, 2, strict=True))

    pen = hb.DrawFuncs()  # with no function for quadratic curves, HarfBuzz makes them cubic
    pen.set_move_to_func(partial(record, "M"))
    pen.set_line_to_func(partial(record, "L"))
    pen.set_cubic_to_func(partial(record, "C"))
    font.harfbuzz.draw_glyph(glyph, pen)
    if verbs == list("MLLLL"):  # PDFium snaps a true rectangle, such as a sans-serif l, to whole pixels
        points[2] += 0.002 / font.unit
    return Figures("".join(verbs), np.array([points], complex).conj() * font.unit)
