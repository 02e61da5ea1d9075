"""Which characters a head looks at, and what the model would predict without it."""

from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, stack, take, take_left
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.lettering import percent
from galton.draw.theme import mix
from galton.draw.views import attention_arithmetic
from galton.draw.views.painter import ViewPainter, around
from galton_model.text.cleaning import sign

NARROWEST, WIDEST = 14.5, 40.0  # of a character under the arcs
FAINTEST = 0.02  # of the weights that get an arc


def draw(painter: ViewPainter, box: FRect) -> None:
    activations, selection = painter.activations, painter.selection
    if selection.cell and selection.cell[0] == activations.text:
        query, key = selection.cell[1:]
    else:
        query, key = activations.slot, int(activations.head.pattern[activations.slot].argmax())
    foot = FRect(box.right - 170, box.bottom - 30, 170, 30)
    if selection.arithmetic:
        _arcs(painter, take(box, min(120, max(64, box.height - 330)), 8), query, key)
        foot.left = box.left
        attention_arithmetic.draw(painter, box, query, key)
    else:
        _arcs(painter, take(box, min(240, box.height - 220), 8), query, key)
        looks = f"From “{sign(activations.text[query])}”, this head looks most at “{sign(activations.text[key])}”."
        looks = "This head is off, so what it finds is thrown away." if _is_off(painter) else looks
        painter.canvas.text(looks, box.centerx, take(box, 24, 16).centery, painter.theme.ink, 16, at=CENTRE)
        _heads(painter, take_left(box, 0.42 * box.width, 36))
        _predictions(painter, box)
    title = f"{'Hide' if selection.arithmetic else 'Show'} the arithmetic"
    painter.inputs.button(foot, title, partial(setattr, selection, "arithmetic", not selection.arithmetic))


def _is_off(painter: ViewPainter) -> bool:
    return painter.activations.head.place in painter.activations.inspection.ablated


def _arcs(painter: ViewPainter, box: FRect, query: int, key: int) -> None:
    canvas, theme, text = painter.canvas, painter.theme, painter.activations.text
    weights, shown = painter.activations.head.pattern[query], around(query, len(text), int(box.width / NARROWEST) - 4)
    room = box.width - 58 * bool(shown.start)
    advance = min(WIDEST, room / len(shown))
    size, left = min(26, 1.45 * advance), box.right - (room + advance * len(shown)) / 2
    y, turn, ink = (
        box.bottom - 1.4 * size,
        np.linspace(0, np.pi, 48),
        theme.muted if _is_off(painter) else theme.surprise,
    )
    for place in sorted(shown, key=weights.item):
        x, home, weight = *(left + advance * (at - shown.start + 0.5) for at in (place, query)), float(weights[place])
        if weight > FAINTEST:
            colour, across = mix(theme.panel, ink, 0.15 + 1.2 * weight**0.7), (x - home) / 2 or 5
            height = (y - box.top - 22) * (abs(across) / box.width * 2) ** 0.35
            canvas.curve((x + home) / 2 + across * np.cos(turn), y - 4 - height * np.sin(turn), colour, 1 + 3 * weight)
            if place == key:
                canvas.curve(x + np.array([-6, 0]), y + np.array([-12, -2]), colour, 2.5)
                canvas.curve(x + np.array([6, 0]), y + np.array([-12, -2]), colour, 2.5)
                canvas.text(
                    f"{percent(weight)} of its attention",
                    min((x + home) / 2, box.right - 66),
                    y - height - 17,
                    colour,
                    at=CENTRE,
                )
        if marked := place in (query, key):
            canvas.box(FRect(x - advance / 2, y + 2, advance, 1.35 * size), theme.ink if place == query else ink, 4)
        character = text[place] if marked or text[place] != " " else ""
        painter.letter(character, x, y + 2 + 0.66 * size, theme.background if marked else theme.ink, size)
    if shown.start:
        canvas.text(percent(float(weights[: shown.start].sum())), box.left, y - 2, theme.ink, 11.5)
        canvas.text("earlier", box.left, y + 15, theme.muted, 11.5)
    line = FRect(left, y + 2, advance * len(shown), 1.35 * size)
    painter.inputs.grid(line, "", (1, len(shown)), None, lambda _, at: painter.choose_query(shown.start + at))


def _heads(painter: ViewPainter, box: FRect) -> None:
    """A cell for each head, and the switch of the one that is on show."""
    canvas, theme, config, (layer, head) = painter.canvas, painter.theme, painter.config, painter.activations.head.place
    switch = partial(painter.switch_head, (layer, head))
    title = f"Head {head + 1} of block {layer + 1} is {'off' if _is_off(painter) else 'on'}"
    painter.inputs.switch(take(box, 26, 8), title, not _is_off(painter), switch, name="head")
    grid = FRect(box.left + 58, box.top, min(box.width - 58, 64 * config.heads), min(box.height, 32 * config.layers))
    for number, row in enumerate(stack(grid, config.layers)):
        if row.height > 12:
            canvas.text(f"block {number + 1}", box.left, row.centery, theme.muted, SMALL)
        for other, cell in enumerate(split(row, config.heads, gap=0)):
            off = (number, other) in painter.activations.inspection.ablated
            canvas.box(cell.inflate(-min(4, cell.width / 4), -min(4, cell.height / 4)), theme.control, 5)
            if cell.width > 22 and cell.height > 14:
                name = "off" if off else f"head {other + 1}" if cell.width > 54 else str(other + 1)
                canvas.text(name, *cell.center, theme.warning if off else theme.muted, 11.5, at=CENTRE)

    def choose(layer: int, head: int) -> None:
        painter.selection.head, painter.selection.cell = (layer, head), None

    painter.inputs.grid(grid, "heads", (config.layers, config.heads), (layer, head), choose)


def _predictions(painter: ViewPainter, box: FRect) -> None:
    activations = painter.activations
    columns = {"What comes next, as on the board": activations.probs}
    if activations.inspection.ablated:
        columns = {"With every head": activations.intact, "Now": activations.probs}
    for column, (name, probs) in zip(split(box, len(columns), gap=24), columns.items(), strict=True):
        painter.note(column, name, strong=True)
        painter.bars(column, painter.writer.sampling_probs(probs), count=4, height=24)
