"""A long exposure of a million beads: every hop is as bright as the number of beads that made it.

One moment is one board. A longer text is a flower, clockwise from the top, with a board for each stretch of it as a
petal: the longer the stretch the wider, and the more surprising the farther it reaches. With its words, each line is a
petal, and is set along its rim; or if there are only a few, under the flower.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats, bins_of, expected_position, lattice, solve, walk
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.styles.parts import label_bins, varied
from galton.export.vector.canvas import BEHIND, CENTRE, SHADES, TOP, VectorCanvas, measure
from galton.export.vector.figures import Points, curves, lines, splines
from galton.export.vector.typesetting import wrapped_lines

type Bend = Callable[[Floats, Floats], Points]  # from across (-1 to 1 at the bins) and down (0 to 1) to the canvas

BEADS = 1_000_000
PLOTTED_BEADS = 1100
MOST_STRANDS = 60_000  # in the whole picture
MOST_STRANDS_IN_HOP = 9
GLOW_STEPS = 16
BURNS_AT = 0.36, 0.44, 0.52  # exposures at which the light burns out to the ball's colour, each time a little more
LABELS_ROOM = 30

PETALS = 13, 8, 19  # by variation
FEWEST_PETALS = 3
TURN = 0.9  # radians from one variation to the next
HEART = 0.015  # where the petals begin, if the longest reaches 1

MOST_LINES = 16
LONGEST_LINE = 300  # characters
MOST_ROWS = 3  # of one line
FEWEST_ON_RIM = 6  # fewer lines are set under the flower
LEADING = 1.3  # ems
RIM_LEADING = 1.15
LONGEST_ARC = 2.4  # radians


class _PetalShape(NamedTuple):
    shortening: float  # of the least surprising petal
    widest: float  # radians
    taper: float


_ROUND = _PetalShape(shortening=0.3, widest=np.inf, taper=0.24)
# A few lines would make petals as wide as a pie's slices, so theirs are slimmer and more pointed.
_POINTED = _PetalShape(shortening=0.14, widest=1.45, taper=0.42)


def special_legend(length: int, with_words: bool) -> str:
    if with_words:
        return "a petal for each line, clockwise from the top; the brighter a path, the more beads took it"
    return ""


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    (drops,) = material.drops
    stretches = drops.lines(MOST_LINES) if material.with_words else drops.stretches(varied(PETALS, variation))
    if material.with_words or len(stretches) >= FEWEST_PETALS:
        _draw_flower(canvas, box, material, stretches, turn=TURN * variation - np.pi / 2)
    else:
        _draw_one_board(canvas, box, drops, material.seed)


def _draw_one_board(canvas: VectorCanvas, box: FRect, drops: DropArrays, seed: int) -> None:
    bins = len(drops.bins)
    top = complex(*box.midtop)
    width = box.width * (bins - 1) / bins
    height = box.height - LABELS_ROOM
    label_bins(canvas, FRect(box.left, box.top + height, box.width, LABELS_ROOM), drops)

    def upright(x: Floats, y: Floats) -> Points:
        points: Points = top + x * width / 2 + 1j * y * height
        return points

    _expose(canvas, drops, slice(0, len(drops)), upright, seed=seed, boards=1)


def _draw_flower(canvas: VectorCanvas, box: FRect, material: Material, stretches: list[slice], turn: float) -> None:
    (drops,) = material.drops
    shape = _ROUND
    boards = len(stretches)
    texts = []
    if material.with_words:
        shape = _POINTED
        boards += 1  # so that even a single line is lit as a petal
        texts = [drops.excerpt(stretch, LONGEST_LINE) for stretch in stretches]
        turn -= np.pi * stretches[0].stop / len(drops)  # the first line is centred on the top
    spans = [2 * np.pi * np.array([stretch.start, stretch.stop]) / len(drops) + turn for stretch in stretches]
    reaches = 1 - shape.shortening * (1 - drops.relative_surprise(stretches))
    petals = [_petal(span, reach, shape) for span, reach in zip(spans, reaches, strict=True)]
    if len(texts) >= FEWEST_ON_RIM:
        middle = 0j
        scale = _set_on_rim(canvas, box, texts, spans, reaches)
    else:
        if texts:
            box = _set_below(canvas, box, texts)
        middle, scale = _fit_petals(petals, box)
    for stretch, petal in zip(stretches, petals, strict=True):
        bend = _placed(petal, middle, scale, centre=complex(*box.center))
        _expose(canvas, drops, stretch, bend, seed=material.seed, boards=boards)


def _petal(span: Floats, reach: float, shape: _PetalShape) -> Bend:
    """Bend a board into a petal between two angles, with its top peg at the heart of a flower of radius 1."""
    angle = span.mean()
    width = min(np.ptp(span), shape.widest)

    def bend(x: Floats, y: Floats) -> Points:
        side = x / np.maximum(y, 0.02)  # from -1 to 1 in every row
        radius = (HEART + reach * y) * (1 - shape.taper * np.abs(side * y) ** 1.6)
        points: Points = radius * np.exp(1j * (angle + 0.62 * width * side))
        return points

    return bend


def _fit_petals(petals: list[Bend], box: FRect) -> tuple[complex, float]:
    """Return the middle of the flower's outline, and the scale at which that fills the box."""
    rim = np.concatenate([petal(np.linspace(-1, 1, 15), np.ones(15)) for petal in petals])
    middle = complex(rim.real.min() + rim.real.max(), rim.imag.min() + rim.imag.max()) / 2
    return middle, float(min(box.width / np.ptp(rim.real), box.height / np.ptp(rim.imag)))


def _placed(bend: Bend, middle: complex, scale: float, centre: complex) -> Bend:
    return lambda x, y: (bend(x, y) - middle) * scale + centre


def _set_below(canvas: VectorCanvas, box: FRect, texts: list[str]) -> FRect:
    """Set the lines centred at the foot of the box. Return the room that is left for the flower."""
    longest = max(1, *(measure(text, 1, canvas.face) for text in texts))
    size = float(np.clip(box.width / longest, 26, 52))
    rows = [row for text in texts for row in wrapped_lines(text, canvas.face, box.width / size + 0.1, MOST_ROWS)]
    ems = LEADING * len(rows) + 1.5  # with a gap above
    size = min(size, 0.4 * box.height / ems)
    top = box.bottom - size * ems
    for number, row in enumerate(rows):
        baseline = top + size * (LEADING * number + 1.8)
        canvas.text(row, box.centerx, baseline, size, canvas.theme.ink, canvas.face, at=CENTRE)
    return FRect(box.topleft, (box.width, top - box.top))


def _set_on_rim(canvas: VectorCanvas, box: FRect, texts: list[str], spans: list[Floats], reaches: Floats) -> float:
    """Set each line on an arc beyond its petal, upright in either half. Return the radius left for the petals."""
    arcs = np.array([min(last - first, LONGEST_ARC) for first, last in spans]) * 0.9
    ems = np.array([measure(text, 1, canvas.face) for text in texts])
    size, most_rows, radius = _fit_rim(min(box.size) / 2, ems, arcs, reaches)
    for text, span, arc, reach in zip(texts, spans, arcs.tolist(), reaches.tolist(), strict=True):
        outward = complex(np.exp(1j * span.mean()))
        rows = wrapped_lines(text, canvas.face, arc * radius * reach / size, most_rows)
        if outward.imag > 0.25:  # at the bottom, the type runs anticlockwise, and its first row is the innermost
            clockwise = -1
            clearance = 1.05
        else:
            clockwise = 1
            clearance = 0.55
            rows.reverse()
        for number, row in enumerate(rows):
            distance = radius * (reach + HEART) + size * (RIM_LEADING * number + clearance)
            anchor = complex(*box.center) + distance * outward
            canvas.text(
                row,
                anchor.real,
                anchor.imag,
                size,
                canvas.theme.ink,
                canvas.face,
                at=CENTRE,
                heading=1j * outward * clockwise,
                curvature=clockwise / distance,
            )
    return float(radius)


def _fit_rim(outer: float, ems: Floats, arcs: Floats, reaches: Floats) -> tuple[float, int, float]:
    """Shrink the type until each line fits its arc. Return its size, the rows of a line, and the petals' radius."""
    for share in np.geomspace(0.105, 0.042, 12):  # of the outer radius
        size = outer * share
        if share > 0.075:
            rows = 1
        elif share > 0.05:
            rows = 2
        else:
            rows = MOST_ROWS
        radius = (outer - size * (RIM_LEADING * rows + 0.3)) / (reaches.max() + HEART)
        raggedness = 1.18 if rows > 1 else 1
        if (ems * size * raggedness < rows * arcs * radius * reaches).all():
            break
    return size, rows, radius


def _expose(canvas: VectorCanvas, drops: DropArrays, stretch: slice, bend: Bend, *, seed: int, boards: int) -> None:
    """Pour a stretch's share of the beads through one of so many `boards`, and draw their ways."""
    # The shutter stays open longer on the more surprising moments. Flow is linear, so they add up to one board.
    odds = np.average(drops.odds[stretch], axis=0, weights=(0.05 + drops.surprise[stretch]) ** 2)
    random = drops.generator(seed, stretch.start)
    share = (stretch.stop - stretch.start) / len(drops)
    if canvas.for_plotter:
        crowding = 3 if boards == 1 else 1
        _plot(canvas, odds, bend, random, beads=round(PLOTTED_BEADS * share / crowding) + 1)
    else:
        _draw_light(canvas, odds, bend, random, beads=round(BEADS * share), boards=boards)


def _count_hops(odds: Floats, beads: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Count the beads that hop left and right from each peg in turn."""
    row_starts = np.cumsum(range(1, lattice(len(odds)).rows))
    arriving = np.array([beads])
    counts = []
    for right in np.split(solve(odds).right.clip(0, 1), row_starts):
        rights = random.binomial(arriving, right)  # the same as letting each bead flip the peg's coin, and far quicker
        lefts = arriving - rights
        counts.append(np.column_stack([lefts, rights]).ravel())
        arriving = np.append(lefts, 0) + np.append(0, rights)
    return np.concatenate(counts)


def _draw_light(
    canvas: VectorCanvas, odds: Floats, bend: Bend, random: np.random.Generator, *, beads: int, boards: int
) -> None:
    """Draw each hop as a fan of strands, which share its beads at random: beads swing out by different amounts."""
    board = lattice(len(odds))
    counts = _count_hops(odds, beads, random)
    strands = int(np.clip(MOST_STRANDS / boards / len(counts), 1, MOST_STRANDS_IN_HOP))
    caught = random.multinomial(counts, np.full(strands, 1 / strands))
    hop, strand = caught.nonzero()

    peg, side = np.divmod(hop, 2)
    row = board.row[peg]
    x = across(len(odds))[peg]
    sideways = side - 0.5
    swing = np.linspace(-1, 1, strands + 2)[1:-1][strand]
    xs = np.stack([x, x + sideways * (0.5 + 0.9 * swing), x + sideways], 1) * 2 / board.rows
    ys = np.stack([row, row + 0.5 - 0.6 * swing, row + 1], 1) / board.rows
    hops = curves(bend(xs, ys))

    gain = 1.55 if boards == 1 else 1.8
    thickness = (35 / board.rows) ** 0.5 * (1.1 if boards == 1 else 0.68)
    spreading = (row + 1.0) ** 0.7  # makes up for a lower row sharing the beads among more pegs
    exposure = caught[hop, strand] * strands / beads * spreading
    glow = np.ceil(np.minimum(1, gain * exposure**0.75) * GLOW_STEPS) / GLOW_STEPS
    dither = (random.random(len(hop)) - 0.5) / (SHADES - 1)
    hues = expected_position(odds)[peg + row + 1 + side] + dither

    if boards > FEWEST_ON_RIM:  # on a few large petals, a halo would only blur
        haloed = (glow > 0.2) & (strand == strands // 2)
        chords = lines(hops.points[haloed, ::3])
        canvas.stroke(chords, hues[haloed], width=14 * thickness, opacity=0.2 * glow[haloed] ** 2, level=BEHIND)
    canvas.stroke(hops, hues, width=thickness * (0.45 + 0.8 * glow), opacity=0.1 + 0.9 * glow)
    heat = np.digitize(exposure, BURNS_AT)
    hot = heat > 0
    canvas.stroke(hops.taken(hot), canvas.theme.ball, width=0.7 * thickness, opacity=1 - 0.78 ** heat[hot], level=TOP)


def _plot(canvas: VectorCanvas, odds: Floats, bend: Bend, random: np.random.Generator, *, beads: int) -> None:
    """Draw the whole ways of a few beads. A pen can't be paler, but they crowd where the light is strong."""
    rows = len(odds) - 1
    paths = walk(solve(odds).right, random.random((rows, beads)))
    knot_rows = np.linspace(0, rows, 10).round().astype(int)
    # All beads start at one peg. So that the pen doesn't wear through there, they are taken up at different rows.
    groups = np.array_split(paths.T, [beads // 16, beads // 5, beads // 2])
    for first, group in enumerate(groups):
        knots = knot_rows[first:]
        drift = random.uniform(-0.5, 0.5, (len(group), 1)) * knots / rows
        xs = (across(len(odds))[group[:, knots]] + drift) * 2 / rows
        ys = np.tile(knots / rows, (len(group), 1))
        canvas.stroke(splines(bend(xs.clip(-ys, ys), ys)), bins_of(group.T) / rows, canvas.nib)
