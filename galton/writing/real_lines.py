"""A text's own lines, cut as its model's suggestions are."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from galton.writing.lines import SHORTEST_SENTENCE, is_unbalanced, writes_sentences
from galton.writing.suggestions import LONGEST_LINE
from galton_model.card import Card
from galton_model.text.hashes import TextHashes, words_in
from galton_model.text.punctuation import SENTENCE_END

MOST_LINES = 3000  # of a long text, that are chosen among
AROUND = 240  # characters to each side of a line that are shown with it,
LINES_AROUND = 5  # in at most so many lines
CHECKED_LINES = 300  # from the start of a text, to tell whether a model learned it
LEAST_KNOWN = 0.5  # of those. A diary may have been changed since

_LINE = re.compile(r"\S(?:.*\S)?")
_NOT_AFTER_A_TITLE = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St))(?<!\b(?:Mrs|Mme))"
_SENTENCE = re.compile(rf"\S(?:.{{{SHORTEST_SENTENCE - 2},}}?{_NOT_AFTER_A_TITLE}{SENTENCE_END}|.*\S|)")


@dataclass(frozen=True)
class RealLine:
    text: str
    before: str  # what leads up to it in its paragraph
    after: str


def real_lines(card: Card, text: str, chance: random.Random) -> list[RealLine]:
    """Different lines from all over a text, in any order. Of prose, they are sentences."""
    pattern = _SENTENCE if writes_sentences(card) else _LINE
    found = list(pattern.finditer(text))
    lines = {}
    for match in chance.sample(found, min(len(found), MOST_LINES)):
        line = match[0]
        if len(line) <= LONGEST_LINE and not is_unbalanced(line):
            lines[tuple(words_in(line))] = RealLine(line, _before(text, match.start()), _after(text, match.end()))
    return list(lines.values())


def was_learned(text: str, hashes: TextHashes) -> bool:
    """Whether these are the hashes of that text, or of one much like it."""
    known = [hashes.has_line(line) for line in islice(_worded_lines(text), CHECKED_LINES)]
    return sum(known) > LEAST_KNOWN * len(known)


def _worded_lines(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text) if words_in(match[0]))


def _before(text: str, start: int) -> str:
    """The end of the paragraph so far, from the start of a line if one is near."""
    paragraph = text[max(0, start - AROUND) : start].rpartition("\n\n")[2]
    if len(paragraph) == AROUND:
        paragraph = paragraph.partition("\n")[2] or "…" + paragraph.split(" ", 1)[-1]
    return "\n".join(paragraph.split("\n")[-LINES_AROUND - 1 :])


def _after(text: str, end: int) -> str:
    """The start of the rest of the paragraph, to the end of a line if one is near."""
    paragraph = text[end : end + AROUND].partition("\n\n")[0]
    if len(paragraph) == AROUND:
        paragraph = paragraph.rpartition("\n")[0] or paragraph.rsplit(" ", 1)[0] + "…"
    return "\n".join(paragraph.split("\n")[: LINES_AROUND + 1]).rstrip()
