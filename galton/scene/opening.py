"""The first seconds: beads make the bell, random pegs write gibberish, and then a GPT takes over."""

from dataclasses import replace
from typing import NamedTuple

from galton.scene.paces import PACES, Pace
from galton.scene.player import Player

BELL_CAPTION = "Every peg is a coin toss, and the marbles make a bell."
CAPTIONS = "Random pegs write gibberish.", "Now a GPT tilts the pegs, and the same balls write."
GIBBERISH_SECONDS = 4.5  # of a film's
BELL_PACE = replace(PACES["pour"], fall=0.95, beads=640)


class Act(NamedTuple):
    until: float  # seconds from the start
    mode: str
    caption: str
    speed: float = 1.0  # as a multiple of the usual
    pace: Pace | None = None  # instead of the user's
    held: bool = False  # no ball is launched


ACTS = (
    Act(1.7, "bell", BELL_CAPTION, pace=BELL_PACE),
    Act(3.2, "bell", BELL_CAPTION, held=True, pace=BELL_PACE),  # the last beads land
    Act(5.2, "random", CAPTIONS[0], speed=3.6),
    Act(5.7, "gpt", CAPTIONS[1], held=True),  # nothing moves but the pegs
    Act(10.5, "gpt", CAPTIONS[1], speed=1.45),
    Act(12.0, "gpt", "", speed=1.2),
)


class Opening:
    """Leads the board through the acts, and says what is going on. It stands still while the board is paused."""

    def __init__(self) -> None:
        self.act = ACTS[0]
        self.over = False
        self._seconds = 0.0
        self._last_time: float | None = None  # of the scene

    @property
    def caption(self) -> str:
        return self.act.caption

    def advance(self, player: Player) -> None:
        time = player.scene.time
        if self._last_time is not None and not player.stopped:
            self._seconds += max(0.0, time - self._last_time)
        self._last_time = time
        self.over = self._seconds >= ACTS[-1].until
        self.act = next((act for act in ACTS if self._seconds < act.until), ACTS[-1])
        if player.options.mode != self.act.mode:
            player.begin(mode=self.act.mode)
        if self.act.held:
            player.hold()

    def pace(self, usual: Pace) -> Pace:
        """How the balls come now."""
        if own := self.act.pace:
            return replace(own, beads=min(own.beads, usual.beads or own.beads))  # a calm board has fewer
        return usual.faster(self.act.speed)
