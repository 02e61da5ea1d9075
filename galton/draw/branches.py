"""The likeliest next words, branching from the caret."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from galton.board.bins import Bins
from galton.draw.canvas import SMALL, Canvas
from galton.draw.lettering import percent
from galton.draw.theme import mix
from galton.writing.next_words import NextWord
from galton_model.text.cleaning import sign

PITCH, REACH = 1.2, 1.7  # from one word to the next, and from the caret to the words, in sizes of the page's type


def branch_boxes(canvas: Canvas, words: Sequence[NextWord], caret: FRect, room: FRect, size: float) -> list[FRect]:
    """Below the caret and to its right, or its left where there is no room. Those below `room` are left out."""
    width = max(canvas.measure(_shown(word), 0.92 * size, "serif") for word in words) + 56
    height = PITCH * size
    left = caret.left + REACH * size
    left = left if left + width <= room.right + 20 else max(room.left, caret.left - REACH * size - width + 12)
    top = caret.bottom + 0.35 * size
    return [FRect(left, top + number * height, width, height) for number in range(len(words))][
        : max(0, int((room.bottom + 8 - top) / height))
    ]


def paint_branches(
    canvas: Canvas, words: Sequence[NextWord], boxes: Sequence[FRect], caret: FRect, bins: Bins, chosen: int | None
) -> None:
    """Each in the colour of the bin that begins it, and the likelier the thicker."""
    theme, turn = canvas.theme, np.linspace(0, np.pi / 2, 14)
    for number, (word, box) in reversed(list(enumerate(zip(words, boxes, strict=False)))):
        bin = int(bins.of[bins.characters.index(word.addition.lstrip(" ")[0])])
        colour = mix(theme.of_bin(bin, len(bins)), theme.ink, 0.9 if number == chosen else 0.15)
        y = caret.bottom + 2
        end = box.left - 4 if box.left > caret.left else box.right
        xs = caret.left + 0.8 + (end - caret.left) * (1 - np.cos(turn)) ** 1.8
        canvas.curve(xs, y + (box.centery - y) * np.sin(turn) ** 0.8, colour, 1 + 2.4 * word.chance**0.5)
        if number == chosen:
            canvas.box(box, theme.control, 7)
        width = canvas.text(_shown(word), box.left + 6, box.centery - 1, colour, 0.92 * box.height / PITCH, "serif")
        canvas.text(percent(word.chance), box.left + 15 + width, box.centery + 1, theme.muted, SMALL - 1)


def _shown(word: NextWord) -> str:
    return "new line" if word.word == "\n" else sign(word.word)
