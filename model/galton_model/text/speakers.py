"""Telling a chat from other texts, by the names that begin its lines."""

import re
from collections import Counter
from collections.abc import Sequence

LONGEST_NAME = 40
MOST_SPEAKERS = 12
SAMPLED_CHARACTERS = 200_000  # from the end of the text, where today's people are
LEAST_SHARE = 0.6  # of the lines, that the speakers begin

_LABEL = re.compile(rf"([^:\n]{{1,{LONGEST_NAME}}}): ")


def speakers_in(text: str) -> tuple[str, ...]:
    """Who writes in a chat of `Name: message` lines, most often first. Any other text has nobody."""
    return speakers_of([line for line in text[-SAMPLED_CHARACTERS:].split("\n") if line])


def speakers_of(lines: Sequence[str]) -> tuple[str, ...]:
    """The busiest of the names that begin more than one line, if together they begin most of them."""
    names = Counter(label[1] for line in lines if (label := _LABEL.match(line)))
    regulars = {name: count for name, count in names.most_common() if count > 1}
    is_chat = sum(regulars.values()) > LEAST_SHARE * len(lines)
    return tuple(regulars)[:MOST_SPEAKERS] if is_chat else ()
