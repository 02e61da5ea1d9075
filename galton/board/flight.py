"""Where a ball is, as a function of time alone.

Time is counted in hops: at time `r` a ball touches its peg in row `r`. Across, the unit is a bin's width and the top
peg is at 0; down, the unit is the gap between rows.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Paths, lattice

type Floats32 = NDArray[np.float32]

BOUNCE = 1.25  # the usual speed at which a ball leaves a peg upwards, in rows per hop


@cache
def across(bins: int) -> Floats32:
    """How far to the right of the top peg each peg and bin is."""
    board = lattice(bins)
    return (board.column - board.row / 2).astype(np.float32)


def fly(
    paths: Paths, balls: NDArray[np.intp], time: Floats32, bounce: Floats32 | float = BOUNCE
) -> tuple[Floats32, Floats32, NDArray[np.int16]]:
    """How far across and down each of `balls` is at its `time`, and the peg that it last touched.

    A hop is a parabola: steady sideways, and up at the speed `bounce` against just enough gravity to arrive one row
    lower after one hop. Before time 0 the ball falls on to the top peg, and after its last hop straight down its bin.
    """
    rows = len(paths) - 1
    count = paths.shape[1]
    on_board = time.clip(0, rows)
    row = np.minimum(np.floor(on_board), rows - 1)
    phase = on_board - row
    places = row.astype(np.intp) * count + balls
    peg = paths.take(places)
    # A hot path: these follow from the numbering of the pegs, which is quicker than looking them up in `across`.
    way = paths.take(places + count) - peg - row - 1.5  # -0.5 to the left, or 0.5 to the right
    sideways = peg - row * (row / 2 + 1) + way * phase
    down = time - phase * (1 - phase) * (1 + bounce)
    return sideways, down, peg
