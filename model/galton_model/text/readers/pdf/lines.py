"""From a page's characters to its lines, in the order in which the file draws them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from statistics import median

from galton_model.text.readers.pdf.characters import HYPHEN, RIGHT_TO_LEFT, Characters
from galton_model.text.readers.pdf.spelling import ACCENT, join_accents, respell

INITIAL = "\uffff"  # stands after a drop capital until it is known whether that is a whole word
LONG_LINE = 30  # characters, which are enough to show a letter's average width
LARGEST_SIZE_ERROR = 6  # times, that wide letters and the gaps in a table can explain
# In ems of the line's type:
LARGEST_SHIFT = 0.6  # of a superscript or subscript from the baseline
SMALLEST_INITIAL = 1.7
INITIAL_GAP = 2.0  # the most between a drop capital and the lines beside it
CAPITAL_HEIGHT = 0.7
LETTER_WIDTH = 0.45  # on average
_FRAGMENT = re.compile(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*[^\s{HYPHEN}])?{HYPHEN}?")
_CAPITAL = re.compile(r"[\"'“‘«„¿¡]?(?P<letter>[^\W\d])['’]?")


@dataclass(frozen=True, slots=True)
class Line:
    """A line of type, in points with y upwards. A right-to-left page is mirrored, so each starts at its `left`."""

    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its type


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    bottom: float
    top: float
    has_graphics: bool
    hidden_words: int


def find_lines(characters: Characters) -> list[Line]:
    """Spell and measure a page's lines."""
    join_accents(characters)
    page_is_reversed = _is_right_to_left(characters.text)
    lines = []
    for line, spans in _join_fragments(characters):
        has_letters = any(map(str.isalpha, line.text))
        if RIGHT_TO_LEFT.search(line.text) or ACCENT.search(line.text) or (page_is_reversed and not has_letters):
            right_to_left = page_is_reversed or _is_right_to_left(line.text)
            line = replace(line, text=respell(characters, list(chain(*spans)), right_to_left=right_to_left))
        if page_is_reversed:
            line = replace(line, left=-line.right, right=-line.left)
        lines.append(replace(line, text=" ".join(line.text.split())))
    return _join_drop_capitals(_correct_sizes(lines))


def _correct_sizes(lines: list[Line]) -> list[Line]:
    """Rescale a page whose fonts state their size in units of their own, as bitmap fonts may."""
    widths = [(line.right - line.left) / (line.size * len(line.text)) for line in lines if len(line.text) > LONG_LINE]
    error = median(widths) / LETTER_WIDTH if widths else 1.0
    if error < LARGEST_SIZE_ERROR:
        return lines
    return [replace(line, size=line.size * error) for line in lines]


def _is_right_to_left(text: str) -> bool:
    count = len(RIGHT_TO_LEFT.findall(text))
    return count > 0 and 2 * count > sum(map(str.isalpha, text))


def _join_fragments(characters: Characters) -> list[tuple[Line, list[range]]]:
    """Find each line and the indices of its characters. PDFium breaks lines at superscripts, accents and the like."""
    found: list[tuple[Line, list[range]]] = []
    for span in _find_fragments(characters):
        piece = _measure(characters, span)
        if not found or not _is_same_line(found[-1][0], piece):
            found.append((piece, [span]))
            continue
        line, spans = found[-1]
        main = max(line, piece, key=lambda part: len(part.text))
        is_touching = abs(piece.left - line.right) < 0.15 * main.size
        text = line.text + ("" if is_touching else " ") + piece.text
        spans.append(span)
        found[-1] = replace(main, text=text, left=min(line.left, piece.left), right=max(line.right, piece.right)), spans
    return found


def _find_fragments(characters: Characters) -> Iterator[range]:
    """Yield PDFium's lines. It joins a drop capital to the line that is drawn after or before it, so that is undone."""
    text = characters.text

    def is_larger(capital: int, other: int) -> bool:
        if not text[capital].isupper():
            return False
        return characters.glyph(capital).size > SMALLEST_INITIAL * characters.glyph(other).size

    for match in _FRAGMENT.finditer(text):
        start, end = match.span()
        if capital := _CAPITAL.match(text, start, end - 1):
            rest = end - len(text[capital.end() : end].lstrip())
            if is_larger(capital.start("letter"), rest):
                yield range(start, capital.end())
                start = rest
        before_last = start + len(text[start : end - 1].rstrip())
        if before_last > start and is_larger(end - 1, before_last - 1):
            yield range(start, before_last)
            start = end - 1
        yield range(start, end)


def _measure(characters: Characters, span: range) -> Line:
    """Measure a fragment by three of its glyphs, or by all of them if they may be out of order."""
    text = characters.text[span.start : span.stop]
    middle = span.stop - len(text[len(text) // 2 :].lstrip())
    indices = [span[0], middle, span[-1]]
    if RIGHT_TO_LEFT.search(text) or ACCENT.search(text):
        indices = [index for index in span if not characters.text[index].isspace()]
    glyphs = [characters.glyph(index) for index in indices]
    typical = sorted(glyphs, key=lambda glyph: (glyph.size, glyph.baseline))[len(glyphs) // 2]
    left = min(glyph.start for glyph in glyphs)
    right = max(glyph.end for glyph in glyphs)
    return Line(text, left, right, typical.baseline, typical.size or 1.0)


def _is_same_line(line: Line, piece: Line) -> bool:
    if line.text.endswith(HYPHEN) or _is_initial(line, piece) or _is_initial(piece, line):
        return False
    return abs(line.baseline - piece.baseline) < LARGEST_SHIFT * max(line.size, piece.size)


def _is_initial(capital: Line, line: Line) -> bool:
    return capital.size > SMALLEST_INITIAL * line.size and bool(_CAPITAL.fullmatch(capital.text))


def _join_drop_capitals(lines: list[Line]) -> list[Line]:
    """Put each drop capital at the start of the highest line beside it, and take away the indent that it made."""
    by_place = dict(enumerate(lines))
    for place, capital in enumerate(lines):
        if not _CAPITAL.fullmatch(capital.text) or not capital.text.isupper():
            continue
        if beside := [at for at, line in by_place.items() if _is_beside(capital, line)]:
            for at in beside:
                by_place[at] = replace(by_place[at], left=capital.left)
            first = max(beside, key=lambda at: lines[at].baseline)
            by_place[first] = replace(by_place[first], text=capital.text + INITIAL + lines[first].text)
            del by_place[place]
    return list(by_place.values())


def _is_beside(capital: Line, line: Line) -> bool:
    if not _is_initial(capital, line) or abs(line.left - capital.right) > INITIAL_GAP * line.size:
        return False
    return -line.size < line.baseline - capital.baseline < CAPITAL_HEIGHT * capital.size
