"""Breaks a text into lines, only where it is looked at, so that a long page costs no more than a short one."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pygame import FRect

from galton.draw.fonts import Face
from galton.draw.shaping import Line, break_lines, is_rtl, shape

# In sizes of the type:
LEADING = 1.32
BLANK_LINE = 0.6
ASCENT = 0.93

BLOCK = 2000  # a longer paragraph is broken in blocks of about so many characters
NEARBY = 80  # characters that are searched for a space to end a block at, or for a blank line's direction


class Row(NamedTuple):
    """A line in its place."""

    start: int
    end: int
    line: Line
    box: FRect  # as wide as the line
    size: float

    @property
    def baseline(self) -> float:
        return self.box.top + ASCENT * self.size

    def x_of(self, offset: int) -> float:
        """The x of a caret at `offset`."""
        return self.box.left + self.line.caret(offset - self.start) * self.size

    def overlap(self, start: int, stop: int) -> range:
        """The offsets from `start` to `stop` that are on this line."""
        return range(max(start, self.start), min(stop, self.end))

    def box_of(self, offset: int) -> FRect:
        left, right = self.line.span(offset - self.start)
        return FRect(self.box.left + left * self.size, self.box.top, (right - left) * self.size, self.box.height)


@dataclass(frozen=True)
class TextLayout:
    """A text set in a box. Its rows are worked out when they are asked for."""

    text: str
    box: FRect
    size: float
    face: Face = "serif"

    def row_at(self, offset: int, top: float = 0.0) -> Row:
        """The line on which a caret at `offset` stands."""
        block_start, block_end = self._block_at(offset)
        block = self.text[block_start:block_end]
        starts = _line_starts(block.removesuffix("\n"), self.face, self.box.width / self.size)
        following = bisect_right(starts, offset - block_start)
        start = block_start + starts[following - 1]
        end = block_start + starts[following] if following < len(starts) else block_end
        rtl = is_rtl(block.strip() or self.text[max(0, block_start - NEARBY) : block_start])
        line = shape(self.text[start:end], self.face, rtl)
        leading = BLANK_LINE if block == "\n" else LEADING
        box = FRect(self.box.left, top, line.width * self.size, self.size * leading)
        if rtl:
            box.right = self.box.right
        return Row(start, end, line, box, self.size)

    @property
    def holds_all(self) -> bool:
        *_, last = self.rows()
        return self.is_last(last) and last.box.bottom <= self.box.bottom

    def is_last(self, row: Row) -> bool:
        return row.end == len(self.text) and not self.text.endswith("\n", row.start)

    def rows(self, offset: int = 0, top: float | None = None) -> Iterator[Row]:
        """The rows from the line at `offset` to the bottom of the box."""
        row = self.row_at(offset, self.box.top if top is None else top)
        while row.box.top < self.box.bottom:
            yield row
            if self.is_last(row):
                return
            row = self.row_at(row.end, row.box.bottom)

    def offset_in(self, row: Row, x: float) -> int:
        """The caret's nearest place on a line. The end of any but the last belongs to the next."""
        offset = row.start + row.line.index_at((x - row.box.left) / self.size)
        return offset if self.is_last(row) else min(offset, row.end - 1)

    def _block_at(self, offset: int) -> tuple[int, int]:
        """The start and end of the paragraph at `offset`, or of a block of it if it is long."""
        start = self.text.rfind("\n", 0, offset) + 1
        newline = self.text.find("\n", offset)
        end = newline + 1 if newline >= 0 else len(self.text)

        def block_start(number: int) -> int:
            if number == 0:
                return start
            earliest = start + number * BLOCK
            if earliest + NEARBY >= end:
                return end
            space = self.text.find(" ", earliest, earliest + NEARBY)
            return space + 1 if space >= 0 else earliest

        number = (offset - start) // BLOCK
        if number > 0 and (block_start(number) > offset or block_start(number) == end):
            number -= 1
        return block_start(number), block_start(number + 1)


@lru_cache(maxsize=512)
def _line_starts(paragraph: str, face: Face, room: float) -> list[int]:
    return break_lines(paragraph, face, room)
