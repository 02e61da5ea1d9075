"""The three jobs that a transformer can learn. Each is only a way to make a batch from pieces of text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton_model.pieces import BLANK, NO_TARGET, PADDING, Pieces

Rows = NDArray[np.int64]  # (pieces, time)

HIDDEN_SHARE = 0.14  # on average: some pieces get a single blank, and some many


class Batch(NamedTuple):
    inputs: Rows
    targets: Rows
    source: Rows | None = None

    def evened(self, context: int) -> "Batch":
        """With its two sides padded to one of a few widths.

        Torch compiles and keeps kernels for each shape that it meets, and pairs would bring a new one at every step.
        """
        if self.source is None:
            return self

        def padded(rows: Rows, filling: int) -> Rows:
            width = rows.shape[1]
            step = 2 ** max(0, width.bit_length() - 3)  # at most a quarter more
            return np.pad(rows, ((0, 0), (0, min(-width % step, context - width))), constant_values=filling)

        return Batch(padded(self.inputs, 0), padded(self.targets, NO_TARGET), padded(self.source, PADDING))


def guess_next(pieces: Pieces, random: np.random.Generator) -> Batch:
    """The target at each place is the character that comes next."""
    return Batch(pieces.rows(pieces.starts, pieces.ends - 1, 0), pieces.targets())


def restore_blanks(pieces: Pieces, random: np.random.Generator) -> Batch:
    """Some characters are hidden, at least one in each piece, and they are the targets."""
    targets = pieces.targets()
    luck = np.where(targets == NO_TARGET, 1, random.random(targets.shape))
    shares = HIDDEN_SHARE * random.uniform(0.3, 1.7, (len(pieces), 1))
    hidden = luck <= np.maximum(shares, luck.min(1, keepdims=True))
    text = pieces.rows(pieces.starts + 1, pieces.ends, PADDING)
    return Batch(np.where(hidden, BLANK, text), np.where(hidden, targets, NO_TARGET))


def translate(pieces: Pieces, random: np.random.Generator) -> Batch:
    """A piece is a source, a tab and a target. The encoder gets up to the tab, and the decoder starts from it."""
    written = Pieces(pieces.ids, pieces.firsts - 1, pieces.firsts, pieces.ends)
    return guess_next(written, random)._replace(source=pieces.rows(pieces.starts + 1, pieces.firsts, PADDING))


@dataclass(frozen=True)
class Task:
    batch: Callable[[Pieces, np.random.Generator], Batch]
    does: str
    command: str


TASKS = {
    "next": Task(guess_next, "writes text", "generate"),
    "blank": Task(restore_blanks, "fills in blanks", "fill"),
    "translate": Task(translate, "translates", "translate"),
}
