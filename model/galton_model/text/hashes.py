"""What a model keeps of its text: enough to recognise its words and lines, and too little to read them back.

It is a Bloom filter. Each entry sets a few bits, and something counts as known if all of its bits are set. So nothing
of the text is ever missed, and about one stranger in a hundred passes for known.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

RUN = 4  # words in a row that count as a quotation
BITS_PER_ENTRY = 10
PROBES = 7  # bits that each entry sets
FEWEST_BYTES = 64
LONGEST_PROSE = 1_200_000  # characters that are hashed. A model hardly recites a longer text
LONGEST_LIST = 8_000_000

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han, where each sign counts as a word
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"  # vowel signs, which \w leaves out
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}(?:['’]{_LETTERS})*")


def words_in(text: str) -> list[str]:
    """A text's words, without the differences of case and apostrophe."""
    return WORD.findall(text.casefold().replace("’", "'"))


def runs_in(words: Sequence[str]) -> Iterator[Sequence[str]]:
    return (words[start : start + RUN] for start in range(len(words) - RUN + 1))


@dataclass(frozen=True, eq=False)
class TextHashes:
    """Knows a text's words, its lines, and in prose every `RUN` words in a row."""

    bits: NDArray[np.uint8]

    def __post_init__(self) -> None:
        if self.bits.dtype != np.uint8 or self.bits.ndim != 1 or not self.bits.size:
            raise ValueError("not a Bloom filter")

    @classmethod
    def of(cls, text: str, *, is_list: bool, longest_prose: int = LONGEST_PROSE) -> Self:
        text = text[: LONGEST_LIST if is_list else longest_prose]
        lines = [words_in(line) for line in text.split("\n")]
        words = [word for line in lines for word in line]
        entries = {*words, *map(_line_entry, lines)}
        if not is_list:
            entries.update(map(" ".join, runs_in(words)))
        return cls.of_entries(entries)

    @classmethod
    def of_entries(cls, entries: Collection[str]) -> Self:
        size = max(FEWEST_BYTES, len(entries) * BITS_PER_ENTRY // 8)
        flags = np.zeros(8 * size, bool)
        flags[_probes(entries, len(flags))] = True
        return cls(np.packbits(flags, bitorder="little"))

    def has_words(self, words: Iterable[str]) -> NDArray[np.bool]:
        return self._has(words)

    def has_runs(self, runs: Iterable[Sequence[str]]) -> NDArray[np.bool]:
        return self._has(map(" ".join, runs))

    def has_line(self, line: str) -> bool:
        return bool(self._has([_line_entry(words_in(line))])[0])

    def quoted_share(self, text: str) -> float:
        """The share of a text's words that lie in known runs."""
        words = words_in(text)
        quoted = np.zeros(max(1, len(words)), bool)
        for start in np.flatnonzero(self.has_runs(runs_in(words))):
            quoted[start : start + RUN] = True
        return float(quoted.mean())

    def _has(self, entries: Iterable[str]) -> NDArray[np.bool]:
        probes = _probes(entries, 8 * len(self.bits))
        is_set: NDArray[np.bool] = (self.bits[probes >> 3] >> (probes & 7) & 1).all(1)
        return is_set


def _line_entry(words: Sequence[str]) -> str:
    return " ".join(words) + "\n"


def _probes(entries: Iterable[str], bits: int) -> NDArray[np.int64]:
    """Which bits each entry sets, as (entries, PROBES)."""
    digests = b"".join([hashlib.blake2b(entry.encode(), digest_size=4 * PROBES).digest() for entry in entries])
    return np.frombuffer(digests, "<u4").reshape(-1, PROBES).astype(np.int64) % bits
