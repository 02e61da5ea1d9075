"""A table from a CSV or JSON file: which column has the prose, and which says who is speaking."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from galton_model.errors import Field, Mistake
from galton_model.text.readers.content import Chat, Prose, find_name, listed

SAMPLE_ROWS = 2000  # which show what a column holds
PROSE_SHARE = 0.25  # a column with this share of the wordiest one's letters has real prose too

# Headings, as `_key` spells them.
_PROSE = re.compile(r"(?:.*\.)?(?:full|plain)?(?:text|textcontent|contents?|body|message|value)")
_CHAT_SPEAKERS = ("sendername", "sender", "speaker", "author.nickname", "author.role")
_AUTHORS = ("from", "role", "author", "author.name", "userprofile.realname", "username", "user", "nickname", "name")
_TIME = re.compile(r"ts|.*(?:date|time|timestamp|createdat)")
_NOT_A_WORD = re.compile(r"[\d/@_]")  # ids, dates, links and addresses


@dataclass(frozen=True)
class Table:
    file: Path
    columns: dict[str, list[str]]  # by heading, or by number where there is none

    def __bool__(self) -> bool:
        return any(any(cells) for cells in self.columns.values())

    @cached_property
    def letters(self) -> dict[str, int]:
        """How much prose each column has, in a sample of the rows."""
        return {name: _count_letters(_sample(cells)) for name, cells in self.columns.items()}

    @cached_property
    def wordy(self) -> list[str]:
        """The columns with words in them, the most first."""
        names = [name for name, count in self.letters.items() if count]
        return sorted(names, key=self.letters.__getitem__, reverse=True)

    @cached_property
    def people(self) -> list[str]:
        """The columns that may say who wrote each row, the likeliest first."""
        filled = [name for name, cells in self.columns.items() if any(cells)]
        return [name for heading in (*_CHAT_SPEAKERS, *_AUTHORS) for name in filled if _key(name) == heading]

    @cached_property
    def is_chat(self) -> bool:
        """Whether its rows are messages. It takes two of three signs: a sender, a time, and names that come back."""
        if not self.people or len(self.columns) < 2:
            return False
        names = _sample(self.columns[self.people[0]])
        has_sender = _key(self.people[0]) in _CHAT_SPEAKERS
        has_time = any(_TIME.fullmatch(_key(name)) for name in self.columns)
        names_come_back = 1 < len(set(names)) <= len(names) / 2
        return has_sender + has_time + names_come_back >= 2

    def choose(self, column: str | None) -> str:
        """The column that the user means by its heading or number, or else the one with the prose."""
        names = list(self.columns)
        if column is None:
            return self._prose_column()
        if column not in names and column in map(str, range(1, len(names) + 1)):
            return names[int(column) - 1]
        return find_name("column", column, names, f" in {self.file}")

    def prose(self, column: str) -> Prose:
        return Prose("\n".join(filter(None, self.columns[column])), self._other_prose(column))

    def chat(self, column: str) -> Chat:
        candidates = zip(*(self.columns[name] for name in self.people), strict=True)
        speakers = (next(filter(None, names), "Unknown") for names in candidates)
        return Chat.of(zip(speakers, self.columns[column], strict=True))

    def _prose_column(self) -> str:
        """A column with a usual heading, such as `text`, unless another has far more words."""
        if len(self.columns) == 1:
            return next(iter(self.columns))
        usual = [name for name, cells in self.columns.items() if _PROSE.fullmatch(_key(name)) and any(cells)]
        wordy = [name for name in self.wordy if not (self.is_chat and name in self.people)]
        if usual:
            best = max(usual, key=self.letters.__getitem__)
            if self.is_chat or (wordy and self.letters[best] >= PROSE_SHARE * self.letters[wordy[0]]):
                return best
        if wordy or self.wordy:
            return (wordy or self.wordy)[0]
        raise Mistake(
            f"No column of {self.file} has words in it. Choose one with ",
            Field("column"),
            f": {listed(list(self.columns), 12)}.",
        )

    def _other_prose(self, column: str) -> tuple[str, ...]:
        """A phrase for `left_out` that names the other columns with a real share of the words."""
        least = PROSE_SHARE * max(self.letters.values())
        others = [
            f'"{name}"' for name in self.wordy if name not in (column, *self.people) and self.letters[name] >= least
        ]
        return (f"the words under {listed(others, 3)}",) if others else ()


def _key(heading: str) -> str:
    """One spelling for `sender_name`, `senderName` and `Sender Name`, even inside a record's `message`."""
    return re.sub(r"[ _-]", "", heading.casefold()).removeprefix("message.")


def _sample(cells: list[str]) -> list[str]:
    return cells[:: 1 + len(cells) // SAMPLE_ROWS]


def _count_letters(cells: list[str]) -> int:
    """Count the letters in real words. A repeated cell counts once, so labels count for little."""
    count = 0
    for cell in set(cells):
        if cell not in ("True", "False") and not cell.startswith('{"'):  # the last is JSON, packed into a string
            words = (word for word in cell[:2000].split() if not (word.isascii() and _NOT_A_WORD.search(word)))
            count += sum(sum(map(str.isalpha, word)) for word in words)
    return count
