"""Single-stroke lettering from any font: each glyph is thinned to its skeleton, which a pen then follows.

Stroke fonts such as Hershey's have few scripts, and widths of their own. This way a plot is laid out as a print is.
"""

from collections import Counter
from functools import lru_cache
from itertools import combinations

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from galton.draw.fonts import Font
from galton.export.vector.figures import Figures, Points, lines

EM = 160  # pixels
SPUR = 0.055 * EM  # a shorter branch is a corner of the outline, or half of a serif
INKED = 100  # of 255: a pixel with more coverage belongs to the glyph
HEADING_PIXELS = 12  # a stroke's direction at its end is taken over so many
SMOOTHING_PASSES = 10
TOLERANCE = 0.25  # pixels by which a simplified stroke may stray
_AROUND = -1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j  # clockwise from the top


@lru_cache(maxsize=4096)
def centrelines(font: Font, glyph: int) -> list[Figures]:
    """The strokes that write a glyph, in ems from its origin."""
    scale = EM * font.unit
    raster = hb.RasterDraw()
    raster.transform = (scale, 0, 0, -scale, 0, 0)
    raster.draw_glyph(font.harfbuzz, glyph)
    image = raster.render()
    if not (image and image.extents.width and image.extents.height):
        return []
    left, top, width, height, stride = image.extents
    ink = np.frombuffer(image.buffer, np.uint8).reshape(height, stride)[:, :width] > INKED
    ys, xs = _thinned(ink).nonzero()
    branches = _branches({complex(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)})
    strokes = (_simplified(_smoothed(np.array(stroke))) for stroke in _joined(_pruned(branches)))
    return [lines((stroke + complex(left + 0.5, top + 0.5)) / EM) for stroke in strokes]


def _thinned(ink: NDArray[np.bool]) -> NDArray[np.bool]:
    """Thin a shape to lines one pixel wide, by Guo and Hall's algorithm.

    Edge pixels go, from alternate sides, unless that would cut or shorten a stroke.
    """
    height, width = ink.shape
    padded = np.pad(ink, 1)
    middle = padded[1:-1, 1:-1]
    # Each pixel's neighbours, by the points of the compass. They are views, so they follow changes to `middle`.
    n, ne, e, se, s, sw, w, nw = (padded[1 + int(d.imag) :, 1 + int(d.real) :][:height, :width] for d in _AROUND)
    idle_passes = 0
    side = False
    while idle_passes < 2:
        crossings = np.sum([~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n)], 0)
        pairs = np.minimum(np.sum([nw | n, ne | e, se | s, sw | w], 0), np.sum([n | ne, e | se, s | sw, w | nw], 0))
        kept = (n | ne | ~se) & e if side else (s | sw | ~nw) & w
        gone = middle & (crossings == 1) & (pairs >= 2) & (pairs <= 3) & ~kept
        middle &= ~gone
        idle_passes = 0 if gone.any() else idle_passes + 1
        side = not side
    return middle


def _branches(pixels: set[complex]) -> list[list[complex]]:
    """Split a skeleton into the runs between its ends and junctions, and its loops."""
    in_order = sorted(pixels, key=lambda pixel: (pixel.real, pixel.imag))
    links = {pixel: _neighbours(pixel, pixels) for pixel in in_order}
    stops = [pixel for pixel, neighbours in links.items() if len(neighbours) != 2]
    branches = [[pixel, pixel + 1] for pixel in stops if not links[pixel]]  # a lone pixel becomes a dash
    for start in (*stops, *links):
        while links[start]:
            branch = [start]
            while len(branch) == 1 or (branch[-1] != start and branch[-1] not in stops):
                here = branch[-1]
                onward = links[here].pop()
                links[onward].remove(here)
                branch.append(onward)
            branches.append(branch)
    return branches


def _neighbours(pixel: complex, pixels: set[complex]) -> list[complex]:
    """The pixels one step away. A diagonal step counts only where there is no way round its corner."""

    def cuts_a_corner(step: complex) -> bool:
        return abs(step) > 1 and (pixel + step.real in pixels or pixel + 1j * step.imag in pixels)

    return [pixel + step for step in _AROUND if pixel + step in pixels and not cuts_a_corner(step)]


def _pruned(branches: list[list[complex]]) -> list[list[complex]]:
    """Leave out the spurs: short branches that are free at just one end."""
    if not branches:
        return []
    ends = Counter(end for branch in branches for end in (branch[0], branch[-1]))

    def is_spur(branch: list[complex]) -> bool:
        free_ends = [end for end in (branch[0], branch[-1]) if ends[end] == 1]
        return len(branch) <= SPUR and len(free_ends) == 1

    return [branch for branch in branches if not is_spur(branch)] or [max(branches, key=len)]


def _joined(strokes: list[list[complex]]) -> list[list[complex]]:
    """Join the strokes that meet, those that turn least first, so that the pen is lifted less."""
    while True:
        meetings = [
            (_turn(before, after), first, second, before + after[1:])
            for first, second in combinations(range(len(strokes)), 2)
            for before in (strokes[first], strokes[first][::-1])
            for after in (strokes[second], strokes[second][::-1])
            if before[-1] == after[0]
        ]
        if not meetings:
            return strokes
        _, first, second, joined = min(meetings, key=lambda meeting: meeting[0])
        strokes[first] = joined
        del strokes[second]


def _turn(before: list[complex], after: list[complex]) -> float:
    """The angle through which a pen turns from one stroke into the next."""
    arriving = before[-1] - before[-HEADING_PIXELS:][0]
    leaving = after[:HEADING_PIXELS][-1] - after[0]
    return float(abs(np.angle(leaving * arriving.conjugate())))


def _smoothed(points: Points) -> Points:
    for _ in range(SMOOTHING_PASSES):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points


def _simplified(points: Points) -> Points:
    """Keep only the points that are needed to stay within the tolerance, by Douglas and Peucker's algorithm."""
    chord = points[-1] - points[0]
    offsets = points - points[0]
    away = np.abs((offsets / chord).imag * abs(chord)) if chord else np.abs(offsets)
    farthest = int(away.argmax())
    if away[farthest] < TOLERANCE:
        return points[[0, -1]]
    return np.append(_simplified(points[: farthest + 1])[:-1], _simplified(points[farthest:]))
