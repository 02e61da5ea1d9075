"""The beads that have landed, and the marks that they are expected to reach."""

import math

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats


def easing(dt: float, seconds: float) -> float:
    """How much of the way to its goal something moves in `dt`, if it mostly gets there in `seconds`."""
    return -math.expm1(-3 * dt / seconds)


class Piles:
    """How many beads each bin holds, and how tall its pile and its mark are shown."""

    def __init__(self, bins: int) -> None:
        self.counts = np.zeros(bins)
        self.expected = np.zeros(bins)  # the counts that the odds foretell
        # As they are shown, from 0 to 1 of a bin's height:
        self.heights = np.zeros(bins)
        self.marks = np.zeros(bins)

    def expect(self, expected: Floats, keep: float = 0.0) -> None:
        """Make way for new beads, keeping a share of the old."""
        self.counts = self.counts * keep
        self.expected = self.expected * keep + expected

    def add(self, bins: NDArray[np.integer]) -> None:
        self.counts += np.bincount(bins, minlength=len(self.counts))

    def ease(self, dt: float, seconds: float) -> None:
        if not self.expected.any():
            return
        odds = self.odds
        shares = self.counts / max(self.counts.sum(), self.expected.sum())
        scale = height_scale(odds)
        step = easing(dt, seconds)
        self.marks += (odds * scale - self.marks) * step
        self.heights += ((shares * scale).clip(max=1) - self.heights) * step

    @property
    def odds(self) -> Floats:
        odds: Floats = self.expected / self.expected.sum()
        return odds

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
