"""Breaking the page into lines, a character at a time."""

from typing import NamedTuple

from galton.draw.fonts import cells
from galton.scene.page import Page
from galton.writing.drop import Drop


class Cell(NamedTuple):
    number: int  # of its drop, counted from the very first; a prompt's cells take that of the drop after them
    character: str
    column: int
    fell: bool  # rather than being part of a prompt


class Lines:
    """Setting only the newest characters keeps a long page cheap, and keeps old lines from breaking anew."""

    def __init__(self, columns: int) -> None:
        self.columns = columns
        self.lines: list[list[Cell]] = [[]]
        self._set = 0
        self._last: Drop | None = None

    def follow(self, page: Page) -> None:
        last = self._set - 1 - page.forgotten
        if not (0 <= last < page.reached and page.drops[last] is self._last):
            self.lines, self._set = [[]], page.forgotten
            for character in page.older[-8 * self.columns :]:
                self._add(self._set, character, fell=False)
        for index in range(self._set - page.forgotten, page.reached):
            for character in page.lead(index):
                self._add(self._set, character, fell=False)
            self._last = page.drops[index]
            self._add(self._set, self._last.character, fell=True)
            self._set += 1
        while self.lines[0] and self.lines[0][-1].number < page.forgotten:
            del self.lines[0]

    def find(self, number: int) -> tuple[int, int]:
        """The line and column of a drop's character, or of the end of the text if it isn't there yet."""
        for row in reversed(range(len(self.lines)) if number < self._set else ()):
            if self.lines[row] and self.lines[row][0].number <= number:
                cell = next((cell for cell in self.lines[row] if cell.fell and cell.number == number), None)
                if cell:
                    return row, cell.column
        return len(self.lines) - 1, self._end()

    def _end(self) -> int:
        line = self.lines[-1]
        return line[-1].column + cells(line[-1].character) if line else 0

    def _add(self, number: int, character: str, *, fell: bool) -> None:
        if self._end() + cells(character) > self.columns + character.isspace():
            line = self.lines[-1]
            start = max((place + 1 for place, cell in enumerate(line) if cell.character == " "), default=0)
            word = line[start:] if start > len(line) // 2 else []
            del line[len(line) - len(word) :]
            self.lines.append([cell._replace(column=cell.column - word[0].column) for cell in word])
        self.lines[-1].append(Cell(number, character, self._end(), fell))
        if character == "\n":
            self.lines.append([])
