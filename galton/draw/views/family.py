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
    for column, (title, kind, read, written, about) in zip(split(box, 3, gap=26), MEMBERS, strict=True):
        painter.canvas.text(title, column.left, take(column, 26, 0).centery, painter.theme.ink, 17)
        painter.note(column, kind)
        text, area = read + written, take(column, column.width + 6, 12)
        cell = (area.width - 20) / len(text)
        for place, character in enumerate(sign(text)):
            painter.letter(character, area.left + 7, area.top + 26 + (place + 0.5) * cell, painter.theme.ink)
            painter.letter(character, area.left + 20 + (place + 0.5) * cell, area.top + 14, painter.theme.ink)
        for (row, other), sees in np.ndenumerate(_attention_mask(len(read), len(text))):
            colour = painter.theme.of_bin(1 if other < len(read) else 6, 8) if sees else painter.theme.control
            square = FRect(area.left + 20 + other * cell, area.top + 26 + row * cell, cell - 3, cell - 3)
            painter.canvas.box(square, colour, 3)
        painter.inputs.words(column, about)


def _attention_mask(read: int, length: int) -> Floats32:
    mask = np.tri(length, dtype=np.float32)
    mask[:, :read] = 1
    return mask
