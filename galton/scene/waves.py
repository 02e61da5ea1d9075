"""Balls and beads in the air. Time here is counted in falls, so a change of pace changes every ball's speed alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from galton.board.flight import BOUNCE, Floats32, fly
from galton.board.pegs import Floats, Paths, bins_of, expected_position, solve, walk
from galton.writing.drop import Drop

ENTRY = 0.03  # falls from a ball's appearance to the top peg
EXIT = 0.14  # and from its last hop to the floor of its bin
SWAY = 0.3  # of a bin: how widely beads on the same path are spread


@dataclass(frozen=True, eq=False)
class Setting:
    """How the whole board stands for one distribution."""

    odds: Floats
    right: Floats
    flows: Floats  # (2, pegs): to the left and to the right
    expected_position: Floats32  # of each peg and bin; it gives a bead its colour

    @classmethod
    def of(cls, odds: Floats) -> Setting:
        pegs = solve(odds)
        flows = np.stack([pegs.to_left, pegs.to_right])
        return cls(odds, pegs.right, flows, expected_position(odds).astype(np.float32))


@dataclass(eq=False)
class BallGroup:
    """Balls whose coins are flipped, in the order in which they reach the top peg."""

    paths: Paths
    starts: Floats32  # after the start of their wave
    bounce: Floats32
    sway: Floats32  # a little to one side of the others, in bins
    landed: int = 0

    @classmethod
    def of_beads(cls, setting: Setting, count: int, shower: float, random: np.random.Generator) -> BallGroup:
        """Flip the coins of `count` beads, which leave the top over `shower` falls."""
        coins = random.random((len(setting.odds) - 1, count), np.float32)
        paths = walk(setting.right, coins)
        jitter, bounce, sway = random.random((3, count), np.float32)
        starts = (np.arange(count, dtype=np.float32) + jitter) * (shower / max(1, count))
        return cls(paths, starts, bounce=BOUNCE * (0.5 + bounce), sway=(sway - 0.5) * SWAY)

    @classmethod
    def of_drops(cls, drops: list[Drop], bins: int, shower: float, lag: float = 0.5) -> BallGroup:
        """Make a ball for each drop. Each starts `lag` of the way through its share of the shower."""
        paths = np.array([drop.path for drop in drops], np.int16).reshape(-1, bins).T.copy()
        starts = (np.arange(len(drops), dtype=np.float32) + lag) * (shower / max(1, len(drops)))
        return cls(paths, starts, bounce=np.full_like(starts, BOUNCE), sway=np.zeros_like(starts))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def bins(self) -> NDArray[np.int16]:
        return bins_of(self.paths)

    def land(self, age: float) -> slice:
        """Land those that have reached the floor when the wave is `age` falls old, and return the new ones."""
        before = self.landed
        self.landed = int(self.starts.searchsorted(np.float32(age - 1 - EXIT)))
        return slice(before, self.landed)

    def airborne(self, age: float) -> slice:
        """The balls that have appeared and not yet landed."""
        return slice(self.landed, int(self.starts.searchsorted(np.float32(age + ENTRY))))

    def count_airborne(self, age: float) -> int:
        return len(self.starts[self.airborne(age)])

    def at(self, age: float) -> tuple[Floats32, Floats32, NDArray[np.int16]]:
        """How far across and down each ball in the air is, and the peg that it last touched."""
        which = self.airborne(age)
        hops = age - self.starts[which]
        hops *= len(self.paths) - 1  # in place, since there may be a million beads
        across, down, peg = fly(self.paths, np.arange(which.start, which.stop), hops, self.bounce[which])
        across += self.sway[which]
        return across, down, peg


@dataclass(eq=False)
class Wave:
    """White balls, each a character, and the beads that fall with them through the same pegs."""

    start: float
    setting: Setting
    drops: list[Drop]
    balls: BallGroup
    beads: BallGroup

    @property
    def over(self) -> bool:
        return self.balls.landed == len(self.balls) and self.beads.landed == len(self.beads)

    def call_off(self) -> None:
        """Take the white balls away unwritten. The beads fall on."""
        self.drops = []
        self.balls = BallGroup.of_drops([], len(self.setting.odds), shower=0)
