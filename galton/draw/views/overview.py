"""The whole way in one picture: characters, their embeddings, the blocks and the softmax, which then sets the pegs.

Each row is one character's vector as it passes from left to right. The curves are attention, from the last row.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from pygame import FRect

from galton.draw.boxes import take, take_left
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.lettering import percent
from galton.draw.theme import Colour, mix
from galton.draw.views.painter import ViewPainter, around

ROW = 30.0
FEWEST_ROWS = 5
MOST_ROWS = 12
FAINTEST = 0.03  # of the attention weights that get a curve
CHANNELS = 12  # of each vector that are shown
LIKELIEST = 6
SOFTMAX_REACHED = 0.8  # of the way; the rest is from the softmax to the pegs
_EASE = (1 - np.cos(np.linspace(0, np.pi, 20))) / 2


def draw(painter: ViewPainter, box: FRect) -> None:
    activations = painter.activations
    head = take(box, 32, 22)
    notes = FRect(box.left, box.bottom - 58, box.width, 58)
    box.height -= notes.height + 18

    shown = around(activations.slot, len(activations.text), int(np.clip(box.height / ROW, FEWEST_ROWS, MOST_ROWS)))
    pitch = min(1.4 * ROW, box.height / len(shown))
    rows = {place: box.centery + (number - (len(shown) - 1) / 2) * pitch for number, place in enumerate(shown)}
    front = box.left + box.width * painter.selection.phase / SOFTMAX_REACHED
    diagram = _Diagram(painter, rows, front)

    letters = take_left(box, 36, 10)
    embeddings = take_left(box, 100, 0)
    blocks = take_left(box, box.width - 190, 44)
    softmax = box
    painter.canvas.rule(letters.right, diagram.newest_y - 1, blocks.right - letters.right, 2, painter.theme.line)
    diagram.draw_letters(letters)
    diagram.draw_embeddings(embeddings)
    diagram.draw_blocks(blocks, labels_y=head.bottom + 14)
    diagram.draw_softmax(softmax, source=blocks.right)
    if front < softmax.right:
        painter.canvas.disc(min(front, blocks.right), diagram.newest_y, 5, painter.theme.ball, halo=0.7)

    def add_button(left: float, width: float, title: str, view: str) -> None:
        painter.inputs.button(FRect(left, head.top, width, head.height), f"{title} ›", _opener(painter, view))

    def add_note(column: FRect, note: str) -> None:
        painter.inputs.words(FRect(column.left + 2, notes.top, column.width - 4, notes.height), note)

    column = letters.union(embeddings)
    add_button(column.left, column.width, "Embeddings", "embeddings")
    add_note(column, "Each stripe is a number: warm above 0, cool below.")
    column = FRect(blocks.left + 12, 0, blocks.width - 12, 0)
    half = (column.width - 6) / 2
    add_button(column.left, half, "Attention", "attention")
    add_button(column.right - half, half, f"Blocks ×{painter.config.layers}", "blocks")
    add_note(column, "In each block, the last character looks back along the orange curves, and its numbers change.")
    column = softmax.inflate(30, 0).move(-15, 0)
    add_button(column.left, column.width, "Softmax", "output")
    add_note(column, "Its last numbers become chances, which tilt the pegs.")
    for column, view in ((embeddings, "embeddings"), (blocks, "attention"), (softmax, "output")):
        painter.inputs.hotspot(column, _opener(painter, view))


def _opener(painter: ViewPainter, view: str) -> partial[None]:
    return partial(setattr, painter.selection, "view", view)


@dataclass(frozen=True)
class _Diagram:
    """The columns of the picture, which share their rows."""

    painter: ViewPainter
    rows: dict[int, float]  # the y of each place in the text that is shown
    front: float  # the x that the newest character has reached. What lies left of it is lit

    @property
    def newest_y(self) -> float:
        return self.rows[self.painter.activations.slot]

    def draw_letters(self, column: FRect) -> None:
        painter = self.painter
        for place, y in self.rows.items():
            ink = painter.theme.ink
            if place == painter.activations.slot:
                painter.canvas.box(FRect(column.centerx - 13, y - 13, 26, 26), ink, radius=5)
                ink = painter.theme.background
            painter.letter(painter.activations.text[place], column.centerx, y, ink, 19)

    def draw_embeddings(self, column: FRect) -> None:
        activations = self.painter.activations
        self._draw_vectors(column.inflate(-12, 0), depth=0)
        numbers = " ".join(f"{number:+.1f}" for number in activations.residuals[0, activations.slot, :3])
        y = max(self.rows.values()) + 22
        self.painter.canvas.text(f"{numbers} …", column.left + 6, y, self.painter.theme.ink, 11)

    def draw_blocks(self, box: FRect, labels_y: float) -> None:
        """Draw each block: its attention as curves, averaged over its heads, and then the vectors that leave it."""
        painter = self.painter
        layers = painter.config.layers
        for layer in range(layers):
            block = FRect(box.left + layer * box.width / layers, box.top, box.width / layers, box.height)
            width = min(48, 0.45 * block.width)
            vectors = FRect(block.right - width, block.top, width, block.height)
            left = block.left - 5 if layer == 0 else block.left  # the embeddings are inset
            weights = painter.activations.patterns[layer].mean(0)
            for place, y in self.rows.items():
                weight = float(weights[place])
                if weight > FAINTEST:
                    colour = self._lit(painter.theme.surprise, block.left, strength=0.25 + 2 * weight)
                    self._link((left, y), (vectors.left, self.newest_y), colour, thickness=0.8 + 4 * weight)
            self._draw_vectors(vectors, depth=layer + 1)
            if block.width > 46:
                painter.canvas.text(f"block {layer + 1}", vectors.centerx, labels_y, painter.theme.muted, 11, at=CENTRE)

    def draw_softmax(self, box: FRect, source: float) -> None:
        """Draw the likeliest characters, fanning out from the last vector, which ends at `source`."""
        painter = self.painter
        canvas = painter.canvas
        theme = painter.theme
        probs = painter.writer.sampling_probs(painter.activations.probs)
        tokens = np.argsort(-probs, kind="stable")[:LIKELIEST].tolist()
        pitch = min(36, (box.height - 24) / LIKELIEST)
        top = box.centery - pitch * (len(tokens) - 1) / 2
        canvas.text("after temperature", box.centerx, top - pitch * 0.85, theme.muted, 11, at=CENTRE)
        grown = float(np.clip((self.front - box.left) / box.width, 0, 1))
        for rank, token in enumerate(tokens):
            y = top + rank * pitch
            chance = float(probs[token])
            colour = self._lit(painter.colour(token), source)
            self._link((source, self.newest_y), (box.left - 4, y), colour, thickness=0.8 + 5 * chance)
            painter.letter(painter.name(token), box.left + 8, y, self._lit(theme.ink, source), 19)
            length = max(3, (box.width - 74) * grown * chance / probs.max())
            canvas.box(FRect(box.left + 24, y - 5, length, 10), colour, radius=4)
            canvas.text(percent(chance), box.right, y, self._lit(theme.ink, box.left), SMALL, at=RIGHT)

    def _draw_vectors(self, column: FRect, depth: int) -> None:
        """Draw each character's vector after so many blocks. Only the newest waits for the light to reach it."""
        painter = self.painter
        channels = CHANNELS if column.width > 60 else CHANNELS // 2
        vectors = painter.activations.residuals[depth, list(self.rows), :channels]
        limit = 1.4 * float(vectors.std()) + 1e-9
        for (place, y), vector in zip(self.rows.items(), vectors, strict=True):
            newest = place == painter.activations.slot
            strength = float(np.clip((self.front - column.left) / 30, 0, 1)) if newest else 0.6
            height = 22 if newest else 14
            cell = FRect(column.left, y - height / 2, column.width, height)
            painter.heat(cell, vector[None] * strength, limit)
            painter.canvas.outline(cell, painter.theme.ink if newest and strength else painter.theme.line)

    def _lit(self, colour: Colour, x: float, strength: float = 1) -> Colour:
        """The colour of something at `x`, which is dim until the front has passed it."""
        light = float(np.clip((self.front - x) / 50, 0.18, 1))
        return mix(self.painter.theme.panel, colour, min(1, strength) * light)

    def _link(self, start: tuple[float, float], end: tuple[float, float], colour: Colour, thickness: float) -> None:
        """Draw an S-curve that is level at both ends."""
        x = np.linspace(start[0], end[0], len(_EASE))
        y = start[1] + (end[1] - start[1]) * _EASE
        self.painter.canvas.curve(x, y, colour, thickness)
