"""Which characters a head looks at, and the arithmetic by which it decides."""

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, stack, take
from galton.draw.canvas import CENTRE, RIGHT
from galton.draw.lettering import percent
from galton.draw.views.painter import ViewPainter, around
from galton_model.text.cleaning import sign

TABLE, CELL = 15, 14.0  # places shown closely, and the size of each
ADVANCE = 16.0  # of the text under the arcs


def draw(painter: ViewPainter, box: FRect) -> None:
    activations, selection = painter.activations, painter.selection
    if selection.cell and selection.cell[0] == activations.text:
        query, key = selection.cell[1:]
    else:
        query = activations.slot
        key = max(around(query, len(activations.text), TABLE), key=activations.head.pattern[query].item)
    _arcs(painter, take(box, max(92, min(150, box.height - 400)), 10), query, key)
    left = FRect(box.topleft, (TABLE * CELL + 18, box.height))
    _table(painter, left, query, key)
    _heads(painter, left)
    _arithmetic(painter, FRect(left.right + 28, box.top, box.width - left.width - 28, box.height), query, key)


def _choose(painter: ViewPainter, query: int, key: int) -> None:
    last = len(painter.activations.text) - 1
    painter.selection.cell = painter.activations.text, min(max(query, 0), last), min(max(key, 0), last)
    painter.hold()


def _arcs(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    canvas, theme, text, weights = (
        painter.canvas,
        painter.theme,
        painter.activations.text,
        painter.activations.head.pattern[query],
    )
    shown = around(query, len(text), int((box.width - 70) / ADVANCE))
    advance, y = min(44.0, (box.width - 70) / len(shown)), box.bottom - 24
    left = box.right - advance * len(shown) if shown.start else box.centerx - advance * len(shown) / 2
    turn = np.linspace(0, np.pi, 24)
    for place in sorted(shown, key=weights.item):
        x, home, weight = *(left + advance * (at - shown.start + 0.5) for at in (place, query)), float(weights[place])
        if weight > 0.01:
            colour, across = theme.faded(theme.of_bin(6, 8), 0.25 + 1.6 * weight**0.7), (x - home) / 2 or 5
            height = (box.height - 28) * (abs(across) / box.width * 2) ** 0.4
            canvas.curve((x + home) / 2 + across * np.cos(turn), y - height * np.sin(turn), colour, 1 + 3 * weight)
        if place in (query, key):
            canvas.box(FRect(x - 8, y + 2, 16, 22), theme.ink if place == query else theme.line, 4)
        painter.letter(text[place], x, y + 13, theme.background if place == query else theme.ink)
    if shown.start:
        canvas.text(percent(float(weights[: shown.start].sum())), box.left, y - 4, theme.ink, 11.5)
        canvas.text("earlier", box.left, y + 13, theme.muted, 11.5)
    line = FRect(left, y + 2, advance * len(shown), 22)
    painter.inputs.grid(line, "", (1, len(shown)), None, lambda _, column: _choose(painter, shown.start + column, key))


def _table(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    """A close-up, with a row for each query and a column for each key."""
    canvas, theme, text = painter.canvas, painter.theme, painter.activations.text
    rows, columns = around(query, len(text), TABLE), around(query, len(text), TABLE)
    columns = columns if key in columns else around(key, len(text), TABLE)
    cell, area = CELL * TABLE / max(8, len(rows)), take(box, TABLE * CELL + 18, 8)
    cells = FRect(area.left + 18, area.top + 18, cell * len(columns), cell * len(rows))
    painter.heat(cells, np.sqrt(painter.activations.head.pattern[np.ix_(rows, columns)]), 1)
    for offset, (row, column) in enumerate(zip(rows, columns, strict=True)):
        middle = (offset + 0.5) * cell
        painter.letter(text[row], area.left + 7, cells.top + middle, theme.ink if row == query else theme.muted, 12)
        painter.letter(text[column], cells.left + middle, area.top + 7, theme.ink if column == key else theme.muted, 12)
        if painter.config.causal and (future := min(len(columns), columns[-1] - row)) > 0:
            hidden = FRect(cells.right - future * cell, cells.top + offset * cell, future * cell, cell)
            canvas.box(hidden, theme.control)
    if painter.config.causal and rows == columns and len(rows) > 6:
        canvas.text("the future,", cells.right - 8, cells.top + 16, theme.muted, 11.5, at=RIGHT)
        canvas.text("masked", cells.right - 8, cells.top + 32, theme.muted, 11.5, at=RIGHT)

    def choose(row: int, column: int) -> None:
        _choose(painter, rows.start + row, columns.start + column)

    at = query - rows.start, key - columns.start
    painter.inputs.grid(cells, "table", (len(rows), len(columns)), at, choose, bounded=False)


def _heads(painter: ViewPainter, box: FRect) -> None:
    """The whole table, and beside it where each head of each layer looks from the newest character."""
    activations, selection, canvas = painter.activations, painter.selection, painter.canvas
    layers, heads, length = activations.patterns.shape
    side = min(92.0, box.height - 22)
    whole = FRect(box.left, box.top + 20, side, side)
    canvas.text(f"all {length}", whole.left, box.top + 9, painter.theme.muted, 11.5)
    painter.heat(whole, np.sqrt(activations.head.pattern), 1 if length < 90 else 0.45)
    painter.inputs.grid(whole, "", (length, length), None, lambda query, key: _choose(painter, query, key))

    grid = FRect(whole.right + 14, whole.top, box.width - side - 14, min(side, 26 * layers))
    canvas.text("layers ↓  heads →", grid.left, box.top + 9, painter.theme.muted, 11.5)
    recent = around(activations.slot, length, 8)
    for layer, head in np.ndindex(layers, heads):
        cell = split(stack(grid, layers)[layer], heads, gap=0)[head]
        cell.inflate_ip(-min(3, cell.width / 4), -min(3, cell.height / 4))
        painter.heat(
            cell, np.sqrt(activations.patterns[layer, head, recent][None]) * ((layer, head) not in selection.ablated), 1
        )
        if (layer, head) in selection.ablated:
            canvas.text("off", *cell.center, painter.theme.muted, 10.5, at=CENTRE)

    def choose(layer: int, head: int) -> None:
        selection.layer, selection.head = layer, head

    at = min(selection.layer, layers - 1), min(selection.head, heads - 1)
    painter.inputs.grid(grid, "heads", (layers, heads), at, choose)


def _arithmetic(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    head, text, selection, asked = (
        painter.activations.head,
        painter.activations.text,
        painter.selection,
        painter.activations.inspection,
    )
    this = asked.layer, asked.head

    def switch() -> None:
        selection.ablated ^= {this}
        painter.hold()

    on = this not in selection.ablated
    title = f"Layer {asked.layer + 1}, head {asked.head + 1} is {'on' if on else 'off'}"
    painter.inputs.switch(take(box, 26, 6), title, on, switch, name="head")
    q, k, tall = head.queries[query], head.keys[key], min(30, (box.height - 70) / 5 - 27)
    painter.strip(box, f"The query of “{sign(text[query])}”: what it looks for", q, "terms", tall)
    painter.strip(box, f"The key of “{sign(text[key])}”: what it offers", k, height=tall)
    painter.strip(box, "Multiplied, term by term", q * k, height=tall)
    painter.note(box, "Added up: the more alike, the larger", f"{q @ k:+.2f}")
    painter.note(box, f"Scaled by {head.scale:.3f}", f"{q @ k * head.scale:+.2f}")
    if painter.config.causal and key > query:
        painter.note(box, "Masked: it lies in the future", "0%", strong=True)
    else:
        painter.note(box, "Softmaxed with the rest of its row", percent(float(head.pattern[query, key])), strong=True)
    take(box, 4)
    if painter.activations.inspection.ablated:
        predictions = {"With every head": painter.activations.intact, "Now": painter.activations.probs}
        for half, (name, probs) in zip(split(box, 2, gap=24), predictions.items(), strict=True):
            painter.note(half, name, strong=True)
            painter.bars(half, probs, count=4, height=20)
        return
    share = head.pattern[query, key] * head.values[key]
    painter.strip(box, f"That share of the value of “{sign(text[key])}”", share, height=tall)
    painter.strip(box, "With all the other shares: the head's output", head.output[query], height=tall)
