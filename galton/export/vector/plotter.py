"""A canvas as plain strokes for a few pens. A pen has one width and no opacity, so a paler mark is drawn less often."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats
from galton.draw.theme import Theme, to_oklab
from galton.export.vector.canvas import TOP, Batch, Mark, VectorCanvas, packed, placed
from galton.export.vector.centrelines import centrelines
from galton.export.vector.figures import Figures, Points, lengths, lines

DRAWING_SPEED = 40.0  # millimetres a second
STROKE_SECONDS = 0.35  # to lift the pen, go to a stroke nearby and lower it
A4_SECONDS = 55 * 60  # a larger sheet gets as much more time
A4_AREA = 210 * 297
LARGEST_SPIRAL = 12  # nibs of radius. A larger fill gets only its outline
SMALLEST_SPIRAL = 0.7  # and a smaller one a dash
OUTLINE_ONLY = -1  # in place of a number of turns
OFF_RAMP = -1  # in place of how far along the ramp a colour is
GOLDEN = 0.6180339887  # its multiples are spread evenly, so that the strokes that are kept don't clump


def plotted(canvas: VectorCanvas) -> list[Mark]:
    """Turn the canvas into strokes of its pens, with each pen on a level of its own.

    Pen 0 has the ink, and gets the top level so that type is plotted last. The other pens share the ramp.
    """
    batches = _thin_out(canvas, [*_strokes(canvas), *_lettering(canvas)])
    if not batches:
        return []
    pens, colours = _assign_pens(canvas, np.concatenate([batch.colours for batch in batches]))
    batch_ends = np.cumsum([len(batch.colours) for batch in batches])
    marks = []
    for batch, batch_pens in zip(batches, np.split(pens, batch_ends[:-1]), strict=True):
        for pen in np.unique(batch_pens).tolist():
            level = len(colours) if pen == 0 else pen
            figures = batch.figures.taken(batch_pens == pen)
            marks.append(Mark(level, colours[pen], width=canvas.nib, opacity=1, figures=figures))
    return sorted(marks, key=lambda mark: mark.level)


def in_plotting_order(marks: list[Mark]) -> Iterator[Mark]:
    """Yield the strokes one by one, so that each pen goes on to the nearest end of one that it hasn't drawn."""
    for _, layer in groupby(marks, lambda mark: mark.level):
        strokes = [(mark, row) for mark in layer for row in mark.figures.points]
        ends = np.array([(row[0], row[-1]) for _, row in strokes], np.complex64)
        pen = 0j
        for last in reversed(range(len(strokes))):  # those up to `last` are still to be drawn
            nearest = int(np.abs(ends[: last + 1] - pen).argmin())
            index, backwards = divmod(nearest, 2)
            mark, row = strokes[index]
            verbs = mark.figures.verbs
            if backwards:
                verbs = "M" + verbs[:0:-1]
                row = row[::-1]
            strokes[index] = strokes[last]
            ends[index] = ends[last]
            pen = complex(row[-1])
            yield mark._replace(figures=Figures(verbs, row[None]))


def _strokes(canvas: VectorCanvas) -> Iterator[Batch]:
    """Yield the figures as strokes, each with the share of a pen's ink that it should have as its opacity."""
    for batch in canvas.batches():
        filled = batch.widths == 0
        if not filled.all():
            yield batch._replace(opacities=batch.opacities * batch.widths / canvas.nib).taken(~filled)
        if filled.any():
            yield from _stroke_fills(batch.taken(filled), canvas.nib)


def _stroke_fills(batch: Batch, nib: float) -> Iterator[Batch]:
    """Yield small fills as spirals, and large ones as outlines."""
    points = batch.figures.points
    middles = points[:, :-1].mean(1, keepdims=True)
    radii = np.abs(points - middles).mean(1) / nib
    turns = np.where(radii > SMALLEST_SPIRAL, np.ceil(radii - 0.2), 0).astype(int)
    turns[radii >= LARGEST_SPIRAL] = OUTLINE_ONLY
    coverage = np.minimum(1, 2 * radii) ** 2  # a dot that is finer than the nib is drawn less often
    batch = batch._replace(opacities=batch.opacities * coverage)
    for count in np.unique(turns).tolist():
        rows = turns == count
        if count == OUTLINE_ONLY:
            yield batch.taken(rows)
            continue
        inset = 1 - 0.5 / radii[rows, None].clip(0.6)  # by half a nib, so that the ink ends at the outline
        outlines = inset * (points[rows] - middles[rows])
        yield batch.taken(rows)._replace(figures=_spirals(batch.figures.verbs, middles[rows], outlines, count))


def _spirals(verbs: str, middles: Points, outlines: Points, turns: int) -> Figures:
    """Fill shapes with strokes that go once round each outline, and then round and round to its middle."""
    if not turns:
        return lines(np.column_stack([middles + outlines[:, :1], middles - outlines[:, :1]]))
    steps = outlines.shape[1] - 1
    shrinking = np.append(np.ones(steps + 1), np.linspace(1, 0.1, steps * (turns - 1)))
    rounds = np.column_stack([outlines[:, :1], np.tile(outlines[:, 1:], turns)])
    return Figures("M" + verbs[1:] * turns, middles + rounds * shrinking)


def _lettering(canvas: VectorCanvas) -> Iterator[Batch]:
    """Yield the type as single strokes."""
    for (font, glyph, colour), places in canvas.glyphs.items():
        ones = np.ones(len(places))
        for stroke in centrelines(font, glyph):
            yield Batch(TOP, placed(stroke, places), np.full(len(places), packed(colour)), ones, ones)


def _thin_out(canvas: VectorCanvas, batches: list[Batch]) -> list[Batch]:
    """Keep the strokes that give each tone, or evenly fewer if those would take too long."""
    if not batches:
        return []
    thresholds = [_thresholds(batch) for batch in batches]
    all_thresholds = np.concatenate(thresholds)
    order = np.argsort(all_thresholds)
    stroke_lengths = np.concatenate([lengths(batch.figures) for batch in batches])
    seconds = stroke_lengths * canvas.unit / DRAWING_SPEED + STROKE_SECONDS
    allowed = A4_SECONDS * max(1, canvas.size.width * canvas.size.height / A4_AREA)
    last_in_time = np.searchsorted(seconds[order].cumsum(), allowed).clip(0, len(order) - 1)
    ink = min(1, all_thresholds[order][last_in_time])
    kept = [batch.taken(own <= ink) for batch, own in zip(batches, thresholds, strict=True)]
    return [batch for batch in kept if len(batch.colours)]


def _thresholds(batch: Batch) -> Floats:
    """How much ink the whole plot must have before each stroke is drawn."""
    count = len(batch.colours)
    if batch.level >= TOP:
        return np.zeros(count)
    thresholds: Floats = (np.arange(1, count + 1) * GOLDEN % 1) / batch.opacities.clip(1e-9)
    return thresholds


def _assign_pens(canvas: VectorCanvas, colours: NDArray[np.int64]) -> tuple[NDArray[np.intp], list[int]]:
    """Return the pen of each stroke, and the colour of each pen. Pen 0 has the ink."""
    ramp_pens = canvas.setup.pens - 1
    inks = [packed(canvas.theme.ink)]
    inks += [packed(canvas.shade((pen + 0.5) / ramp_pens)) for pen in range(ramp_pens)]
    shares = _along_ramp(canvas.theme, colours)
    off_ramp = shares == OFF_RAMP
    pens = np.where(off_ramp, 0, np.ceil(shares * ramp_pens)).astype(np.intp)
    if len(np.unique(pens)) <= ramp_pens:  # a pen would be idle, so the strokes are dealt out in the order of the ramp
        order = np.argsort(shares, kind="stable")
        inked = int(np.clip(off_ramp.sum(), 1, max(1, len(order) - ramp_pens)))
        coloured = len(order) - inked
        pens[order[:inked]] = 0
        pens[order[inked:]] = 1 + np.arange(coloured) * ramp_pens // max(1, coloured)
    return pens, inks


def _along_ramp(theme: Theme, colours: NDArray[np.int64]) -> Floats:
    """How far along the ramp each colour is. The accent counts as the nearest colour of the ramp."""
    along = {packed(colour): (step + 0.5) / len(theme.ramp) for step, colour in enumerate(theme.ramp)}
    nearest = np.linalg.norm(to_oklab(theme.ramp) - to_oklab(theme.surprise), axis=1).argmin()
    along[packed(theme.surprise)] = along[packed(theme.ramp[nearest])]
    distinct, which = np.unique(colours, return_inverse=True)
    shares: Floats = np.array([along.get(colour, OFF_RAMP) for colour in distinct.tolist()])[which]
    return shares
