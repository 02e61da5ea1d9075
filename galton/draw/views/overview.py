"""The whole way in one picture: characters, their embeddings, the blocks and the softmax, which then sets the pegs.

Each row is one character's vector as it passes from left to right. The curves are attention, from the last row.
"""

from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import take, take_left
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.lettering import percent
from galton.draw.theme import Colour, mix
from galton.draw.views.painter import ViewPainter, around

ROW, FEWEST_ROWS, MOST_ROWS = 30.0, 5, 12
CHANNELS = 12  # of each vector that are shown
LIKELIEST = 6
SOFTMAX_REACHED = 0.8  # of the way; the rest is from the softmax to the pegs
_EASE = (1 - np.cos(np.linspace(0, np.pi, 20))) / 2


def draw(painter: ViewPainter, box: FRect) -> None:
    activations, layers = painter.activations, painter.config.layers
    head, notes = take(box, 32, 22), FRect(box.left, box.bottom - 58, box.width, 58)
    box.height -= 76
    shown = around(activations.slot, len(activations.text), int(np.clip(box.height / ROW, FEWEST_ROWS, MOST_ROWS)))
    ys = box.centery + (np.arange(len(shown)) - (len(shown) - 1) / 2) * min(1.4 * ROW, box.height / len(shown))
    front = box.left + box.width * painter.selection.phase / SOFTMAX_REACHED  # what lies left of it is lit
    letters, embeddings = take_left(box, 36, 10), take_left(box, 100, 0)
    blocks, softmax = take_left(box, box.width - 190, 44), box
    home = float(ys[activations.slot - shown.start])
    painter.canvas.rule(letters.right, home - 1, blocks.right - letters.right, 2, painter.theme.line)
    for place, y in zip(shown, ys.tolist(), strict=True):
        last = place == activations.slot
        if last:
            painter.canvas.box(FRect(letters.centerx - 13, y - 13, 26, 26), painter.theme.ink, 5)
        painter.letter(
            activations.text[place], letters.centerx, y, painter.theme.background if last else painter.theme.ink, 19
        )
    _vectors(painter, embeddings.inflate(-12, 0), ys, 0, shown, front)
    numbers = " ".join(f"{number:+.1f}" for number in activations.residuals[0, activations.slot, :3])
    painter.canvas.text(f"{numbers} …", embeddings.left + 6, ys[-1] + 22, painter.theme.ink, 11)
    for layer in range(layers):
        gap = FRect(blocks.left + layer * blocks.width / layers, blocks.top, blocks.width / layers, blocks.height)
        strip = FRect(gap.right - min(48, 0.45 * gap.width), gap.top, min(48, 0.45 * gap.width), gap.height)
        for weight, y in zip(activations.patterns[layer].mean(0)[shown].tolist(), ys.tolist(), strict=True):
            if weight > 0.03:
                colour = _lit(painter, painter.theme.surprise, gap.left, front, 0.25 + 2 * weight)
                _link(painter, gap.left - 5 * (not layer), y, strip.left, home, colour, 0.8 + 4 * weight)
        _vectors(painter, strip, ys, layer + 1, shown, front)
        if gap.width > 46:
            painter.canvas.text(
                f"block {layer + 1}", strip.centerx, head.bottom + 14, painter.theme.muted, 11, at=CENTRE
            )
    _softmax(painter, softmax, blocks.right, home, front)
    if front < softmax.right:
        painter.canvas.disc(min(front, blocks.right), home, 5, painter.theme.ball, halo=0.7)
    attention = FRect(blocks.left + 12, 0, blocks.width - 12, 0)
    parts = [
        (letters.union(embeddings), "embeddings", "Embeddings", "Each stripe is a number: warm above 0, cool below."),
        (
            attention,
            "attention",
            "Attention",
            "In each block, the last character looks back along the orange curves, and its numbers change.",
        ),
        (attention, "blocks", f"Blocks ×{layers}", ""),
        (
            softmax.inflate(30, 0).move(-15, 0),
            "output",
            "Softmax",
            "Its last numbers become chances, which tilt the pegs.",
        ),
    ]
    for column, view, title, note in parts:
        width = (column.width - 6) / 2 if column is attention else column.width
        button = FRect(column.right - width if view == "blocks" else column.left, head.top, width, head.height)
        painter.inputs.button(button, f"{title} ›", partial(setattr, painter.selection, "view", view))
        painter.inputs.words(FRect(column.left + 2, notes.top, column.width - 4, notes.height), note)
    for column, view in ((embeddings, "embeddings"), (blocks, "attention"), (softmax, "output")):
        painter.inputs.hotspot(column, partial(setattr, painter.selection, "view", view))


def _lit(painter: ViewPainter, colour: Colour, x: float, front: float, strength: float = 1) -> Colour:
    return mix(painter.theme.panel, colour, min(1, strength) * float(np.clip((front - x) / 50, 0.18, 1)))


def _link(painter: ViewPainter, x0: float, y0: float, x1: float, y1: float, colour: Colour, thickness: float) -> None:
    painter.canvas.curve(np.linspace(x0, x1, len(_EASE)), y0 + (y1 - y0) * _EASE, colour, thickness)


def _vectors(
    painter: ViewPainter, column: FRect, ys: np.typing.NDArray[np.float64], depth: int, shown: range, front: float
) -> None:
    """Earlier characters passed through before, so only the last one's vector waits for the light."""
    vectors = painter.activations.residuals[depth, shown, : CHANNELS if column.width > 60 else CHANNELS // 2]
    for place, vector, y in zip(shown, vectors, ys.tolist(), strict=True):
        last = place == painter.activations.slot
        strength = float(np.clip((front - column.left) / 30, 0, 1)) if last else 0.6
        cell = FRect(column.left, y - (11 if last else 7), column.width, 22 if last else 14)
        painter.heat(cell, vector[None] * strength, 1.4 * float(vectors.std()) + 1e-9)
        painter.canvas.outline(cell, painter.theme.ink if last and strength else painter.theme.line)


def _softmax(painter: ViewPainter, box: FRect, source: float, home: float, front: float) -> None:
    probs = painter.writer.sampling_probs(painter.activations.probs)
    tokens, pitch = np.argsort(-probs, kind="stable")[:LIKELIEST].tolist(), min(36, (box.height - 24) / LIKELIEST)
    top = box.centery - pitch * (len(tokens) - 1) / 2
    painter.canvas.text("after temperature", box.centerx, top - pitch * 0.85, painter.theme.muted, 11, at=CENTRE)
    grown = float(np.clip((front - box.left) / box.width, 0, 1))
    for rank, token in enumerate(tokens):
        y, chance, colour = top + rank * pitch, float(probs[token]), _lit(painter, painter.colour(token), source, front)
        _link(painter, source, home, box.left - 4, y, colour, 0.8 + 5 * chance)
        painter.letter(painter.name(token), box.left + 8, y, _lit(painter, painter.theme.ink, source, front), 19)
        painter.canvas.box(
            FRect(box.left + 24, y - 5, max(3, (box.width - 74) * grown * chance / probs.max()), 10), colour, 4
        )
        painter.canvas.text(
            percent(chance), box.right, y, _lit(painter, painter.theme.ink, box.left, front), SMALL, at=RIGHT
        )
