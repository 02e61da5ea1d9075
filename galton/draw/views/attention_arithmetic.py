"""The arithmetic by which a head decides where to look: its table of weights, and one cell of it term by term."""

import numpy as np
from pygame import FRect

from galton.draw.boxes import take, take_left
from galton.draw.canvas import RIGHT
from galton.draw.lettering import percent
from galton.draw.views.painter import ViewPainter, around
from galton_model.text.cleaning import sign

TABLE = 15  # places that are shown closely
CELL = 14.0
LABELS = 18.0  # the room for the characters above the table and to its left


def draw(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    _draw_table(painter, take_left(box, TABLE * CELL + LABELS, 28), query, key)
    _draw_terms(painter, box, query, key)


def _draw_table(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    """Draw a close-up of the weights, with a row for each query and a column for each key."""
    canvas = painter.canvas
    theme = painter.theme
    text = painter.activations.text
    rows = around(query, len(text), TABLE)
    columns = rows if key in rows else around(key, len(text), TABLE)
    cell = CELL * TABLE / max(8, len(rows))
    area = take(box, TABLE * CELL + LABELS, 8)
    cells = FRect(area.left + LABELS, area.top + LABELS, cell * len(columns), cell * len(rows))
    weights = painter.activations.head.pattern[np.ix_(rows, columns)]
    painter.heat(cells, np.sqrt(weights), limit=1)
    for offset, (row, column) in enumerate(zip(rows, columns, strict=True)):
        middle = (offset + 0.5) * cell
        painter.letter(text[row], area.left + 7, cells.top + middle, theme.ink if row == query else theme.muted, 12)
        painter.letter(text[column], cells.left + middle, area.top + 7, theme.ink if column == key else theme.muted, 12)
        future = min(len(columns), columns[-1] - row)  # how many of this row's cells lie after its query
        if painter.config.causal and future > 0:
            hidden = FRect(cells.right - future * cell, cells.top + offset * cell, future * cell, cell)
            canvas.box(hidden, theme.control)
    if painter.config.causal and rows == columns and len(rows) > 6:
        canvas.text("the future,", cells.right - 8, cells.top + 16, theme.muted, 11.5, at=RIGHT)
        canvas.text("masked", cells.right - 8, cells.top + 32, theme.muted, 11.5, at=RIGHT)

    def choose(row: int, column: int) -> None:
        painter.choose_cell(rows.start + row, columns.start + column)

    chosen = query - rows.start, key - columns.start
    painter.inputs.grid(cells, "table", (len(rows), len(columns)), chosen, choose, bounded=False)


def _draw_terms(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    """Draw each step from one query and one key to the head's output."""
    head = painter.activations.head
    text = painter.activations.text
    q = head.queries[query]
    k = head.keys[key]
    tall = min(26, (box.height - 64) / 5 - 27)  # five strips with their labels, and three notes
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
    share = head.pattern[query, key] * head.values[key]
    painter.strip(box, f"That share of the value of “{sign(text[key])}”", share, height=tall)
    painter.strip(box, "With all the other shares: the head's output", head.output[query], height=tall)
