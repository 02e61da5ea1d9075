"""The geometry of a poster's marks, in arrays: many figures of one make at a time."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from numpy.typing import ArrayLike, NDArray
from pygame import FRect

from galton.board.pegs import Floats
from galton.draw.fonts import Font

Points = NDArray[np.complex128]  # x + iy, with y downwards

_KAPPA = 0.5523  # how far a cubic's controls reach, for a quarter of a unit circle
_QUARTERS = np.outer([1, 1j, -1, -1j], [1 + _KAPPA * 1j, _KAPPA + 1j, 1j])
_CIRCLE = np.append(1, _QUARTERS)


class Figures(NamedTuple):
    verbs: str  # M moves and L draws a line, each to one point. C draws a cubic curve with three
    points: Points  # a row for each figure

    def taken(self, rows: NDArray[np.intp] | NDArray[np.bool] | slice) -> Figures:
        return Figures(self.verbs, self.points[rows])


def lines(points: ArrayLike) -> Figures:
    """A polyline through each row of points."""
    rows = np.atleast_2d(np.asarray(points, complex))
    return Figures("M" + "L" * (rows.shape[1] - 1), rows)


def curves(points: ArrayLike) -> Figures:
    """For each row of points, quadratic curves from the first: control, end, control, end..."""
    rows = np.atleast_2d(np.asarray(points, complex))
    starts, controls, ends = rows[:, :-1:2], rows[:, 1::2], rows[:, 2::2]
    cubic = np.empty((len(rows), 1 + 3 * ends.shape[1]), complex)
    cubic[:, ::3], cubic[:, 1::3], cubic[:, 2::3] = rows[:, ::2], (starts + 2 * controls) / 3, (ends + 2 * controls) / 3
    return Figures("M" + "C" * ends.shape[1], cubic)


def splines(knots: Points) -> Figures:
    """A smooth curve near each row of knots, from its first to its last."""
    points = np.empty((len(knots), 2 * knots.shape[1] - 3), complex)
    points[:, 1::2], points[:, 2:-1:2] = knots[:, 1:-1], (knots[:, 1:-2] + knots[:, 2:-1]) / 2
    points[:, [0, -1]] = knots[:, [0, -1]]
    return curves(points)


def circles(centres: ArrayLike, radii: ArrayLike) -> Figures:
    return Figures("MCCCC", np.reshape(centres, (-1, 1)) + np.reshape(radii, (-1, 1)) * _CIRCLE)


def rounded_box(box: FRect, radii: tuple[float, float, float, float]) -> Figures:
    """The radii go clockwise from the bottom right."""
    points, corners = [], (box.bottomright, box.bottomleft, box.topleft, box.topright)
    for quarter, corner, radius in zip(_QUARTERS, corners, radii, strict=True):
        first = quarter[2] / 1j
        points += [*(complex(*corner) + radius * (np.append(first, quarter) - first - quarter[2]))]
    return Figures("MCLCLCLCL", np.array([[*points, points[0]]]))


def lengths(figures: Figures) -> Floats:
    """Of single strokes. A curve's is taken as that of its controls, which is a little more."""
    total: Floats = np.abs(np.diff(figures.points)).sum(1)
    return total


@lru_cache(maxsize=4096)
def outline(font: Font, glyph: int) -> Figures:
    """In ems, from the glyph's origin."""
    verbs: list[str] = []
    points: list[complex] = []

    def record(verb: str, *arguments: float) -> None:
        verbs.append(verb)
        points.extend(map(complex, arguments[:-1:2], arguments[1::2], strict=False))  # the last is HarfBuzz's user data

    pen = hb.DrawFuncs()  # with no function for quadratic curves, HarfBuzz makes them cubic
    pen.set_move_to_func(partial(record, "M"))
    pen.set_line_to_func(partial(record, "L"))
    pen.set_cubic_to_func(partial(record, "C"))
    font.harfbuzz.draw_glyph(glyph, pen)
    if verbs == [*"MLLLL"]:  # PDFium snaps a true rectangle, such as a sans-serif l, to whole pixels
        points[2] += 0.002 / font.unit
    return Figures("".join(verbs), np.array([points], complex).conj() * font.unit)
