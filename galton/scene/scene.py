"""The board in motion: it launches the page's waiting drops, and writes them down as they land."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from galton.board.bins import Bins
from galton.board.pegs import peg_number
from galton.scene.paces import PACES
from galton.scene.page import Page
from galton.scene.piles import Piles, easing
from galton.scene.waves import ENTRY, BallGroup, Setting, Wave
from galton.writing.drop import Drop
from galton.writing.writer import Writer

FLIGHT_SECONDS = 0.65  # from a bin to the page
SWING_AHEAD = 0.045  # pegs swing this many falls before a wave reaches them
STEADY_MEMORY = 0.85  # while the odds stay the same, the piles keep this much of the earlier waves
STILL_BEADS = 1000  # in the piles of a board at rest


@dataclass(frozen=True)
class Landing:
    time: float
    drop: Drop
    flies: bool  # its character is seen travelling to the page


class Scene:
    def __init__(self, bins: Bins, page: Page, presenter: type[Writer]) -> None:
        self.bins, self.page, self.presenter, self.seed = bins, page, presenter, page.place.seed
        self.pace, self.piles = PACES["flow"], Piles(len(bins))
        self.waves: deque[Wave] = deque()
        self.landings: deque[Landing] = deque()  # the latest, while they flash and fly
        self.focus: Drop | None = None  # whose odds the piles and the corner show
        self.ablated_drop: Drop | None = None  # shown at rest instead of the waiting drop, and never written
        self.calm = False
        self.paused = False
        self.owed = 0  # balls to let fall one by one, paused or not
        self.time = 0.0  # in seconds
        self.clock = 0.0  # in falls
        self._due = 0.0  # when the next wave may start
        self._frozen = False
        self._random = np.random.default_rng(self.seed)  # for the beads; the white balls have their own coins
        self._setting = self._piled = Setting.of(np.full(len(bins), 1 / len(bins)))
        # The pegs as they are shown, easing after the wave that is crossing each row:
        self.right, self.flows = self._setting.right.copy(), np.zeros_like(self._setting.flows)
        self.expected_position = self._setting.expected_position[: len(self.right)].copy()
        self.likely = np.zeros(5)  # the bars of the corner

    @property
    def resting(self) -> bool:
        """Paused with nothing in the air, so that the whole board stands ready for the waiting drop."""
        return self.paused and not self.waves and not self.owed

    @property
    def moving(self) -> bool:
        return not self._frozen and bool(not self.paused or self.owed or self.landings or self.waves)

    @property
    def beads(self) -> int:
        """How many are in the air."""
        return sum(len(wave.beads.starts[wave.beads.airborne(self.clock - wave.start)]) for wave in self.waves)

    def setting_at(self, row: int) -> Setting:
        """The odds that a row of pegs is showing."""
        return next((setting for rows, setting in self._fronts() if row < rows), self._setting)

    def pause(self, paused: bool = True) -> None:
        self.paused = self._frozen = paused
        self.owed = 0

    def drop_one(self) -> None:
        """Let the waiting ball fall at once, even if the board is paused or pouring."""
        self.owed, self._due, self._frozen = self.owed + 1, self.clock, False

    def seek(self, index: int) -> None:
        """Make the drop at `index` the waiting one. Those in the air are called back."""
        self.page.seek(index)
        self.landings.clear()
        self.owed, self._due = 0, min(self._due, self.clock + ENTRY)
        for wave in self.waves:
            wave.call_off()
        if self.paused:
            self.waves.clear()

    def advance(self, dt: float) -> None:
        if not self._frozen:
            self.time += dt
            self.clock += dt / self.pace.fall
            while self._due <= self.clock + ENTRY and self._launch():
                pass
            self._due = max(self._due, self.clock + ENTRY)
            self._land()
        if self.resting and (shown := self.ablated_drop or self.page.waiting) and shown is not self.focus:
            self._show_at_rest(shown)
        self._ease(dt)

    def _launch(self) -> bool:
        waiting = self.page.waiting
        if waiting is None or (self.paused and not self.owed):
            return False
        pace = PACES["step"] if self.owed and (self.paused or self.pace.characters != 1) else self.pace
        self.owed = max(0, self.owed - 1)
        drops = self.page.launch(pace.characters)
        if len(drops) > 1:  # flow is linear in the odds, so these pegs show what the wave's balls do on average
            self._setting = Setting.of(np.mean([drop.odds for drop in drops], axis=0))
        elif drops or waiting.odds is not self._setting.odds:
            self._setting = Setting.of(waiting.odds)
        if self.focus is None or (pace.live and self._setting is not self._piled):
            self.focus, self._piled = waiting, self._setting if pace.live else self._piled
            self.piles.expect(waiting.odds * max(1, pace.wave_beads if drops else pace.beads))
        self.waves.append(Wave.of(self._due, self._setting, drops, pace.wave_beads, pace.shower, self._random))
        self._due += pace.interval / self.pace.fall
        return True

    def _land(self) -> None:
        for wave in self.waves:
            beads = wave.beads.land(self.clock - wave.start)
            drops = wave.drops[wave.balls.land(self.clock - wave.start)]
            for drop in drops:
                self.page.land()
                self.landings.append(Landing(self.time, drop, flies=len(wave.drops) == 1 and not self.calm))
            if wave.setting is self._piled:
                self.piles.add(wave.beads.bins[beads])
            elif drops and wave.balls.landed == len(wave.drops) and not self.pace.live:
                landed = wave.beads.bins if len(wave.beads) else wave.balls.bins
                same = self.focus is not None and np.array_equal(self.focus.odds, drops[-1].odds)
                self.piles.expect(wave.setting.odds * len(landed), keep=max(self.pace.memory, STEADY_MEMORY * same))
                self.piles.add(landed)
                self.focus = drops[-1]
        while self.waves and self.waves[0].over:
            self.waves.popleft()
        while self.landings and self.time - self.landings[0].time > FLIGHT_SECONDS:
            self.landings.popleft()

    def _show_at_rest(self, drop: Drop) -> None:
        self.focus, self._setting = drop, Setting.of(drop.odds)
        random = np.random.default_rng([self.seed, drop.place.position])  # the same beads as a slider moves
        self.piles.expect(drop.odds * STILL_BEADS)
        self.piles.add(BallGroup.of_beads(self._setting, STILL_BEADS, 0, random).bins)

    def _fronts(self) -> list[tuple[int, Setting]]:
        """From the newest wave to the oldest, how many rows it has reached. Each row shows the last to reach it."""
        rows = len(self.bins) - 1
        fronts = [(self.clock - wave.start + SWING_AHEAD, wave.setting) for wave in reversed(self.waves)]
        return [(min(int(front * rows) + 1, rows), setting) for front, setting in fronts or [(1, self._setting)]]

    def _ease(self, dt: float) -> None:
        slowness = 3 if self.calm else 1
        top = 0
        for rows, setting in self._fronts():
            pegs = slice(top, peg_number(rows))
            self.right[pegs] += (setting.right[pegs] - self.right[pegs]) * easing(dt, 0.09 * slowness)
            self.flows[:, pegs] += (setting.flows[:, pegs] - self.flows[:, pegs]) * easing(dt, 0.45 * slowness)
            self.expected_position[pegs] += (setting.expected_position[pegs] - self.expected_position[pegs]) * easing(
                dt, 0.3 * slowness
            )
            top = max(top, pegs.stop)
        self.piles.ease(dt, 0.3 * slowness)
        if self.focus:
            likeliest = np.sort(self.focus.sampling_probs)[::-1][:5]
            self.likely[: len(likeliest)] += (likeliest - self.likely[: len(likeliest)]) * easing(dt, 0.07 * slowness)
