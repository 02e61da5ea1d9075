"""The likeliest next words, branching from the caret."""

from collections.abc import Sequence

import numpy as np
from pygame import FRect

from galton.board.bins import Bins
from galton.draw.canvas import SMALL, Canvas
from galton.draw.lettering import percent
from galton.draw.theme import Colour, mix
from galton.writing.next_words import NextWord
from galton_model.text.cleaning import sign

# In sizes of the page's type:
PITCH = 1.2  # from one word to the next
REACH = 1.7  # from the caret to the words
WORD_SIZE = 0.92

PERCENTAGE_ROOM = 56.0


def branch_boxes(canvas: Canvas, words: Sequence[NextWord], caret: FRect, room: FRect, size: float) -> list[FRect]:
    """Place the words below the caret: to its right, or else its left. Those that fall below `room` are left out."""
    width = max(canvas.measure(_shown(word), WORD_SIZE * size, "serif") for word in words) + PERCENTAGE_ROOM
    height = PITCH * size
    left = caret.left + REACH * size
    if left + width > room.right + 20:
        left = max(room.left, caret.left - REACH * size - width + 12)
    top = caret.bottom + 0.35 * size
    count = min(len(words), int((room.bottom + 8 - top) / height))
    return [FRect(left, top + number * height, width, height) for number in range(count)]


def paint_branches(
    canvas: Canvas, words: Sequence[NextWord], boxes: Sequence[FRect], caret: FRect, bins: Bins, chosen: int | None
) -> None:
    """Paint each word in the colour of the bin that begins it, on a branch that is thicker the likelier it is."""
    theme = canvas.theme
    for number in reversed(range(min(len(words), len(boxes)))):  # the likeliest on top
        word = words[number]
        box = boxes[number]
        initial = word.addition.lstrip(" ")[0]
        bin = int(bins.of[bins.characters.index(initial)])
        colour = mix(theme.of_bin(bin, len(bins)), theme.ink, 0.9 if number == chosen else 0.15)
        _paint_branch(canvas, caret, box, colour, thickness=1 + 2.4 * word.chance**0.5)
        if number == chosen:
            canvas.box(box, theme.control, radius=7)
        size = WORD_SIZE * box.height / PITCH
        width = canvas.text(_shown(word), box.left + 6, box.centery - 1, colour, size, "serif")
        canvas.text(percent(word.chance), box.left + 15 + width, box.centery + 1, theme.muted, SMALL - 1)


def _paint_branch(canvas: Canvas, caret: FRect, box: FRect, colour: Colour, thickness: float) -> None:
    """Draw a quarter turn from under the caret to the near side of `box`."""
    turn = np.linspace(0, np.pi / 2, 14)
    top = caret.bottom + 2
    end = box.left - 4 if box.left > caret.left else box.right
    x = caret.left + 0.8 + (end - caret.left) * (1 - np.cos(turn)) ** 1.8
    y = top + (box.centery - top) * np.sin(turn) ** 0.8
    canvas.curve(x, y, colour, thickness)


def _shown(word: NextWord) -> str:
    return "new line" if word.word == "\n" else sign(word.word)
