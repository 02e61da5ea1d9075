"""A line to share: large type, or a chat in bubbles, over a stem for each character."""

import re

import numpy as np
from pygame import FRect

from galton.draw.theme import mix
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.vector.canvas import TOP, VectorCanvas, measure
from galton.export.vector.figures import curves, rounded_box
from galton.export.vector.typesetting import fitted, least_expected, word_surprise, words_of, wrapped_lines

KEY = "A stem for each character: the taller, the less it was expected."
_MESSAGE = re.compile(r"^([^\W\d][\w.'’-]{0,19}(?: [\w.'’-]{1,19}){0,2}):(?: +|\n)(?=\S)", re.MULTILINE)
BUBBLE, PADDING, LEADING = 0.8, 0.62, 1.25  # the widest bubble's share of the card; ems; ems


def draw(canvas: VectorCanvas, box: FRect, material: Material) -> None:
    (drops,), band = material.drops, min(0.17 * box.height, 150)
    _stems(canvas, FRect(box.left, box.bottom - band, box.width, band), drops)
    above = FRect(box.topleft, (box.width, box.height - 1.25 * band))
    before, *rest = _MESSAGE.split(material.text.strip())
    if rest and not before:
        _chat(canvas, above, [(name, " ".join(said.split())) for name, said in zip(rest[::2], rest[1::2], strict=True)])
    else:
        _quote(canvas, above, drops)


def _quote(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    words, theme = words_of(drops.text), canvas.theme
    marked = least_expected(word_surprise(words, drops.surprise), 0.15) & (canvas.design.variation // 2 % 2 == 0)
    faces = [canvas.emphasis if mark else canvas.face for mark in marked]
    widths = [measure(word.text, 1, face) for word, face in zip(words, faces, strict=True)]
    gaps = [0.26 * word.spaced for word in words]
    size, rows = fitted(words, widths, gaps, [LEADING] * len(words), (box.width, 0.92 * box.height), 112, 1.5)
    for row in rows:
        baseline = box.centery + size * (row.top + 0.9 - (rows[-1].top + LEADING) / 2)
        indent = (box.width - size * row.width) * (row.rtl if canvas.design.variation % 2 else 0.5)
        for index, left in zip(row.words, row.lefts, strict=True):
            colour = theme.surprise if marked[index] else theme.ink
            canvas.text(words[index].text, box.left + indent + size * left, baseline, size, colour, faces[index])


def _chat(canvas: VectorCanvas, box: FRect, messages: list[tuple[str, str]]) -> None:
    """The second speaker is on the right. A name stands above each run of messages."""
    theme, face, size = canvas.theme, canvas.face, 66.0
    names = [*dict.fromkeys(name for name, _ in messages)]
    heads = [0.8 * (number == 0 or messages[number - 1][0] != name) for number, (name, _) in enumerate(messages)]
    while True:
        wrapped = [wrapped_lines(said, face, BUBBLE * box.width / size - 2 * PADDING) for _, said in messages]
        height = size * (sum(heads) + sum(LEADING * len(rows) + PADDING + 0.22 for rows in wrapped))
        if height <= box.height and all(measure(name, 0.46 * size) < BUBBLE * box.width for name in names):
            break
        size *= max(0.7, min(0.96, (box.height / height) ** 0.5))
    y = box.centery - height / 2
    for (name, _), head, rows in zip(messages, heads, wrapped, strict=True):
        speaker = names.index(name)
        right, colour = speaker % 2, canvas.shade((0.14 + 0.47 * speaker + 0.17 * canvas.design.variation) % 1)
        width = max(measure(row, size, face) for row in rows) + 2 * PADDING * size
        bubble = FRect(
            box.left + right * (box.width - width), y + head * size, width, size * (LEADING * len(rows) + PADDING)
        )
        if head:
            x = box.left + right * box.width + (0.5 - right) * 0.6 * size
            canvas.text(name, x, bubble.top - 0.2 * size, 0.46 * size, colour, "sans", right)
        wide, tail = min(0.8 * size, width / 2), 0.12 * size
        shape = rounded_box(bubble, (tail, wide, wide, wide) if right else (wide, tail, wide, wide))
        if canvas.design.pens:
            canvas.stroke(shape, colour, canvas.nib, level=TOP)
        else:
            canvas.fill(shape, mix(theme.background, colour, 0.2))
        for number, row in enumerate(rows):
            baseline = bubble.top + size * (PADDING / 2 + LEADING * number + 0.9)
            canvas.text(row, bubble.left + PADDING * size, baseline, size, theme.ink, face)
        y = bubble.bottom + 0.22 * size


def _stems(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    """Each leans towards its ball's bin, and has that bin's colour. A space leaves a gap."""
    shown = np.array([not character.isspace() for character in drops.text])
    pitch = min(0.94 * box.width / len(drops), 22)
    hues, rarity = (drops.landed / (len(drops.bins) - 1))[shown], np.minimum(1, drops.surprise[shown] / 11) ** 0.7
    roots = box.centerx + pitch * (np.flatnonzero(shown) - (len(drops) - 1) / 2) + 1j * box.bottom
    heights, weight = (box.height - 6) * (0.1 + 0.9 * rarity), np.clip(pitch / 7, 0.55, 1.5)
    tips = roots + heights * (0.36 * (hues - 0.5) - 1j)
    stems = curves(np.column_stack([roots, roots - 0.6j * heights, tips]))
    canvas.stroke(stems, hues, canvas.nib if canvas.design.pens else weight)
    canvas.dots(tips, weight * (1.1 + 2.6 * rarity), hues)
