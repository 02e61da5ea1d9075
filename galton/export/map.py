"""A flat map of vectors, in which those that are alike lie close together."""

from collections import Counter

import numpy as np
from pygame import FRect

from galton.board.pegs import Floats
from galton.draw.theme import Theme
from galton.export.vector.canvas import RIGHT, VectorCanvas, measure, shorten
from galton.export.vector.figures import Points
from galton.export.vector.raster import as_png, rasterised
from galton.export.vector.sizes import Size
from galton_model.activations import pca
from galton_model.network.ops import Floats32

PIXELS = 2100, 1400
MARGIN = 70
FOOT = 150  # for the title and the key
MOST_NAMED = 150
NAME_SIZE = 13
NAME_HEIGHT = 16
WIDEST_NAME = 230
MOST_IN_KEY = 6
KEY_SIZE = 16
WIDEST_KEY = 140


def draw_map(vectors: Floats32, names: list[str], labels: list[str], title: str, note: str, theme: Theme) -> bytes:
    """Draw the map as a PNG. Points are coloured by their labels, and named wherever there is room."""
    canvas = VectorCanvas(Size.of_pixels(*PIXELS), theme)
    box = FRect(MARGIN, MARGIN, canvas.width - 2 * MARGIN, canvas.height - MARGIN - FOOT)
    x, y = _flatten(vectors).T
    points = (box.left + x * (box.width - 60) + 1j * (box.top + y * box.height)).astype(complex)
    kinds = [label for label, _ in Counter(labels).most_common()]
    hues = {kind: (number + 0.5) / len(kinds) for number, kind in enumerate(kinds)}
    radius = float(np.clip(70 / len(names) ** 0.45, 1.3, 5))
    canvas.dots(points, radius, np.array([hues[label] for label in labels]) if labels else x, opacity=0.75)
    _set_names(canvas, points, names, radius)

    canvas.text(title, box.left, canvas.height - 86, 26, theme.ink, "serif")
    canvas.text(note, box.left, canvas.height - 56, 14, theme.muted)
    right = box.right
    for kind in reversed(kinds[:MOST_IN_KEY]):
        entry = "● " + shorten(kind, WIDEST_KEY, KEY_SIZE, "sans")
        canvas.text(entry, right, canvas.height - 88, KEY_SIZE, canvas.shade(hues[kind]), at=RIGHT)
        right -= measure(entry, KEY_SIZE) + 26
    return as_png(rasterised(canvas, canvas.marks(), None))


def _flatten(vectors: Floats32) -> Floats:
    """Project the vectors into the unit square."""
    flat = pca(vectors)
    low, middle, high = np.percentile(flat, (25, 50, 75), axis=0)
    flat = np.arcsinh((flat - middle) / (high - low + 1e-9))  # so that a few strays don't crowd the rest into a corner
    shares: Floats = (flat - flat.min(0)) / np.ptp(flat, axis=0).clip(1e-9)
    return shares


def _set_names(canvas: VectorCanvas, points: Points, names: list[str], radius: float) -> None:
    """Name the outermost points first, wherever a name covers no point and no other name."""
    colour = canvas.theme.faded(canvas.theme.ink, 0.8)
    taken: list[FRect] = []
    for index in np.argsort(-np.abs(points - points.mean()))[:MOST_NAMED].tolist():
        point = points[index]
        name = shorten(names[index], WIDEST_NAME, NAME_SIZE, "sans")
        room = FRect(point.real + radius + 4, point.imag - NAME_HEIGHT / 2, measure(name, NAME_SIZE), NAME_HEIGHT)
        if room.right >= canvas.width - 30:  # it would run off the page, so it goes on the left
            room.right = point.real - radius - 4
        across = np.abs(points.real - room.centerx) < room.width / 2
        level = np.abs(points.imag - room.centery) < NAME_HEIGHT / 2 + 1
        covers_a_point = (across & level).any()
        covers_a_name = room.inflate(6, 2).collidelist(taken) >= 0
        if room.left > 20 and not (covers_a_point or covers_a_name):
            canvas.text(name, room.left, room.bottom - 3.5, NAME_SIZE, colour)
            taken.append(room)
