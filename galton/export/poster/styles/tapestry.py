"""A woven row for each character, in strips that are read from the top.

A row is the whole distribution, mirrored about its character: first the bin that was drawn, and then the others from
the likeliest outwards, each as long as its odds. The more open the choice, the wider the row. A surprise gets a knot.
"""

import numpy as np
from pygame import FRect

from galton.board.pegs import Floats
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.vector.canvas import TOP, VectorCanvas
from galton.export.vector.figures import Figures, circles, lines
from galton_model.text.cleaning import sign

SLENDERNESS = 11  # a row has about this many times as much room across as down
HIGHEST_ENTROPY, KNOTTED = 3.2, 4.5  # bits


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    (drops,) = material.drops
    strips = max(1, round((len(drops) * box.width / box.height / SLENDERNESS) ** 0.5))
    strips = int(np.clip(strips + (0, 1, -1, 2, -2, 3)[canvas.design.variation % 6], 1, len(drops)))
    rows = -(-len(drops) // strips)
    width, height = box.width / strips, min(box.height / rows, 60)
    top = box.centery - rows * height / 2
    reaches = 0.2 + 0.8 * (drops.entropy / max(HIGHEST_ENTROPY, drops.entropy.max())) ** 0.5
    for number, reach in enumerate(reaches.tolist()):
        strip, row = divmod(number, rows)
        _weave(canvas, FRect(box.left + strip * width, top + row * height, width, height), reach, drops, number)


def _weave(canvas: VectorCanvas, box: FRect, reach: float, drops: DropArrays, number: int) -> None:
    odds, landed, theme = drops.odds[number], int(drops.landed[number]), canvas.theme
    order = np.lexsort((-odds, np.arange(len(odds)) != landed))
    eye, spare = 0.55 * box.height, box.width / 2 - 0.55 * box.height - 1
    edges = eye + spare * reach * np.append(0, odds[order].cumsum())
    strands = max(1, round(box.height / 12)) if canvas.design.pens else max(2, round(box.height / 5))
    heights = box.top + (np.arange(strands) + 0.5) * box.height / strands

    def yarn(inner: Floats, outer: Floats) -> Figures:
        """For each span, its strands on both sides."""
        spans = np.column_stack([inner, outer])[:, None, None] * np.array([-1, 1])[:, None, None]
        return lines((box.centerx + spans + 1j * heights[:, None]).reshape(-1, 2))

    thickness = 0.74 * box.height / strands
    if edges[-1] + thickness < eye + spare and not canvas.design.pens:
        warp = yarn(edges[-1:] + thickness / 2, np.array([eye + spare]))
        canvas.stroke(warp, theme.line, 0.3 * thickness, 0.8, level=-1)
    widths = np.minimum(thickness, 0.9 * np.diff(edges))
    shown = widths > (min(canvas.nib, 0.99 * thickness) if canvas.design.pens else 0.3)
    woven = yarn((edges[:-1] + 0.54 * widths)[shown], (edges[1:] - 0.54 * widths)[shown])
    canvas.stroke(woven, (order[shown] / (len(odds) - 1)).repeat(2 * strands), widths[shown].repeat(2 * strands))
    knotted, size = drops.surprise[number] > KNOTTED and drops.mode == "gpt", 0.74 * box.height
    if knotted:
        knot = circles(complex(*box.center), 0.48 * box.height)
        canvas.stroke(knot, theme.ball, canvas.nib if canvas.design.pens else 0, level=TOP)
    ink = theme.background if knotted and not canvas.design.pens else theme.ink
    canvas.text(sign(drops.text[number].strip(" ")), box.centerx, box.centery + 0.3 * size, size, ink, "mono", 0.5)
