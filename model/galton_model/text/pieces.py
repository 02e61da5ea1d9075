"""Stretches of a text, and how they become batches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from galton_model.text.alphabet import Tokens
from galton_model.text.counts import Counts

type Indices = NDArray[np.int32]

# Tokens that stand for no character:
PADDING = -1  # after the end of a short row
BLANK = -2  # in place of a hidden character
NO_TARGET = -100  # among targets, where nothing is scored


@dataclass(frozen=True, eq=False)
class Pieces:
    """Stretches of one text. Each is read from `tokens[start]` on, and scored on predicting `tokens[first:end]`."""

    tokens: Tokens
    starts: Indices
    firsts: Indices
    ends: Indices

    @classmethod
    def consecutive(cls, tokens: Tokens, length: int, offset: int = 0) -> Pieces:
        """All of `tokens` but the opening newline, in pieces that are each read with nothing before them."""
        first = offset - length if offset > 0 else 0  # an offset makes the first piece a short one
        starts = np.arange(first, len(tokens) - 1, length, dtype=np.int32).clip(min=0)
        return cls.between(tokens, starts, np.append(starts[1:], np.int32(len(tokens) - 1)))

    @classmethod
    def lines(cls, tokens: Tokens) -> Pieces:
        """Each line that isn't blank, read from the newline before it and scored up to its own."""
        breaks = np.flatnonzero(tokens == tokens[0]).astype(np.int32)
        filled = np.diff(breaks) > 1
        return cls.between(tokens, breaks[:-1][filled], breaks[1:][filled])

    @classmethod
    def between(cls, tokens: Tokens, starts: Indices, lasts: Indices) -> Pieces:
        """Pieces from each of `starts` to each of `lasts`, scored on all but their first token."""
        return cls(tokens, starts, starts + 1, lasts + 1)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: slice | NDArray[np.integer] | NDArray[np.bool]) -> Pieces:
        return Pieces(self.tokens, self.starts[which], self.firsts[which], self.ends[which])

    @property
    def lengths(self) -> Indices:
        """How many characters of each piece are read."""
        return self.ends - self.starts - 1

    @property
    def characters(self) -> int:
        """How many characters are scored."""
        return int((self.ends - self.firsts).sum())

    def within(self, context: int, overlap: int = 0) -> Pieces:
        """The same targets, with each long piece cut into parts that begin `overlap` before the last one ended."""
        if not len(self) or self.lengths.max() <= context:
            return self
        stride = context - overlap
        excess = np.maximum(0, self.lengths - context)
        parts = 1 + (excess + stride - 1) // stride  # for each piece
        whole = self[np.repeat(np.arange(len(self)), parts)]  # for each part, the piece that it is cut from
        first_parts = np.repeat(parts.cumsum() - parts, parts)
        part = (np.arange(len(whole)) - first_parts).astype(np.int32)  # and its number in that piece
        starts = whole.starts + part * stride
        firsts = np.maximum(whole.firsts, np.where(part > 0, starts + overlap + 1, 0))
        cut = Pieces(self.tokens, starts, firsts, np.minimum(whole.ends, starts + context + 1))
        return cut[cut.firsts < cut.ends]

    def rows(self, starts: Indices, ends: Indices, filling: int) -> NDArray[np.int64]:
        """A stretch of each piece, side by side, with `filling` after the shorter ones."""
        places = starts[:, None] + np.arange((ends - starts).max())
        return np.where(places < ends[:, None], self.tokens.take(places, mode="clip"), filling).astype(np.int64)

    def inputs(self) -> NDArray[np.int64]:
        """What is read, to predict the token after each."""
        return self.rows(self.starts, self.ends - 1, 0)

    def targets(self) -> NDArray[np.int64]:
        """What is scored, each at the place of the character before it."""
        rows = self.rows(self.starts + 1, self.ends, NO_TARGET)
        leads = self.firsts - self.starts - 1  # characters that are read but not scored
        return np.where(np.arange(rows.shape[1]) < leads[:, None], NO_TARGET, rows)

    def scored(self) -> NDArray[np.bool]:
        """Which places of `tokens` are targets."""
        edges = np.zeros(len(self.tokens) + 1, np.int8)
        edges[self.firsts] += 1
        edges[self.ends] -= 1
        return edges.cumsum(dtype=np.int8, out=edges)[:-1].view(bool)

    def counts(self, size: int) -> Counts:
        """Count each target, paired with the character before it."""
        return Counts.of(self.tokens, self.scored(), size)
