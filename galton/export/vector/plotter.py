"""A canvas as plain strokes for a few pens. A pen has one width and no opacity, so a paler mark is drawn less often."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats
from galton.draw.theme import to_oklab
from galton.export.vector.canvas import TOP, Batch, Mark, VectorCanvas, packed, placed
from galton.export.vector.centrelines import centrelines
from galton.export.vector.figures import Figures, Points, lengths, lines

DRAWING_SPEED = 40.0  # millimetres a second
STROKE_SECONDS = 0.35  # to lift the pen, go to a stroke nearby and lower it
A4_SECONDS, A4_AREA = 55 * 60, 210 * 297  # a larger sheet gets as much more time
GOLDEN = 0.6180339887  # its multiples are spread evenly, so that the strokes that are kept don't clump


def plotted(canvas: VectorCanvas) -> list[Mark]:
    """A mark's level is its pen. The last is the ink, so that type lies on top, and the others share the ramp."""
    batches = _thinned(canvas, [*_strokes(canvas), *_lettering(canvas)])
    if not batches:
        return []
    pens, colours = _pens(canvas, np.concatenate([batch.colours for batch in batches]))
    each = np.split(pens, np.cumsum([len(batch.colours) for batch in batches])[:-1])
    marks = [
        Mark(pen or len(colours), colours[pen], canvas.nib, 1, batch.figures.taken(own == pen))
        for batch, own in zip(batches, each, strict=True)
        for pen in np.unique(own).tolist()
    ]
    return sorted(marks, key=lambda mark: mark.level)


def in_plotting_order(marks: list[Mark]) -> Iterator[Mark]:
    """Each pen goes on to the nearest end of a stroke that it hasn't drawn."""
    for _, layer in groupby(marks, lambda mark: mark.level):
        strokes = [(mark, row) for mark in layer for row in mark.figures.points]
        ends, pen = np.array([(row[0], row[-1]) for _, row in strokes], np.complex64), 0j
        for left in reversed(range(len(strokes))):
            index, backwards = divmod(int(np.abs(ends[: left + 1] - pen).argmin()), 2)
            (mark, row), verbs = strokes[index], strokes[index][0].figures.verbs
            figure = Figures("M" + verbs[:0:-1], row[None, ::-1]) if backwards else Figures(verbs, row[None])
            strokes[index], ends[index], pen = strokes[left], ends[left], complex(figure.points[0, -1])
            yield mark._replace(figures=figure)


def _strokes(canvas: VectorCanvas) -> Iterator[Batch]:
    """Each opacity becomes the share of a pen's ink that the figure should have. Small fills become spirals."""
    for batch in canvas.batches():
        points, filled = batch.figures.points, batch.widths == 0
        if not filled.all():
            yield _taken(batch._replace(opacities=batch.opacities * batch.widths / canvas.nib), ~filled)
        middles = points[:, :-1].mean(1, keepdims=True)
        radii = np.abs(points - middles).mean(1) / canvas.nib
        turns = np.where(radii < 12, np.ceil(radii - 0.2) * (radii > 0.7), -1).astype(int)
        for count in np.unique(turns[filled]).tolist():
            rows = filled & (turns == count)
            dots = _taken(batch._replace(opacities=batch.opacities * np.minimum(1, 2 * radii) ** 2), rows)
            inset = (1 - 0.5 / radii[rows, None].clip(0.6)) * (points[rows] - middles[rows])
            yield (
                dots if count < 0 else dots._replace(figures=_spirals(batch.figures.verbs, middles[rows], inset, count))
            )


def _spirals(verbs: str, middles: Points, outlines: Points, turns: int) -> Figures:
    """Once round each outline, and then round and round to its middle."""
    if not turns:
        return lines(np.column_stack([middles + outlines[:, :1], middles - outlines[:, :1]]))
    steps = outlines.shape[1] - 1
    shrinking = np.append(np.ones(steps + 1), np.linspace(1, 0.1, steps * (turns - 1)))
    rounds = np.column_stack([outlines[:, :1], np.tile(outlines[:, 1:], turns)])
    return Figures("M" + verbs[1:] * turns, middles + rounds * shrinking)


def _lettering(canvas: VectorCanvas) -> Iterator[Batch]:
    for (font, glyph, colour), places in canvas.glyphs.items():
        ones = np.ones(len(places))
        for stroke in centrelines(font, glyph):
            yield Batch(TOP, placed(stroke, places), np.full(len(places), packed(colour)), ones, ones)


def _thinned(canvas: VectorCanvas, batches: list[Batch]) -> list[Batch]:
    """The strokes that give each tone, or evenly fewer if those would take too long."""
    needs = [  # how much ink the whole plot must have before a stroke is drawn
        (np.arange(1, len(batch.colours) + 1) * GOLDEN % 1) / batch.opacities.clip(1e-9) * (batch.level < TOP)
        for batch in batches
    ]
    if not needs:
        return []
    seconds = np.concatenate([lengths(b.figures) for b in batches]) * canvas.unit / DRAWING_SPEED + STROKE_SECONDS
    order = np.argsort(need := np.concatenate(needs))
    allowed = A4_SECONDS * max(1, canvas.size.width * canvas.size.height / A4_AREA)
    ink = min(1, need[order][np.searchsorted(seconds[order].cumsum(), allowed).clip(0, len(order) - 1)])
    return [_taken(batch, own <= ink) for batch, own in zip(batches, needs, strict=True) if (own <= ink).any()]


def _taken(batch: Batch, rows: NDArray[np.bool]) -> Batch:
    return Batch(batch.level, batch.figures.taken(rows), batch.colours[rows], batch.widths[rows], batch.opacities[rows])


def _pens(canvas: VectorCanvas, colours: NDArray[np.int64]) -> tuple[NDArray[np.intp], list[int]]:
    """The pen of each stroke, and the colour of each pen."""
    theme, count = canvas.theme, canvas.design.pens - 1
    inks = [packed(theme.ink), *(packed(canvas.shade((pen + 0.5) / count)) for pen in range(count))]
    along = {packed(colour): (step + 0.5) / len(theme.ramp) for step, colour in enumerate(theme.ramp)}
    nearest = np.linalg.norm(to_oklab(theme.ramp) - to_oklab(theme.surprise), axis=1).argmin()
    along[packed(theme.surprise)] = along[packed(theme.ramp[nearest])]
    distinct, which = np.unique(colours, return_inverse=True)
    shares: Floats = np.array([along.get(colour, -1) for colour in distinct.tolist()])[which]
    pens = np.where(shares < 0, 0, np.ceil(shares * count)).astype(np.intp)
    if len(np.unique(pens)) <= count:  # a pen would be idle, so the strokes are dealt out in the order of the ramp
        order = np.argsort(shares, kind="stable")
        inked = int(np.clip((shares < 0).sum(), 1, max(1, len(order) - count)))
        pens[order[:inked]] = 0
        pens[order[inked:]] = 1 + np.arange(len(order) - inked) * count // max(1, len(order) - inked)
    return pens, inks
