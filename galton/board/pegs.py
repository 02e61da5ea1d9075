"""The rule of the board: every peg is a coin, and together they give any distribution exactly.

Pegs are numbered row by row from the top, so peg `(r, k)` is number `r(r+1)/2 + k`. The bins continue the
numbering as one last row. From a peg in row `r`, a ball goes on to `peg + r + 1` (left) or `peg + r + 2` (right).
docs/board.md has the proof.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Paths = NDArray[np.int16]  # (rows + 1, balls): each ball's peg in each row, and then its bin


def peg_number(row: int, column: int = 0) -> int:
    return row * (row + 1) // 2 + column


@dataclass(frozen=True, eq=False)
class Lattice:
    """The arrangement of the pegs above a number of bins."""

    rows: int
    row: NDArray[np.intp]  # of each peg and bin
    column: NDArray[np.intp]

    @property
    def pegs(self) -> int:
        return peg_number(self.rows)

    @cached_property
    def shares(self) -> Floats:
        """(bins, 2 × pegs): the share of each bin's balls that leave each peg to the left, and then to the right."""
        flow = np.eye(self.rows + 1)  # (bins, pegs of a row), worked out from the bins upwards
        no_pegs = np.empty((self.rows + 1, 0))  # which is all that a board of one bin has
        lefts = [no_pegs]
        rights = [no_pegs]
        for row in reversed(range(self.rows)):
            column = np.arange(row + 1)
            lefts.insert(0, flow[:, :-1] * (row + 1 - column) / (row + 1))
            rights.insert(0, flow[:, 1:] * (column + 1) / (row + 1))
            flow = lefts[0] + rights[0]
        return np.hstack(lefts + rights)


@cache
def lattice(bins: int) -> Lattice:
    return Lattice(bins - 1, *np.tril_indices(bins))


@dataclass(frozen=True, eq=False)
class Pegs:
    """The share of all balls that leave each peg on either side. A leading axis holds several boards."""

    to_left: Floats
    to_right: Floats

    @property
    def flow(self) -> Floats:
        """The chance that a ball meets each peg."""
        return self.to_left + self.to_right

    @property
    def right(self) -> Floats:
        """The chance that each peg sends a ball to the right. A peg that no ball meets is level."""
        flow = self.flow
        right: Floats = np.divide(self.to_right, flow, out=np.full(flow.shape, 0.5), where=flow > 0)
        return right


def solve(odds: Floats) -> Pegs:
    """The pegs that land a ball in bin `k` with chance `odds[k]`."""
    board = lattice(odds.shape[-1])
    flows = odds @ board.shares
    return Pegs(flows[..., : board.pegs], flows[..., board.pegs :])


@cache
def aimed(bins: int) -> Floats:
    """For each bin, the pegs that send every ball there, by any path alike."""
    return solve(np.eye(bins)).right


def expected_position(odds: Floats) -> Floats:
    """For each peg and bin, where a ball there lands on average, from 0 (far left) to 1 (far right)."""
    board = lattice(len(odds))
    across = np.linspace(0, 1, len(odds))
    flow, moment = solve(np.stack([odds, odds * across])).flow
    straight_down = (board.column + (board.rows - board.row) / 2) / board.rows  # for a peg that no ball meets
    from_pegs = np.divide(moment, flow, out=straight_down[: board.pegs], where=flow > 0)
    return np.concatenate([from_pegs, across])


def walk(right: Floats, coins: NDArray[np.floating]) -> Paths:
    """Let many balls through one board. `coins` is (rows, balls), each uniform in [0, 1)."""
    paths = np.zeros((len(coins) + 1, coins.shape[1]), np.int16)
    for row, coin in enumerate(coins):
        goes_right = coin < right.take(paths[row])
        paths[row + 1] = paths[row] + (row + 1) + goes_right
    return paths


def bins_of(paths: Paths) -> NDArray[np.int16]:
    """Where each ball landed."""
    bins: NDArray[np.int16] = paths[-1] - lattice(len(paths)).pegs
    return bins


def walk_each(right: Floats, coins: Floats) -> list[tuple[int, ...]]:
    """Let one ball through each of several boards. `right` is (boards, pegs), and `coins` is (boards, rows).

    This is `walk` for the writer, whose few balls would leave numpy with nothing to do but start up.
    """
    board = lattice(coins.shape[1] + 1)
    paths = []
    for turns in coins.take(board.row[: board.pegs], axis=1) < right:
        goes_right = turns.tobytes()  # 1 or 0 for each peg; bytes are quicker to index than an array
        peg = 0
        path = [peg]
        for row in range(board.rows):
            peg += row + 1 + goes_right[peg]
            path.append(peg)
        paths.append(tuple(path))
    return paths
