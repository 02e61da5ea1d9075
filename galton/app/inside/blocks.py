"""One vector's way through a block, and the prediction as it forms from block to block."""

import numpy as np
from pygame import FRect

from galton.app.boxes import split, stack, take
from galton.app.inside.look import Look
from galton.draw.canvas import SMALL
from galton.draw.lettering import percent

STAGES = {
    "x": "The vector comes in",
    "normed": "Layer norm{shift}",
    "attended": "What attention found",
    "middle": "Added to the vector",
    "renormed": "Layer norm again",
    "active": "Feed-forward: four times as wide, and cut off at zero",
    "thought": "Narrowed again",
    "out": "Added to the vector, which goes on",
}


def draw(look: Look, box: FRect) -> None:
    insight, config = look.insight, look.config
    layer = min(look.picks.layer, config.layers - 1)
    side = FRect(box.right - 220, box.top, 220, box.height)
    box.width -= 248
    look.note(box, f"Block {layer + 1} of {config.layers}", strong=True)
    height = min(28.0, box.height / len(STAGES) - 27)
    for stage, label in STAGES.items():
        label = label.format(shift="" if config.plain else ", with a share of its neighbour")
        look.strip(box, label, insight.stream[stage][layer], "stream" * (stage == "x"), height)
    _predictions(look, side, layer)


def _predictions(look: Look, box: FRect, layer: int) -> None:
    lens = look.insight.lens
    look.note(box, "If it stopped there, it would say", strong=True)
    box.height = min(box.height, 66 * len(lens))
    for depth, (row, chances) in enumerate(zip(stack(box, len(lens)), lens, strict=True)):
        row.inflate_ip(-16, -6)
        if row.height > 38:
            look.note(row, f"after block {depth}" if depth else "before any block")
        for cell, number in zip(split(row, 3), np.argsort(-chances)[:3].tolist(), strict=False):
            y = cell.top + min(9, cell.height / 2)
            look.letter(look.name(number), cell.left + 6, y, look.theme.ink)
            look.canvas.text(percent(chances[number]), cell.left + 17, y, look.theme.muted, SMALL - 1)
            if cell.height > 24:
                bar = FRect(cell.left, y + 12, max(3, cell.width * chances[number]), 4)
                look.canvas.box(bar, look.colour(number), 2)

    def choose(layer: int, column: int) -> None:
        look.picks.layer = layer

    take(box, box.height / len(lens), 0)
    look.widgets.grid(box, "depth", (look.config.layers, 1), (layer, 0), choose)
