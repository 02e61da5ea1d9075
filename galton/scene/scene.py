"""The board in motion: it launches the page's waiting drops, and writes them down as they land."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from galton.board.bins import Bins
from galton.board.pegs import Floats, Paths, aimed, peg_number, walk
from galton.scene.paces import DEFAULT_PACE, PACES, Pace, weight
from galton.scene.page import Page
from galton.scene.piles import Piles, easing
from galton.scene.waves import ENTRY, BallGroup, Setting, Wave
from galton.writing.drop import Drop
from galton.writing.writer import Writer

FLASH_SECONDS = 0.65  # of a bin that a ball has landed in
TYPED_SECONDS = 0.3  # that the ball of a typed character takes
RECENT = 60  # drops, by which a single ball's time is judged
SWING_AHEAD = 0.045  # pegs swing this many falls before a wave reaches them
STEADY_MEMORY = 0.85  # while the odds stay the same, the piles keep this much of the earlier waves
STILL_BEADS = 1000  # in the piles of a board at rest


@dataclass(frozen=True)
class Landing:
    time: float
    bin: int


@dataclass(frozen=True)
class TypedBall:
    """Its bin is the user's choice, so only its path is chance, and it leaves the pegs to the next character."""

    time: float
    bin: int
    path: Paths


class Scene:
    def __init__(self, bins: Bins, page: Page, writer_class: type[Writer]) -> None:
        self.bins, self.page, self.writer_class, self.seed = bins, page, writer_class, page.place.seed
        self.pace, self.piles = PACES[DEFAULT_PACE], Piles(len(bins))
        self.waves: deque[Wave] = deque()
        self.landings: deque[Landing] = deque()  # the latest, while they flash
        self.typed: deque[TypedBall] = deque()
        self.focus: Drop | None = None  # whose odds the piles and the corner show
        self.preview: Drop | None = None  # shown at rest instead of the waiting drop
        self.scales: Floats | None = None  # by which the user has changed each character's odds
        self.calm = False
        self.paused = False  # no ball is launched
        self.frozen = False  # and those in the air stand still
        self.pouring = False  # beads fall, paused or not
        self.owed = 0  # balls to let fall one by one, paused or not
        self.time = 0.0  # in seconds
        self.clock = 0.0  # in falls
        self._due = 0.0  # when the next wave may start
        self._fall = self.pace.fall  # seconds, of the balls that are in the air
        self._random = np.random.default_rng(self.seed)  # for the beads; the white balls have their own coins
        self._setting = self._piled = Setting.of(np.full(len(bins), 1 / len(bins)))
        # The pegs as they are shown, easing after the wave that is crossing each row:
        self.right, self.flows = self._setting.right.copy(), np.zeros_like(self._setting.flows)
        self.expected_position = self._setting.expected_position[: len(self.right)].copy()

    @property
    def resting(self) -> bool:
        """Paused with nothing in the air, so that the whole board stands ready for the waiting drop."""
        return self.paused and not self.waves and not self.owed

    @property
    def moving(self) -> bool:
        return not self.frozen and bool(not self.paused or self.owed or self.landings or self.waves or self.typed)

    @property
    def fall_seconds(self) -> float:
        return self._fall

    @property
    def beads(self) -> int:
        """How many are in the air."""
        return sum(len(wave.beads.starts[wave.beads.airborne(self.clock - wave.start)]) for wave in self.waves)

    def setting_at(self, row: int) -> Setting:
        """The odds that a row of pegs is showing."""
        return next((setting for rows, setting in self._fronts() if row < rows), self._setting)

    def drop_typed(self, bin: int) -> None:
        path = walk(aimed(len(self.bins))[bin], self._random.random((len(self.bins) - 1, 1)))
        self.typed.append(TypedBall(self.time, bin, path))

    def drop_one(self) -> None:
        """Let the waiting ball fall at once, even if the board is paused or pouring."""
        self.owed, self._due, self.frozen = self.owed + 1, self.clock, False

    def seek(self, index: int) -> None:
        """Make the drop at `index` the waiting one. Those in the air are called back."""
        self.page.seek(index)
        self.owed, self._due, self.frozen = 0, min(self._due, self.clock + ENTRY), False
        for wave in self.waves:
            wave.call_off()
        if self.paused or self.pace.single:
            self.waves.clear()

    def advance(self, dt: float) -> None:
        if not self.frozen:
            self._fall = self._fall if self.pace.single or self.pouring else self.pace.fall
            self.time += dt
            self.clock += dt / self._fall
            self._land()
            while self._launch():
                pass
            self._due = max(self._due, self.clock + ENTRY)
        if self.resting and (shown := self.preview or self.page.waiting) and shown is not self.focus:
            self._show_whole(shown)
        self._ease(dt)

    def _pace_now(self) -> Pace:
        if self.pouring:
            return PACES["pour"]
        return PACES["step"] if self.owed and (self.paused or self.pace.characters != 1) else self.pace

    def _launch(self) -> bool:
        waiting, pace = self.page.waiting, self._pace_now()
        due = not self.waves if pace.single else self._due <= self.clock + ENTRY
        if waiting is None or not due or (self.paused and not self.owed and not self.pouring):
            return False
        self.owed = max(0, self.owed - 1)
        drops = self.page.launch(pace.characters)
        if pace.single:
            pace, self._due = pace.for_one(waiting.entropy, self._usual_weight(waiting)), self.clock + ENTRY
            self._show_whole(waiting)
        elif len(drops) > 1:  # flow is linear in the odds, so these pegs show what the wave's balls do on average
            self._setting = Setting.of(np.mean([drop.odds for drop in drops], axis=0))
        elif drops or waiting.odds is not self._setting.odds:
            self._setting = Setting.of(waiting.odds)
        if self.focus is None or (pace.live and self._setting is not self._piled):
            self.focus, self._piled = waiting, self._setting if pace.live else self._piled
            self.piles.expect(waiting.odds * max(1, pace.wave_beads if drops else pace.beads))
        shower = pace.wave_beads, pace.shower, self._random
        self.waves.append(Wave.of(self._due, self._setting, drops, *shower, ball_last=pace.single))
        self._fall = pace.fall if self.pace.single or self.pouring else self.pace.fall
        self._due += pace.interval / self._fall
        return True

    def _usual_weight(self, waiting: Drop) -> float:
        """The mean over its mode's latest drops. A GPT's first entropy is an outlier, so six of 2 bits are added."""
        recent = self.page.drops[max(0, self.page.launched - RECENT) : self.page.launched]
        bits = [drop.entropy for drop in recent if drop.place.mode == waiting.place.mode]
        return float(np.mean([*map(weight, bits + [2.0] * 6 * (waiting.place.mode == "gpt"))]))

    def _land(self) -> None:
        for wave in self.waves:
            beads = wave.beads.land(self.clock - wave.start)
            drops = wave.drops[wave.balls.land(self.clock - wave.start)]
            for drop in drops:
                self.page.land()
                self.landings.append(Landing(self.time, drop.bin))
            if wave.setting is self._piled:
                self.piles.add(wave.beads.bins[beads])
            elif drops and wave.balls.landed == len(wave.drops) and not (self.pace.live or self.pace.single):
                landed = wave.beads.bins if len(wave.beads) else wave.balls.bins
                same = self.focus is not None and np.array_equal(self.focus.odds, drops[-1].odds)
                self.piles.expect(wave.setting.odds * len(landed), keep=max(self.pace.memory, STEADY_MEMORY * same))
                self.piles.add(landed)
                self.focus = drops[-1]
        while self.waves and self.waves[0].over:
            self.waves.popleft()
        while self.typed and self.time - self.typed[0].time > TYPED_SECONDS:
            self.landings.append(Landing(self.time, self.typed.popleft().bin))
        while self.landings and self.time - self.landings[0].time > FLASH_SECONDS:
            self.landings.popleft()

    def _show_whole(self, drop: Drop) -> None:
        """Set the pegs, the piles and the odds to one drop's, all at once."""
        self.focus, self._setting = drop, Setting.of(drop.odds)
        random = np.random.default_rng([self.seed, drop.place.position])  # the same beads as a slider moves
        self.piles.expect(drop.odds * STILL_BEADS)
        self.piles.add(BallGroup.of_beads(self._setting, STILL_BEADS, 0, random).bins)

    def _fronts(self) -> list[tuple[int, Setting]]:
        """From the newest wave to the oldest, how many rows it has reached. Each row shows the last to reach it."""
        rows = len(self.bins) - 1
        fronts = [(self.clock - wave.start + SWING_AHEAD, wave.setting) for wave in reversed(self.waves)]
        fronts = fronts if fronts and not self.pace.single else [(1, self._setting)]
        return [(min(int(front * rows) + 1, rows), setting) for front, setting in fronts]

    def _ease(self, dt: float) -> None:
        slowness = (3 if self.calm else 1) * (0.3 if self.pace.single or self.resting else 1)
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
