"""A line to share: large type, or a chat in bubbles, over a stem for each character."""

import re
from itertools import batched
from typing import NamedTuple

import numpy as np
from pygame import FRect

from galton.draw.theme import Colour, mix
from galton.export.poster.conversation import LABEL_END, OWN_NAMES
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.material import Material
from galton.export.poster.styles.parts import varied
from galton.export.vector.canvas import LEFT, RIGHT, TOP, VectorCanvas, measure
from galton.export.vector.figures import curves, rounded_box
from galton.export.vector.typesetting import (
    Typesetter,
    least_expected,
    word_spaces,
    word_surprise,
    words_of,
    wrapped_lines,
)

KEY = "A stem for each character: the taller, the less it was expected."
_SPEAKER = re.compile(
    rf"^(?:([^\W\d][\w.'’-]{{0,19}}(?: [\w.'’-]{{1,19}}){{0,2}}):(?: +|\n)|([^\n]+?){LABEL_END})(?=\S)", re.MULTILINE
)

STEMS_SHARE = 0.17  # of the card's height
TALLEST_STEMS = 150
WIDEST_PITCH = 22  # from one stem to the next
FULL_SURPRISE = 11  # bits at which a stem has its full height
MARKED_SHARE = 0.15  # of the words, at most, are set as surprising
LARGEST_QUOTE = 112  # the size of its type
LARGEST_CHAT = 66.0
WIDEST_BUBBLE = 0.8  # of the card's width
OWN_HUE = 0.7  # along the ramp, where the bundled ones are warm, as typed text is
# In ems:
LEADING = 1.25
ASCENT = 0.9  # from the top of a row to its baseline
PADDING = 0.62  # at each side of a bubble, and half as much above and below
BUBBLE_GAP = 0.22
NAME_SIZE = 0.46
NAME_ROOM = 0.8


class _Message(NamedTuple):
    name: str
    said: str
    headed: bool  # it begins a run of one speaker's messages, so their name stands above it


class _Seat(NamedTuple):
    """Where a speaker's bubbles are."""

    on_right: bool
    hue: float  # along the ramp


def draw(canvas: VectorCanvas, box: FRect, material: Material, variation: int) -> None:
    (drops,) = material.drops
    band = min(STEMS_SHARE * box.height, TALLEST_STEMS)
    _draw_stems(canvas, FRect(box.left, box.bottom - band, box.width, band), drops)
    above = FRect(box.topleft, (box.width, box.height - 1.25 * band))
    if messages := _messages(material.text):
        names = list(dict.fromkeys(message.name for message in messages))
        seats = _seats_as_in_window(names) if LABEL_END in material.text else _seats_by_turns(names)
        _set_chat(canvas, above, messages, seats, variation)
    else:
        _set_quote(canvas, above, drops, variation)


def _messages(text: str) -> list[_Message]:
    """Split a chat into its messages. Any other text has none."""
    before, *rest = _SPEAKER.split(text.strip())
    if before:
        return []
    messages: list[_Message] = []
    for plain_name, marked_name, said in batched(rest, 3, strict=True):
        name = plain_name or marked_name
        headed = not messages or messages[-1].name != name
        messages.append(_Message(name, " ".join(said.split()), headed))
    return messages


def _seats_by_turns(names: list[str]) -> dict[str, _Seat]:
    """Put every second speaker on the right, each about half the ramp from the last."""
    return {name: _Seat(number % 2 == 1, 0.14 + 0.47 * number) for number, name in enumerate(names)}


def _seats_as_in_window(names: list[str]) -> dict[str, _Seat]:
    """Put the user on the right, or without them every second speaker, and spread all evenly along the ramp."""
    own = next((name for name in reversed(OWN_NAMES) if name in names), None)
    seats = {}
    for number, name in enumerate(sorted(names, key=lambda name: name != own)):
        on_right = name == own if own else number % 2 == 1
        seats[name] = _Seat(on_right, OWN_HUE + number / len(names))
    return seats


def _set_quote(canvas: VectorCanvas, box: FRect, drops: DropArrays, variation: int) -> None:
    centred = varied((True, False), variation)
    marks_surprises = varied((True, False), variation, every=2)
    words = words_of(drops.text)
    marked = least_expected(word_surprise(words, drops.surprise), MARKED_SHARE) & marks_surprises
    faces = [canvas.emphasis if mark else canvas.face for mark in marked]
    widths = [measure(word.text, 1, face) for word, face in zip(words, faces, strict=True)]
    typesetter = Typesetter(words, widths, word_spaces(words), heights=[LEADING] * len(words))
    size, rows = typesetter.fit((box.width, 0.92 * box.height), largest=LARGEST_QUOTE, keep_lines=1.5)
    for row in rows:
        baseline = box.centery + size * (row.top + ASCENT - rows[-1].bottom / 2)
        indent = row.indent(box.width - size * row.width, centred=centred)
        for index, left in zip(row.words, row.lefts, strict=True):
            colour = canvas.theme.surprise if marked[index] else canvas.theme.ink
            canvas.text(words[index].text, box.left + indent + size * left, baseline, size, colour, faces[index])


def _set_chat(
    canvas: VectorCanvas, box: FRect, messages: list[_Message], seats: dict[str, _Seat], variation: int
) -> None:
    """Set each message in a bubble."""
    size, height, wrapped = _fit_chat(canvas, box, messages)
    y = box.centery - height / 2
    for message, rows in zip(messages, wrapped, strict=True):
        on_right, hue = seats[message.name]
        colour = canvas.shade((hue + 0.17 * variation) % 1)
        width = max(measure(row, size, canvas.face) for row in rows) + 2 * PADDING * size
        left = box.left + (box.width - width) if on_right else box.left
        if message.headed:
            y += NAME_ROOM * size
        bubble = FRect(left, y, width, size * (LEADING * len(rows) + PADDING))
        if message.headed:
            x = box.left + box.width - 0.3 * size if on_right else box.left + 0.3 * size
            at = RIGHT if on_right else LEFT
            canvas.text(message.name, x, bubble.top - 0.2 * size, NAME_SIZE * size, colour, "sans", at=at)
        _draw_bubble(canvas, bubble, colour, corner=min(0.8 * size, width / 2), tail=0.12 * size, on_right=on_right)
        for number, row in enumerate(rows):
            baseline = bubble.top + size * (PADDING / 2 + LEADING * number + ASCENT)
            canvas.text(row, bubble.left + PADDING * size, baseline, size, canvas.theme.ink, canvas.face)
        y = bubble.bottom + BUBBLE_GAP * size


def _fit_chat(canvas: VectorCanvas, box: FRect, messages: list[_Message]) -> tuple[float, float, list[list[str]]]:
    """Shrink the type until the chat fits. Return its size, the chat's height, and the rows of each message."""
    widest = WIDEST_BUBBLE * box.width
    heads = sum(NAME_ROOM for message in messages if message.headed)
    size = LARGEST_CHAT
    while True:
        wrapped = [wrapped_lines(message.said, canvas.face, widest / size - 2 * PADDING) for message in messages]
        height = size * (heads + sum(LEADING * len(rows) + PADDING + BUBBLE_GAP for rows in wrapped))
        names_fit = all(measure(message.name, NAME_SIZE * size) < widest for message in messages)
        if height <= box.height and names_fit:
            return size, height, wrapped
        size *= max(0.7, min(0.96, (box.height / height) ** 0.5))


def _draw_bubble(
    canvas: VectorCanvas, bubble: FRect, colour: Colour, *, corner: float, tail: float, on_right: bool
) -> None:
    """Draw a round box, with the sharper radius `tail` at the bottom corner on its speaker's side."""
    radii = (tail, corner, corner, corner) if on_right else (corner, tail, corner, corner)
    shape = rounded_box(bubble, radii)
    if canvas.for_plotter:
        canvas.stroke(shape, colour, canvas.nib, level=TOP)
    else:
        canvas.fill(shape, mix(canvas.theme.background, colour, 0.2))


def _draw_stems(canvas: VectorCanvas, box: FRect, drops: DropArrays) -> None:
    """Draw a stem for each character but spaces. It leans towards its ball's bin, and has that bin's colour."""
    shown = np.flatnonzero([not character.isspace() for character in drops.text])
    pitch = min(0.94 * box.width / len(drops), WIDEST_PITCH)
    hues = drops.hues[shown]
    rarity = np.minimum(1, drops.surprise[shown] / FULL_SURPRISE) ** 0.7
    roots = box.centerx + pitch * (shown - (len(drops) - 1) / 2) + 1j * box.bottom
    heights = (box.height - 6) * (0.1 + 0.9 * rarity)
    leans = 0.36 * (hues - 0.5)
    tips = roots + heights * (leans - 1j)
    stems = curves(np.column_stack([roots, roots - 0.6j * heights, tips]))
    weight = np.clip(pitch / 7, 0.55, 1.5)
    canvas.stroke(stems, hues, canvas.nib if canvas.for_plotter else weight)
    canvas.dots(tips, weight * (1.1 + 2.6 * rarity), hues)
