"""Which characters a head looks at, and what the model would predict without it."""

from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, stack, take, take_left
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.lettering import percent
from galton.draw.theme import Colour, mix
from galton.draw.views import attention_arithmetic
from galton.draw.views.painter import ViewPainter, around
from galton_model.text.cleaning import sign

NARROWEST, WIDEST = 14.5, 40.0  # of a character under the arcs
FAINTEST = 0.02  # of the weights that get an arc
LABELS = 58.0  # the width of those on the left


class _Letters(NamedTuple):
    """The stretch of text that the arcs stand on."""

    places: range
    left: float
    top: float
    advance: float
    size: float

    def x_of(self, place: int) -> float:
        return self.left + self.advance * (place - self.places.start + 0.5)


def draw(painter: ViewPainter, box: FRect) -> None:
    selection = painter.selection
    query, key = _chosen_cell(painter)
    button = FRect(box.right - 170, box.bottom - 30, 170, 30)
    if selection.arithmetic:
        _draw_text_and_arcs(painter, take(box, min(120, max(64, box.height - 330)), 8), query, key)
        button.left = box.left
        attention_arithmetic.draw(painter, box, query, key)
    else:
        _draw_text_and_arcs(painter, take(box, min(240, box.height - 220), 8), query, key)
        row = take(box, 24, 16)
        painter.canvas.text(_summary(painter, query, key), box.centerx, row.centery, painter.theme.ink, 16, at=CENTRE)
        _draw_heads(painter, take_left(box, 0.42 * box.width, 36))
        _draw_predictions(painter, box)
    title = "Hide the arithmetic" if selection.arithmetic else "Show the arithmetic"
    painter.inputs.button(button, title, partial(setattr, selection, "arithmetic", not selection.arithmetic))


def _chosen_cell(painter: ViewPainter) -> tuple[int, int]:
    """The query and the key that the viewer picked in this text, or else the newest query and its heaviest key."""
    activations = painter.activations
    if painter.selection.cell:
        text, query, key = painter.selection.cell
        if text == activations.text:
            return query, key
    return activations.slot, int(activations.head.pattern[activations.slot].argmax())


def _summary(painter: ViewPainter, query: int, key: int) -> str:
    if _is_off(painter):
        return "This head is off, so what it finds is thrown away."
    text = painter.activations.text
    return f"From “{sign(text[query])}”, this head looks most at “{sign(text[key])}”."


def _is_off(painter: ViewPainter) -> bool:
    return painter.activations.head.place in painter.activations.inspection.ablated


def _letters_around(query: int, length: int, box: FRect) -> _Letters:
    places = around(query, length, int(box.width / NARROWEST) - 4)
    room = box.width - LABELS if places.start else box.width
    advance = min(WIDEST, room / len(places))
    size = min(26, 1.45 * advance)
    left = box.right - (room + advance * len(places)) / 2
    return _Letters(places, left, top=box.bottom - 1.4 * size, advance=advance, size=size)


def _draw_text_and_arcs(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    canvas = painter.canvas
    theme = painter.theme
    text = painter.activations.text
    weights = painter.activations.head.pattern[query]
    letters = _letters_around(query, len(text), box)
    places, left, top, advance, size = letters
    ink = theme.muted if _is_off(painter) else theme.surprise
    for place in sorted(places, key=weights.item):  # the heaviest on top
        x = letters.x_of(place)
        weight = float(weights[place])
        if weight > FAINTEST:
            colour = mix(theme.panel, ink, 0.15 + 1.2 * weight**0.7)
            _draw_arc(painter, box, letters, (query, place), colour, labelled=place == key)
        character_y = top + 2 + 0.66 * size
        if place in (query, key):
            tile = FRect(x - advance / 2, top + 2, advance, 1.35 * size)
            canvas.box(tile, theme.ink if place == query else ink, radius=4)
            painter.letter(text[place], x, character_y, theme.background, size)
        elif text[place] != " ":
            painter.letter(text[place], x, character_y, theme.ink, size)
    if places.start:
        canvas.text(percent(float(weights[: places.start].sum())), box.left, top - 2, theme.ink, 11.5)
        canvas.text("earlier", box.left, top + 15, theme.muted, 11.5)
    line = FRect(left, top + 2, advance * len(places), 1.35 * size)
    painter.inputs.grid(line, "", (1, len(places)), None, lambda _, column: painter.choose_query(places.start + column))


def _draw_arc(
    painter: ViewPainter, box: FRect, letters: _Letters, cell: tuple[int, int], colour: Colour, *, labelled: bool
) -> None:
    """Draw half an ellipse from a query to a key, as thick as its weight."""
    canvas = painter.canvas
    weight = float(painter.activations.head.pattern[cell])
    query_x, key_x = map(letters.x_of, cell)
    middle = (key_x + query_x) / 2
    radius = (key_x - query_x) / 2 or 5  # a character that looks at itself gets a small loop
    height = (letters.top - box.top - 22) * (abs(radius) / box.width * 2) ** 0.35
    turn = np.linspace(0, np.pi, 48)
    canvas.curve(middle + radius * np.cos(turn), letters.top - 4 - height * np.sin(turn), colour, 1 + 3 * weight)
    if labelled:
        for barb in (-6, 6):  # of the arrowhead
            canvas.curve(key_x + np.array([barb, 0]), letters.top + np.array([-12, -2]), colour, 2.5)
        label = f"{percent(weight)} of its attention"
        canvas.text(label, min(middle, box.right - 66), letters.top - height - 17, colour, at=CENTRE)


def _draw_heads(painter: ViewPainter, box: FRect) -> None:
    """Draw a cell for each head, and the switch of the one that is on show."""
    config = painter.config
    shown = painter.activations.head.place
    layer, head = shown
    title = f"Head {head + 1} of block {layer + 1} is {'off' if _is_off(painter) else 'on'}"
    switch = partial(painter.switch_head, shown)
    painter.inputs.switch(take(box, 26, 8), title, not _is_off(painter), switch, name="head")
    width = min(box.width - LABELS, 64 * config.heads)
    grid = FRect(box.left + LABELS, box.top, width, min(box.height, 32 * config.layers))
    for layer, row in enumerate(stack(grid, config.layers)):
        if row.height > 12:
            painter.canvas.text(f"block {layer + 1}", box.left, row.centery, painter.theme.muted, SMALL)
        for head, cell in enumerate(split(row, config.heads, gap=0)):
            _draw_head(painter, cell, layer, head)

    def choose(layer: int, head: int) -> None:
        painter.selection.head = layer, head
        painter.selection.cell = None

    painter.inputs.grid(grid, "heads", (config.layers, config.heads), shown, choose)


def _draw_head(painter: ViewPainter, cell: FRect, layer: int, head: int) -> None:
    canvas = painter.canvas
    theme = painter.theme
    canvas.box(cell.inflate(-min(4, cell.width / 4), -min(4, cell.height / 4)), theme.control, radius=5)
    if cell.width <= 22 or cell.height <= 14:
        return
    if (layer, head) in painter.activations.inspection.ablated:
        canvas.text("off", *cell.center, theme.warning, 11.5, at=CENTRE)
    else:
        name = f"head {head + 1}" if cell.width > 54 else str(head + 1)
        canvas.text(name, *cell.center, theme.muted, 11.5, at=CENTRE)


def _draw_predictions(painter: ViewPainter, box: FRect) -> None:
    activations = painter.activations
    columns = {"What comes next, as on the board": activations.probs}
    if activations.inspection.ablated:
        columns = {"With every head": activations.intact, "Now": activations.probs}
    for column, (name, probs) in zip(split(box, len(columns), gap=24), columns.items(), strict=True):
        painter.note(column, name, strong=True)
        painter.bars(column, painter.writer.sampling_probs(probs), count=4, height=24)
