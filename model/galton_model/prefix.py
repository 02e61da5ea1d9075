"""How far some texts, or some rows of tokens, begin alike."""

from collections.abc import Sequence


def shared_length(sequences: Sequence[Sequence[object]]) -> int:
    """The length of the longest beginning that all of the sequences have.

    It is found by bisection, which compares whole slices at once, so that a long text doesn't hold up a frame.
    """
    low = 0
    high = min(map(len, sequences), default=0)
    while low < high:
        middle = (low + high + 1) // 2
        stretch = sequences[0][low:middle]
        if all(sequence[low:middle] == stretch for sequence in sequences[1:]):
            low = middle
        else:
            high = middle - 1
    return low
