"""The ways in which balls can come."""

from dataclasses import dataclass, replace

from galton.scene.waves import ENTRY, EXIT
from galton_model.errors import Field, require_choice

QUICKEST, SLOWEST = 0.06, 1.3  # seconds that a single ball may take


@dataclass(frozen=True)
class Pace:
    """Balls come in waves: a white ball for each character, and with them a shower of beads."""

    title: str
    about: str
    fall: float  # seconds from the top peg to a bin
    interval: float  # seconds from one wave to the next
    characters: int  # in a wave
    beads: int  # in the air at once
    live: bool = False  # beads pile up one by one; otherwise the piles ease to each wave's result
    memory: float = 0.0  # the share of the piles that outlasts a wave
    adjustable: bool = False  # its rate follows the slider and the opening
    single: bool = False  # one wave at a time, each as long as its choice is open; `interval` is then their mean

    @property
    def shower(self) -> float:
        """How long a wave takes to leave the top, in falls."""
        return min(self.interval / self.fall, 0.55)

    @property
    def wave_beads(self) -> int:
        return self.beads if self.single else round(self.beads * min(1, self.interval / self.fall / (ENTRY + 1 + EXIT)))

    def faster(self, factor: float) -> Pace:
        return replace(self, interval=self.interval / factor) if self.adjustable else self

    def for_one(self, bits: float, usual_weight: float) -> Pace:
        """The single wave of a character with so many bits of choice, among others that weigh so much on average."""
        seconds = min(max(self.interval * weight(bits) / usual_weight, QUICKEST), SLOWEST)
        showering = min(1.0, max(0.0, (seconds - 0.25) / 0.45))
        fall = seconds / (ENTRY + 1 + EXIT + 0.3 * showering)
        return replace(self, fall=fall, interval=0.3 * showering * fall, beads=round(self.beads * showering))


def weight(bits: float) -> float:
    """How much time a choice deserves, beside the others."""
    return 1 + 0.75 * bits * bits


PACES = {
    "single": Pace("One by one", "slower when it is unsure", 1, 0.275, 1, beads=800, adjustable=True, single=True),
    "step": Pace("Step", "slow motion", fall=1.25, interval=2.4, characters=1, beads=1300, live=True),
    "flow": Pace("Flow", "several balls at once", 1.3, 0.2, characters=1, beads=1900, adjustable=True),
    "torrent": Pace("Torrent", "hundreds a second", 1.3, 0.1, characters=30, beads=0, memory=0.96),
    "pour": Pace("Pour", "beads only, until the piles settle", 1.8, 0.1, characters=0, beads=2400, live=True),
}
DEFAULT_PACE = "single"
DEFAULT_RATE, SLOWEST_RATE, FASTEST_RATE = 5.0, 1.0, 20.0  # of `flow`, in characters a second
MOST_BEADS = 1_000_000


def pace_of(name: str, beads: int | None = None) -> Pace:
    require_choice(Field("pace"), name, PACES)
    return PACES[name] if beads is None else replace(PACES[name], beads=beads)
