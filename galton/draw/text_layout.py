"""Breaking the page into lines, a character at a time, and finding each character's place on it."""

from collections.abc import Iterator
from typing import NamedTuple

from pygame import FRect

from galton.draw.canvas import Canvas
from galton.draw.fonts import cells
from galton.draw.layout import Layout
from galton.draw.scripts import arranged, direction


class Cell(NamedTuple):
    number: int  # these never go down, but a prompt's cells may share that of the character after them
    character: str
    column: int
    own: bool  # whether the number is its own


class TextLayout:
    """Setting only the newest characters keeps a long page cheap, and keeps old lines from breaking anew."""

    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.layout = layout
        self.advance = canvas.measure("m", layout.type, "mono")
        self.columns = max(4, int(layout.page.width / self.advance) - 1)
        self.rows = round(layout.page.height / layout.line)
        self.lines: list[list[Cell]] = [[]]
        self.top = 0  # the first line that is shown

    def clear(self) -> None:
        self.lines = [[]]

    def add(self, number: int, character: str, *, own: bool) -> None:
        if self._end() + cells(character) > self.columns + character.isspace():
            line = self.lines[-1]
            start = max((place + 1 for place, cell in enumerate(line) if cell.character == " "), default=0)
            word = line[start:] if start > len(line) // 2 else []
            del line[len(line) - len(word) :]
            self.lines.append([cell._replace(column=cell.column - word[0].column) for cell in word])
        self.lines[-1].append(Cell(number, character, self._end(), own))
        if character == "\n":
            self.lines.append([])

    def scroll_to(self, number: int) -> None:
        row = self._row_of(number)
        self.top = max(0, min(self.top, row, len(self.lines) - self.rows), row - self.rows + 1)

    def box_of(self, number: int) -> FRect:
        """Of a numbered character, or if it isn't there yet, of the end of the text. It is always in view."""
        row = self._row_of(number)
        boxes = (box for box, cell, _ in self._boxes(row) if cell.own and cell.number == number)
        box = next(boxes, None) or self._box(row, self.columns - self._end() if self._leftwards(row) else self._end())
        return box.move_to(top=min(box.top, self.layout.page.bottom - box.height))

    def shown(self) -> Iterator[tuple[FRect, Cell, str]]:
        """Each cell in view, with its box and the form in which to draw it."""
        for row in range(len(self.lines))[self.top : self.top + self.rows]:
            yield from self._boxes(row)

    def _boxes(self, row: int) -> Iterator[tuple[FRect, Cell, str]]:
        line, leftwards = self.lines[row], self._leftwards(row)
        column = self.columns + 1 - self._end(row) if leftwards else 0
        for place, form in arranged("".join(cell.character for cell in line), leftwards):
            width = cells(line[place].character)
            yield self._box(row, column, width), line[place], form
            column += width

    def _leftwards(self, row: int) -> bool:
        """A line without letters runs as the one above it does."""
        lines = ("".join(cell.character for cell in line) for line in reversed(self.lines[max(0, row - 2) : row + 1]))
        return next(filter(None, map(direction, lines)), 0) < 0

    def _row_of(self, number: int) -> int:
        for row in reversed(range(len(self.lines))):
            if self.lines[row] and self.lines[row][0].number <= number:
                if any(cell.own and cell.number == number for cell in self.lines[row]):
                    return row
                if self.lines[row][0].number < number:
                    break
        return len(self.lines) - 1

    def _end(self, row: int = -1) -> int:
        line = self.lines[row]
        return line[-1].column + cells(line[-1].character) if line else 0

    def _box(self, row: int, column: int, width: int = 1) -> FRect:
        (left, top), height = self.layout.page.topleft, self.layout.line
        return FRect(left + column * self.advance, top + (row - self.top) * height, width * self.advance, height)
