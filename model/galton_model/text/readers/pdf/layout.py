"""From lines to paragraphs. One ends at extra space, before an indent, or where the next word would have fitted."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from galton_model.text.punctuation import CLOSERS, STOPS, UNSPACED_STOPS
from galton_model.text.readers.paragraphs import first_word, is_verse, unwrapped, width
from galton_model.text.readers.pdf.characters import HYPHEN
from galton_model.text.readers.pdf.lines import Line

NEIGHBOURS = 20  # lines on each side, which show where a column's margins are
SAMPLE_WRAPS = 3  # wrapped lines on each side, which show the leading
SIZE_RATIO = 1.08  # between sizes of type that count as different
EXTRA_SPACE = 1.12  # times the leading, which parts paragraphs
RAGGED_SHARE = 0.25  # of a column's width, which a line may leave empty in the middle of a sentence
NEARLY_FULL = 0.2  # the same, where the next line begins with a capital
RAGGED_SUPPORT = 6  # one line in this many ends near a ragged margin
# In ems:
RAGGED_ZONE = 3
NARROWEST = 12  # column of prose
LEAST_INDENT = 0.6
MOST_INDENT = 6
FLUSH = 0.25  # from the margin, where a justified line ends
WORD_ERROR = 0.5  # in a word's width, which is estimated from its length
PLAIN_LEADING = 1.2
MOST_LEADING = 3.2
_SENTENCE_END = re.compile(rf"[:{STOPS}{UNSPACED_STOPS}][{CLOSERS}“\]]* ?»?\d{{0,2}}$")
_BULLET = re.compile(r"[•◦▪■●‣\uf0b7\uf0a7]")
_LIST_ITEM = re.compile(r"(?:[-–*]|\(?\w{1,2}[.)]|\[\w+\]) ")


@dataclass(frozen=True, slots=True)
class _Seam:
    """The end of one line and the start of the next. Distances are in ems."""

    line: Line
    after: Line
    column: float  # the width of the column
    shortfall: float  # from the end of the line to the margin
    indent: float  # of the next line
    is_justified: bool

    @property
    def step(self) -> float:
        """How far down the next line is. It is negative at the top of a column."""
        return (self.line.baseline - self.after.baseline) / self.line.size

    @property
    def is_full(self) -> bool:
        """Whether the next word would not have fitted."""
        after = self.after
        word = (after.right - after.left) * (width(first_word(after.text)) + 1) / width(after.text)
        return self.shortfall < word / after.size + WORD_ERROR

    @property
    def ends_sentence(self) -> bool:
        return _ends_sentence(self.line)

    @property
    def is_surely_wrapped(self) -> bool:
        if self.line.text.endswith(HYPHEN):
            return True
        return breaks_off(self.line, self.after) and self.is_full and 0 < self.step < MOST_LEADING


def find_paragraphs(pages: list[list[Line]]) -> Iterator[str]:
    """Yield paragraphs, which may go on in the next column or page. A stanza or a list keeps its lines."""
    pages = _move_footnotes(pages)
    lines = [line for page in pages for line in page]
    seams = _measure_seams(pages)
    start = 0
    for end in [*_find_block_ends(seams), len(seams)]:
        yield _lay_out_block(lines[start : end + 1], seams[start:end])
        start = end + 1


def body_size(pages: list[list[Line]]) -> float:
    """The size of type that has the most characters."""
    counts = Counter[float]()
    for page in pages:
        for line in page:
            counts[round(line.size, 1)] += len(line.text)
    return max(counts, key=counts.__getitem__, default=0.0)


def breaks_off(line: Line, after: Line) -> bool:
    """Whether a long line stops in the middle of a sentence, which `after` goes on with."""
    is_long = line.right - line.left > NARROWEST * line.size
    starts_anew = after.text[0].isupper() or not after.text[0].isalpha()
    return is_long and not starts_anew and not _ends_sentence(line) and not _is_resized(line, after)


def _ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text, max(0, len(line.text) - 8)))


def _is_resized(line: Line, after: Line) -> bool:
    return max(line.size, after.size) > SIZE_RATIO * min(line.size, after.size)


def _move_footnotes(pages: list[list[Line]]) -> list[list[Line]]:
    """Move to the end any small type that comes in the middle of a sentence, at the foot of a page."""
    size = body_size(pages)
    texts = []
    notes = []
    for page, following in pairwise([*pages, []]):
        cut = len(page)
        while cut and SIZE_RATIO * page[cut - 1].size < size:
            cut -= 1
        if not (cut and following and breaks_off(page[cut - 1], following[0])):
            cut = len(page)
        texts.append(page[:cut])
        notes.append(page[cut:])
    return texts + notes


def _measure_seams(pages: list[list[Line]]) -> list[_Seam]:
    lines = [line for page in pages for line in page]
    indents = [_measure_indent(page, at) for page in pages for at in range(len(page))]
    seams = []
    for at, (line, after) in enumerate(pairwise(lines)):
        near = lines[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
        reach = MOST_INDENT * line.size
        rights = sorted((other.right for other in near if abs(other.left - line.left) <= reach), reverse=True)
        margin, is_justified = _find_margin(rights, line.size)
        seams.append(
            _Seam(
                line,
                after,
                column=(margin - line.left) / line.size,
                shortfall=(margin - line.right) / line.size,
                indent=indents[at + 1],
                is_justified=is_justified,
            )
        )
    return seams


def _find_margin(rights: list[float], size: float) -> tuple[float, bool]:
    """Find the right margin from the ends of lines, longest first, and whether it is flush. A few may overrun it."""
    run = max(3, len(rights) // 3)
    for longest, shortest in zip(rights[:run], rights[run:], strict=False):
        if longest - shortest < FLUSH * size:
            return shortest, True
    # A ragged margin is the furthest point that several lines come near, and not the end of one wide title.
    for longest, other in zip(rights, rights[len(rights) // RAGGED_SUPPORT :], strict=False):
        if longest - other < RAGGED_ZONE * size:
            return longest, False
    return rights[0], False


def _measure_indent(page: list[Line], at: int) -> float:
    """A line's indent in ems, from the leftmost of the lines around it in its column."""
    line = page[at]
    near = page[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
    limit = line.left - MOST_INDENT * line.size
    return (line.left - min(other.left for other in near if other.left >= limit)) / line.size


def _find_block_ends(seams: list[_Seam]) -> Iterator[int]:
    """Yield the seams that have extra space or a change of type size."""
    wrapped = [at for at, seam in enumerate(seams) if seam.is_surely_wrapped and seam.step > 0]
    steps = sorted(seam.step for seam in seams if seam.step > 0)
    usual = max(PLAIN_LEADING, steps[len(steps) // 4]) if steps else PLAIN_LEADING
    for at, seam in enumerate(seams):
        if seam.is_surely_wrapped:
            continue
        middle = bisect(wrapped, at)
        near = [seams[other] for other in wrapped[max(0, middle - SAMPLE_WRAPS) : middle + SAMPLE_WRAPS]]
        leading = median([other.step for other in near if not _is_resized(seam.line, other.line)] or [usual])
        if seam.step > EXTRA_SPACE * leading or _is_resized(seam.line, seam.after):
            yield at


def _lay_out_block(lines: list[Line], seams: list[_Seam]) -> str:
    seams = _fit_own_margin(seams)
    texts = [line.text for line in lines]
    if _keeps_its_lines(texts, seams):
        return "\n".join(texts)
    paragraphs = [[lines[0]]]
    for seam in seams:
        if _is_wrapped(seam, paragraphs[-1]):
            paragraphs[-1].append(seam.after)
        else:
            paragraphs.append([seam.after])
    return "\n\n".join(unwrapped([line.text for line in paragraph]) for paragraph in paragraphs)


def _fit_own_margin(seams: list[_Seam]) -> list[_Seam]:
    """Measure a block that is narrower than its column, such as an abstract or a quotation, by its longest line."""
    if len(seams) < SAMPLE_WRAPS or not any(breaks_off(seam.line, seam.after) for seam in seams):
        return seams
    spare = max(0.0, min(seam.shortfall for seam in seams))
    fitted = [replace(seam, shortfall=seam.shortfall - spare, column=seam.column - spare) for seam in seams]
    return fitted if all(seam.is_full or seam.ends_sentence for seam in fitted) else seams


def _keeps_its_lines(texts: list[str], seams: list[_Seam]) -> bool:
    """Whether a block is verse or a list, whose lines stop short even in the middle of a sentence."""
    if any(text.endswith(HYPHEN) for text in texts):
        return False
    unfinished = [seam for seam in seams if not seam.ends_sentence]
    if len(texts) > 3 and is_verse(texts) and 2 * len(unfinished) > len(seams):
        return True
    if len(seams) > 1 and not unfinished and not any(seam.is_justified for seam in seams):
        return True
    full = sum(seam.is_full and seam.column > NARROWEST for seam in unfinished)
    return 2 * full < len(unfinished) or not any(seam.is_full and seam.column > NARROWEST for seam in seams)


def _is_wrapped(seam: _Seam, paragraph: list[Line]) -> bool:
    """Whether a paragraph goes on after `seam.line`, which is its last line so far."""
    if seam.is_surely_wrapped:
        return True
    if _BULLET.match(seam.after.text):
        return False
    if seam.after.text[0].islower() and not _LIST_ITEM.match(seam.after.text):
        return seam.is_full or seam.shortfall < RAGGED_SHARE * seam.column
    is_ragged = not (seam.ends_sentence or seam.is_justified) and seam.shortfall < NEARLY_FULL * seam.column
    if not (seam.is_full or is_ragged) or _starts_with_indent(seam, paragraph):
        return False
    stops_short = seam.is_justified and seam.shortfall > FLUSH
    return not (stops_short and (seam.ends_sentence or seam.indent > LEAST_INDENT))


def _starts_with_indent(seam: _Seam, paragraph: list[Line]) -> bool:
    """Whether the next line is indented as a first line, and not as part of a quotation or an item in a list."""
    if seam.indent < LEAST_INDENT:
        return False
    shift = (seam.after.left - seam.line.left) / seam.line.size
    if len(paragraph) > 1:
        return shift > LEAST_INDENT or (seam.step < 0 and seam.ends_sentence)
    is_item = _BULLET.match(seam.line.text) or _LIST_ITEM.match(seam.line.text)
    return seam.ends_sentence and shift > -LEAST_INDENT and not (is_item and shift > LEAST_INDENT)
