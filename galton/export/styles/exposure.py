"""A long exposure of a million beads: every hop is as bright as the number of beads that made it.

One moment is one board. A longer text is a flower, clockwise from the top, with a board for each stretch of it as a
petal: the longer the stretch the wider, and the more surprising the farther it reaches.
"""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats, expected_position, lattice, solve, walk
from galton.export.drop_arrays import DropArrays
from galton.export.styles.threads import label_bins
from galton.export.svg import PENS, Points, SvgCanvas, curves

Bend = Callable[[Floats, Floats], Points]  # from across (-1 to 1 at the bins) and down (0 to 1) to the canvas

BEADS, AT_ONCE = 1_000_000, 100_000
PETALS, LIGHTS = 13, 16
MOST_STRANDS = 60_000


def draw(svg: SvgCanvas, box: FRect, all_drops: list[DropArrays], seed: int) -> None:
    (drops,) = all_drops
    random, stretches = drops.generator(seed), drops.stretches(PETALS)
    if len(stretches) < 3:
        top, height, bins = complex(*box.midtop), box.height - 30, len(drops.bins)
        width = box.width * (bins - 1) / bins
        label_bins(svg, FRect(box.left, box.top + height, box.width, 30), drops)
        _expose(svg, _odds(drops, slice(None)), BEADS, lambda x, y: top + x * width / 2 + 1j * y * height, random, 1)
        return
    spans = [2 * np.pi * np.array([part.start, part.stop]) / len(drops) - np.pi / 2 for part in stretches]
    reaches = 0.7 + 0.3 * drops.relative_surprise(stretches)
    petals = [_petal(first, last, reach) for (first, last), reach in zip(spans, reaches, strict=True)]
    rim = np.concatenate([petal(np.linspace(-1, 1, 15), np.ones(15)) for petal in petals])
    middle = complex(rim.real.min() + rim.real.max(), rim.imag.min() + rim.imag.max()) / 2
    scale = float(min(box.width / np.ptp(rim.real), box.height / np.ptp(rim.imag)))
    for stretch, petal in zip(stretches, petals, strict=True):
        beads = round(BEADS * (stretch.stop - stretch.start) / len(drops))
        bend = _placed(petal, middle, scale, complex(*box.center))
        _expose(svg, _odds(drops, stretch), beads, bend, random, len(petals))


def _odds(drops: DropArrays, stretch: slice) -> Floats:
    """The shutter stays open longer on the more surprising moments. Flow is linear, so they add up to one board."""
    odds: Floats = np.average(drops.odds[stretch], axis=0, weights=(0.05 + drops.surprise[stretch]) ** 2)
    return odds


def _petal(first: float, last: float, reach: float) -> Bend:
    def bend(x: Floats, y: Floats) -> Points:
        side = x / np.maximum(y, 0.02)
        radius = (0.015 + reach * y) * (1 - 0.24 * np.abs(side * y) ** 1.6)
        points: Points = radius * np.exp(1j * ((first + last) / 2 + 0.62 * (last - first) * side))
        return points

    return bend


def _placed(bend: Bend, middle: complex, scale: float, centre: complex) -> Bend:
    return lambda x, y: (bend(x, y) - middle) * scale + centre


def _expose(svg: SvgCanvas, odds: Floats, beads: int, bend: Bend, random: np.random.Generator, boards: int) -> None:
    board, right = lattice(len(odds)), solve(odds).right
    counts = np.zeros(2 * board.pegs, np.int64)
    for first in range(0, beads, AT_ONCE):
        paths = walk(right, random.random((board.rows, min(AT_ONCE, beads - first)), np.float32))
        hops = 2 * paths[:-1] + np.diff(paths, axis=0) - np.arange(1, board.rows + 1, dtype=np.int16)[:, None]
        counts += np.bincount(hops.ravel(), minlength=len(counts))

    # Beads swing out by different amounts, so each hop is a fan of strands, which share its beads at random.
    strands = int(np.clip(MOST_STRANDS / boards / len(counts), 1, 9))
    swings = np.linspace(-1, 1, strands + 2)[1:-1]
    hop, strand = (caught := random.multinomial(counts, np.full(strands, 1 / strands))).nonzero()
    peg, side = np.divmod(hop, 2)
    row, x, way = board.row[peg], across(len(odds))[peg], side - 0.5
    xs = np.stack([x, x + way * (0.5 + 0.9 * swings[strand]), x + way], 1) * 2 / board.rows
    ys = np.stack([row, row + 0.5 - 0.6 * swings[strand], row + 1], 1) / board.rows
    exposure = caught[hop, strand] * strands / beads * (row + 1.0) ** 0.7
    light = np.ceil(np.minimum(1, (1.55 if boards == 1 else 1.8) * exposure**0.75) * LIGHTS).astype(int)
    pens = (expected_position(odds)[peg + row + 1 + side] * (PENS - 1) + random.random(len(hop))).astype(int)
    lines = np.array(curves(bend(xs, ys)))
    thickness = (35 / board.rows) ** 0.5 * (1.1 if boards == 1 else 0.68)
    for pen, level in np.unique(np.column_stack([pens, light]), axis=0).tolist():
        chosen, colour, glow = (pens == pen) & (light == level), svg.pen(pen / (PENS - 1)), level / LIGHTS
        if glow > 0.2 and boards > 1:
            halo = "".join(lines[chosen & (strand == strands // 2)])
            svg.stroke(halo, colour, 14 * thickness, 0.2 * glow**2, level=-1)
        svg.stroke("".join(lines[chosen]), colour, thickness * (0.45 + 0.8 * glow), 0.1 + 0.9 * glow)
    for heat in (0.36, 0.44, 0.52):  # where the light is strongest, it burns out
        svg.stroke("".join(lines[exposure > heat]), svg.theme.ball, 0.7 * thickness, 0.22, level=1)
