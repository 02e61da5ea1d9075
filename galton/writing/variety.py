"""How alike two lines are, and a ranking that doesn't put near twins side by side."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from galton_model.text.hashes import words_in

SAME_OPENING = 0.3  # of the likeness, which is for beginning with the same letters
OPENING = 5  # letters
PENALTY = 0.5  # that a line's score loses for each better line that is wholly like it


@lru_cache(maxsize=2**16)
def likeness(text: str, other: str) -> float:
    """From 0 to 1: how many of their triples of letters two lines share, and whether they begin alike."""
    triples = _triples(text)
    other_triples = _triples(other)
    shared = len(triples & other_triples) / max(1, min(len(triples), len(other_triples)))
    same_opening = text[:OPENING].casefold() == other[:OPENING].casefold()
    return (1 - SAME_OPENING) * shared + (SAME_OPENING if same_opening else 0)


def share_from(text: str, source: str) -> float:
    """The share of a text's triples of letters that another has too."""
    return len(_triples(text) & _triples(source)) / max(1, len(_triples(text)))


def varied(texts: Sequence[str], scores: Sequence[float], count: int) -> list[tuple[int, float]]:
    """Pick `count` texts, best first, as (index, score). Each pick lowers the scores of those that are like it."""
    remaining = np.array(scores, np.float64)
    picks = []
    for _ in range(min(count, len(texts))):
        best = int(remaining.argmax())
        picks.append((best, float(remaining[best])))
        remaining[best] = -np.inf
        remaining -= [PENALTY * likeness(texts[best], text) ** 2 for text in texts]
    return picks


@lru_cache(maxsize=4096)
def _triples(text: str) -> frozenset[str]:
    letters = f" {' '.join(words_in(text))} "
    return frozenset(letters[start : start + 3] for start in range(len(letters) - 2))
