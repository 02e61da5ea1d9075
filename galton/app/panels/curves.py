"""The losses of a run, falling past the levels that counting alone reaches."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pygame import FRect

from galton.app.training_job import Point
from galton.draw.boxes import take
from galton.draw.canvas import RIGHT, SMALL, Canvas
from galton.draw.theme import Colour
from galton.writing.modes import mode_losses
from galton.writing.writer import bins_for
from galton_model.card import Card

LABEL_OFFSETS = -9, 9  # the first level is named above its line, and the second below


class Curve(NamedTuple):
    name: str
    colour: Colour
    points: list[tuple[float, float]]  # a share of the run, and the loss there
    figure: float | None = None  # for the key, instead of the last loss


def draw_curves(canvas: Canvas, box: FRect, points: list[Point], card: Card, saved_loss: float | None) -> None:
    """Draw the losses so far. Once a model is saved, the figure for the unseen part is its own, not the last step's."""
    theme = canvas.theme
    levels = _levels(card)
    learned = [(point.share, point.loss) for point in points if point.loss]
    unseen = [(point.share, point.held_out) for point in points if point.held_out]
    canvas.text("How surprised it is by your text, in bits", box.left, take(box, 18, 4).centery, theme.muted, SMALL)
    ground = take(box, box.height - 24, 6)
    canvas.box(ground, theme.background, 8)
    plot = ground.inflate(-20, -22)
    losses = list(levels.values()) + [loss for _, loss in learned + unseen]
    least = min(losses, default=1.0) - 0.05
    most = max(losses, default=1.0) + 0.15

    def y_of(loss: float) -> float:
        return plot.bottom - plot.height * (loss - least) / (most - least)

    for loss in levels.values():
        for dash in np.arange(plot.left, plot.right - 3, 7).tolist():
            canvas.rule(dash, y_of(loss), 3, 1, theme.faded(theme.muted, 0.6))
    key_left = box.left
    curves = (
        Curve("learned part", theme.of_bin(1, 8), learned),
        Curve("unseen part", theme.surprise, unseen, saved_loss),
    )
    for curve in curves:
        if not curve.points:
            continue
        x = np.array([plot.left + share * plot.width for share, _ in curve.points])
        y = np.array([y_of(loss) for _, loss in curve.points])
        canvas.curve(x, y, curve.colour, 1.6)
        canvas.disc(x[-1], y[-1], 3, curve.colour)
        _, last_loss = curve.points[-1]
        key = f"● {curve.name} {in_bits(curve.figure or last_loss)}"
        key_left += 18 + canvas.text(key, key_left, box.centery, curve.colour, SMALL)
    for (name, loss), offset in zip(levels.items(), LABEL_OFFSETS, strict=False):
        label = f"{name} {in_bits(loss)}"
        tag = FRect(0, 0, canvas.measure(label, 11) + 8, 14).move_to(midright=(plot.right + 4, y_of(loss) + offset))
        canvas.box(tag, theme.background, 3)
        canvas.text(label, plot.right, tag.centery, theme.muted, 11, at=RIGHT)


def in_bits(loss: float) -> str:
    return f"{loss / math.log(2):.2f}"


@lru_cache(maxsize=1)
def _levels(card: Card) -> dict[str, float]:
    losses = mode_losses(card, bins_for(card, "folded"))
    return {mode: loss for mode, loss in losses.items() if mode in ("letters", "pairs")}
