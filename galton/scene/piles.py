"""The beads that have landed, and the marks that they are expected to reach."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats

DRAIN_SECONDS = 0.42  # from the floor's opening until the tallest pile has gone
PILE_WIDTH = 0.9  # of a bin's
ROW_RISE = 0.87  # of a bead's width, since each row sits in the hollows of the one below
PILE_HEIGHT = 0.19  # of the board's width
FEWEST_BINS = 12  # a board with fewer has bins as tall as if it had so many


class PileShape(NamedTuple):
    """How beads lie in a full bin: in rows, each set half a bead to the side of the one below."""

    per_row: int
    rows: int

    @classmethod
    def of(cls, bins: int) -> PileShape:
        per_row = 3 if bins <= 20 else 2 if bins <= 56 else 1
        rise = ROW_RISE * PILE_WIDTH / (per_row + 0.5)
        return cls(per_row, round(PILE_HEIGHT * max(bins, FEWEST_BINS) / rise))

    @property
    def beads(self) -> int:
        return self.per_row * self.rows


class Drain(NamedTuple):
    """Piles that are falling through the open floor."""

    heights: Floats
    age: float  # in seconds


def easing(dt: float, seconds: float) -> float:
    """How much of the way to its goal something moves in `dt`, if it mostly gets there in `seconds`."""
    return -math.expm1(-3 * dt / seconds)


class Piles:
    """How many beads have landed in each bin, and how tall its pile and its mark are shown.

    A bead in a pile is one that landed. Once more have landed than the bins could hold, each stands for several.
    """

    def __init__(self, bins: int) -> None:
        self.counts = np.zeros(bins)
        self.odds = np.full(bins, 1 / bins)  # that the piles are growing towards
        self.drains: list[Drain] = []  # the oldest first
        # As they are shown, from 0 to 1 of a bin's height:
        self.heights = np.zeros(bins)
        self.marks = np.zeros(bins)
        self._capacity = PileShape.of(bins).beads
        self._planned = 0  # beads that are to come in all
        self._blended = False  # the piles change by whole waves, and so ease to their heights

    @property
    def enough(self) -> int:
        """How many beads bring the piles up to their marks."""
        return round(self._capacity * height_scale(self.odds))

    @property
    def bead_height(self) -> float:
        """How much a bead that lands adds to the height of its pile."""
        return height_scale(self.odds) / max(float(self.counts.sum()), self._planned, self.enough)

    def empty(self, odds: Floats) -> None:
        """Open the floor, for beads with other odds."""
        self.drains.append(Drain(self.heights, 0.0))
        self.counts = np.zeros_like(self.counts)
        self.heights = np.zeros_like(self.heights)
        self.odds = odds
        self._planned = 0
        self._blended = False

    def plan(self, beads: int) -> None:
        """Have the piles reach their marks no sooner than so many beads have landed."""
        self._planned = beads

    def add(self, bins: NDArray[np.integer], odds: Floats) -> None:
        """Take in beads that fell with these odds. The marks stand for all that have landed."""
        if not len(bins):
            return
        if odds is not self.odds:
            self._mix_in(odds, len(bins))
        self.counts += np.bincount(bins, minlength=len(self.counts))

    def blend(self, bins: NDArray[np.integer], odds: Floats, keep: float) -> None:
        """Take in a whole wave, and keep only a share of the earlier ones. It is for odds that change too fast."""
        self.counts *= keep
        self._planned = 0
        self._blended = True
        self.add(bins, odds)

    def advance(self, dt: float, seconds: float) -> None:
        """Let time pass. The marks ease most of the way to their places in `seconds`."""
        step = easing(dt, seconds)
        self.marks += (self.odds * height_scale(self.odds) - self.marks) * step
        heights = (self.counts * self.bead_height).clip(max=1)
        self.heights = self.heights + (heights - self.heights) * step if self._blended else heights
        self.drains = [Drain(old, age + dt) for old, age in self.drains if age + dt < DRAIN_SECONDS]

    def _mix_in(self, odds: Floats, beads: int) -> None:
        earlier = self.counts.sum()
        self.odds = (self.odds * earlier + odds * beads) / (earlier + beads) if earlier else odds

    @property
    def distance(self) -> float:
        """The share of the beads that would have to move for the piles to meet the marks."""
        return float(np.abs(self.counts / self.counts.sum() - self.odds).sum() / 2)


def height_scale(odds: Floats) -> float:
    """What odds are multiplied by to give their marks' heights. The tallest fits, and is taller the surer it is."""
    likeliest = odds.max()
    tallest = 0.26 + 0.6 * likeliest**0.28
    return float(tallest / likeliest)


def scale_for_height(odds: Floats, bin: int, height: float) -> float:
    """What one bin's odds must be multiplied by, for its mark to stand at `height`."""
    others = np.delete(odds, bin)
    if not others.any():
        return 1.0
    own = max(odds[bin], 1e-300)
    # The scale depends on the tallest mark, so tabulate the height for each share that the bin could have.
    runner_up = others.max() / others.sum()
    shares = np.linspace(0.002, 0.98, 400)
    heights = [share * height_scale(np.array([share, runner_up * (1 - share)])) for share in shares]
    share = float(np.interp(height, heights, shares))
    return float(share / (1 - share) * others.sum() / own)


def mean_and_spread(weights: Floats) -> tuple[float, float]:
    """The mean and standard deviation of the bin's number, which is also how often a ball went right."""
    bins = np.arange(len(weights))
    mean = np.average(bins, weights=weights)
    return float(mean), math.sqrt(np.average((bins - mean) ** 2, weights=weights))
