"""A batch, its loss, and what one step of the optimiser does to it."""

from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import take
from galton.draw.canvas import SMALL
from galton.draw.lettering import percent
from galton.draw.views.painter import ViewPainter
from galton_model.activations import TrainingStep
from galton_model.text.cleaning import sign

LABELS = 58.0
NO_BATCH = "This model can't read any text that is at hand, so there is no batch to show."


def draw(painter: ViewPainter, box: FRect) -> None:
    canvas = painter.canvas
    theme = painter.theme
    step = painter.step
    selection = painter.selection
    if isinstance(step, str):
        painter.inputs.words(box, step)
        return
    scored = np.array([[bool(target) for target in row] for row in step.targets])
    loss_before = -np.log(step.before[scored].clip(1e-12)).mean()
    loss_after = -np.log(step.after[scored].clip(1e-12)).mean()
    head = take(box, 32, 8)
    canvas.text(f"Loss {loss_before:.3f}, and after one step {loss_after:.3f}", head.left, head.centery, theme.ink)
    another = partial(setattr, selection, "batch", selection.batch + 1)
    painter.inputs.button(FRect(head.right - 130, head.top, 130, 32), "Another batch", another)

    area = take(box, min(box.height - 46, 104 * len(step.targets)), 6)
    row, column = _draw_batch(painter, area, step)
    if target := step.targets[row][column]:
        change = f"{percent(step.before[row, column])} → {percent(step.after[row, column])}"
        painter.note(box, f"The chance of the right character, “{sign(target)}”:  {change}", strong=True)
    width = canvas.text("■ before the step     ", box.left, box.top + 9, theme.muted, SMALL)
    canvas.text("■ after it", box.left + width, box.top + 9, theme.focus, SMALL)


def _draw_batch(painter: ViewPainter, box: FRect, step: TrainingStep) -> tuple[int, int]:
    """Draw each input, its target and the target's chances. Return the row and column that are picked."""
    canvas = painter.canvas
    theme = painter.theme
    rows = len(step.targets)
    columns = min(len(step.targets[0]), int((box.width - LABELS) / 20))
    cells = FRect(box.left + LABELS, box.top, min(box.width - LABELS, 60 * columns), box.height)
    pitch = cells.width / columns
    row_height = cells.height / rows
    for row in range(rows):
        top = cells.top + row * row_height
        bottom = top + row_height
        for label, y in (("input", top + 13), ("target", top + 33), ("chance", bottom - 18)):
            canvas.text(label, box.left, y, theme.muted, 11.5)
        for column in range(columns):
            x = cells.left + (column + 0.5) * pitch
            target = step.targets[row][column]
            painter.letter(step.inputs[row][column : column + 1], x, top + 13, theme.ink)
            painter.letter(target, x, top + 33, theme.surprise)
            if not target:
                continue
            for left, probs, colour in ((x - 6.5, step.before, theme.muted), (x + 0.5, step.after, theme.focus)):
                height = max(1.5, (row_height - 56) * float(probs[row, column]))
                canvas.box(FRect(left, bottom - 10 - height, 6, height), colour, radius=1)

    def choose(row: int, column: int) -> None:
        painter.selection.place = row * columns + column

    chosen = divmod(painter.selection.place % (rows * columns), columns)
    painter.inputs.grid(cells, "batch", (rows, columns), chosen, choose)
    return chosen
