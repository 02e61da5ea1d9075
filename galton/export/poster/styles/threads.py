"""Every ball's path as a thread.

The text hangs from a row of nails, a stretch from each, in order from left to right. The more surprising a stretch,
the higher its nail; the more surprising a character, the bolder its thread. With its words, a line is set beside
each nail, and the nails step down to the right, so that no thread crosses a line.
"""

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.vector.canvas import TOP, VectorCanvas, measure
from galton.export.vector.figures import Points, lines, splines
from galton.export.vector.typesetting import wrapped_lines
from galton_model.text.cleaning import sign

MOST_LINES = 16
NAILS, KNOTS = 6, 15  # a thread is a smooth curve near so many points of its path
MOST_THREADS = 4000  # more would only be a haze, so a longer text gets one thread for every few characters
BOLDNESS = (1.5, 4.0, 7.0)  # bits of surprise at which a thread gets bolder


def every(length: int) -> int:
    return -(-length // MOST_THREADS)


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    (drops,) = material.drops
    bins, pitch = len(drops.bins), box.width / len(drops.bins)
    floor = box.bottom - max(0.15 * box.height, 44)
    stretches = drops.lines(MOST_LINES) if material.with_words else drops.stretches(NAILS + canvas.design.variation % 6)
    above = FRect(box.topleft, (box.width, floor - box.top))
    heads = (
        _set_lines(canvas, above, drops, stretches) if material.with_words else _nails(canvas, above, drops, stretches)
    )
    nails = heads.repeat([stretch.stop - stretch.start for stretch in stretches])

    down = np.linspace(0, 1, KNOTS)
    # Beside the lines, a thread keeps below its nail, and swings out to its bin only further down.
    swing = np.sin(np.pi / 2 * down**1.5) ** 2 if material.with_words else down
    ends = box.centerx + across(bins)[drops.paths[-1]] * pitch
    xs = nails.real[:, None] + np.outer(ends - nails.real, swing) + _wander(drops, down) * pitch
    ys = nails.imag[:, None] + np.outer(floor - nails.imag, down)
    if material.with_words and len(heads) > 1:
        stairs = np.interp(ys, heads.imag, heads.real)
        xs = np.where(ys < heads[-1].imag + 30, np.minimum(xs, stairs), xs)
    xs = xs.clip(box.left, box.right) if material.with_words else xs
    points = (xs + 1j * ys).astype(complex)
    boldness = np.digitize(drops.surprise, BOLDNESS)
    boldness = np.minimum(boldness, boldness.max() - np.median(boldness) + 1).astype(int)
    thinning = min(1.6, (900 * every(len(drops)) / len(drops)) ** 0.4)
    drawn = slice(None, None, every(len(drops)))
    widths, opacities = np.array([[0.42, 0.55, 0.9, 1.5], [0.4, 0.55, 0.8, 1.0]])[:, boldness[drawn]]
    hues = drops.landed[drawn] / (bins - 1)
    canvas.stroke(
        splines(points[drawn]), hues, widths * thinning, opacities * min(1.5, thinning) * (1 + bool(canvas.design.pens))
    )
    canvas.dots(heads, 3.4, canvas.theme.ball, level=TOP)
    foot = FRect(box.left, floor, box.width, box.bottom - floor)
    label_bins(canvas, foot, drops)
    _tassels(canvas, foot, drops)


def _nails(canvas: VectorCanvas, box: FRect, drops: DropArrays, stretches: list[slice]) -> Points:
    along = np.array([stretch.start + stretch.stop for stretch in stretches]) / 2 / len(drops)
    lowest = (0.42, 0.62)[canvas.design.variation // 3 % 2] * box.height
    nails: Points = box.left + along * box.width + 1j * (box.top + lowest * (1 - drops.relative_surprise(stretches)))
    return nails


def _set_lines(canvas: VectorCanvas, box: FRect, drops: DropArrays, stretches: list[slice]) -> Points:
    """Return the nails. A stretch that is too long for its step shows its first words."""
    texts = [" ".join(drops.text[stretch][:600].split()) for stretch in stretches]
    wide, tall = (0.36, 0.24, 0.48)[canvas.design.variation % 3], (0.46, 0.32)[canvas.design.variation % 2]
    step = complex(min(wide * box.width / len(texts), 200 * wide), min(tall * box.height / len(texts), 200 * tall))
    nails = complex(box.left + 0.06 * box.width, box.top + 0.4 * step.imag) + step * np.arange(len(texts))
    rooms = box.right - nails.real
    ems = np.array([measure(text, 1, canvas.face) + 0.8 for text in texts])
    size = min(max(float((rooms / ems).min()), 19), 0.62 * step.imag, box.width / 12)
    for text, nail, room in zip(texts, nails.tolist(), rooms.tolist(), strict=True):
        most = max(1, int(step.imag / (1.3 * size) - 0.4))
        room -= 0.75 * size + step.real * (most > 1 and measure(text, size, canvas.face) > room - 0.75 * size)
        for number, line in enumerate(wrapped_lines(text, canvas.face, room / size, most)):
            down = 1.3 * size * number
            start = nail + 0.75 * size + down * step / step.imag
            canvas.text(line, start.real, start.imag + 0.12 * size, size, canvas.theme.ink, canvas.face)
    return nails


def _wander(drops: DropArrays, down: Floats) -> Floats:
    """(balls, knots): how many bins each path strays from the straight way, with its zigzag averaged out."""
    rows = np.linspace(0, 1, len(drops.bins))
    reach = 0.14 * np.sin(np.pi * down)[:, None] + 1e-9
    weights = np.exp(-(((rows - down[:, None]) / np.maximum(reach, 0.4 / len(rows))) ** 2))
    weights /= weights.sum(1, keepdims=True)
    places = across(len(drops.bins))[drops.paths].astype(float)
    wander = places - np.outer(rows, places[-1])
    smoothed: Floats = (weights @ wander).T * np.sin(np.pi * down) ** 0.3
    return smoothed


def label_bins(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    """A stand-in's letters would say nothing of the user's text, so its bins are only ticked."""
    pitch = box.width / len(drops.bins)
    if drops.profile is not None:
        ticks = box.left + (np.arange(len(drops.bins))[:, None] + 0.5) * pitch + 1j * (box.top + np.array([12, 22]))
        canvas.stroke(lines(ticks), canvas.theme.muted, 1, level=TOP)
        return
    for bin, label in enumerate(map(sign, drops.bins.labels)):
        size = min(14.0, 0.8 * pitch / max(0.6, measure(label, 1, "mono")))
        canvas.text(label, box.left + (bin + 0.5) * pitch, box.top + 22, size, canvas.theme.ink, "mono", 0.5)


def _tassels(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    """Below each bin hangs a bead for every ball that it caught, or for every so many."""
    bins, counts = len(drops.bins), np.bincount(drops.landed, minlength=len(drops.bins))
    pitch = box.width / bins
    per_row = int(np.clip(round(pitch / 6), 1, 6))
    spacing = min(0.84 * pitch / per_row, 7)
    room = per_row * max(1, int((box.height - 34) / spacing))
    for bin in np.flatnonzero(counts).tolist():
        row, column = np.divmod(np.arange(np.ceil(counts[bin] * min(1, room / counts.max()))), per_row)
        x = box.left + (bin + 0.5) * pitch + (column - (per_row - 1) / 2) * spacing
        canvas.dots(x + 1j * (box.top + 37 + row * spacing), 0.4 * spacing, canvas.shade(bin / (bins - 1)))
