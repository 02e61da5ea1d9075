"""From a character to a number to a vector."""

import math
import unicodedata
from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT, SMALL
from galton.draw.views.painter import ViewPainter, around

KINDS = ("vowels", "consonants", "capitals", "digits", "marks")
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
    _table(painter, left)
    foot = right.copy()
    take(foot, right.height - 44, 2)
    right.height -= 44
    _map(painter, right)
    painter.note(foot, "Nearest, by the cosine between rows")
    nearest = table.neighbours[: int(foot.width / 66)]
    for cell, (other, cosine) in zip(split(take(foot, 20), max(1, len(nearest))), nearest, strict=False):
        painter.letter(painter.name(other), cell.left + 6, cell.centery, painter.theme.ink)
        painter.canvas.text(f"{cosine:.2f}", cell.left + 20, cell.centery, painter.theme.muted, SMALL)


def _pick(painter: ViewPainter, place: int) -> None:
    painter.selection.token = painter.activations.embeddings.tokens[
        min(max(place, 0), len(painter.activations.embeddings.tokens) - 1)
    ]


def _table(painter: ViewPainter, box: FRect) -> None:
    table, width = painter.activations.embeddings, painter.activations.embeddings.rows.shape[1]
    painter.note(box, f"The table: {len(painter.writer.bins.characters):,} rows of {width} numbers")
    shown = around(table.chosen, len(table.tokens), int(box.height / 17))
    cells = FRect(box.left + 50, box.top, box.width - 50, 17 * len(shown))
    painter.heat(cells, table.rows[shown])
    for row, place in enumerate(shown):
        y, ink = cells.top + 17 * row + 8.5, painter.theme.ink if place == table.chosen else painter.theme.muted
        painter.letter(painter.name(table.tokens[place]), box.left + 6, y, ink, 13)
        painter.canvas.text(str(table.tokens[place]), cells.left - 6, y, ink, 10.5, "mono", RIGHT)

    def choose(row: int, channel: int) -> None:
        painter.selection.channel = channel % width
        _pick(painter, shown.start + row)

    at = table.chosen - shown.start, painter.selection.channel % width
    painter.inputs.grid(cells, "table", (len(shown), width), at, choose, bounded=False)


def _map(painter: ViewPainter, box: FRect) -> None:
    table, canvas, theme = painter.activations.embeddings, painter.canvas, painter.theme
    painter.note(box, "The rows, flattened to a map")
    plot = take(box, box.height - 26, 4)
    canvas.box(plot, theme.background, 8)
    colours = {kind: theme.of_bin(shade, 9) for kind, shade in zip(KINDS, (5, 1, 7, 8, 3), strict=True)}
    inner = plot.inflate(-64, -60)
    places = (table.map - table.map.min(0)) / np.ptp(table.map, axis=0).clip(1e-9) * inner.size + inner.topleft
    taken: list[FRect] = []
    counts = painter.writer.card.counts.letters
    for place in sorted(range(len(places)), key=lambda place: (place != table.chosen, -counts[table.tokens[place]])):
        character, (x, y) = painter.writer.bins.characters[table.tokens[place]], places[place].tolist()
        rooms = (FRect(x + dx - 4.5, y + dy - 6.5, 9, 13) for dx, dy in NUDGES)
        room, colour = next((room for room in rooms if room.collidelist(taken) < 0), None), colours[_kind(character)]
        if room is None:
            continue
        if place == table.chosen:
            canvas.disc(x, y, 10, theme.ink)
        painter.letter(character, *room.center, theme.background if place == table.chosen else colour, 14)
        taken.append(room.inflate(12, 8) if place == table.chosen else room)
        painter.inputs.hotspot(room.inflate(4, 2), partial(_pick, painter, place))
    x = box.left
    for kind, colour in colours.items():
        x += canvas.text(kind, x, box.centery, colour, 11.5) + 11


def _kind(character: str) -> str:
    if character.isdigit():
        return "digits"
    if not character.isalpha():
        return "marks"
    if character.isupper():
        return "capitals"
    return "vowels" if unicodedata.normalize("NFD", character)[0] in VOWELS else "consonants"
