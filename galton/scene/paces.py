"""The ways in which balls can come."""

from dataclasses import dataclass, replace

from galton.scene.waves import ENTRY, EXIT
from galton_model.errors import Field, require_choice

QUICKEST, SLOWEST = 0.06, 1.7  # seconds that a single ball may take
FLIGHT = ENTRY + 1 + EXIT  # falls, from where a ball appears to where it vanishes
LONGEST_SHOWER = 0.55  # falls
SINGLE_SHOWER = 0.3  # falls, that the beads of a single ball take to leave the top
SINGLE_LAG = 0.4  # of that time, after which the ball follows them
LEAD_SPEED = 1.9  # of those beads, beside the ball's. So the piles have grown by the time that it lands
NO_BEADS_SECONDS = 0.2  # a single ball that is quicker has no beads
BEADS_RAMP_SECONDS = 0.22  # and one that is slower by this much has them all


@dataclass(frozen=True)
class Pace:
    """How the balls come. They come in waves: a white ball for each character, and with them a shower of beads."""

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
    fills: bool = False  # a wave has no more beads than bring the piles up to their marks
    showering: float = 1.0  # the share of those that it has time for

    @property
    def shower(self) -> float:
        """How long a wave takes to leave the top, in falls."""
        return min(self.interval / self.fall, LONGEST_SHOWER)

    @property
    def wave_beads(self) -> int:
        """How many beads come with each wave."""
        if self.single:
            return round(self.beads * self.showering)
        share_of_flight = self.interval / self.fall / FLIGHT
        return round(self.beads * min(1, share_of_flight))

    def faster(self, factor: float) -> Pace:
        return replace(self, interval=self.interval / factor) if self.adjustable else self

    def for_one(self, bits: float, usual_weight: float) -> Pace:
        """The single wave of a character with so many bits of choice, among others that weigh so much on average."""
        seconds = min(max(self.interval * weight(bits) / usual_weight, QUICKEST), SLOWEST)
        showering = min(1.0, max(0.0, (seconds - NO_BEADS_SECONDS) / BEADS_RAMP_SECONDS))
        shower = SINGLE_SHOWER * showering
        fall = seconds / (FLIGHT + SINGLE_LAG * shower)
        return replace(self, fall=fall, interval=shower * fall, showering=showering)


def weight(bits: float) -> float:
    """How much time a choice deserves, beside the others."""
    return 1.25 + 0.75 * bits * bits


PACES = frozendict(
    {
        "single": Pace(
            "One by one",
            "slower when it is unsure",
            fall=1,
            interval=0.4,
            characters=1,
            beads=800,
            adjustable=True,
            single=True,
            fills=True,
        ),
        "step": Pace("Step", "slow motion", fall=1.25, interval=2.4, characters=1, beads=1300, live=True, fills=True),
        "flow": Pace(
            "Flow", "several balls at once", fall=1.3, interval=0.2, characters=1, beads=1900, adjustable=True
        ),
        "torrent": Pace("Torrent", "hundreds a second", fall=1.3, interval=0.1, characters=30, beads=0, memory=0.96),
        "pour": Pace(
            "Pour", "beads only, until the piles settle", fall=1.8, interval=0.1, characters=0, beads=2400, live=True
        ),
    }
)
AT_REST = Pace("At rest", "the beads of a waiting ball", fall=0.85, interval=0.1, characters=0, beads=0, live=True)
DEFAULT_PACE = "single"
DEFAULT_RATE, SLOWEST_RATE, FASTEST_RATE = 5.0, 1.0, 20.0  # of `flow`, in characters a second
MOST_BEADS = 1_000_000
HAND_BEADS = 14  # in the air for each bin


def hand_pace(bins: int) -> Pace:
    """How beads come from the user's hand: in waves so short that the stream follows it smoothly."""
    return replace(PACES["pour"], fall=1.4, interval=0.07, beads=HAND_BEADS * bins)


def pace_of(name: str, beads: int | None = None) -> Pace:
    require_choice(Field("pace"), name, PACES)
    pace = PACES[name]
    if beads is None:
        return pace
    return replace(pace, beads=beads, fills=pace.fills and beads <= pace.beads)
