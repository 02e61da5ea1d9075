"""From a character to a number to a vector."""

import math
import unicodedata
from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.views.painter import ViewPainter, around

KIND_SHADES = frozendict(vowels=5, consonants=1, capitals=7, digits=8, marks=3)  # of nine along the ramp
ROW = 17.0  # of the table
VOWELS = "aeiouаеиоуыэюяαεηιουω"
# Characters that would overlap on the map stand side by side instead.
NUDGES = sorted(((5 * dx, 7 * dy) for dx in range(-5, 6) for dy in range(-3, 4)), key=lambda nudge: math.hypot(*nudge))


def draw(painter: ViewPainter, box: FRect) -> None:
    table = painter.activations.embeddings
    number = table.tokens[table.chosen]
    way = f"“{painter.name(number)}”  →  number {number}  →  row {number} of the table"
    painter.strip(box, way, table.rows[table.chosen], "row", 22)
    if painter.config.grams:
        painter.note(box, "This model also has rows for short runs of characters, and adds those on.")
    left, right = split(box, 2, gap=26)
    _draw_table(painter, left)
    _draw_map(painter, take(right, right.height - 44, 2))
    _draw_nearest(painter, right)


def _draw_nearest(painter: ViewPainter, box: FRect) -> None:
    painter.note(box, "Nearest, by the cosine between rows")
    nearest = painter.activations.embeddings.neighbours[: int(box.width / 66)]
    cells = split(take(box, 20), max(1, len(nearest)))
    for cell, (token, cosine) in zip(cells, nearest, strict=False):
        painter.letter(painter.name(token), cell.left + 6, cell.centery, painter.theme.ink)
        painter.canvas.text(f"{cosine:.2f}", cell.left + 20, cell.centery, painter.theme.muted, SMALL)


def _pick(painter: ViewPainter, place: int) -> None:
    tokens = painter.activations.embeddings.tokens
    painter.selection.token = tokens[min(max(place, 0), len(tokens) - 1)]


def _draw_table(painter: ViewPainter, box: FRect) -> None:
    table = painter.activations.embeddings
    width = table.rows.shape[1]
    painter.note(box, f"The table: {len(painter.writer.bins.characters):,} rows of {width} numbers")
    shown = around(table.chosen, len(table.tokens), int(box.height / ROW))
    cells = FRect(box.left + 50, box.top, box.width - 50, ROW * len(shown))
    painter.heat(cells, table.rows[shown])
    for row, place in enumerate(shown):
        y = cells.top + ROW * (row + 0.5)
        ink = painter.theme.ink if place == table.chosen else painter.theme.muted
        painter.letter(painter.name(table.tokens[place]), box.left + 6, y, ink, 13)
        painter.canvas.text(str(table.tokens[place]), cells.left - 6, y, ink, 10.5, "mono", RIGHT)

    def choose(row: int, channel: int) -> None:
        painter.selection.channel = channel % width
        _pick(painter, shown.start + row)

    chosen = table.chosen - shown.start, painter.selection.channel % width
    painter.inputs.grid(cells, "table", (len(shown), width), chosen, choose, bounded=False)


def _draw_map(painter: ViewPainter, box: FRect) -> None:
    canvas = painter.canvas
    theme = painter.theme
    table = painter.activations.embeddings
    painter.note(box, "The rows, flattened to a map")
    plot = take(box, box.height - 26, 4)
    canvas.box(plot, theme.background, radius=8)
    colours = {kind: theme.of_bin(shade, 9) for kind, shade in KIND_SHADES.items()}
    inner = plot.inflate(-64, -60)
    shares = (table.map - table.map.min(0)) / np.ptp(table.map, axis=0).clip(1e-9)
    points = shares * inner.size + inner.topleft
    counts = painter.writer.card.counts.letters

    def chosen_then_commonest(place: int) -> tuple[bool, float]:
        return place != table.chosen, -counts[table.tokens[place]]

    taken: list[FRect] = []
    for place in sorted(range(len(points)), key=chosen_then_commonest):
        character = painter.writer.bins.characters[table.tokens[place]]
        x, y = points[place].tolist()
        room = _free_room(x, y, taken)
        if room is None:
            continue
        if place == table.chosen:
            canvas.disc(x, y, 10, theme.ink)
            painter.letter(character, *room.center, theme.background, 14)
            taken.append(room.inflate(12, 8))
        else:
            painter.letter(character, *room.center, colours[_kind(character)], 14)
            taken.append(room)
        painter.inputs.hotspot(room.inflate(4, 2), partial(_pick, painter, place))
    x = box.left
    for kind, colour in colours.items():
        x += canvas.text(kind, x, box.centery, colour, 11.5) + 11


def _free_room(x: float, y: float, taken: list[FRect]) -> FRect | None:
    """The box for a character that is nearest to a point and overlaps no other."""
    rooms = (FRect(x + dx - 4.5, y + dy - 6.5, 9, 13) for dx, dy in NUDGES)
    return next((room for room in rooms if room.collidelist(taken) < 0), None)


def _kind(character: str) -> str:
    if character.isdigit():
        return "digits"
    if not character.isalpha():
        return "marks"
    if character.isupper():
        return "capitals"
    return "vowels" if unicodedata.normalize("NFD", character)[0] in VOWELS else "consonants"
