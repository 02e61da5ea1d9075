"""Telling a list, whose lines each stand alone, from a text whose lines follow one another.

A list's items are short, and all begin and end in one way. Each sign of another kind of text is a function here.
"""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

EXCERPTS = 8  # of a long text, which stand for the whole
EXCERPT = 4_000  # characters

# fmt: off
FEWEST_ITEMS   = 10    # different ones
LONGEST_ITEM   = 160   # columns
LONGEST_MEDIAN = 100   # columns
LONGEST_NAME   = 30    # columns: such items are too short to have a metre
EXCEPTIONS     = 0.1   # the share of a list's lines that may show a sign of something else
RUNNING_ON     = 0.05  # the share that may seem to go on from the line before, besides any one
LABELLED       = 0.5   # the share of lines with a speaker or a date, in a chat or a log
MIXED_ENDINGS  = 0.25  # the share of lines that end otherwise than most do, in verse or talk
EVEN_LENGTHS   = 0.15  # the interquartile range of lengths, as a share of their median, that a metre or a margin leaves
LONGEST_STANZA = 14    # lines
REPEATED       = 0.25  # the share of lines that come again, in a song or a chat
# fmt: on

_BULLET = re.compile(r"^\s*(?:[-*+•]|\d{1,4}[.)])\s+")
_SPEAKER = re.compile(r"([^:：]{1,40})(?:: |：|:$)")
_STAMP = re.compile(r"\W?(?:\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?:\d\d)")
_CODE = re.compile(r"^\s|[{}=]|\w\(|</|^#+ |^//")
_CLOSERS = "\"'”’»)]」』"
_FULL_STOPS = tuple(".!?…。！？।؟")
_PAUSES = tuple(",;:—–-，、；：،")
# Words that carry on from the line before, or answer it, and seldom open a title or a slogan.
_FOLLOWS_ON = re.compile(
    r"(?i:and|but|or|nor|of|which|than|then|till|et|mais|und|aber|y|pero|e|mas|и|а|но) "
    r"|(?i:yes|yeah|ok|okay|oh|thanks|thank you|sorry|no,)(?!\w)"
    r"|(?:in|into|on|at|to|with|from|as|like|that|so|before|after|when|where|while|because|is|was) "  # with no capital
)


def is_list(text: str) -> bool:
    """Whether each line of a clean text is an item of its own, such as a name, a title or a one-line joke."""
    lines = _sample_lines(text)
    items = [_BULLET.sub("", line) for line in lines if line]
    if len(set(items)) < FEWEST_ITEMS or _has_paragraphs(items):
        return False
    if _is_labelled(items) or _share(items, _CODE.search) > EXCEPTIONS:
        return False
    if _are_names(items):
        return True
    signs = (_runs_on, _has_even_lines, _ends_unalike, _repeats)
    return not _has_stanzas(lines) and not any(sign(items) for sign in signs)


def _sample_lines(text: str) -> list[str]:
    """All the lines of a short text, or the whole lines in some excerpts of a long one."""
    if len(text) <= EXCERPTS * EXCERPT:
        return text.splitlines()
    lines = []
    for start in range(0, len(text), len(text) // EXCERPTS):
        excerpt = text[start : start + EXCERPT].splitlines()
        lines += excerpt[1:-1] or excerpt  # a line that fills an excerpt still counts as a long one
    return lines


def _has_paragraphs(items: Sequence[str]) -> bool:
    lengths = [_columns(item) for item in items]
    too_long = sum(length > LONGEST_ITEM for length in lengths)
    return too_long / len(items) > EXCEPTIONS or statistics.median(lengths) > LONGEST_MEDIAN


def _is_labelled(items: Sequence[str]) -> bool:
    """Whether the lines open with a few speakers who keep coming back, or with dates and times."""
    labels = Counter(match[1] for item in items if (match := _SPEAKER.match(item)))
    spoken = sum(count for count in labels.values() if count > 1)
    return spoken / len(items) > LABELLED or _share(items, _STAMP.match) > LABELLED


def _runs_on(items: Sequence[str]) -> bool:
    """Whether lines go on from the ones before, as in verse, talk and wrapped prose."""
    carried = 0
    for before, after in pairwise(items):
        drops_capital = before[:1].isupper() and after[:1].islower() and " " in before
        if _FOLLOWS_ON.match(after) or drops_capital or before.endswith(_PAUSES):
            carried += 1
    return carried > 1 + RUNNING_ON * len(items)


def _are_names(items: Sequence[str]) -> bool:
    """Whether nearly all are a word or two, which make a list however they are grouped or repeated."""

    def is_phrase(item: str) -> bool:
        return _columns(item) > LONGEST_NAME or item.count(" ") > 1 or item.endswith(_FULL_STOPS + _PAUSES)

    return _share(items, is_phrase) <= EXCEPTIONS


def _has_stanzas(lines: Sequence[str]) -> bool:
    """Whether blank lines part it into small groups. One after every line is only a way of spacing a list."""
    groups = [group.count("\n") + 1 for group in re.split(r"\n\n+", "\n".join(lines).strip("\n"))]
    in_stanzas = sum(size for size in groups if 1 < size <= LONGEST_STANZA)
    return len(groups) > 1 and in_stanzas > sum(groups) / 2


def _has_even_lines(items: Sequence[str]) -> bool:
    """Whether a metre or a margin decides where the lines end."""
    lengths = [_columns(item) for item in items]
    lower, median, upper = statistics.quantiles(lengths)
    return upper - lower < EVEN_LENGTHS * median and median > LONGEST_NAME


def _ends_unalike(items: Sequence[str]) -> bool:
    """Whether many lines end a sentence and many don't."""
    return MIXED_ENDINGS < _share(items, _is_sentence) < 1 - MIXED_ENDINGS


def _repeats(items: Sequence[str]) -> bool:
    return 1 - len(set(items)) / len(items) > REPEATED


def _is_sentence(item: str) -> bool:
    return item.rstrip(_CLOSERS).endswith(_FULL_STOPS)


def _columns(item: str) -> int:
    """The width of a line. A Chinese or Japanese character counts twice, as it says more than a letter."""
    return len(item) + sum(unicodedata.east_asian_width(character) == "W" for character in item)


def _share(items: Sequence[str], shows: Callable[[str], object]) -> float:
    return sum(1 for item in items if shows(item)) / len(items)
