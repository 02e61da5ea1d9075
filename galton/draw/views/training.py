"""A batch, its loss, and what one step of the optimiser does to it."""

from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import take
from galton.draw.canvas import SMALL
from galton.draw.lettering import percent
from galton.draw.views.painter import ViewPainter
from galton_model.text.cleaning import sign

LABELS = 58.0
NO_BATCH = "This model can't read any text that is at hand, so there is no batch to show."


def draw(painter: ViewPainter, box: FRect) -> None:
    step, selection, canvas, theme = painter.step, painter.selection, painter.canvas, painter.theme
    if isinstance(step, str):
        painter.inputs.words(box, step)
        return
    scored = np.array([[bool(target) for target in row] for row in step.targets])
    before, after = (-np.log(probs[scored].clip(1e-12)).mean() for probs in (step.before, step.after))
    head = take(box, 32, 8)
    canvas.text(f"Loss {before:.3f}, and after one step {after:.3f}", head.left, head.centery, theme.ink)
    another = partial(setattr, selection, "batch", selection.batch + 1)
    painter.inputs.button(FRect(head.right - 130, head.top, 130, 32), "Another batch", another)

    rows, columns = len(scored), min(scored.shape[1], int((box.width - LABELS) / 20))
    area = take(box, min(box.height - 46, 104 * rows), 6)
    cells = FRect(area.left + LABELS, area.top, min(area.width - LABELS, 60 * columns), area.height)
    pitch, tall = cells.width / columns, cells.height / rows
    for row in range(rows):
        top = cells.top + row * tall
        for label, y in (("input", top + 13), ("target", top + 33), ("chance", top + tall - 18)):
            canvas.text(label, area.left, y, theme.muted, 11.5)
        for column in range(columns):
            x = cells.left + (column + 0.5) * pitch
            painter.letter(step.inputs[row][column : column + 1], x, top + 13, theme.ink)
            painter.letter(step.targets[row][column], x, top + 33, theme.surprise)
            for side, probs, colour in ((-1, step.before, theme.muted), (0, step.after, theme.focus)):
                height = max(1.5, (tall - 56) * float(probs[row, column])) * bool(scored[row, column])
                canvas.box(FRect(x + side * 7 + 0.5, top + tall - 10 - height, 6, height), colour, 1)

    def choose(row: int, column: int) -> None:
        selection.place = row * columns + column

    at = row, column = divmod(selection.place % (rows * columns), columns)
    painter.inputs.grid(cells, "batch", (rows, columns), at, choose)
    if scored[at]:
        target, change = sign(step.targets[row][column]), f"{percent(step.before[at])} → {percent(step.after[at])}"
        painter.note(box, f"The chance of the right character, “{target}”:  {change}", strong=True)
    x = box.left + canvas.text("■ before the step     ", box.left, box.top + 9, theme.muted, SMALL)
    canvas.text("■ after it", x, box.top + 9, theme.focus, SMALL)
