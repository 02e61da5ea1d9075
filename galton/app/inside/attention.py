"""Which characters a head looks at, and the arithmetic by which it decides."""

import numpy as np
from pygame import FRect

from galton.app.boxes import split, stack, take
from galton.app.inside.look import Look, around
from galton.draw.canvas import CENTRE, RIGHT
from galton.draw.fonts import sign
from galton.draw.lettering import percent

TABLE, CELL = 15, 14.0  # places shown closely, and the size of each
ADVANCE = 16.0  # of the text under the arcs


def draw(look: Look, box: FRect) -> None:
    insight, picks = look.insight, look.picks
    if picks.cell and picks.cell[0] == insight.text:
        query, key = picks.cell[1:]
    else:
        query = insight.slot
        key = max(around(query, len(insight.text), TABLE), key=insight.head.weights[query].item)
    _arcs(look, take(box, max(92, min(150, box.height - 400)), 10), query, key)
    left = FRect(box.topleft, (TABLE * CELL + 18, box.height))
    _table(look, left, query, key)
    _heads(look, left)
    _arithmetic(look, FRect(left.right + 28, box.top, box.width - left.width - 28, box.height), query, key)


def _choose(look: Look, query: int, key: int) -> None:
    last = len(look.insight.text) - 1
    look.picks.cell = look.insight.text, min(max(query, 0), last), min(max(key, 0), last)
    look.hold()


def _arcs(look: Look, box: FRect, query: int, key: int) -> None:
    canvas, theme, text, weights = look.canvas, look.theme, look.insight.text, look.insight.head.weights[query]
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
        look.letter(text[place], x, y + 13, theme.background if place == query else theme.ink)
    if shown.start:
        canvas.text(percent(float(weights[: shown.start].sum())), box.left, y - 4, theme.ink, 11.5)
        canvas.text("earlier", box.left, y + 13, theme.muted, 11.5)
    line = FRect(left, y + 2, advance * len(shown), 22)
    look.widgets.grid(line, "", (1, len(shown)), None, lambda _, column: _choose(look, shown.start + column, key))


def _table(look: Look, box: FRect, query: int, key: int) -> None:
    """A close-up, with a row for each query and a column for each key."""
    canvas, theme, text = look.canvas, look.theme, look.insight.text
    rows, columns = around(query, len(text), TABLE), around(query, len(text), TABLE)
    columns = columns if key in columns else around(key, len(text), TABLE)
    cell, area = CELL * TABLE / max(8, len(rows)), take(box, TABLE * CELL + 18, 8)
    cells = FRect(area.left + 18, area.top + 18, cell * len(columns), cell * len(rows))
    look.heat(cells, np.sqrt(look.insight.head.weights[np.ix_(rows, columns)]), 1)
    for offset, (row, column) in enumerate(zip(rows, columns, strict=True)):
        middle = (offset + 0.5) * cell
        look.letter(text[row], area.left + 7, cells.top + middle, theme.ink if row == query else theme.muted, 12)
        look.letter(text[column], cells.left + middle, area.top + 7, theme.ink if column == key else theme.muted, 12)
        if look.config.masked and (future := min(len(columns), columns[-1] - row)) > 0:
            hidden = FRect(cells.right - future * cell, cells.top + offset * cell, future * cell, cell)
            canvas.box(hidden, theme.control)
    if look.config.masked and rows == columns and len(rows) > 6:
        canvas.text("the future,", cells.right - 8, cells.top + 16, theme.muted, 11.5, at=RIGHT)
        canvas.text("masked", cells.right - 8, cells.top + 32, theme.muted, 11.5, at=RIGHT)

    def choose(row: int, column: int) -> None:
        _choose(look, rows.start + row, columns.start + column)

    at = query - rows.start, key - columns.start
    look.widgets.grid(cells, "table", (len(rows), len(columns)), at, choose, bounded=False)


def _heads(look: Look, box: FRect) -> None:
    """The whole table, and beside it where each head of each layer looks from the newest character."""
    insight, picks, canvas = look.insight, look.picks, look.canvas
    layers, heads, length = insight.gazes.shape
    side = min(92.0, box.height - 22)
    whole = FRect(box.left, box.top + 20, side, side)
    canvas.text(f"all {length}", whole.left, box.top + 9, look.theme.muted, 11.5)
    look.heat(whole, np.sqrt(insight.head.weights), 1 if length < 90 else 0.45)
    look.widgets.grid(whole, "", (length, length), None, lambda query, key: _choose(look, query, key))

    grid = FRect(whole.right + 14, whole.top, box.width - side - 14, min(side, 26 * layers))
    canvas.text("layers ↓  heads →", grid.left, box.top + 9, look.theme.muted, 11.5)
    recent = around(insight.slot, length, 8)
    for layer, head in np.ndindex(layers, heads):
        cell = split(stack(grid, layers)[layer], heads, gap=0)[head]
        cell.inflate_ip(-min(3, cell.width / 4), -min(3, cell.height / 4))
        look.heat(cell, np.sqrt(insight.gazes[layer, head, recent][None]) * ((layer, head) not in picks.silenced), 1)
        if (layer, head) in picks.silenced:
            canvas.text("off", *cell.center, look.theme.muted, 10.5, at=CENTRE)

    def choose(layer: int, head: int) -> None:
        picks.layer, picks.head = layer, head

    at = min(picks.layer, layers - 1), min(picks.head, heads - 1)
    look.widgets.grid(grid, "heads", (layers, heads), at, choose)


def _arithmetic(look: Look, box: FRect, query: int, key: int) -> None:
    head, text, picks, asked = look.insight.head, look.insight.text, look.picks, look.insight.question
    this = asked.layer, asked.head

    def switch() -> None:
        picks.silenced ^= {this}
        look.hold()

    on = this not in picks.silenced
    title = f"Layer {asked.layer + 1}, head {asked.head + 1} is {'on' if on else 'off'}"
    look.widgets.switch(take(box, 26, 6), title, on, switch, name="head")
    q, k, tall = head.queries[query], head.keys[key], min(30, (box.height - 70) / 5 - 27)
    look.strip(box, f"The query of “{sign(text[query])}”: what it looks for", q, "terms", tall)
    look.strip(box, f"The key of “{sign(text[key])}”: what it offers", k, height=tall)
    look.strip(box, "Multiplied, term by term", q * k, height=tall)
    look.note(box, "Added up: the more alike, the larger", f"{q @ k:+.2f}")
    look.note(box, f"Scaled by {head.scale:.3f}", f"{q @ k * head.scale:+.2f}")
    if look.config.masked and key > query:
        look.note(box, "Masked: it lies in the future", "0%", strong=True)
    else:
        look.note(box, "Softmaxed with the rest of its row", percent(float(head.weights[query, key])), strong=True)
    take(box, 4)
    if look.insight.question.silenced:
        beliefs = {"With every head": look.insight.whole, "Now": look.insight.belief}
        for half, (name, chances) in zip(split(box, 2, gap=24), beliefs.items(), strict=True):
            look.note(half, name, strong=True)
            look.bars(half, chances, count=4, height=20)
        return
    share = head.weights[query, key] * head.values[key]
    look.strip(box, f"That share of the value of “{sign(text[key])}”", share, height=tall)
    look.strip(box, "With all the other shares: the head's output", head.heard[query], height=tall)
