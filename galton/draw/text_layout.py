"""Breaking a text into lines, only where it is looked at, so that a long page costs no more than a short one."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from pygame import FRect

from galton.draw.fonts import Face
from galton.draw.shaping import Line, break_lines, is_rtl, shape

LEADING, BLANK_LINE = 1.32, 0.6  # of the size of the type
BLOCK = 2000  # a longer paragraph is broken in blocks of about so many characters


class Row(NamedTuple):
    """A line in its place."""

    start: int
    end: int
    line: Line
    box: FRect  # as wide as the line
    size: float

    @property
    def baseline(self) -> float:
        return self.box.top + 0.93 * self.size

    def x_of(self, offset: int) -> float:
        """Of a caret."""
        return self.box.left + self.line.caret(offset - self.start) * self.size

    def box_of(self, offset: int) -> FRect:
        left, right = self.line.span(offset - self.start)
        return FRect(self.box.left + left * self.size, self.box.top, (right - left) * self.size, self.box.height)


@dataclass(frozen=True)
class TextLayout:
    text: str
    box: FRect
    size: float
    face: Face = "serif"

    def row_at(self, offset: int, top: float = 0.0) -> Row:
        """The line on which a caret at `offset` stands."""
        first, last = self._block_at(offset)
        block = self.text[first:last]
        starts = _line_starts(block.removesuffix("\n"), self.face, self.box.width / self.size)
        number = bisect_right(starts, offset - first)
        start, end = first + starts[number - 1], first + starts[number] if number < len(starts) else last
        line = shape(self.text[start:end], self.face, is_rtl(block.strip() or self.text[max(0, first - 80) : first]))
        box = FRect(self.box.left, top, line.width * self.size, self.size * (BLANK_LINE if block == "\n" else LEADING))
        return Row(start, end, line, box.move_to(right=self.box.right) if line.rtl else box, self.size)

    @property
    def holds_all(self) -> bool:
        *_, last = self.rows()
        return self.is_last(last) and last.box.bottom <= self.box.bottom

    def is_last(self, row: Row) -> bool:
        return row.end == len(self.text) and not self.text.endswith("\n", row.start)

    def rows(self, offset: int = 0, top: float | None = None) -> Iterator[Row]:
        """From the line at `offset` to the bottom of the box."""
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
        start, end = self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset) + 1 or len(self.text)

        def cut(number: int) -> int:
            at = start + number * BLOCK
            return start if not number else end if at + 80 >= end else self.text.find(" ", at, at + 80) + 1 or at

        number = (offset - start) // BLOCK
        number -= number > 0 and (cut(number) > offset or cut(number) == end)
        return cut(number), cut(number + 1)


@lru_cache(maxsize=512)
def _line_starts(paragraph: str, face: Face, room: float) -> list[int]:
    return break_lines(paragraph, face, room)
