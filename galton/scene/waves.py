"""Balls and beads in the air. Time here is counted in falls, so a change of pace changes every ball's speed alike."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton.board.flight import BOUNCE, Floats32, across, fly
from galton.board.pegs import Floats, Paths, bins_of, expected_position, lattice, peg_number, solve, walk
from galton.writing.drop import Drop

ENTRY = 0.03  # falls from a ball's appearance to the top peg
EXIT = 0.14  # and from its last hop to the floor of its bin
SWAY = 0.3  # of a bin: how widely beads on the same path are spread
HAND_SPREAD = 0.5  # of a bin: how widely they leave a hand
MOST_STRUCK = 8  # pegs that a ball is seen to strike in one frame. A bead strikes only its last
SUREST_HOP = 0.4  # the time that a ball gives to a peg which leaves it no choice, beside one with even odds


class Hand(NamedTuple):
    """Where beads are poured from, in the board's own units."""

    sideways: float
    down: float
    peg: int  # the first that they meet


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

    def below(self, peg: int) -> Setting:
        """The same pegs, with the odds and flows of balls that all start at one of them."""
        bins = len(self.odds)
        reaching = np.zeros(peg_number(bins))
        reaching[peg] = 1
        flows = np.zeros_like(self.flows)
        for row in range(lattice(bins).row[peg], bins - 1):
            pegs = slice(peg_number(row), peg_number(row + 1))
            flows[1, pegs] = reaching[pegs] * self.right[pegs]
            flows[0, pegs] = reaching[pegs] - flows[1, pegs]
            reaching[pegs.stop : pegs.stop + row + 1] += flows[0, pegs]
            reaching[pegs.stop + 1 : pegs.stop + row + 2] += flows[1, pegs]
        return replace(self, odds=reaching[-bins:], flows=flows)


@dataclass(eq=False)
class BallGroup:
    """Balls whose coins are flipped, in the order in which they reach the top peg."""

    paths: Paths
    starts: Floats32  # after the start of their wave
    bounce: Floats32
    sway: Floats32  # a little to one side of the others, in bins
    landed: int = 0
    speed: float = 1.0  # beads that lead a ball cross the pegs so many times as fast
    schedule: Floats | None = None  # the falls after which a ball meets each row, if it doesn't keep a steady speed
    hand: Hand | None = None  # that they were poured from

    @classmethod
    def of_beads(
        cls, setting: Setting, count: int, shower: float, random: np.random.Generator, hand: Hand | None = None
    ) -> BallGroup:
        """Flip the coins of `count` beads, which leave the top, or a hand, over `shower` falls."""
        rows = len(setting.odds) - 1
        coins = random.random((rows, count), np.float32)
        if hand:  # the rows above it are never seen, and only lead to its peg
            board = lattice(rows + 1)
            coins[: board.row[hand.peg]] = 2
            coins[: board.column[hand.peg]] = -1
        paths = walk(setting.right, coins)
        jitter, bounce, sway = random.random((3, count), np.float32)
        starts = (np.arange(count, dtype=np.float32) + jitter) * (shower / max(1, count))
        if hand:
            starts -= hand.down / rows
        return cls(paths, starts, bounce=BOUNCE * (0.5 + bounce), sway=(sway - 0.5) * SWAY, hand=hand)

    @classmethod
    def of_drops(cls, drops: list[Drop], bins: int, shower: float, lag: float = 0.5) -> BallGroup:
        """Make a ball for each drop. Each starts `lag` of the way through its share of the shower."""
        paths = np.array([drop.path for drop in drops], np.int16).reshape(-1, bins).T.copy()
        starts = (np.arange(len(drops), dtype=np.float32) + lag) * (shower / max(1, len(drops)))
        return cls(paths, starts, bounce=np.full_like(starts, BOUNCE), sway=np.zeros_like(starts))

    def linger(self, right: Floats) -> None:
        """Have a single ball take longer over the pegs whose odds are even, and hurry past those that are sure."""
        chances = right[self.paths[:-1, 0]]
        times = np.cumsum(SUREST_HOP + (1 - SUREST_HOP) * (4 * chances * (1 - chances)) ** 2)
        self.schedule = np.append(0, times / times[-1])

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def bins(self) -> NDArray[np.int16]:
        return bins_of(self.paths)

    def land(self, age: float) -> slice:
        """Land those that have reached the floor when the wave is `age` falls old, and return the new ones."""
        before = self.landed
        self.landed = int(self.starts.searchsorted(np.float32(age - 1 / self.speed - EXIT)))
        return slice(before, self.landed)

    def airborne(self, age: float) -> slice:
        """The balls that have appeared and not yet landed."""
        lead = -self.hand.down / (len(self.paths) - 1) if self.hand else ENTRY
        return slice(self.landed, int(self.starts.searchsorted(np.float32(age + lead))))

    def count_airborne(self, age: float) -> int:
        return len(self.starts[self.airborne(age)])

    def hops(self, age: float) -> Floats32:
        """How many hops each ball in the air has made. At each whole number it touches a peg."""
        rows = len(self.paths) - 1
        falls = age - self.starts[self.airborne(age)]
        if self.schedule is not None:
            on_board = falls.clip(0, 1)
            falls += np.interp(on_board, self.schedule, np.linspace(0, 1, rows + 1)) - on_board
        falls *= rows * self.speed  # in place, since there may be a million beads
        return falls

    def at(self, age: float) -> tuple[Floats32, Floats32, NDArray[np.int16]]:
        """How far across and down each ball in the air is, and the peg that it last touched."""
        which = self.airborne(age)
        hops = self.hops(age)
        sideways, down, peg = fly(self.paths, np.arange(which.start, which.stop), hops, self.bounce[which])
        sideways += self.sway[which]
        if hand := self.hand:
            row = lattice(len(self.paths)).row[hand.peg]
            falling = hops < row
            to_go = (row - hops[falling]) / max(row - hand.down, 1e-6)
            first = across(len(self.paths))[hand.peg]
            sway = self.sway[which][falling] * (1 + to_go * (HAND_SPREAD / SWAY - 1))
            sideways[falling] = first + (hand.sideways - first) * to_go + sway
            down[falling] = hops[falling]
            peg[falling] = hand.peg
        return sideways, down, peg

    def struck(self, age: float, since: float) -> tuple[NDArray[np.int16], NDArray[np.bool_]]:
        """The pegs that were met in the last `since` falls, and whether the ball went right from each."""
        rows = len(self.paths) - 1
        which = self.airborne(age)
        hops = self.hops(age)[:, None]
        last = np.floor(hops).astype(np.intp)
        rows_met = last - np.arange(MOST_STRUCK if len(self) == 1 else 1)
        met = (rows_met > hops - since * rows * self.speed) & (rows_met < rows)
        met &= rows_met >= (max(0, self.hand.down) if self.hand else 0)
        balls = met.nonzero()[0] + which.start
        rows_met = rows_met[met]
        pegs = self.paths[rows_met, balls]
        return pegs, self.paths[rows_met + 1, balls] - pegs > rows_met + 1


@dataclass(eq=False)
class Wave:
    """White balls, each a character, and the beads that fall with them through the same pegs."""

    start: float
    setting: Setting
    drops: list[Drop]
    balls: BallGroup
    beads: BallGroup
    crowd: int = 0  # how many beads are in the air at its pace
    piled: bool = False  # its beads join the piles one by one

    @property
    def over(self) -> bool:
        return self.balls.landed == len(self.balls) and self.beads.landed == len(self.beads)

    def call_off(self) -> None:
        """Take the white balls away unwritten. The beads fall on."""
        self.drops = []
        self.balls = BallGroup.of_drops([], len(self.setting.odds), shower=0)
