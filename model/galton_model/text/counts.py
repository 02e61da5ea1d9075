"""The two simplest language models: how often each character occurs, and what follows each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from galton_model.text.alphabet import Tokens
from galton_model.text.cleaning import CHUNK

type Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each pair of neighbours occurs in a text."""

    size: int  # of the alphabet
    pairs: NDArray[np.int32]  # sorted rows of (first character, second character, count); only pairs that occur

    def __post_init__(self) -> None:
        first, second, count = self.pairs.T
        in_range = (self.pairs >= 0).all() and (np.maximum(first, second) < self.size).all() and count.all()
        if not (self.pairs.dtype == np.int32 and self.pairs.ndim == 2 and in_range):
            raise ValueError("not a table of pairs")

    @classmethod
    def of(cls, tokens: Tokens, counted: NDArray[np.bool], size: int) -> Counts:
        """Count the pairs that end at the `counted` places."""
        codes = [np.empty(0, np.int32)]  # each pair as one number
        counts = [np.empty(0, np.intp)]
        for start in range(0, len(tokens), CHUNK):
            part = tokens[start : start + CHUNK + 1].astype(np.int32)
            wanted = counted[start + 1 : start + CHUNK + 1]
            pairs = part[:-1] * size + part[1:]
            found = np.unique_counts(pairs[wanted])
            codes.append(found.values)
            counts.append(found.counts)
        merged, where = np.unique_inverse(np.concatenate(codes))
        total = np.bincount(where, np.concatenate(counts))
        first, second = np.divmod(merged, size)
        return cls(size, np.column_stack([first, second, total]).astype(np.int32))

    @cached_property
    def letters(self) -> Floats:
        """How often each character occurs."""
        return np.bincount(self.pairs[:, 1], self.pairs[:, 2], self.size).astype(np.float64)

    @cached_property
    def anywhere(self) -> Floats:
        """The chance of each character. One extra count, shared by all, leaves none impossible."""
        probs: Floats = (self.letters + 1 / self.size) / (self.letters.sum() + 1)
        return probs

    def after(self, first: int) -> Floats:
        """The chance of each character after `first`.

        The more kinds of character have followed it, the likelier a new kind is (Witten-Bell smoothing).
        """
        seconds, counts = self._following(first)
        weights = self.anywhere * max(1, len(seconds))
        weights[seconds] += counts
        probs: Floats = weights / weights.sum()
        return probs

    def loss(self, probs: Floats) -> float:
        """The mean nats per character that the counted text costs under one fixed distribution."""
        return float(-(self.letters @ np.log(probs)) / self.letters.sum())

    def pair_loss(self, teacher: Counts) -> float:
        """The mean nats per character that the counted text costs under the pairs of `teacher`."""
        nats = 0.0
        for first in np.unique(self.pairs[:, 0]).tolist():
            seconds, counts = self._following(first)
            nats -= float(counts @ np.log(teacher.after(first)[seconds]))
        return float(nats / self.letters.sum())

    @cached_property
    def _row_starts(self) -> NDArray[np.intp]:
        return np.searchsorted(self.pairs[:, 0], np.arange(self.size + 1))

    def _following(self, first: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The characters that have followed `first`, and how often each has."""
        rows = self.pairs[self._row_starts[first] : self._row_starts[first + 1]]
        return rows[:, 1], rows[:, 2]
