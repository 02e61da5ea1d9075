"""PDF. It stores lines at places on pages, so the paragraphs are worked out from those places."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

from galton_model.errors import Unreadable
from galton_model.text.punctuation import CLOSERS, STOPS, UNSPACED_STOPS
from galton_model.text.readers.gutenberg import without_licence
from galton_model.text.readers.paragraphs import first_word, is_verse, unwrapped
from galton_model.text.source import Source, damaged, locked, require_size

HYPHEN = "\ufffe"  # pdfium's sign for a hyphen at the end of a line
NEIGHBOURS = 12  # lines on each side, which show where a column's margin is
NARROWEST = 15  # of a column of prose, in heights of its type
_SENTENCE_END = re.compile(rf"[:{STOPS}{UNSPACED_STOPS}][{CLOSERS}]*$")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page |seite |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|von|de|sur) ?\d+)?\W*")


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    bottom: float  # measured upwards
    height: float


def recognises(source: Source) -> bool:
    return source.magic.lstrip().startswith(b"%PDF-") or (source.suffix == ".pdf" and source.head is None)


def read(source: Source) -> str:
    if not (lines := _body(list(_pages(source)))):
        raise Unreadable(
            f"{source.path} has no text, so it is probably a scan. Run text recognition (OCR) on it first.", "a scan"
        )
    text = "\n\n".join(paragraph for block in _blocks(lines) for paragraph in _paragraphs(block))
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return without_licence(_dehyphenated(text.replace("\xad", "")))


def _pages(source: Source) -> Iterator[list[Line]]:
    """Forms and scripts stay off, as they are by default."""
    import pypdfium2

    size = 0
    try:
        with source.open() as stream, pypdfium2.PdfDocument(source.data() if source.archive else stream) as document:
            for page in document:
                require_size(size := size + (characters := page.get_textpage()).count_chars())
                yield list(_lines(characters))
                page.close()
    except pypdfium2.PdfiumError as error:
        refused = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise (locked if refused else damaged)(source.path) from error


def _lines(characters: Any) -> Iterator[Line]:
    from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex

    def box(place: int) -> tuple[float, ...]:
        index = FPDFText_GetCharIndexFromTextIndex(characters, place)
        return tuple(characters.get_charbox(min(max(index, 0), characters.count_chars() - 1), loose=True))

    for match in re.finditer(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*[^\s{HYPHEN}])?{HYPHEN}?", characters.get_text_range()):
        first, last = box(match.start()), box(match.end() - 1)
        tallest = max(first, last, box((match.start() + match.end()) // 2), key=lambda edges: edges[3] - edges[1])
        yield Line(match[0], min(first[0], last[0]), max(first[2], last[2]), tallest[1], tallest[3] - tallest[1])


def _body(pages: list[list[Line]]) -> list[Line]:
    """Without page numbers, and without what stands apart at the top or bottom of several pages."""
    edges = [set(_edges(page)) for page in pages]
    counts = Counter(text for edge in edges for text in {_pattern(line) for line in edge})
    often = 2 if len(pages) < 4 else 3

    def is_furniture(line: Line) -> bool:
        return counts[_pattern(line)] >= often or bool(_PAGE_NUMBER.fullmatch(line.text))

    kept = zip(pages, edges, strict=True)
    return [line for page, edge in kept for line in page if not (line in edge and is_furniture(line))]


def _pattern(line: Line) -> str:
    """What stays the same from page to page: all but a page's number. A chapter's number is part of its title."""
    return (
        line.text if re.fullmatch(r"(?i)(?:chap|kap|cap|глава)\w* \d+", line.text) else re.sub(r"\d+", "0", line.text)
    )


def _edges(page: list[Line]) -> Iterator[Line]:
    """Up to three lines at either end, if a gap parts them from the rest."""
    upwards = sorted(page, key=lambda line: line.bottom)
    for lines in (upwards, upwards[::-1]):
        yield from (line for line in lines[:1] if len(lines) == 1 or _PAGE_NUMBER.fullmatch(line.text))
        for count, (line, inner) in enumerate(pairwise(lines[:4]), 1):
            if abs(line.bottom - inner.bottom) > 1.6 * min(line.height, inner.height):
                yield from lines[:count]
                break


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines that no extra space or change of type size divides. One may go on in the next column or page."""
    steps = sorted(step for line, after in pairwise(lines) if (step := line.bottom - after.bottom) > 0.7 * line.height)
    usual = steps[len(steps) // 4] if steps else 0
    block = lines[:1]
    for line, after in pairwise(lines):
        resized = max(line.height, after.height) > 1.3 * min(line.height, after.height)
        if (resized or line.bottom - after.bottom > 1.25 * max(usual, line.height)) and line.text[-1] != HYPHEN:
            yield block
            block = []
        block.append(after)
    yield block


def _paragraphs(block: list[Line]) -> Iterator[str]:
    """A paragraph ends where the next word would have fitted, or before an indent. Verse keeps its lines."""
    wraps = [_wraps(block, at) for at in range(len(block) - 1)]
    texts = [line.text for line in block]
    narrow = max(line.right - line.left for line in block) < NARROWEST * median(line.height for line in block)
    if HYPHEN not in "".join(texts) and (narrow or (len(block) > 3 and is_verse(texts)) or 3 * sum(wraps) < len(wraps)):
        yield "\n".join(texts)
        return
    start = 0
    for end, wrapped in enumerate([*wraps, False], 1):
        if not wrapped:
            yield unwrapped(texts[start:end])
            start = end


def _wraps(block: list[Line], at: int) -> bool:
    line, after = block[at : at + 2]
    if line.text[-1] == HYPHEN:
        return True
    near = block[max(0, at - NEIGHBOURS) : at + NEIGHBOURS]
    margin = max(other.right for other in near if other.left <= line.right and other.right >= line.left)
    word = (after.right - after.left) * (len(first_word(after.text)) + 1) / len(after.text)
    room = margin - line.right - word
    if after.text[0].islower():  # in mid-sentence, allow for a ragged edge
        return room < 0.5 * (margin - line.left)
    if not _SENTENCE_END.search(line.text):
        return room < 0.15 * (margin - line.left)
    indented = 0.7 * line.height < after.left - line.left < 5 * line.height
    return room < line.height and not indented


def _dehyphenated(text: str) -> str:
    """A hyphen stays if the document has it elsewhere, or has both halves as words and never the whole."""
    broken = re.compile(rf"\b(\w+){HYPHEN} ?(\w+)")
    whole = broken.sub(" ", text).lower()
    words, compounds = set(re.findall(r"\w+", whole)), set(re.findall(r"\b\w+-\w+", whole))

    def mended(match: re.Match[str]) -> str:
        first, second = match[1].lower(), match[2].lower()
        apart = {first, second} <= words and min(len(first), len(second)) > 2 and first + second not in words
        return match[1] + "-" * (apart or f"{first}-{second}" in compounds or match[2].istitle()) + match[2]

    return re.sub(f"{HYPHEN} ?", "-", broken.sub(mended, text))
