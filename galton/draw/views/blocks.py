"""One vector's way through a block, and the prediction as it forms from block to block."""

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, stack, take
from galton.draw.canvas import SMALL
from galton.draw.lettering import percent
from galton.draw.views.painter import ViewPainter

STAGES = {
    "block_in": "The vector comes in",
    "attention_in": "Layer norm{shift}",
    "attention_out": "What attention found",
    "middle": "Added to the vector",
    "mlp_in": "Layer norm again",
    "mlp_hidden": "Feed-forward: four times as wide, and cut off at zero",
    "mlp_out": "Narrowed again",
    "block_out": "Added to the vector, which goes on",
}


def draw(painter: ViewPainter, box: FRect) -> None:
    activations = painter.activations
    config = painter.config
    layer = min(painter.selection.layer, config.layers - 1)
    side = FRect(box.right - 220, box.top, 220, box.height)
    box.width -= side.width + 28
    painter.note(box, f"Block {layer + 1} of {config.layers}", strong=True)
    height = min(28.0, box.height / len(STAGES) - 27)
    shift = "" if config.plain else ", with a share of its neighbour"
    for stage, label in STAGES.items():
        name = "stream" if stage == "block_in" else ""  # Tab stops at only the first
        painter.strip(box, label.format(shift=shift), activations.stream[stage][layer], name, height)
    _draw_predictions(painter, side, layer)


def _draw_predictions(painter: ViewPainter, box: FRect, layer: int) -> None:
    """Draw the logit lens: the three likeliest characters before any block, and after each."""
    lens = painter.activations.logit_lens
    painter.note(box, "If it stopped there, it would say", strong=True)
    box.height = min(box.height, 66 * len(lens))
    for depth, (row, probs) in enumerate(zip(stack(box, len(lens)), lens, strict=True)):
        row.inflate_ip(-16, -6)
        if row.height > 38:
            painter.note(row, f"after block {depth}" if depth else "before any block")
        for cell, token in zip(split(row, 3), np.argsort(-probs)[:3].tolist(), strict=False):
            y = cell.top + min(9, cell.height / 2)
            painter.letter(painter.name(token), cell.left + 6, y, painter.theme.ink)
            painter.canvas.text(percent(probs[token]), cell.left + 17, y, painter.theme.muted, SMALL - 1)
            if cell.height > 24:
                bar = FRect(cell.left, y + 12, max(3, cell.width * probs[token]), 4)
                painter.canvas.box(bar, painter.colour(token), radius=2)

    def choose(layer: int, column: int) -> None:
        painter.selection.layer = layer

    take(box, box.height / len(lens), 0)  # the first row is no block
    painter.inputs.grid(box, "depth", (painter.config.layers, 1), (layer, 0), choose)
