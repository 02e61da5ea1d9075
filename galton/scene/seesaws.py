"""How the pegs move: each is a see-saw on a spring, which swings to its odds and dips when it is struck."""

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats, lattice

STEEPEST = 0.56  # radians by which a peg leans when it sends every ball one way
FURTHEST = 0.72  # and at which it meets its stop
EAGERNESS = 2.0  # most odds are near even, so a small difference there is given much of the lean
TOP_SPRING, BOTTOM_SPRING = 34.0, 19.0  # radians a second. The lower rows lag, so a swing runs down the board
DAMPING = 0.42  # of what would stop a swing from overshooting
CALM_DAMPING = 0.999
CALM_SPRING = 0.5  # of the usual


def lean(right: Floats) -> Floats:
    """The angle at which a peg rests, clockwise, for its chance of sending a ball to the right."""
    angles: Floats = STEEPEST * np.tanh(EAGERNESS * (2 * right - 1)) / np.tanh(EAGERNESS)
    return angles


class SeeSaws:
    """The angle of every peg, and how fast it is turning."""

    def __init__(self, bins: int) -> None:
        board = lattice(bins)
        self.angles = np.zeros(board.pegs)
        self._speeds = np.zeros(board.pegs)
        self._springs = np.interp(board.row[: board.pegs], (0, board.rows), (TOP_SPRING, BOTTOM_SPRING))

    def strike(self, pegs: NDArray[np.integer], rightwards: NDArray[np.bool_], dip: float) -> None:
        """Knock pegs down on the side that a ball leaves by, each by about `dip` radians however many strike it."""
        knocks = np.bincount(pegs, np.where(rightwards, 1.0, -1.0), len(self.angles)).clip(-1, 1)
        self._speeds += knocks * self._springs * dip / (1 - DAMPING)

    def swing(self, dt: float, right: Floats, *, calm: bool) -> None:
        """Swing towards the odds. This is the damped spring's own solution, so it is the same at any frame rate."""
        damping = CALM_DAMPING if calm else DAMPING
        springs = self._springs * (CALM_SPRING if calm else 1)
        decay = damping * springs
        frequency = springs * (1 - damping**2) ** 0.5
        rest = lean(right)
        away = self.angles - rest
        fade = np.exp(-decay * dt)
        cosine = fade * np.cos(frequency * dt)
        sine = fade * np.sin(frequency * dt) / frequency
        self.angles = (rest + away * cosine + (self._speeds + decay * away) * sine).clip(-FURTHEST, FURTHEST)
        self._speeds = self._speeds * cosine - (decay * self._speeds + springs**2 * away) * sine
