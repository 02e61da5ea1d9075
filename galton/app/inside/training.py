"""A batch, its loss, and what one step of the optimiser does to it."""

from functools import partial

import numpy as np
from pygame import FRect

from galton.app.boxes import take
from galton.app.inside.look import Look
from galton.draw.canvas import SMALL
from galton.draw.fonts import sign
from galton.draw.lettering import percent

LABELS = 58.0


def draw(look: Look, box: FRect) -> None:
    step, picks, canvas, theme = look.insight.step, look.picks, look.canvas, look.theme
    if step is None:
        look.widgets.words(box, "This model can't read any text that is at hand, so there is no batch to show.")
        return
    scored = np.array([[bool(target) for target in row] for row in step.targets])
    before, after = (-np.log(chances[scored].clip(1e-12)).mean() for chances in (step.before, step.after))
    head = take(box, 32, 8)
    canvas.text(f"Loss {before:.3f}, and after one step {after:.3f}", head.left, head.centery, theme.ink)
    another = partial(setattr, picks, "batch", picks.batch + 1)
    look.widgets.button(FRect(head.right - 130, head.top, 130, 32), "Another batch", another)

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
            look.letter(step.inputs[row][column : column + 1], x, top + 13, theme.ink)
            look.letter(step.targets[row][column], x, top + 33, theme.surprise)
            for side, chances, colour in ((-1, step.before, theme.muted), (0, step.after, theme.focus)):
                height = max(1.5, (tall - 56) * float(chances[row, column])) * bool(scored[row, column])
                canvas.box(FRect(x + side * 7 + 0.5, top + tall - 10 - height, 6, height), colour, 1)

    def choose(row: int, column: int) -> None:
        picks.place = row * columns + column

    at = row, column = divmod(picks.place % (rows * columns), columns)
    look.widgets.grid(cells, "batch", (rows, columns), at, choose)
    if scored[at]:
        target, change = sign(step.targets[row][column]), f"{percent(step.before[at])} → {percent(step.after[at])}"
        look.note(box, f"The chance of the right character, “{target}”:  {change}", strong=True)
    x = box.left + canvas.text("■ before the step     ", box.left, box.top + 9, theme.muted, SMALL)
    canvas.text("■ after it", x, box.top + 9, theme.focus, SMALL)
