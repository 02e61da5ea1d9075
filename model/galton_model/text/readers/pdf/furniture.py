"""Running heads and page numbers. A refrain or a diary's heading recurs too, so a line that is in doubt is kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from galton_model.text.readers.pdf.layout import SIZE_RATIO, body_size, breaks_off
from galton_model.text.readers.pdf.lines import Line, Page

MOST_LINES = 3  # of a header or a footer
LEAST_GAP = 1.7  # in ems, from its baseline to the text's
OUTER_SHARE = 0.2  # of the page's height, at either end, where furniture can be
MARGIN = 54  # points at either end, where the text itself hardly ever is
HEADING_RATIO = 1.3  # type this much larger than the text's is a heading, even in the margin
INTERRUPTING_SHARE = 0.2  # of a running head's pages, on which it falls in the middle of a sentence
_NUMBERED = re.compile(r"^\d+ | \d+$")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page |seite |p\. ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of|von|de|sur) ?\d+)?\W*")


@dataclass(frozen=True)
class _Candidate:
    """A line that stands apart at the top or the bottom of a page."""

    page: int
    line: Line
    is_at_top: bool
    from_edge: float

    @property
    def place(self) -> tuple[bool, int, int]:
        return self.is_at_top, round(self.from_edge / 2), round(self.line.size)


def remove_furniture(pages: list[Page]) -> list[list[Line]]:
    """Return each page's lines, without its header, footer and number."""
    candidates = [candidate for number, page in enumerate(pages) for candidate in _find_candidates(number, page)]
    furniture = {candidate for candidate in candidates if _PAGE_NUMBER.fullmatch(candidate.line.text)}
    recurring = _find_recurring(candidates, 2 if len(pages) < 4 else 3)
    bare = _without(pages, furniture.union(*recurring))
    size = body_size([page.lines for page in pages])
    for group in recurring:
        if _is_running_head(group, bare, size):
            furniture.update(group)
    # A short chapter's running head recurs too seldom, but it is where the others are, and has the page's number.
    in_all = Counter(candidate.place for candidate in candidates)
    found = Counter(candidate.place for candidate in furniture if not _PAGE_NUMBER.fullmatch(candidate.line.text))
    for candidate in candidates:
        if 2 * found[candidate.place] > in_all[candidate.place] and _NUMBERED.search(candidate.line.text):
            furniture.add(candidate)
    return _without(pages, furniture)


def _find_candidates(number: int, page: Page) -> Iterator[_Candidate]:
    downwards = sorted(page.lines, key=lambda line: -line.baseline)
    for is_at_top, edge, inwards in ((True, page.top, downwards), (False, page.bottom, downwards[::-1])):
        for line in _set_apart(inwards):
            from_edge = abs(edge - line.baseline)
            is_outer = from_edge < OUTER_SHARE * (page.top - page.bottom)
            is_on_page = page.bottom <= line.baseline <= page.top  # sideways text is measured from another corner
            if is_outer or not is_on_page:
                yield _Candidate(number, line, is_at_top, from_edge)


def _set_apart(inwards: list[Line]) -> list[Line]:
    """The first few lines, if a gap parts them from the rest."""
    if len(inwards) == 1:
        return inwards
    count = 1 if inwards and _PAGE_NUMBER.fullmatch(inwards[0].text) else 0
    for before_gap, (line, inner) in enumerate(pairwise(inwards[: MOST_LINES + 1]), 1):
        if abs(line.baseline - inner.baseline) > LEAST_GAP * min(line.size, inner.size):
            count = before_gap
    return inwards[:count]


def _find_recurring(candidates: list[_Candidate], least_pages: int) -> list[list[_Candidate]]:
    """Group the lines that are in the same place on several pages, and differ only in their numbers."""
    groups = defaultdict(list)
    for candidate in candidates:
        groups[candidate.place, re.sub(r"\d+", "0", candidate.line.text)].append(candidate)
    return [group for group in groups.values() if len({candidate.page for candidate in group}) >= least_pages]


def _is_running_head(group: list[_Candidate], bare: list[list[Line]], text_size: float) -> bool:
    """Whether recurring lines are outside the text: in the margin, in smaller type, or in the middle of sentences."""
    first = group[0]
    if first.from_edge < MARGIN and first.line.size < HEADING_RATIO * text_size:
        return True
    if SIZE_RATIO * first.line.size < text_size:
        return True
    next_pages = [candidate.page if candidate.is_at_top else candidate.page + 1 for candidate in group]
    turns = [(bare[page - 1], bare[page]) for page in next_pages if 0 < page < len(bare)]
    interruptions = sum(breaks_off(before[-1], after[0]) for before, after in turns if before and after)
    return interruptions > INTERRUPTING_SHARE * len(turns)


def _without(pages: list[Page], unwanted: set[_Candidate]) -> list[list[Line]]:
    dropped = {(candidate.page, candidate.line) for candidate in unwanted}
    return [[line for line in page.lines if (number, line) not in dropped] for number, page in enumerate(pages)]
