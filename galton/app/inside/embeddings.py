"""From a character to a number to a vector."""

import math
import unicodedata
from functools import partial

import numpy as np
from pygame import FRect

from galton.app.boxes import split, take
from galton.app.controls import Control
from galton.app.inside.look import Look, around
from galton.draw.canvas import RIGHT, SMALL

KINDS = ("vowels", "consonants", "capitals", "digits", "marks")
VOWELS = "aeiouаеиоуыэюяαεηιουω"
# Characters that would overlap on the map stand side by side instead.
NUDGES = sorted(((5 * dx, 7 * dy) for dx in range(-5, 6) for dy in range(-3, 4)), key=lambda nudge: math.hypot(*nudge))


def draw(look: Look, box: FRect) -> None:
    table = look.insight.table
    number = table.numbers[table.chosen]
    way = f"“{look.name(number)}”  →  number {number}  →  row {number} of the table"
    look.strip(box, way, table.rows[table.chosen], "row", 22)
    if look.config.grams:
        look.note(box, "This model also has rows for short runs of characters, and adds those on.")
    left, right = split(box, 2, gap=26)
    _table(look, left)
    foot = right.copy()
    take(foot, right.height - 44, 2)
    right.height -= 44
    _map(look, right)
    look.note(foot, "Nearest, by the cosine between rows")
    nearest = table.neighbours[: int(foot.width / 66)]
    for cell, (other, cosine) in zip(split(take(foot, 20), max(1, len(nearest))), nearest, strict=False):
        look.letter(look.name(other), cell.left + 6, cell.centery, look.theme.ink)
        look.canvas.text(f"{cosine:.2f}", cell.left + 20, cell.centery, look.theme.muted, SMALL)


def _pick(look: Look, place: int) -> None:
    look.picks.character = look.insight.table.numbers[min(max(place, 0), len(look.insight.table.numbers) - 1)]


def _table(look: Look, box: FRect) -> None:
    table, width = look.insight.table, look.insight.table.rows.shape[1]
    look.note(box, f"The table: {len(look.writer.bins.characters):,} rows of {width} numbers")
    shown = around(table.chosen, len(table.numbers), int(box.height / 17))
    cells = FRect(box.left + 50, box.top, box.width - 50, 17 * len(shown))
    look.heat(cells, table.rows[shown])
    for row, place in enumerate(shown):
        y, ink = cells.top + 17 * row + 8.5, look.theme.ink if place == table.chosen else look.theme.muted
        look.letter(look.name(table.numbers[place]), box.left + 6, y, ink, 13)
        look.canvas.text(str(table.numbers[place]), cells.left - 6, y, ink, 10.5, "mono", RIGHT)

    def choose(row: int, channel: int) -> None:
        look.picks.channel = channel % width
        _pick(look, shown.start + row)

    at = table.chosen - shown.start, look.picks.channel % width
    look.widgets.grid(cells, "table", (len(shown), width), at, choose, bounded=False)


def _map(look: Look, box: FRect) -> None:
    table, canvas, theme = look.insight.table, look.canvas, look.theme
    look.note(box, "The rows, flattened to a map")
    plot = take(box, box.height - 26, 4)
    canvas.box(plot, theme.background, 8)
    colours = {kind: theme.of_bin(shade, 9) for kind, shade in zip(KINDS, (5, 1, 7, 8, 3), strict=True)}
    inner = plot.inflate(-64, -60)
    places = (table.map - table.map.min(0)) / np.ptp(table.map, axis=0).clip(1e-9) * inner.size + inner.topleft
    taken: list[FRect] = []
    counts = look.writer.card.counts.letters
    for place in sorted(range(len(places)), key=lambda place: (place != table.chosen, -counts[table.numbers[place]])):
        character, (x, y) = look.writer.bins.characters[table.numbers[place]], places[place].tolist()
        rooms = (FRect(x + dx - 4.5, y + dy - 6.5, 9, 13) for dx, dy in NUDGES)
        room, colour = next((room for room in rooms if room.collidelist(taken) < 0), None), colours[_kind(character)]
        if room is None:
            continue
        if place == table.chosen:
            canvas.disc(x, y, 10, theme.ink)
        look.letter(character, *room.center, theme.background if place == table.chosen else colour, 14)
        taken.append(room.inflate(12, 8) if place == table.chosen else room)
        look.widgets.controls.all.append(Control("", room.inflate(4, 2), partial(_pick, look, place)))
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
