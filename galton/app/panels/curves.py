"""The losses of a run, falling past the levels that counting alone reaches."""

import math
from functools import lru_cache

import numpy as np
from pygame import FRect

from galton.app.training_job import Point
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL, Canvas
from galton.writing.modes import mode_losses
from galton.writing.writer import bins_for
from galton_model.card import Card


def draw_curves(canvas: Canvas, box: FRect, points: list[Point], card: Card, saved_loss: float | None) -> None:
    """Draw the losses so far. Once a model is saved, the figure for the unseen part is its own, not the last step's."""
    theme, levels = canvas.theme, _levels(card)
    curves = {
        "learned part": (theme.of_bin(1, 8), [(point.share, point.loss) for point in points if point.loss]),
        "unseen part": (theme.surprise, [(point.share, point.held_out) for point in points if point.held_out]),
    }
    canvas.text("How surprised it is by your text, in bits", box.left, take(box, 18, 4).centery, theme.muted, SMALL)
    plot = take(box, box.height - 24, 6)
    canvas.box(plot, theme.background, 8)
    plot = plot.inflate(-20, -22)
    losses = [*levels.values(), *(loss for _, curve in curves.values() for _, loss in curve)] or [1.0]
    least, most = min(losses) - 0.05, max(losses) + 0.15

    def height(loss: float) -> float:
        return plot.bottom - plot.height * (loss - least) / (most - least)

    for loss in levels.values():
        for x in np.arange(plot.left, plot.right - 3, 7).tolist():
            canvas.rule(x, height(loss), 3, 1, theme.faded(theme.muted, 0.6))
    left = box.left
    for name, (colour, curve) in curves.items():
        if curve:
            x, y = np.array([(plot.left + share * plot.width, height(loss)) for share, loss in curve]).T
            canvas.curve(x, y, colour, 1.6)
            canvas.disc(x[-1], y[-1], 3, colour)
            figure = saved_loss if saved_loss and name == "unseen part" else curve[-1][1]
            left += 18 + canvas.text(f"● {name} {figure / math.log(2):.2f}", left, box.centery, colour, SMALL)
    for (name, loss), side in zip(levels.items(), (-9, 9), strict=False):
        label = f"{name} {loss / math.log(2):.2f}"
        ground = FRect(0, 0, canvas.measure(label, 11) + 8, 14).move_to(midright=(plot.right + 4, height(loss) + side))
        canvas.box(ground, theme.background, 3)
        canvas.text(label, plot.right, ground.centery, theme.muted, 11, at=RIGHT)


@lru_cache(maxsize=1)
def _levels(card: Card) -> dict[str, float]:
    return {
        mode: loss for mode, loss in mode_losses(card, bins_for(card, "folded")).items() if mode in ("letters", "pairs")
    }
