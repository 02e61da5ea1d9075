"""Every ball's path as a thread.

The text hangs from a row of nails, a stretch from each, in order from left to right. The more surprising a stretch,
the higher its nail; the more surprising a character, the bolder its thread. With its words, a line is set beside
each nail, and the nails step down to the right, so that no thread crosses a line.
"""

import math

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.styles.parts import label_bins, varied
from galton.export.vector.canvas import TOP, VectorCanvas, measure
from galton.export.vector.figures import Points, splines
from galton.export.vector.typesetting import wrapped_lines

# By variation:
NAILS = 6, 7, 8, 9, 10, 11
LOWEST_NAIL = 0.42, 0.62  # as a share of the height
STAIRS_WIDTH = 0.36, 0.24, 0.48  # the share of the picture that the nails of the lines step over
STAIRS_HEIGHT = 0.46, 0.32

NAIL_RADIUS = 3.4
KNOTS = 15  # a thread is a smooth curve near so many points of its path
MOST_THREADS = 4000  # more would only be a haze, so a longer text gets one thread for every few characters
BOLDER_AT = 1.5, 4.0, 7.0  # bits of surprise
WIDTHS = np.array([0.42, 0.55, 0.9, 1.5])  # at each of the four steps of boldness
OPACITIES = np.array([0.4, 0.55, 0.8, 1.0])
REFERENCE_THREADS = 900  # that those are meant for. Fewer are drawn heavier, and more lighter

MOST_LINES = 16
LONGEST_LINE = 600  # characters
SMALLEST_TYPE = 19  # a line that doesn't fit at this size is wrapped
LEADING = 1.3  # ems
INDENT = 0.75  # ems from a nail to its line

FOOT_SHARE = 0.15  # of the height, for the labels and the tassels
LEAST_FOOT = 44
LABELS_ROOM = 34
FIRST_BEAD = 37  # below the bins


def special_legend(length: int, with_words: bool) -> str:
    step = _characters_per_thread(length)
    return f"a thread for every {step}" if step > 1 else ""


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    (drops,) = material.drops
    floor = box.bottom - max(FOOT_SHARE * box.height, LEAST_FOOT)
    above = FRect(box.topleft, (box.width, floor - box.top))
    if material.with_words:
        stretches = drops.lines(MOST_LINES)
        nails = _set_lines(canvas, above, [drops.excerpt(stretch, LONGEST_LINE) for stretch in stretches], variation)
    else:
        stretches = drops.stretches(varied(NAILS, variation))
        nails = _place_nails(above, drops, stretches, variation)
    starts = nails.repeat([stretch.stop - stretch.start for stretch in stretches])
    knots = _knots(box, floor, drops, starts, late_swing=material.with_words)
    if material.with_words:
        knots = _keep_off_lines(knots, nails, box)
    _draw_threads(canvas, drops, knots)
    canvas.dots(nails, NAIL_RADIUS, canvas.theme.ball, level=TOP)
    foot = FRect(box.left, floor, box.width, box.bottom - floor)
    label_bins(canvas, foot, drops)
    _draw_tassels(canvas, foot, drops)


def _characters_per_thread(length: int) -> int:
    return math.ceil(length / MOST_THREADS)


def _place_nails(box: FRect, drops: DropArrays, stretches: list[slice], variation: int) -> Points:
    along = np.array([stretch.start + stretch.stop for stretch in stretches]) / 2 / len(drops)
    lowest = varied(LOWEST_NAIL, variation, every=3) * box.height
    nails: Points = box.left + along * box.width + 1j * (box.top + lowest * (1 - drops.relative_surprise(stretches)))
    return nails


def _set_lines(canvas: VectorCanvas, box: FRect, texts: list[str], variation: int) -> Points:
    """Set the lines as a flight of stairs, and return their nails. One that is too long shows its first words."""
    wide = varied(STAIRS_WIDTH, variation)
    tall = varied(STAIRS_HEIGHT, variation)
    most_room = 200  # for each line, so that a few don't spread over the whole picture
    step = complex(
        min(wide * box.width / len(texts), most_room * wide), min(tall * box.height / len(texts), most_room * tall)
    )
    first_nail = complex(box.left + 0.06 * box.width, box.top + 0.4 * step.imag)
    nails = first_nail + step * np.arange(len(texts))

    rooms = box.right - nails.real
    ems = np.array([measure(text, 1, canvas.face) + 0.8 for text in texts])
    unwrapped_size = float((rooms / ems).min())
    size = min(max(unwrapped_size, SMALLEST_TYPE), 0.62 * step.imag, box.width / 12)
    most_rows = max(1, int(step.imag / (LEADING * size) - 0.4))
    for text, nail, room in zip(texts, nails.tolist(), rooms.tolist(), strict=True):
        room -= INDENT * size
        if most_rows > 1 and measure(text, size, canvas.face) > room:
            room -= step.real  # its later rows begin further down the slope
        for number, line in enumerate(wrapped_lines(text, canvas.face, room / size, most_rows)):
            down = LEADING * size * number
            start = nail + INDENT * size + down * step / step.imag
            canvas.text(line, start.real, start.imag + 0.12 * size, size, canvas.theme.ink, canvas.face)
    return nails


def _knots(box: FRect, floor: float, drops: DropArrays, starts: Points, *, late_swing: bool) -> Points:
    """The points of each thread, from its nail to its bin. With `late_swing`, it first hangs straight down."""
    pitch = box.width / len(drops.bins)
    down = np.linspace(0, 1, KNOTS)
    swing = np.sin(np.pi / 2 * down**1.5) ** 2 if late_swing else down
    ends = box.centerx + across(len(drops.bins))[drops.paths[-1]] * pitch
    xs = starts.real[:, None] + np.outer(ends - starts.real, swing) + _wander(drops, down) * pitch
    ys = starts.imag[:, None] + np.outer(floor - starts.imag, down)
    knots: Points = xs + 1j * ys
    return knots


def _wander(drops: DropArrays, down: Floats) -> Floats:
    """How many bins each path strays from the straight way, with its zigzag averaged out: (balls, knots)."""
    rows = np.linspace(0, 1, len(drops.bins))
    blur = np.maximum(0.14 * np.sin(np.pi * down)[:, None] + 1e-9, 0.4 / len(rows))  # widest halfway down
    weights = np.exp(-(((rows - down[:, None]) / blur) ** 2))
    weights /= weights.sum(1, keepdims=True)
    places = across(len(drops.bins))[drops.paths].astype(float)
    wander = places - np.outer(rows, places[-1])
    pinned_ends = np.sin(np.pi * down) ** 0.3
    smoothed: Floats = (weights @ wander).T * pinned_ends
    return smoothed


def _keep_off_lines(knots: Points, nails: Points, box: FRect) -> Points:
    """Hold the threads to the left of the stairs of nails, and inside the box."""
    xs, ys = knots.real, knots.imag
    if len(nails) > 1:
        stairs = np.interp(ys, nails.imag, nails.real)
        beside_lines = ys < nails[-1].imag + 30
        xs = np.where(beside_lines, np.minimum(xs, stairs), xs)
    return (xs.clip(box.left, box.right) + 1j * ys).astype(complex)


def _draw_threads(canvas: VectorCanvas, drops: DropArrays, knots: Points) -> None:
    step = _characters_per_thread(len(drops))
    boldness = np.digitize(drops.surprise, BOLDER_AT)
    boldest = boldness.max() - np.median(boldness) + 1  # where most characters are surprising, none stands out
    boldness = np.minimum(boldness, boldest).astype(int)[::step]
    weight = min(1.6, (REFERENCE_THREADS * step / len(drops)) ** 0.4)
    opacities = OPACITIES[boldness] * min(1.5, weight)
    if canvas.for_plotter:
        opacities *= 2
    canvas.stroke(splines(knots[::step]), drops.hues[::step], WIDTHS[boldness] * weight, opacities)


def _draw_tassels(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    """Hang a bead below each bin for every ball that it caught, or for every so many."""
    bins = len(drops.bins)
    counts = np.bincount(drops.landed, minlength=bins)
    pitch = box.width / bins
    per_row = int(np.clip(round(pitch / 6), 1, 6))
    spacing = min(0.84 * pitch / per_row, 7)
    most_beads = per_row * max(1, int((box.height - LABELS_ROOM) / spacing))
    beads_per_ball = min(1, most_beads / counts.max())
    for bin in np.flatnonzero(counts).tolist():
        row, column = np.divmod(np.arange(np.ceil(counts[bin] * beads_per_ball)), per_row)
        xs = box.left + (bin + 0.5) * pitch + (column - (per_row - 1) / 2) * spacing
        ys = box.top + FIRST_BEAD + row * spacing
        canvas.dots(xs + 1j * ys, 0.4 * spacing, canvas.shade(bin / (bins - 1)))
