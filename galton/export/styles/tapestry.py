"""A woven row for each character, in strips that are read from the top.

A row is the whole distribution, mirrored about its character: first the bin that was drawn, and then the others from
the likeliest outwards, each as long as its odds. The more open the choice, the wider the row. A surprise gets a knot.
"""

import numpy as np
from pygame import FRect

from galton.export.drop_arrays import DropArrays
from galton.export.svg import SvgCanvas, dots
from galton_model.text.cleaning import sign

SLENDERNESS = 11  # a row has about this many times as much room across as down
WIDEST_CHOICE, KNOTTED = 3.2, 4.5  # bits


def draw(svg: SvgCanvas, box: FRect, all_drops: list[DropArrays], seed: int) -> None:
    (drops,) = all_drops
    strips = max(1, round((len(drops) * box.width / box.height / SLENDERNESS) ** 0.5))
    rows = -(-len(drops) // strips)
    width, height = box.width / strips, min(box.height / rows, 60)
    top = box.centery - rows * height / 2
    reaches = 0.2 + 0.8 * (drops.choice / max(WIDEST_CHOICE, drops.choice.max())) ** 0.5
    for number, reach in enumerate(reaches.tolist()):
        strip, row = divmod(number, rows)
        _weave(svg, FRect(box.left + strip * width, top + row * height, width, height), reach, drops, number)


def _weave(svg: SvgCanvas, box: FRect, reach: float, drops: DropArrays, number: int) -> None:
    odds, landed, theme = drops.odds[number], int(drops.landed[number]), svg.theme
    order = sorted(range(len(odds)), key=lambda bin: (bin != landed, -odds[bin]))
    eye, spare = 0.55 * box.height, box.width / 2 - 0.55 * box.height - 1
    edges = eye + spare * reach * np.append(0, odds[order].cumsum())
    strands = max(2, round(box.height / 5))
    heights = box.top + (np.arange(strands) + 0.5) * box.height / strands

    def yarn(inner: float, outer: float) -> str:
        lefts = box.centerx - outer, box.centerx + inner
        return "".join(f"M{left:.2f} {y:.2f}h{outer - inner:.2f}" for left in lefts for y in heights)

    thickness = 0.74 * box.height / strands
    if edges[-1] + thickness < eye + spare:
        svg.stroke(yarn(edges[-1] + thickness / 2, eye + spare), theme.line, 0.3 * thickness, 0.8, level=-1)
    for bin, inner, outer in zip(order, edges[:-1].tolist(), edges[1:].tolist(), strict=True):
        if (width := min(thickness, 0.9 * (outer - inner))) > 0.3:
            inset = 0.54 * width
            svg.stroke(yarn(inner + inset, outer - inset), svg.pen(bin / (len(odds) - 1)), width)
    knotted, size = drops.surprise[number] > KNOTTED and drops.mode == "gpt", 0.74 * box.height
    if knotted:
        svg.fill(dots(np.array([complex(*box.center)]), 0.48 * box.height), theme.ball)
    ink = theme.background if knotted else theme.ink
    svg.text(sign(drops.text[number].strip(" ")), box.centerx, box.centery + 0.3 * size, size, ink, "mono", 0.5)
