"""Every ball's path as a thread.

The text hangs from a row of nails, a stretch from each, in order from left to right. The more surprising a stretch,
the higher its nail; the more surprising a character, the bolder its thread.
"""

import numpy as np
from pygame import FRect

from galton.board.flight import across
from galton.board.pegs import Floats
from galton.export.drop_arrays import DropArrays
from galton.export.svg import Points, SvgCanvas, curves, dots, measure
from galton_model.text.cleaning import sign

NAILS, KNOTS = 6, 15  # a thread is a smooth curve near so many points of its path
MOST_THREADS = 4000  # more would only be a haze, so a longer text gets one thread for every few characters
BOLDNESS = (1.5, 4.0, 7.0)  # bits of surprise at which a thread gets bolder


def every(length: int) -> int:
    return -(-length // MOST_THREADS)


def draw(svg: SvgCanvas, box: FRect, all_drops: list[DropArrays], seed: int) -> None:
    (drops,) = all_drops
    bins, pitch = len(drops.bins), box.width / len(drops.bins)
    floor = box.bottom - 0.15 * box.height
    stretches = drops.stretches(NAILS)
    nails = np.zeros(len(drops), complex)
    for stretch, relative_surprise in zip(stretches, drops.relative_surprise(stretches), strict=True):
        along = (stretch.start + stretch.stop) / 2 / len(drops)
        nails[stretch] = complex(
            box.left + along * box.width, box.top + 0.42 * (1 - relative_surprise) * (floor - box.top)
        )

    down = np.linspace(0, 1, KNOTS)
    ends = box.centerx + 1j * floor
    points = (nails[:, None] * (1 - down) + ends * down + _sideways(drops, down) * pitch).astype(complex)
    boldness = np.digitize(drops.surprise, BOLDNESS)
    boldness = np.minimum(boldness, boldness.max() - np.median(boldness) + 1).astype(int)
    thinning = min(1.6, (900 * every(len(drops)) / len(drops)) ** 0.4)
    drawn = slice(None, None, every(len(drops)))
    threads = zip(boldness[drawn].tolist(), curves(_rounded(points[drawn])), drops.landed[drawn].tolist(), strict=True)
    for bold, path, bin in sorted(threads):  # the boldest on top
        width, opacity = (0.42, 0.55, 0.9, 1.5)[bold] * thinning, (0.4, 0.55, 0.8, 1.0)[bold] * min(1.5, thinning)
        svg.stroke(path, svg.pen(bin / (bins - 1)), width, opacity)
    svg.fill(dots(np.unique(nails), 3.4), svg.theme.ball, level=1)
    foot = FRect(box.left, floor, box.width, box.bottom - floor)
    label_bins(svg, foot, drops)
    _tassels(svg, foot, drops)


def _sideways(drops: DropArrays, down: Floats) -> Floats:
    """(balls, knots): where each path is on the way down, in bins, with its zigzag averaged out."""
    rows = np.linspace(0, 1, len(drops.bins))
    reach = 0.14 * np.sin(np.pi * down)[:, None] + 1e-9
    weights = np.exp(-(((rows - down[:, None]) / np.maximum(reach, 0.4 / len(rows))) ** 2))
    weights /= weights.sum(1, keepdims=True)
    places = across(len(drops.bins))[drops.paths].astype(float)
    wander = places - np.outer(rows, places[-1])
    sideways: Floats = (weights @ wander).T * np.sin(np.pi * down) ** 0.3 + np.outer(places[-1], down)
    return sideways


def _rounded(knots: Points) -> Points:
    """Quadratic curves that use the inner knots as controls, and meet halfway between them."""
    points = np.empty((len(knots), 2 * KNOTS - 3), complex)
    points[:, 1::2], points[:, 2:-1:2] = knots[:, 1:-1], (knots[:, 1:-2] + knots[:, 2:-1]) / 2
    points[:, [0, -1]] = knots[:, [0, -1]]
    return points


def label_bins(svg: SvgCanvas, box: FRect, drops: DropArrays) -> None:
    """A stand-in's letters would say nothing of the user's text, so its bins are only ticked."""
    pitch = box.width / len(drops.bins)
    if drops.profile is not None:
        ticks = (f"M{box.left + (bin + 0.5) * pitch:.2f} {box.top + 12:.2f}v10" for bin in range(len(drops.bins)))
        svg.stroke("".join(ticks), svg.theme.muted, 1)
        return
    for bin, label in enumerate(map(sign, drops.bins.labels)):
        size = min(14.0, 0.8 * pitch / max(0.6, measure(label, 1, "mono")))
        svg.text(label, box.left + (bin + 0.5) * pitch, box.top + 22, size, svg.theme.ink, "mono", 0.5)


def _tassels(svg: SvgCanvas, box: FRect, drops: DropArrays) -> None:
    """Below each bin hangs a bead for every ball that it caught, or for every so many."""
    bins, counts = len(drops.bins), np.bincount(drops.landed, minlength=len(drops.bins))
    pitch = box.width / bins
    per_row = int(np.clip(round(pitch / 6), 1, 6))
    spacing = min(0.84 * pitch / per_row, 7)
    room = per_row * int((box.height - 34) / spacing)
    for bin in np.flatnonzero(counts).tolist():
        row, column = np.divmod(np.arange(np.ceil(counts[bin] * min(1, room / counts.max()))), per_row)
        x = box.left + (bin + 0.5) * pitch + (column - (per_row - 1) / 2) * spacing
        svg.fill(dots(x + 1j * (box.top + 37 + row * spacing), 0.4 * spacing), svg.pen(bin / (bins - 1)))
