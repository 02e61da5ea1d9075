"""What several styles draw in the same way."""

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats, Paths, bins_of, expected_position, lattice, solve, walk
from galton.export.poster.drop_arrays import DropArrays
from galton.export.vector.canvas import BEHIND, CENTRE, TOP, VectorCanvas, measure
from galton.export.vector.figures import Points, curves, lines
from galton_model.text.cleaning import sign

FAINTEST_ODDS = 3000  # to one: the strand of so unlikely a word is the finest
BOLDNESS_DECADES = 2.5  # and one that is so many powers of ten likelier is the boldest
LABEL_SIZE = 14.0
LABEL_BASELINE = 22  # below the bins
TICK_LENGTH = 10
PEGS_SHARE = 0.8  # of a small board's height
BARS_SHARE = 0.17
BAR_HALF_WIDTH = 0.36  # of a bin
GLOW_STEPS = 8
PLOTTED_BEADS = 1400  # on the whole sheet


def varied[T](choices: tuple[T, ...], variation: int, every: int = 1) -> T:
    """Pick from choices that the variations take in turn, each for `every` variations."""
    return choices[variation // every % len(choices)]


def boldness_of(chances: Floats) -> Floats:
    """How bold the strand of each word is, from 0 to 1."""
    boldness: Floats = np.clip(np.log10(chances * FAINTEST_ODDS) / BOLDNESS_DECADES, 0, 1)
    return boldness


def rim_distances(rim: Points, index: int) -> Floats:
    """How far round a rim each of its points is from one of them. The points are measured from its centre."""
    distances: Floats = np.abs(np.angle(rim / rim[index])) * np.minimum(np.abs(rim), abs(rim[index]))
    return distances


def label_bins(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    """Set each bin's label. A stand-in's letters would say nothing of the user's text, so its bins are only ticked."""
    pitch = box.width / len(drops.bins)
    middles = box.left + (np.arange(len(drops.bins)) + 0.5) * pitch
    if drops.profile is not None:
        ends = box.top + np.array([LABEL_BASELINE - TICK_LENGTH, LABEL_BASELINE])
        canvas.stroke(lines(middles[:, None] + 1j * ends), canvas.theme.muted, width=1, level=TOP)
        return
    for x, label in zip(middles.tolist(), map(sign, drops.bins.labels), strict=True):
        ems = max(0.6, measure(label, 1, "mono"))
        size = min(LABEL_SIZE, 0.8 * pitch / ems)
        canvas.text(label, x, box.top + LABEL_BASELINE, size, canvas.theme.ink, "mono", at=CENTRE)


def draw_board(canvas: VectorCanvas, box: FRect, odds: Floats, path: Paths, *, boards: int) -> None:
    """Draw one of so many small `boards`: the flow between its pegs, its odds as bars, and the way of its one ball."""
    board = lattice(len(odds))
    pitch = box.width / len(odds)
    xs = box.centerx + across(len(odds)) * pitch
    ys = box.top + board.row / board.rows * (PEGS_SHARE * box.height)
    nodes = xs + 1j * ys  # the pegs, and then the bins
    bins = nodes[board.pegs :]

    level = TOP if canvas.for_plotter else BEHIND
    sides = [bins[0], nodes[0], bins[-1]]
    floor = [complex(box.left, box.bottom), complex(box.right, box.bottom)]
    for edge in (sides, floor):
        canvas.stroke(lines(edge), canvas.theme.muted, width=0.5, opacity=0.45, level=level)
    _draw_bars(canvas, box, odds, bins)
    if canvas.for_plotter:  # a pen can't be paler, so it follows beads, which crowd where the flow is heavy
        beads = int(min(PLOTTED_BEADS / boards, box.width / canvas.nib / 4)) + 1
        paths = walk(solve(odds).right, np.random.default_rng(path).random((board.rows, beads)))
        canvas.stroke(lines(nodes[paths.T]), bins_of(paths) / board.rows, canvas.nib)
    else:
        _draw_flow(canvas, odds, nodes, pitch)
    _draw_ball(canvas, nodes[path], weight=float(np.clip(box.width / 190, 0.5, 2)))


def _draw_bars(canvas: VectorCanvas, box: FRect, odds: Floats, bins: Points) -> None:
    full_bar = max(odds.max(), 0.08)  # so that even odds stay low
    heights = BARS_SHARE * box.height * odds / full_bar
    shown = np.flatnonzero(heights > 0.3)
    pitch = box.width / len(odds)
    corners = pitch * (BAR_HALF_WIDTH * np.array([-1, -1, 1, 1])) - 1j * np.outer(heights[shown], [0, 1, 1, 0])
    bars = lines(bins[shown, None].real + 1j * box.bottom + corners)
    canvas.fill_or_outline(bars, shown / (len(odds) - 1))


def _draw_flow(canvas: VectorCanvas, odds: Floats, nodes: Points, pitch: float) -> None:
    """Draw each hop from a peg as heavy as the share of balls that make it."""
    board = lattice(len(odds))
    pegs = solve(odds)
    peg = np.tile(np.arange(board.pegs), 2)  # of each hop: all those to the left, then all those to the right
    onward = peg + board.row[peg] + 1 + np.repeat([0, 1], board.pegs)
    spreading = (board.row[peg] + 1.0) ** 0.75  # makes up for a lower row sharing the flow among more pegs
    flow = np.concatenate([pegs.to_left, pegs.to_right]) * spreading
    glow = np.floor(np.minimum(1, 1.3 * flow**0.55) * GLOW_STEPS) / GLOW_STEPS
    lit = glow > 0
    starts = nodes[peg[lit]]
    ends = nodes[onward[lit]]
    hops = curves(np.column_stack([starts, ends.real + 1j * starts.imag, ends]))
    hues = expected_position(odds)[onward[lit]]
    canvas.stroke(hops, hues, width=min(pitch, 12) * (0.07 + 0.24 * glow[lit]), opacity=0.2 + 0.8 * glow[lit])


def _draw_ball(canvas: VectorCanvas, way: Points, weight: float) -> None:
    controls = way[1:].real + 1j * way[:-1].imag
    points = np.append(way[0], np.column_stack([controls, way[1:]]))
    canvas.stroke(curves(points), canvas.theme.ball, weight, level=TOP)
    canvas.dots(way[-1], 2.6 * weight, canvas.theme.ball, level=TOP)
