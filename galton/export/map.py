"""A flat map of vectors, in which those that are alike lie close together."""

from collections import Counter

import numpy as np
from pygame import FRect

from galton.draw.theme import Theme
from galton.export.poster.design import Design
from galton.export.vector.canvas import VectorCanvas, measure, shorten
from galton.export.vector.raster import as_png, rasterised
from galton.export.vector.sizes import Size
from galton_model.activations import pca
from galton_model.network.ops import Floats32

PIXELS = 2100, 1400
MOST_NAMED = 150


def draw_map(vectors: Floats32, names: list[str], labels: list[str], title: str, note: str, theme: Theme) -> bytes:
    """As a PNG. Points are coloured by their labels, and named wherever there is room."""
    canvas = VectorCanvas(Size.of_pixels(*PIXELS), theme, Design())
    box = FRect(70, 70, canvas.width - 140, canvas.height - 220)
    flat = pca(vectors)
    low, middle, high = np.percentile(flat, (25, 50, 75), axis=0)
    flat = np.arcsinh((flat - middle) / (high - low + 1e-9))  # so that a few strays don't crowd the rest into a corner
    x, y = ((flat - flat.min(0)) / np.ptp(flat, axis=0).clip(1e-9)).T
    points = (box.left + x * (box.width - 60) + 1j * (box.top + y * box.height)).astype(complex)
    kinds = [label for label, _ in Counter(labels).most_common()]
    shades = np.array([(kinds.index(label) + 0.5) / len(kinds) for label in labels]) if labels else x
    radius = float(np.clip(70 / len(names) ** 0.45, 1.3, 5))
    canvas.dots(points, radius, shades, 0.75)

    taken: list[FRect] = []
    for place in np.argsort(-np.abs(points - points.mean()))[:MOST_NAMED].tolist():
        name, point = shorten(names[place], 230, 13, "sans"), points[place]
        room = FRect(point.real + radius + 4, point.imag - 8, measure(name, 13), 16)
        room.right = room.right if room.right < canvas.width - 30 else point.real - radius - 4
        covered = (np.abs(points.real - room.centerx) < room.width / 2) & (np.abs(points.imag - room.centery) < 9)
        if not covered.any() and room.left > 20 and room.inflate(6, 2).collidelist(taken) < 0:
            canvas.text(name, room.left, room.bottom - 3.5, 13, theme.faded(theme.ink, 0.8))
            taken.append(room)

    canvas.text(title, box.left, canvas.height - 86, 26, theme.ink, "serif")
    canvas.text(note, box.left, canvas.height - 56, 14, theme.muted)
    right = box.right
    for number, kind in reversed(list(enumerate(kinds[:6]))):
        name = "● " + shorten(kind, 140, 16, "sans")
        canvas.text(name, right, canvas.height - 88, 16, canvas.shade((number + 0.5) / len(kinds)), at=1)
        right -= measure(name, 16) + 26
    return as_png(rasterised(canvas, canvas.marks(), None))
