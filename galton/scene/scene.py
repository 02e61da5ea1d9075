"""The board in motion: it launches the page's waiting drops, and writes them down as they land."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from galton.board.bins import Bins
from galton.board.pegs import Floats, Paths, aimed, bins_of, peg_number, walk
from galton.scene.paces import AT_REST, DEFAULT_PACE, LEAD_SPEED, PACES, QUICKEST, SINGLE_LAG, Pace, hand_pace, weight
from galton.scene.page import Page
from galton.scene.piles import Piles, easing
from galton.scene.seesaws import SeeSaws
from galton.scene.waves import ENTRY, BallGroup, Hand, Setting, Wave
from galton.writing.drop import Drop
from galton.writing.writer import Writer

FLASH_SECONDS = 0.65  # of a bin that a ball has landed in
TYPED_SECONDS = 0.3  # that the ball of a typed character takes
RECENT = 60  # drops, by which a single ball's time is judged
SWING_AHEAD = 0.045  # pegs swing this many falls before a wave reaches them
STEADY_MEMORY = 0.85  # while the odds stay the same, the piles keep this much of the earlier waves
RESTING_SHOWERS = 9  # in which a board at rest fills its bins
TOP_UP = 0.25  # of the beads that fill the bins, which come with a ball once they are full
FLIGHT_SECONDS = 0.46  # that a tile takes from its bin to the page
LEAST_FLYING_INTERVAL = 0.1  # seconds to a ball. Any quicker, and the tiles would be a swarm
BOARD_PAUSE = 0.5  # of the pace's interval, for which a ball that has landed is seen before the bins change
BALL_DIP = 0.3  # radians by which a ball knocks a peg down
BEAD_DIP = 1.3  # and a bead, times the number of bins
MOST_STRIKING = 1000  # beads in the air. More would only make the pegs shiver
PRIOR_BITS = (2.0,) * 6  # counted among a GPT's recent entropies, since its first is an outlier
REPLAY_SECONDS = 4.0  # that a replay aims to take
SLOWEST_REPLAY = 0.2  # seconds to a ball, on average
LONE_REPLAY = 1.0  # and to one that is all there is to see
WORD_SLOWNESS, SPELLING_SLOWNESS = 2.0, 0.4  # a ball's time, as a multiple of that with bins of letters
# Seconds in which each thing eases most of the way to its new value:
TILT_SECONDS = 0.09
LIGHT_SECONDS = 0.45
COLOUR_SECONDS = 0.3
PILE_SECONDS = 0.3


@dataclass(frozen=True)
class Landing:
    time: float
    bin: int
    height: float | None = None  # of the pile that a single ball came down on


@dataclass(frozen=True)
class Flight:
    """A tile on its way from a bin to the page, which already has its text."""

    time: float
    bin: int
    bins: int  # of the board that it left
    label: str
    start: int  # the offsets of what it wrote
    stop: int


@dataclass(frozen=True)
class TypedBall:
    """The ball of a typed character.

    Its bin is the user's choice, so only its path is chance, and it leaves the pegs to the next character.
    """

    time: float
    bin: int
    path: Paths


class _Front(NamedTuple):
    """How many rows of pegs a wave has reached, and what it sets them to."""

    rows: int
    setting: Setting


def slowness_of(drop: Drop) -> float:
    """How long a drop takes, as a multiple of the pace's interval."""
    if drop.words:
        return WORD_SLOWNESS
    return SPELLING_SLOWNESS if drop.place_after else 1.0


class Scene:
    """The state of one board. `advance` moves it on, and `Frame.of` says what is where."""

    def __init__(self, bins: Bins, page: Page, writer_class: type[Writer]) -> None:
        self.bins = bins  # of the letter board
        self.page = page
        self.writer_class = writer_class
        self.seed = page.place.seed
        self._pace = PACES[DEFAULT_PACE]
        self._by_words = False  # the balls choose words, or spell one that had no bin
        self._replay = Page(page.place)  # what replayed drops are written on, in the place of the page
        self.waves: deque[Wave] = deque()
        self.showers: deque[Wave] = deque()  # of a board at rest. Nothing waits for these
        self.landings: deque[Landing] = deque()  # the latest, while they flash
        self.flights: deque[Flight] = deque()
        self.typed: deque[TypedBall] = deque()
        self.focus: Drop | None = None  # whose odds the piles and the corner show
        self.preview: Drop | None = None  # shown at rest instead of the waiting drop
        self.scales: Floats | None = None  # by which the user has changed each character's odds
        self.calm = False
        self.paused = False  # no ball is launched
        self.frozen = False  # and those in the air stand still
        self.hand: Hand | None = None  # from which beads fall, paused or not
        self.owed = 0  # balls to let fall one by one, paused or not
        self.time = 0.0  # in seconds
        self.clock = 0.0  # counted in falls: the time that one ball takes from the top to its bin
        self._due = 0.0  # when the next wave may start
        self._was_pouring = False  # at the last launch, and ever since
        self._fall = self.pace.fall  # the seconds of one fall, for the balls that are in the air
        self._random = np.random.default_rng(self.seed)  # for the beads; the white balls have their own coins
        self.labels = bins.labels  # of the board on show, which has letters or the next words
        self._set_up_board()

    def _set_up_board(self) -> None:
        """Begin with level pegs and empty bins, as many as there are labels."""
        count = len(self.labels)
        self.piles = Piles(count)
        self.see_saws = SeeSaws(count)
        self.waves.clear()
        self.showers.clear()
        self.hand = None
        self.landings.clear()
        self.typed.clear()
        self.focus = None
        self._setting = Setting.of(np.full(count, 1 / count))  # of the newest wave
        self._showers_left = 0
        # The pegs as they are shown, easing after the wave that is crossing each row:
        self.right = self._setting.right.copy()
        self.flows = np.zeros_like(self._setting.flows)
        self.expected_position = self._setting.expected_position[: len(self.right)].copy()

    @property
    def pace(self) -> Pace:
        """How the balls come. Words come one by one, and so does a replay: the longer it is, the quicker."""
        single = PACES["single"]
        if not self.replaying:
            if not self._by_words or self._pace.live:
                return self._pace
            slowness = WORD_SLOWNESS if self.shows_words else SPELLING_SLOWNESS
            return replace(single, interval=slowness * self._pace.interval, beads=min(single.beads, self._pace.beads))
        count = len(self._replay.drops)
        interval = min(max(REPLAY_SECONDS / count, QUICKEST), SLOWEST_REPLAY) if count > 1 else LONE_REPLAY
        return replace(single, interval=interval, beads=min(single.beads, self._pace.beads))

    @pace.setter
    def pace(self, pace: Pace) -> None:
        self._pace = pace

    @property
    def shows_words(self) -> bool:
        return self.labels is not self.bins.labels

    @property
    def replaying(self) -> bool:
        return self._replay.written < len(self._replay.drops)

    @property
    def replayed(self) -> int:
        """How many drops of the latest replay have landed."""
        return self._replay.caret

    @property
    def pouring(self) -> bool:
        return self.hand is not None

    @property
    def settling(self) -> bool:
        """Whether a board at rest is still filling its bins."""
        return not self.frozen and bool(self.showers)

    @property
    def resting(self) -> bool:
        """Whether it is paused with nothing in the air, so that the whole board stands ready for the waiting drop."""
        return self.paused and not (self.waves or self.owed or self.replaying)

    @property
    def moving(self) -> bool:
        if self.frozen:
            return False
        return not self.paused or bool(self.owed or self.landings or self.waves or self.typed or self.replaying)

    @property
    def fall_seconds(self) -> float:
        return self._fall

    @property
    def beads(self) -> int:
        """How many beads are in the air."""
        return sum(wave.beads.count_airborne(self.clock - wave.start) for wave in (*self.showers, *self.waves))

    def setting_at(self, row: int) -> Setting:
        """The odds that a row of pegs is showing."""
        return next((setting for rows, setting in self._fronts() if row < rows), self._setting)

    def drop_typed(self, bin: int) -> None:
        """Send a ball to the bin of a character that the user typed."""
        if self.shows_words:
            return
        coins = self._random.random((len(self.bins) - 1, 1))
        path = walk(aimed(len(self.bins))[bin], coins)
        self.typed.append(TypedBall(self.time, bin, path))

    def drop_one(self) -> None:
        """Let the waiting ball fall at once, even if the board is paused or pouring."""
        self.owed += 1
        self._due = self.clock
        self.frozen = False

    def replay(self, drops: Sequence[Drop]) -> None:
        """Let drops fall that aren't the page's, paused or not. The page's own are called back, and wait for them."""
        self.seek(self.page.written)
        self.waves.clear()
        self._replay = Page(self.page.place, drops=list(drops))

    def seek(self, index: int) -> None:
        """Make the drop at `index` the waiting one. Those in the air are called back, unless they are a replay's."""
        self.page.seek(index)
        self.flights.clear()
        self.owed = 0
        self._due = min(self._due, self.clock + ENTRY)
        self.frozen = False
        if self.replaying:
            return
        for wave in self.waves:
            wave.call_off()
        if self.waves and (self.paused or self.pace.single):
            self.waves.clear()
            self._showers_left = RESTING_SHOWERS  # in place of the beads that went with them

    def advance(self, dt: float) -> None:
        """Move on by `dt` seconds."""
        if not self.frozen:
            if self.resting and not self.pouring:
                self._fall = AT_REST.fall
            elif not self._waves_set_the_speed:
                self._fall = self.pace.fall
            self.time += dt
            self.clock += dt / self._fall
            self._strike_pegs(dt / self._fall)
            self._land()
            while self._may_launch():
                self._launch()
            self._due = max(self._due, self.clock + ENTRY)
            self._was_pouring &= self.pouring
        if self.resting:
            self._rest()
        self._ease(dt)

    @property
    def _source(self) -> Page:
        """The page whose drops are falling."""
        return self._replay if self.replaying else self.page

    @property
    def _waves_set_the_speed(self) -> bool:
        """Whether a fall takes as long as the newest wave says, and not as long as `pace` does."""
        return self.pace.single or any(wave.beads.hand for wave in self.waves)

    def _pace_now(self) -> Pace:
        """The next wave's pace. Pouring, and a ball that is dropped by hand, have their own."""
        if self.replaying:
            return self.pace
        if self.pouring:
            return hand_pace(len(self.labels))
        if self.owed and (self.paused or self.pace.characters != 1):
            return PACES["step"]
        return self.pace

    def _may_launch(self) -> bool:
        if self._source.waiting is None:
            return False
        if self.paused and not (self.owed or self.pouring or self.replaying):
            return False
        if self._labels_of(self._source.waiting) != self.labels:
            return not self.waves and self._may_change_bins()
        if self._pace_now().single:
            return not self.waves
        return self._due <= self.clock + ENTRY

    def _may_change_bins(self) -> bool:
        return not self.landings or self.time - self.landings[-1].time >= BOARD_PAUSE * min(self._pace.interval, 1)

    def _launch(self) -> None:
        """Start a wave with the waiting drops."""
        waiting = self._source.waiting
        assert waiting is not None
        self._show_board_of(waiting)
        pace = self._pace_now()
        if not self.replaying:
            self.owed = max(0, self.owed - 1)
        drops = self._source.launch(pace.characters)
        if pace.single:
            pace = pace.for_one(waiting.entropy, self._usual_weight(waiting))
            self._due = self.clock + ENTRY
        if self.hand:
            self._show_hand(waiting, self.hand)
        elif pace.single or pace.live or self.focus is None:
            self._show(waiting)
        elif len(drops) > 1:  # flow is linear in the odds, so these pegs show what the wave's balls do on average
            self._setting = Setting.of(np.mean([drop.odds for drop in drops], axis=0))
        else:
            self._setting = Setting.of(waiting.odds)
        self._showers_left = 0
        self.showers = deque(shower for shower in self.showers if shower.piled)

        self.waves.append(self._new_wave(drops, pace))
        self._fall = pace.fall if self._waves_set_the_speed else self.pace.fall
        self._due += pace.interval / self._fall

    def _new_wave(self, drops: list[Drop], pace: Pace) -> Wave:
        count = pace.wave_beads
        if pace.fills:
            wanted = max(self.piles.enough - self.piles.counts.sum(), TOP_UP * self.piles.enough)
            count = min(count, round(wanted * pace.showering))
        if pace.live and not self.hand:
            self.piles.plan(count if drops else pace.beads)
        balls = BallGroup.of_drops(drops, len(self.labels), pace.shower, lag=SINGLE_LAG if pace.single else 0.5)
        beads = BallGroup.of_beads(self._setting, count, pace.shower, self._random, self.hand)
        if pace.fills and len(drops) == 1:
            balls.linger(self._setting.right)
            beads.speed = LEAD_SPEED if pace.single else 1.0
        crowd = 0 if pace.fills else pace.beads
        return Wave(self._due, self._setting, drops, balls, beads, crowd, piled=pace.single or pace.live)

    def _rest(self) -> None:
        """Show the waiting drop, and let beads through its pegs until the piles have reached their marks."""
        shown = self.preview or self.page.waiting
        if shown is None:
            return
        if shown is not self.focus and (self._labels_of(shown) == self.labels or self._may_change_bins()):
            self._show(shown)
        interval = AT_REST.interval / AT_REST.fall
        is_due = not self.showers or self.clock + ENTRY >= self.showers[-1].start + interval
        if not (self._showers_left and is_due and self.pace.beads):
            return
        on_their_way = sum(len(shower.beads) - shower.beads.landed for shower in self.showers if shower.piled)
        missing = max(0, self.piles.enough - self.piles.counts.sum() - on_their_way)
        # Seeded by the place, so that the same piles come whenever the board stops there.
        random = np.random.default_rng([self.seed, shown.place.position, self._showers_left])
        beads = BallGroup.of_beads(self._setting, round(missing / self._showers_left), interval, random)
        self._showers_left -= 1
        if self.calm:  # they fall unseen
            self.piles.add(beads.bins, self._setting.odds)
        elif len(beads):
            balls = BallGroup.of_drops([], len(self.labels), shower=0)
            self.showers.append(Wave(self.clock + ENTRY, self._setting, [], balls, beads, piled=True))

    def _strike_pegs(self, falls: float) -> None:
        """Knock the pegs that were met in the last so many falls."""
        if self.calm:
            return
        for wave in (*self.showers, *self.waves):
            age = self.clock - wave.start
            if len(wave.balls) == 1:
                self.see_saws.strike(*wave.balls.struck(age, falls), BALL_DIP)
            if len(wave.beads) and wave.crowd <= MOST_STRIKING:
                self.see_saws.strike(*wave.beads.struck(age, falls), BEAD_DIP / max(len(self.labels), 12))

    def _usual_weight(self, waiting: Drop) -> float:
        """The mean weight of the latest drops in the same mode."""
        mode = waiting.place.mode
        source = self._source
        recent = source.drops[max(0, source.launched - RECENT) : source.launched]
        entropies = [drop.entropy for drop in recent if drop.place.mode == mode]
        if mode == "gpt":
            entropies += PRIOR_BITS
        return float(np.mean([weight(bits) for bits in entropies]))

    def _land(self) -> None:
        """Take in whatever has reached the floor, and forget what is over."""
        for waves in (self.showers, self.waves):
            for wave in waves:
                self._land_wave(wave)
            while waves and waves[0].over:
                waves.popleft()
        while self.flights and self.time - self.flights[0].time > FLIGHT_SECONDS:
            self.flights.popleft()
        while self.typed and self.time - self.typed[0].time > TYPED_SECONDS:
            self.landings.append(Landing(self.time, self.typed.popleft().bin))
        while self.landings and self.time - self.landings[0].time > FLASH_SECONDS:
            self.landings.popleft()

    def _land_wave(self, wave: Wave) -> None:
        age = self.clock - wave.start
        beads = wave.beads.land(age)
        drops = wave.drops[wave.balls.land(age)]
        beads_landed = beads.stop > beads.start
        if wave.piled and beads_landed:
            self.piles.add(bins_of(wave.beads.paths[:, beads]), wave.setting.odds)
        for drop in drops:
            self._land_ball(drop, alone=wave.piled)
        just_over = (drops or beads_landed) and wave.over
        if just_over and wave.drops and not (wave.piled or self.pace.live or self.pace.single):
            self._pile_whole_wave(wave)

    def _land_ball(self, drop: Drop, *, alone: bool) -> None:
        """Write a drop down. If it had the board to itself and its text is new, its tile sets off for the page."""
        page = self._source
        is_new = page is self.page and page.written == page.reached and page.at_end
        page.land()
        height = float(self.piles.heights[drop.bin]) if alone else None
        self.landings.append(Landing(self.time, drop.bin, height))
        if alone and is_new and drop.character and not self.calm and self.pace.interval >= LEAST_FLYING_INTERVAL:
            start = page.caret - len(drop.character)
            label = self.labels[drop.bin] if drop.words else drop.character
            self.flights.append(Flight(self.time, drop.bin, len(self.labels), label, start, page.caret))

    def _pile_whole_wave(self, wave: Wave) -> None:
        """Make the piles show a wave's beads, or its balls if it has no beads."""
        last = wave.drops[-1]
        landed = wave.beads.bins if len(wave.beads) else wave.balls.bins
        keep = self.pace.memory
        if self.focus is not None and np.array_equal(self.focus.odds, last.odds):
            keep = max(keep, STEADY_MEMORY)
        self.piles.blend(landed, wave.setting.odds, keep)
        self.focus = last

    def _labels_of(self, drop: Drop) -> tuple[str, ...]:
        return drop.words.labels if drop.words else self.bins.labels

    def _show_board_of(self, drop: Drop) -> None:
        """Change to the bins that a drop falls into."""
        labels = self._labels_of(drop)
        is_another_size = len(labels) != len(self.labels)
        self.labels = labels
        self._by_words = drop.place_after is not None
        if is_another_size:
            self._set_up_board()

    def _show(self, drop: Drop) -> None:
        """Set the pegs and the marks to one drop's odds. If those are new, the floor opens."""
        self._show_board_of(drop)
        self.focus = drop
        self._showers_left = RESTING_SHOWERS
        if drop.odds is not self._setting.odds:
            self._setting = Setting.of(drop.odds)
        if not np.allclose(drop.odds, self.piles.odds, rtol=1e-9, atol=0):
            self._empty_piles()

    def _show_hand(self, drop: Drop, hand: Hand) -> None:
        """Set the pegs to a drop's odds, and the marks to those of beads that start from the hand."""
        self.focus = drop
        self._setting = Setting.of(drop.odds).below(hand.peg)
        if not self._was_pouring:
            self._empty_piles()
        self._was_pouring = True

    def _empty_piles(self) -> None:
        self.piles.empty(self._setting.odds)
        for wave in (*self.showers, *self.waves):
            wave.piled = False

    def _fronts(self) -> list[_Front]:
        """How far each wave has come, from the newest to the oldest. Each row shows the last to reach it."""
        rows = len(self.labels) - 1
        if self.pace.single or not self.waves:
            return [_Front(rows, self._setting)]
        fronts = []
        for wave in reversed(self.waves):
            falls = self.clock - wave.start + SWING_AHEAD
            fronts.append(_Front(min(int(falls * rows) + 1, rows), wave.setting))
        return fronts

    def _ease(self, dt: float) -> None:
        """Move the pegs and the piles, as they are shown, towards their true values."""
        slowness = 3.0 if self.calm else 1.0
        if self.pace.single or self.resting:
            slowness *= 0.4
        tilt_share = easing(dt, TILT_SECONDS * slowness)
        light_share = easing(dt, LIGHT_SECONDS * slowness)
        colour_share = easing(dt, COLOUR_SECONDS * slowness)
        first_peg = 0
        for rows, goal in self._fronts():
            pegs = slice(first_peg, peg_number(rows))
            self.right[pegs] += (goal.right[pegs] - self.right[pegs]) * tilt_share
            self.flows[:, pegs] += (goal.flows[:, pegs] - self.flows[:, pegs]) * light_share
            self.expected_position[pegs] += (goal.expected_position[pegs] - self.expected_position[pegs]) * colour_share
            first_peg = max(first_peg, pegs.stop)
        self.see_saws.swing(dt, self.right, calm=self.calm)
        self.piles.advance(dt, PILE_SECONDS * slowness)
