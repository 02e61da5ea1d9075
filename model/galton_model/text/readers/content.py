"""What a reader gives: a text, or something that a text is then chosen from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from galton_model.errors import Field, Mistake
from galton_model.text.cleaning import tidy

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")  # apps put them around names and numbers
_NOT_PROSE = re.compile(r"[\d/@_]")  # ids, dates, links and addresses
SAMPLE_ROWS = 2000  # which show what a column holds


def one_line(text: str) -> str:
    return " ".join(tidy(_DIRECTION_MARKS.sub("", text).replace("\r", " ")).split())


@dataclass(frozen=True)
class Chat:
    messages: list[tuple[str, str]]  # who, and what

    @classmethod
    def of(cls, messages: Iterable[tuple[str, str]]) -> "Chat":
        return cls([(one_line(name) or "Unknown", words) for name, text in messages if (words := one_line(text))])

    def __bool__(self) -> bool:
        return bool(self.messages)

    def text(self, speaker: str | None) -> str:
        return "".join(f"{name}: {words}\n" for name, words in self.messages if speaker in (None, name))


@dataclass(frozen=True)
class Table:
    file: Path
    columns: dict[str, list[str]]  # by heading, or by number where there is none

    def __bool__(self) -> bool:
        return any(map(any, self.columns.values()))

    @cached_property
    def wordy(self) -> list[str]:
        """The columns with words in them, the most first. A repeated cell counts once, so labels count for little."""
        letters = {name: _letters(cells[:: 1 + len(cells) // SAMPLE_ROWS]) for name, cells in self.columns.items()}
        return sorted(filter(letters.__getitem__, letters), key=lambda name: -letters[name])

    def choose(self, column: str | None) -> str:
        names = list(self.columns)
        if column is None:
            if len(names) > 1 and not self.wordy:
                raise Mistake(
                    f"No column of {self.file} has words in it. Choose one with ",
                    Field("column"),
                    f": {listed(names, 12)}.",
                )
            return (self.wordy or names)[0]
        if column not in names and column in map(str, range(1, len(names) + 1)):
            return names[int(column) - 1]
        return find_name("column", column, names, f" in {self.file}")

    def text(self, column: str) -> str:
        return "\n".join(filter(None, self.columns[column]))


Content = str | Chat | Table


def find_name(option: str, given: str, names: Sequence[str], where: str = "") -> str:
    """The name that was meant: in any case, and by the start of any of its words if only one fits."""
    wanted = one_line(given).casefold()
    for fits in (
        [name for name in names if name == given],
        [name for name in names if name.casefold() == wanted],
        [name for name in names if wanted and f" {wanted}" in f" {name.casefold()}"],
    ):
        if len(fits) == 1:
            return fits[0]
    trouble = "fits more than one" if fits else "isn't there"
    raise Mistake(Field(option), f" {given!r:.60} {trouble}. The {option}s{where} are {listed(fits or names, 12)}.")


def listed(names: Sequence[str], most: int = 5) -> str:
    shown = [name if len(name) <= 40 else f"{name[:39]}…" for name in names[:most]]
    *others, last = [*shown, f"{len(names) - most:,} more"] if len(names) > most else shown
    return f"{', '.join(others)} and {last}" if others else last


def _letters(cells: list[str]) -> int:
    words = (word for cell in set(cells) for word in cell[:2000].split())
    return sum(sum(map(str.isalpha, word)) for word in words if not (word.isascii() and _NOT_PROSE.search(word)))
