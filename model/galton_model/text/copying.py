"""Which parts of some writing were copied from a text."""

import numpy as np
from numpy.typing import NDArray

RUN = 30  # characters in a row that count as copying


def copied(writing: str, text: str) -> NDArray[np.bool]:
    """For each character of `writing`, whether it lies in a run that stands in `text`."""
    marks = np.zeros(len(writing), bool)
    start = 0
    while start + RUN <= len(writing):
        middle = start + RUN // 2
        if writing[middle : start + RUN] not in text:  # then neither is any run that covers this half
            start = middle + 1
            continue
        if writing[start : start + RUN] in text:
            marks[start : start + RUN] = True
        start += 1
    return marks
