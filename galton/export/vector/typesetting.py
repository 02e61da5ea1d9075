"""A text as words, and those in rows, at the largest size that fits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched, groupby, pairwise
from typing import NamedTuple

import numpy as np
import unicode_segmentation_rs as segmentation
from numpy.typing import NDArray

from galton.board.pegs import Floats
from galton.draw.fonts import Face
from galton.draw.shaping import break_lines, is_rtl
from galton.export.vector.canvas import shorten
from galton_model.text.punctuation import SENTENCE_END

LONGEST_WORD = 22  # graphemes, after which it may be broken
STANZA_GAP = 0.9  # ems
WORD_SPACE = 0.26  # ems
UNEXPECTED_BITS = 10  # about one chance in a thousand
LONGEST_SHORT_TEXT = 36  # words. Up to so many are always set as verse
LONGEST_VERSE_LINE = 24  # words
MOST_BALANCED_ROWS = 4
BISECTIONS = 10
LEAST_OPENING = 0.6  # the share of its room that an opening must fill
# Japanese may break after nearly any character, but reads better in phrases: a stem, and the kana that end it.
_PHRASE = re.compile("([\u3400-\u9fff々]{1,3}|[\u30a1-\u30fc]{1,9})?[\u3041-\u309f]{0,5}\\W*")

# No line may break between a quote and a bracket, but a word ends at the space between them.
_INNER_SPACE = re.compile(r"(?<=\S\s)(?=[^\w\s]+\w)")


class Word(NamedTuple):
    text: str  # with its punctuation
    start: int  # in the whole text, of its first letter
    letters: str  # from its first letter to its last. Empty for a mark that stands alone
    line: int
    spaced: bool  # whether a space follows


class Row(NamedTuple):
    words: list[int]  # their indexes, from the left
    lefts: list[float]  # in ems, from the row's left
    width: float
    top: float
    height: float
    rtl: bool
    full: bool  # its line goes on in the next row

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def indent(self, slack: float, *, centred: bool) -> float:
        """How much of the room that the row leaves goes to its left."""
        if centred:
            return slack / 2
        return slack if self.rtl else 0


def words_of(text: str) -> list[Word]:
    """Split a text into the words between which a line may break."""
    words = []
    start = 0
    for number, line in enumerate(text.split("\n")):
        for unit in _break_units(line):
            if unit.strip():
                first, letters = _letters_of(unit)
                words.append(Word(unit.strip(), start + first, letters, line=number, spaced=unit[-1].isspace()))
            start += len(unit)
        start += len("\n")
    return words


def _break_units(line: str) -> list[str]:
    """Split a line into words, each with the marks and spaces that follow it."""
    units: list[str] = []
    for whole in segmentation.line_break_units(line):
        for unit in _INNER_SPACE.split(whole):
            if units and _belongs_to(units[-1], unit):
                units[-1] += unit
            else:
                graphemes = map(str, unicodedata.iter_graphemes(unit))
                units += ["".join(piece) for piece in batched(graphemes, LONGEST_WORD, strict=False)]
    return units


def _letters_of(unit: str) -> tuple[int, str]:
    """Where a word's letters begin, and the word without the punctuation around it."""
    if not any(map(str.isalnum, unit)):
        return 0, ""
    inner = [index for index, character in enumerate(unit) if unicodedata.category(character)[0] in "LMN"]
    return inner[0], unit[inner[0] : inner[-1] + 1]


def word_spaces(words: list[Word]) -> list[float]:
    """The usual gap after each word, in ems."""
    return [WORD_SPACE if word.spaced else 0.0 for word in words]


def _belongs_to(word: str, unit: str) -> bool:
    """Whether what follows a word, with no space between, is only marks or the rest of its phrase."""
    if word[-1].isspace() or len(word) > LONGEST_WORD:
        return False
    return not any(map(str.isalnum, unit)) or (word[-1].isalpha() and bool(_PHRASE.fullmatch(word + unit)))


def word_surprise(words: list[Word], surprise: Floats) -> Floats:
    """The surprise of each word in bits, from that of each character."""
    return np.array([surprise[word.start : word.start + len(word.letters)].sum() for word in words])


def least_expected(bits: Floats, share: float) -> NDArray[np.bool]:
    """Pick the most surprising words: up to that share of them, if they were unexpected at all."""
    if not len(bits):
        return np.zeros(0, bool)
    chosen: NDArray[np.bool] = bits > max(UNEXPECTED_BITS, np.quantile(bits, 1 - share))
    return chosen


def is_verse(words: list[Word]) -> bool:
    """Whether its lines are short enough to be centred, and not justified."""
    return len(words) <= LONGEST_SHORT_TEXT or max(Counter(word.line for word in words).values()) <= LONGEST_VERSE_LINE


@dataclass(frozen=True)
class Typesetter:
    """Sets words in rows. Each word has a width, a gap after it and a height, in ems."""

    words: list[Word]
    widths: Sequence[float]
    gaps: Sequence[float]
    heights: Sequence[float]

    def fit(self, room: tuple[float, float], *, largest: float, keep_lines: float) -> tuple[float, list[Row]]:
        """Return the largest size of type that fits the room, and its rows.

        A line is broken only if that makes the type `keep_lines` times larger.
        """
        if not self.words:
            return largest, []
        room_width, room_height = room

        def size_of(rows: list[Row]) -> float:
            widest = max(max(row.width for row in rows), 0.1)
            return min(largest, room_width / widest, room_height / rows[-1].bottom)

        low = max(*self.widths, 0.1)
        high = sum(self.widths) + sum(self.gaps) + 1
        for _ in range(BISECTIONS):  # for the measure at which the rows have the room's own shape
            measure = (low * high) ** 0.5
            if measure / self._stack(measure, draft=True)[-1].bottom < room_width / room_height:
                low = measure
            else:
                high = measure
        unbroken = self._stack(np.inf)
        wrapped = max(self._stack(low), self._stack(high), key=size_of)
        rows = wrapped if size_of(wrapped) > keep_lines * size_of(unbroken) else unbroken
        return size_of(rows), rows

    def _stack(self, measure: float, *, draft: bool = False) -> list[Row]:
        """Set all the lines in rows up to `measure` wide. A draft is neither balanced nor turned right to left."""
        words = self.words
        verse = is_verse(words)
        lines_to_stanza = 2 if verse else 1  # in prose, every new line is a paragraph
        rows: list[Row] = []
        top = 0.0
        for _, indexes in groupby(range(len(words)), lambda index: words[index].line):
            line = list(indexes)
            if rows and words[line[0]].line - words[line[0] - 1].line >= lines_to_stanza:
                top += STANZA_GAP
            rtl = not draft and is_rtl(" ".join(words[index].text for index in line))
            pieces = self._break_evenly(line, measure) if verse and not draft else self._break(line, measure)
            for piece in pieces:
                rows.append(self._row(piece, top, rtl=rtl, full=piece[-1] != line[-1]))
                top = rows[-1].bottom
        return rows

    def _row(self, indexes: list[int], top: float, *, rtl: bool, full: bool) -> Row:
        lefts = []
        x = 0.0
        for index in indexes:
            lefts.append(x)
            x = x + self.widths[index] + self.gaps[index]
        width = x - self.gaps[indexes[-1]]
        height = max(self.heights[index] for index in indexes)
        if rtl:
            mirrored = [width - left - self.widths[index] for index, left in zip(indexes, lefts, strict=True)]
            lefts = mirrored[::-1]
            indexes = indexes[::-1]
        return Row(indexes, lefts, width=width, top=top, height=height, rtl=rtl, full=full)

    def _break(self, line: list[int], measure: float) -> list[list[int]]:
        """Fill each row as far as it goes."""
        rows: list[list[int]] = [[]]
        x = 0.0
        for index in line:
            if rows[-1] and x + self.widths[index] > measure:
                rows.append([])
                x = 0
            rows[-1].append(index)
            x += self.widths[index] + self.gaps[index]
        return rows

    def _break_evenly(self, line: list[int], measure: float) -> list[list[int]]:
        """Make as many rows as `_break`, but as narrow as they can be, so that the last isn't a stray word."""
        rows = self._break(line, measure)
        while 1 < len(rows) <= MOST_BALANCED_ROWS and len(rows) < len(line):
            measure *= 0.97
            narrower = self._break(line, measure)
            if len(narrower) != len(rows):
                break
            rows = narrower
        return rows


def wrapped_lines(text: str, face: Face, room: float, most: int | None = None) -> list[str]:
    """Break a text into lines of about equal length, up to `room` ems. If there are over `most`, the last is cut."""
    starts = break_lines(text, face, room)
    if most and len(starts) > most:
        lines = [text[start:end].strip() for start, end in pairwise(starts[:most])]
        return [*lines, shorten(text[starts[most - 1] :], room, 1, face)]
    measure = room
    while len(starts) > 1 and measure > 2:
        measure *= 0.96
        narrower = break_lines(text, face, measure)
        if len(narrower) != len(starts):
            break
        starts = narrower
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]


def opening(text: str, most: int) -> str:
    """Cut a text to at most so many characters: at the end of a sentence, line or word, if that loses few."""
    if len(text) <= most:
        return text
    for pattern in (rf"(?=\n\n)|{SENTENCE_END}", r"(?=\n)", r"(?=\s)"):
        end = max((found.end() for found in re.finditer(pattern, text[: most + 1])), default=0)
        if end > LEAST_OPENING * most:
            return text[: min(end, most)]
    return text[:most]
