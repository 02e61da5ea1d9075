"""The three transformers side by side. They differ in who may look at whom."""

from typing import NamedTuple

import numpy as np
from pygame import FRect

from galton.draw.boxes import split, take
from galton.draw.views.painter import ViewPainter
from galton_model.network.ops import Floats32
from galton_model.text.cleaning import BLANK_SIGN, sign


class Member(NamedTuple):
    title: str
    kind: str
    read: str  # by an encoder
    written: str  # by a decoder
    about: str


MEMBERS = (
    Member("A GPT", "decoder only", read="", written="the qui",
           about="Each character sees only those before it, so it can write the next."),
    Member("A filler", "encoder only", read=f"the q{BLANK_SIGN}i", written="",
           about="There is no mask. A blank sees both sides, but nothing new can be added."),
    Member("A translator", "encoder and decoder", read="two", written="\tdos",
           about="The source sees all of itself. The translation sees the source, and its own past."),
)  # fmt: skip


def draw(painter: ViewPainter, box: FRect) -> None:
    for column, member in zip(split(box, len(MEMBERS), gap=26), MEMBERS, strict=True):
        heading = take(column, 26, 0)
        painter.canvas.text(member.title, heading.left, heading.centery, painter.theme.ink, 17)
        painter.note(column, member.kind)
        _draw_mask(painter, take(column, column.width + 6, 12), member)
        painter.inputs.words(column, member.about)


def _draw_mask(painter: ViewPainter, box: FRect, member: Member) -> None:
    """Draw a square for each query and key, lit if the one may look at the other."""
    theme = painter.theme
    text = member.read + member.written
    left = box.left + 20
    top = box.top + 26
    cell = (box.width - 20) / len(text)
    for place, character in enumerate(sign(text)):
        painter.letter(character, box.left + 7, top + (place + 0.5) * cell, theme.ink)
        painter.letter(character, left + (place + 0.5) * cell, box.top + 14, theme.ink)
    for (query, key), sees in np.ndenumerate(_attention_mask(len(member.read), len(text))):
        lit = theme.of_bin(1, 8) if key < len(member.read) else theme.of_bin(6, 8)
        square = FRect(left + key * cell, top + query * cell, cell - 3, cell - 3)
        painter.canvas.box(square, lit if sees else theme.control, radius=3)


def _attention_mask(read: int, length: int) -> Floats32:
    """Who sees whom: each place sees those before it, and the first `read`."""
    mask = np.tri(length, dtype=np.float32)
    mask[:, :read] = 1
    return mask
