"""A woven row for each character, in strips that are read from the top.

A row is the whole distribution, mirrored about its character: first the bin that was drawn, and then the others from
the likeliest outwards, each as long as its odds. The more open the choice, the wider the row. A surprise gets a knot.
"""

import math

import numpy as np
from pygame import FRect

from galton.board.pegs import Floats
from galton.export.poster.material import Material
from galton.export.poster.styles.parts import varied
from galton.export.vector.canvas import BEHIND, CENTRE, TOP, VectorCanvas
from galton.export.vector.figures import Figures, circles, lines
from galton_model.text.cleaning import sign

SLENDERNESS = 11  # a row has about this many times as much room across as down
EXTRA_STRIPS = 0, 1, -1, 2, -2, 3  # by variation
TALLEST_ROW = 60
FULL_ENTROPY = 3.2  # bits at which a row fills its strip
KNOT_SURPRISE = 4.5  # bits
STRAND_PITCH = 5
PLOTTED_STRAND_PITCH = 12
THINNEST_YARN = 0.3
# As shares of a row's height:
EYE = 0.55  # the room on either side of the character's middle
YARN = 0.74  # all the strands together
KNOT_RADIUS = 0.48
LETTER_SIZE = 0.74


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    (drops,) = material.drops
    best_strips = max(1, round((len(drops) * box.width / box.height / SLENDERNESS) ** 0.5))
    strips = int(np.clip(best_strips + varied(EXTRA_STRIPS, variation), 1, len(drops)))
    rows = math.ceil(len(drops) / strips)
    width = box.width / strips
    height = min(box.height / rows, TALLEST_ROW)
    top = box.centery - rows * height / 2
    openness = drops.entropy / max(FULL_ENTROPY, drops.entropy.max())
    reaches = 0.2 + 0.8 * openness**0.5
    for number, (reach, landed) in enumerate(zip(reaches.tolist(), drops.landed.tolist(), strict=True)):
        strip, row = divmod(number, rows)
        cell = FRect(box.left + strip * width, top + row * height, width, height)
        _weave(canvas, cell, drops.odds[number], landed, reach)
        knotted = drops.mode == "gpt" and drops.surprise[number] > KNOT_SURPRISE
        _set_character(canvas, cell, drops.text[number], knotted=knotted)


def _weave(canvas: VectorCanvas, box: FRect, odds: Floats, landed: int, reach: float) -> None:
    """Weave one row's odds over the share `reach` of its room. Bare warp fills the rest."""
    order = np.lexsort((-odds, np.arange(len(odds)) != landed))
    eye = EYE * box.height
    room = box.width / 2 - eye - 1
    edges = eye + room * reach * np.append(0, odds[order].cumsum())  # of the bins, from the middle
    if canvas.for_plotter:
        strands = max(1, round(box.height / PLOTTED_STRAND_PITCH))
    else:
        strands = max(2, round(box.height / STRAND_PITCH))
    heights = box.top + (np.arange(strands) + 0.5) * box.height / strands
    thickness = YARN * box.height / strands

    def yarn(inner: Floats, outer: Floats) -> Figures:
        """The strands of each span, on both sides."""
        spans = np.column_stack([inner, outer])[:, None, None] * np.array([-1, 1])[:, None, None]
        return lines((box.centerx + spans + 1j * heights[:, None]).reshape(-1, 2))

    if edges[-1] + thickness < eye + room and not canvas.for_plotter:
        warp = yarn(edges[-1:] + thickness / 2, np.array([eye + room]))
        canvas.stroke(warp, canvas.theme.line, width=0.3 * thickness, opacity=0.8, level=BEHIND)
    widths = np.minimum(thickness, 0.9 * np.diff(edges))
    thinnest = min(canvas.nib, 0.99 * thickness) if canvas.for_plotter else THINNEST_YARN
    shown = widths > thinnest
    round_ends = 0.54 * widths  # they reach beyond a stroke's points
    woven = yarn((edges[:-1] + round_ends)[shown], (edges[1:] - round_ends)[shown])
    hues = order[shown] / (len(odds) - 1)
    canvas.stroke(woven, hues.repeat(2 * strands), widths[shown].repeat(2 * strands))


def _set_character(canvas: VectorCanvas, box: FRect, character: str, *, knotted: bool) -> None:
    theme = canvas.theme
    if knotted:
        canvas.fill_or_outline(circles(complex(*box.center), KNOT_RADIUS * box.height), theme.ball, level=TOP)
    ink = theme.background if knotted and not canvas.for_plotter else theme.ink
    size = LETTER_SIZE * box.height
    canvas.text(sign(character.strip(" ")), box.centerx, box.centery + 0.3 * size, size, ink, "mono", at=CENTRE)
