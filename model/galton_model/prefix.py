"""How far some texts, or some rows of tokens, begin alike."""

from collections.abc import Sequence


def shared_length(sequences: Sequence[Sequence[object]]) -> int:
    """The length of the longest beginning that all of the sequences have."""
    for place, items in enumerate(zip(*sequences, strict=False)):
        if items.count(items[0]) < len(items):
            return place
    return min(map(len, sequences), default=0)
