"""A text as words, and those in rows, at the largest size that fits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import unicode_segmentation_rs as segmentation

from galton.board.pegs import Floats
from galton.draw.fonts import Face
from galton.draw.shaping import break_lines, is_rtl
from galton.export.vector.canvas import shorten
from galton_model.text.punctuation import SENTENCE_END

LONGEST_WORD = 22  # graphemes, after which it may be broken
STANZA_GAP = 0.9  # ems
# Japanese may break after nearly any character, but reads better in phrases: a stem, and the kana that end it.
_PHRASE = re.compile("([\u3400-\u9fff々]{1,3}|[\u30a1-\u30fc]{1,9})?[\u3041-\u309f]{0,5}\\W*")

_INNER_SPACE = re.compile(
    r"(?<=\S\s)(?=[^\w\s]+\w)"
)  # no line may break between a quote and a bracket, but a word ends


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


def words_of(text: str) -> list[Word]:
    words, start = [], 0
    for number, line in enumerate(text.split("\n")):
        units: list[str] = []
        for unit in (part for whole in segmentation.line_break_units(line) for part in _INNER_SPACE.split(whole)):
            if units and _belongs_to(units[-1], unit):
                units[-1] += unit
            else:
                graphemes = segmentation.graphemes(unit, True)
                units += ["".join(graphemes[i : i + LONGEST_WORD]) for i in range(0, len(graphemes), LONGEST_WORD)]
        for unit in units:
            if unit.strip():
                inner = [index for index, character in enumerate(unit) if unicodedata.category(character)[0] in "LMN"]
                first, core = (inner[0], unit[inner[0] : inner[-1] + 1]) if any(map(str.isalnum, unit)) else (0, "")
                words.append(Word(unit.strip(), start + first, core, number, unit[-1].isspace()))
            start += len(unit)
        start += 1
    return words


def _belongs_to(word: str, unit: str) -> bool:
    """Whether what follows a word, with no space between, is only marks or the rest of its phrase."""
    if word[-1].isspace() or len(word) > LONGEST_WORD:
        return False
    return not any(map(str.isalnum, unit)) or (word[-1].isalpha() and bool(_PHRASE.fullmatch(word + unit)))


def word_surprise(words: list[Word], surprise: Floats) -> Floats:
    """In bits, from that of each character."""
    return np.array([surprise[word.start : word.start + len(word.letters)].sum() for word in words])


def least_expected(bits: Floats, share: float) -> np.typing.NDArray[np.bool]:
    """Up to that share of the words, if they had less than one chance in a thousand."""
    chosen: np.typing.NDArray[np.bool] = bits > max(10, np.quantile(bits, 1 - share)) if len(bits) else bits > 0
    return chosen


def is_verse(words: list[Word]) -> bool:
    """Whether its lines are short enough to be centred, and not justified."""
    return len(words) <= 36 or max(Counter(word.line for word in words).values()) <= 24


def fitted(
    words: list[Word], widths: Sequence[float], gaps: Sequence[float], heights: Sequence[float],
    room: tuple[float, float], largest: float, keep_lines: float,
) -> tuple[float, list[Row]]:  # fmt: skip
    """The size of the type, and its rows. Each word has a width, a gap after it and a height, in ems.

    A line is broken only if that makes the type `keep_lines` times larger.
    """
    lines = [[*line] for _, line in groupby(range(len(words)), lambda index: words[index].line)]

    verse = is_verse(words)

    def broken(line: list[int], measure: float) -> list[list[int]]:
        rows, x = [[line[0]]], widths[line[0]] + gaps[line[0]]
        for index in line[1:]:
            if x + widths[index] > measure:
                rows.append([])
                x = 0
            rows[-1].append(index)
            x += widths[index] + gaps[index]
        return rows

    def balanced(line: list[int], measure: float) -> list[list[int]]:
        """As many rows, as narrow as they can be, so that the last isn't a stray word."""
        rows = broken(line, measure)
        while 1 < len(rows) <= 4 and len(narrower := broken(line, measure := 0.97 * measure)) == len(rows) < len(line):
            rows = narrower
        return rows

    def stacked(measure: float, final: bool = False) -> list[Row]:
        rows: list[Row] = []
        top = 0.0
        for line in lines:
            top += STANZA_GAP * (bool(rows) and words[line[0]].line > words[line[0] - 1].line + verse)
            rtl = final and is_rtl(" ".join(words[index].text for index in line))
            for row in (balanced if final and verse else broken)(line, measure):
                full = row[-1] != line[-1]
                lefts = [0.0]
                for index in row:
                    lefts.append(lefts[-1] + widths[index] + gaps[index])
                width, height = lefts.pop() - gaps[row[-1]], max(heights[index] for index in row)
                if rtl:
                    row, lefts = row[::-1], [width - x - widths[i] for i, x in zip(row, lefts, strict=True)][::-1]
                rows.append(Row(row, lefts, width, top, height, rtl, full))
                top += height
        return rows

    def size_of(rows: list[Row]) -> float:
        widest = max(max(row.width for row in rows), 0.1)
        return min(largest, room[0] / widest, room[1] / (rows[-1].top + rows[-1].height))

    if not words:
        return largest, []
    whole, low, high = stacked(np.inf, True), max(*widths, 0.1), sum(widths) + sum(gaps) + 1
    for _ in range(10):  # for the measure at which the rows have the room's own shape
        last = stacked(measure := (low * high) ** 0.5)[-1]
        low, high = (measure, high) if measure / (last.top + last.height) < room[0] / room[1] else (low, measure)
    wrapped = max(stacked(low, True), stacked(high, True), key=size_of)
    rows = wrapped if size_of(wrapped) > keep_lines * size_of(whole) else whole
    return size_of(rows), rows


def wrapped_lines(text: str, face: Face, room: float, most: int | None = None) -> list[str]:
    """`room` is in ems. The lines are about equally long, unless there are more than `most`, and the last is cut."""
    count, measure = len(starts := break_lines(text, face, room)), room
    if most and count > most:
        lines = [text[start:end].strip() for start, end in pairwise(starts[:most])]
        return [*lines, shorten(text[starts[most - 1] :], room, 1, face)]
    while count > 1 and measure > 2 and len(narrower := break_lines(text, face, measure := 0.96 * measure)) == count:
        starts = narrower
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]


def opening(text: str, most: int) -> str:
    """At most so many characters: up to the end of a line or a sentence, if that doesn't lose too many."""
    if len(text) <= most:
        return text
    for pattern in (rf"(?=\n\n)|{SENTENCE_END}", r"(?=\n)", r"(?=\s)"):
        if (end := max((found.end() for found in re.finditer(pattern, text[: most + 1])), default=0)) > 0.6 * most:
            return text[: min(end, most)]
    return text[:most]
