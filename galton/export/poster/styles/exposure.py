"""A long exposure of a million beads: every hop is as bright as the number of beads that made it.

One moment is one board. A longer text is a flower, clockwise from the top, with a board for each stretch of it as a
petal: the longer the stretch the wider, and the more surprising the farther it reaches. With its words, each line is a
petal, and is set along its rim; or if there are only a few, under the flower.
"""

from collections.abc import Callable

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats, bins_of, expected_position, lattice, solve, walk
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.styles.threads import label_bins
from galton.export.vector.canvas import SHADES, TOP, VectorCanvas, measure
from galton.export.vector.figures import Points, curves, lines, splines
from galton.export.vector.typesetting import wrapped_lines

Bend = Callable[[Floats, Floats], Points]  # from across (-1 to 1 at the bins) and down (0 to 1) to the canvas

BEADS = 1_000_000
PETALS, LIGHTS = 13, 16
MOST_STRANDS, PLOTTED_BEADS = 60_000, 1100
MOST_LINES, RIM_ROWS, FEWEST_ON_RIM = 16, 3, 6


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    (drops,), variation = material.drops, canvas.design.variation
    stretches = drops.lines(MOST_LINES) if material.with_words else drops.stretches(PETALS + (0, -5, 6)[variation % 3])
    if len(stretches) < 3 and not material.with_words:
        top, height, bins = complex(*box.midtop), box.height - 30, len(drops.bins)
        width = box.width * (bins - 1) / bins
        label_bins(canvas, FRect(box.left, box.top + height, box.width, 30), drops)
        _expose(
            canvas, drops, slice(0, len(drops)), lambda x, y: top + x * width / 2 + 1j * y * height, material.seed, 1
        )
        return
    turn = 0.9 * variation - np.pi / 2 - material.with_words * np.pi * stretches[0].stop / len(drops)
    spans = [2 * np.pi * np.array([part.start, part.stop]) / len(drops) + turn for part in stretches]
    reaches = 1 - (0.14 if material.with_words else 0.3) * (1 - drops.relative_surprise(stretches))
    # A few lines would make petals as wide as a pie's slices, so theirs are slimmer and more pointed.
    widest, taper = (1.45, 0.42) if material.with_words else (np.inf, 0.24)
    petals = [
        _petal(span.mean(), min(np.ptp(span), widest), reach, taper) for span, reach in zip(spans, reaches, strict=True)
    ]
    texts = [" ".join(drops.text[stretch][:300].split()) for stretch in stretches if material.with_words]
    if len(texts) >= FEWEST_ON_RIM:
        middle, scale = 0j, _set_on_rim(canvas, box, texts, spans, reaches)
    else:
        box = _set_below(canvas, box, texts) if texts else box
        rim = np.concatenate([petal(np.linspace(-1, 1, 15), np.ones(15)) for petal in petals])
        middle = complex(rim.real.min() + rim.real.max(), rim.imag.min() + rim.imag.max()) / 2
        scale = float(min(box.width / np.ptp(rim.real), box.height / np.ptp(rim.imag)))
    for stretch, petal in zip(stretches, petals, strict=True):
        _expose(
            canvas,
            drops,
            stretch,
            _placed(petal, middle, scale, complex(*box.center)),
            material.seed,
            len(petals) + material.with_words,
        )


def _set_below(canvas: VectorCanvas, box: FRect, texts: list[str]) -> FRect:
    """In reading order, centred. Return the room that is left for the flower."""
    size = float(np.clip(box.width / max(1, *(measure(text, 1, canvas.face) for text in texts)), 26, 52))
    rows = [row for text in texts for row in wrapped_lines(text, canvas.face, box.width / size + 0.1, RIM_ROWS)]
    size = min(size, 0.4 * box.height / (1.3 * len(rows) + 1.5))
    top = box.bottom - size * (1.3 * len(rows) + 1.5)
    for number, row in enumerate(rows):
        canvas.text(row, box.centerx, top + size * (1.3 * number + 1.8), size, canvas.theme.ink, canvas.face, 0.5)
    return FRect(box.topleft, (box.width, top - box.top))


def _set_on_rim(canvas: VectorCanvas, box: FRect, texts: list[str], spans: list[Floats], reaches: Floats) -> float:
    """Each on an arc beyond its petal, upright in either half. Return the radius that is left for the petals."""
    face, outer = canvas.face, min(box.size) / 2
    angles = np.array([min(last - first, 2.4) for first, last in spans]) * 0.9
    ems = np.array([measure(text, 1, face) for text in texts])
    for size in (outer * share for share in np.geomspace(0.105, 0.042, 12)):
        rows = 1 if size > 0.075 * outer else 2 if size > 0.05 * outer else RIM_ROWS
        radius = (outer - size * (1.15 * rows + 0.3)) / (reaches.max() + 0.015)
        if (ems * size * (1 + 0.18 * (rows > 1)) < rows * angles * radius * reaches).all():
            break
    for text, span, angle, reach in zip(texts, spans, angles.tolist(), reaches.tolist(), strict=True):
        room, way = angle * radius * reach, complex(np.exp(1j * span.mean()))
        wrapped = wrapped_lines(text, face, room / size, rows)
        side = -1 if way.imag > 0.25 else 1
        for number, line in enumerate(wrapped[::-side]):
            distance = radius * (reach + 0.015) + size * (1.15 * number + (0.55 if side > 0 else 1.05))
            anchor = complex(*box.center) + distance * way
            canvas.text(
                line, anchor.real, anchor.imag, size, canvas.theme.ink, face, 0.5, 1j * way * side, side / distance
            )
    return float(radius)


def _odds(drops: DropArrays, stretch: slice) -> Floats:
    """The shutter stays open longer on the more surprising moments. Flow is linear, so they add up to one board."""
    odds: Floats = np.average(drops.odds[stretch], axis=0, weights=(0.05 + drops.surprise[stretch]) ** 2)
    return odds


def _petal(angle: float, width: float, reach: float, taper: float) -> Bend:
    def bend(x: Floats, y: Floats) -> Points:
        side = x / np.maximum(y, 0.02)
        radius = (0.015 + reach * y) * (1 - taper * np.abs(side * y) ** 1.6)
        points: Points = radius * np.exp(1j * (angle + 0.62 * width * side))
        return points

    return bend


def _placed(bend: Bend, middle: complex, scale: float, centre: complex) -> Bend:
    return lambda x, y: (bend(x, y) - middle) * scale + centre


def _expose(canvas: VectorCanvas, drops: DropArrays, stretch: slice, bend: Bend, seed: int, boards: int) -> None:
    odds, random = _odds(drops, stretch), drops.generator(seed, stretch.start)
    board, share = lattice(len(odds)), (stretch.stop - stretch.start) / len(drops)
    if canvas.design.pens:
        _plot(canvas, odds, round(PLOTTED_BEADS * share / (1 + 2 * (boards == 1))) + 1, bend, random)
        return
    beads = np.array([round(BEADS * share)])
    rows = []
    for right in np.split(solve(odds).right.clip(0, 1), np.cumsum(range(1, board.rows))):
        rights = random.binomial(beads, right)  # the same as letting each bead flip the peg's coin, and far quicker
        rows.append(np.column_stack([beads - rights, rights]).ravel())
        beads = np.append(beads - rights, 0) + np.append(0, rights)
    counts = np.concatenate(rows)

    # Beads swing out by different amounts, so each hop is a fan of strands, which share its beads at random.
    strands = int(np.clip(MOST_STRANDS / boards / len(counts), 1, 9))
    swings = np.linspace(-1, 1, strands + 2)[1:-1]
    hop, strand = (caught := random.multinomial(counts, np.full(strands, 1 / strands))).nonzero()
    peg, side = np.divmod(hop, 2)
    row, x, way = board.row[peg], across(len(odds))[peg], side - 0.5
    xs = np.stack([x, x + way * (0.5 + 0.9 * swings[strand]), x + way], 1) * 2 / board.rows
    ys = np.stack([row, row + 0.5 - 0.6 * swings[strand], row + 1], 1) / board.rows
    exposure = caught[hop, strand] * strands / beads.sum() * (row + 1.0) ** 0.7
    glow = np.ceil(np.minimum(1, (1.55 if boards == 1 else 1.8) * exposure**0.75) * LIGHTS) / LIGHTS
    hues = expected_position(odds)[peg + row + 1 + side] + (random.random(len(hop)) - 0.5) / (SHADES - 1)
    hops, thickness = curves(bend(xs, ys)), (35 / board.rows) ** 0.5 * (1.1 if boards == 1 else 0.68)
    halo = (
        (glow > 0.2) & (strand == strands // 2) & (boards > FEWEST_ON_RIM)
    )  # on a few large petals it would only blur
    canvas.stroke(lines(hops.points[halo, ::3]), hues[halo], 14 * thickness, 0.2 * glow[halo] ** 2, level=-1)
    canvas.stroke(hops, hues, thickness * (0.45 + 0.8 * glow), 0.1 + 0.9 * glow)
    heat = np.digitize(exposure, (0.36, 0.44, 0.52))  # where the light is strongest, it burns out
    canvas.stroke(hops.taken(heat > 0), canvas.theme.ball, 0.7 * thickness, 1 - 0.78 ** heat[heat > 0], level=TOP)


def _plot(canvas: VectorCanvas, odds: Floats, beads: int, bend: Bend, random: np.random.Generator) -> None:
    """A pen can't be paler, so it follows some of the beads, which crowd where the light is strong."""
    rows = len(odds) - 1
    paths = walk(solve(odds).right, random.random((rows, beads)))
    knots = np.linspace(0, rows, 10).round().astype(int)
    # All beads start at one peg. So that the pen doesn't wear through there, they are taken up at different rows.
    for first, group in enumerate(np.array_split(paths.T, [beads // 16, beads // 5, beads // 2])):
        xs = (
            across(len(odds))[group[:, knots[first:]]]
            + random.uniform(-0.5, 0.5, (len(group), 1)) * knots[first:] / rows
        )
        ys = np.tile(knots[first:] / rows, (len(group), 1))
        canvas.stroke(splines(bend((xs * 2 / rows).clip(-ys, ys), ys)), bins_of(group.T) / rows, canvas.nib)
