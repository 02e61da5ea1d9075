"""Single-stroke lettering from any font: each glyph is thinned to its skeleton, which a pen then follows.

Stroke fonts such as Hershey's have few scripts, and widths of their own. This way a plot is laid out as a print is.
"""

from functools import lru_cache
from itertools import combinations

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from galton.draw.fonts import Font
from galton.export.vector.figures import Figures, Points, lines

EM = 160  # pixels
SPUR = 0.055 * EM  # a shorter branch is a corner of the outline, or half of a serif
_AROUND = -1j, 1 - 1j, 1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j  # clockwise from the top


@lru_cache(maxsize=4096)
def centrelines(font: Font, glyph: int) -> list[Figures]:
    """In ems, from the glyph's origin."""
    raster, scale = hb.RasterDraw(), EM * font.unit
    raster.transform = (scale, 0, 0, -scale, 0, 0)
    raster.draw_glyph(font.harfbuzz, glyph)
    if not ((image := raster.render()) and image.extents.width and image.extents.height):
        return []
    left, top, width, height, stride = image.extents
    ink = np.frombuffer(image.buffer, np.uint8).reshape(height, stride)[:, :width] > 100
    ys, xs = _thinned(ink).nonzero()
    branches = _branches({complex(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)})
    strokes = (_simplified(_smoothed(np.array(stroke))) for stroke in _joined(_pruned(branches)))
    return [lines((stroke + complex(left + 0.5, top + 0.5)) / EM) for stroke in strokes]


def _thinned(ink: NDArray[np.bool]) -> NDArray[np.bool]:
    """Guo and Hall's thinning: edge pixels go, from alternate sides, unless that would cut or shorten a stroke."""
    padded, idle, side = np.pad(ink, 1), 0, False
    (height, width), middle = ink.shape, padded[1:-1, 1:-1]
    n, ne, e, se, s, sw, w, nw = (padded[1 + int(d.imag) :, 1 + int(d.real) :][:height, :width] for d in _AROUND)
    while idle < 2:
        crossings = np.sum([~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n)], 0)
        pairs = np.minimum(np.sum([nw | n, ne | e, se | s, sw | w], 0), np.sum([n | ne, e | se, s | sw, w | nw], 0))
        kept = (n | ne | ~se) & e if side else (s | sw | ~nw) & w
        gone = middle & (crossings == 1) & (pairs >= 2) & (pairs <= 3) & ~kept
        middle &= ~gone
        idle, side = 0 if gone.any() else idle + 1, not side
    return middle


def _branches(pixels: set[complex]) -> list[list[complex]]:
    """The runs between ends and junctions, and the loops."""
    links = {  # a diagonal step counts only where there is no way round its corner
        p: [p + d for d in _AROUND if p + d in pixels and not (abs(d) > 1 and {p + d.real, p + 1j * d.imag} & pixels)]
        for p in sorted(pixels, key=lambda p: (p.real, p.imag))
    }
    stops = [p for p, near in links.items() if len(near) != 2]
    branches = [[p, p + 1] for p in stops if not links[p]]
    for start in (*stops, *links):
        while links[start]:
            branch = [start]
            while len(branch) == 1 or (branch[-1] != start and branch[-1] not in stops):
                branch.append(links[branch[-1]].pop())
                links[branch[-1]].remove(branch[-2])
            branches.append(branch)
    return branches


def _pruned(branches: list[list[complex]]) -> list[list[complex]]:
    ends = [end for branch in branches for end in (branch[0], branch[-1])]
    kept = [b for b in branches if len(b) > SPUR or (ends.count(b[0]) == 1) == (ends.count(b[-1]) == 1)]
    return kept or [max(branches, key=len)] if branches else []


def _joined(strokes: list[list[complex]]) -> list[list[complex]]:
    """Where strokes meet, the two that turn least become one, so that the pen is lifted less."""
    while True:
        meetings = [
            (abs(np.angle((b[:12][-1] - b[0]) * (a[-1] - a[-12:][0]).conjugate())), first, second, a + b[1:])
            for first, second in combinations(range(len(strokes)), 2)
            for a in (strokes[first], strokes[first][::-1])
            for b in (strokes[second], strokes[second][::-1])
            if a[-1] == b[0]
        ]
        if not meetings:
            return strokes
        _, first, second, strokes[first] = min(meetings, key=lambda meeting: meeting[0])
        del strokes[second]


def _smoothed(points: Points) -> Points:
    for _ in range(10):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points


def _simplified(points: Points) -> Points:
    """Douglas and Peucker's way: only the points that are needed to stay within a fraction of a pixel."""
    chord, offsets = points[-1] - points[0], points - points[0]
    away = np.abs((offsets / chord).imag * abs(chord)) if chord else np.abs(offsets)
    if away[farthest := int(away.argmax())] < 0.25:
        return points[[0, -1]]
    return np.append(_simplified(points[: farthest + 1])[:-1], _simplified(points[farthest:]))
