"""The four ways in which balls can come."""

from dataclasses import dataclass, replace

from galton.scene.waves import ENTRY, EXIT
from galton_model.errors import Field, require_choice


@dataclass(frozen=True)
class Pace:
    """Balls come in waves: a white ball for each character, and with them a shower of beads."""

    title: str
    about: str
    fall: float  # seconds from the top peg to a bin
    interval: float  # seconds from one wave to the next
    characters: int  # in a wave
    beads: int  # in the air at once
    live: bool  # beads pile up one by one; otherwise the piles ease to each wave's result
    memory: float = 0.0  # the share of the piles that outlasts a wave
    adjustable: bool = False  # its rate follows the slider and the opening

    @property
    def shower(self) -> float:
        """How long a wave takes to leave the top, in falls."""
        return min(self.interval / self.fall, 0.55)

    @property
    def wave_beads(self) -> int:
        return round(self.beads * min(1.0, self.interval / self.fall / (ENTRY + 1 + EXIT)))

    def at_rate(self, characters_per_second: float) -> "Pace":
        return replace(self, interval=self.characters / characters_per_second) if self.adjustable else self


PACES = {
    "step": Pace("Step", "one character at a time", fall=1.25, interval=2.4, characters=1, beads=1300, live=True),
    "flow": Pace("Flow", "a few every second", 1.3, 0.2, characters=1, beads=1900, live=False, adjustable=True),
    "torrent": Pace("Torrent", "hundreds a second", 1.3, 0.1, characters=30, beads=0, live=False, memory=0.96),
    "pour": Pace("Pour", "beads only, until the piles settle", 1.8, 0.1, characters=0, beads=2400, live=True),
}
USUAL_RATE, SLOWEST_RATE, FASTEST_RATE = 5.0, 1.0, 20.0  # of `flow`, in characters a second
MOST_BEADS = 1_000_000


def pace_of(name: str, beads: int | None = None) -> Pace:
    require_choice(Field("pace"), name, PACES)
    return PACES[name] if beads is None else replace(PACES[name], beads=beads)
