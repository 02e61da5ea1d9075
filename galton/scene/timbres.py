"""The board's three sounds, as samples: a wooden bar, a brass see-saw, and glass marbles.

Each is a sum of decaying sines that begins and ends at zero, has no offset, and has a peak of 1.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from galton.board.flight import Floats32

HIGHEST = 0.45  # of the sample rate. A partial above that is left out, since it would fold back as another pitch
SHRILLEST = 12_000.0  # hertz. And so is one above this
RELEASE_SHARE = 0.25  # of a sound, over which it is brought down to nothing
SCATTER_SECONDS = 2 / 15  # over which a handful of marbles strike
LOWEST_MARBLE, HIGHEST_MARBLE = 1300.0, 4000.0  # hertz
MARBLE_SIZES = 24


class Partial(NamedTuple):
    multiple: float  # of the pitch
    strength: float
    decay: float  # a second


@dataclass(frozen=True)
class Material:
    partials: tuple[Partial, ...]
    attack: float  # seconds. Without it, a sound would start with a click
    seconds: float


# A marimba's bar is carved to ring at 1, 4 and 10 times its pitch. The other two are its knock.
WOOD = Material(
    (Partial(1, 1, 9), Partial(4, 0.3, 32), Partial(10, 0.07, 90), Partial(2.3, 0.22, 110), Partial(5.9, 0.1, 150)),
    attack=0.002,
    seconds=0.6,
)
# A plain bar rings at 1, 2.76 and 5.40 times its pitch. The second partial beats against the first, as metal does.
BRASS = Material(
    (Partial(1, 1, 42), Partial(1.012, 0.5, 30), Partial(2.76, 0.55, 60), Partial(5.4, 0.18, 110)),
    attack=0.001,
    seconds=0.16,
)
GLASS = Material((Partial(1, 1, 230), Partial(1.47, 0.5, 320), Partial(2.09, 0.25, 420)), attack=0.0006, seconds=0.025)


class Note(NamedTuple):
    """One thing, struck once."""

    material: Material
    pitch: float  # hertz


class Handful(NamedTuple):
    """Marbles that strike at about the same time. Handfuls that overlap by half make an even patter."""

    marbles: int
    variation: int


type Timbre = Note | Handful


@lru_cache(maxsize=256)
def samples(timbre: Timbre, rate: int) -> Floats32:
    """A sound, at so many samples a second."""
    wave = _ring(timbre, rate) if isinstance(timbre, Note) else _scatter(timbre, rate)
    scaled: Floats32 = wave / np.abs(wave).max()
    return scaled


def _ring(note: Note, rate: int) -> Floats32:
    material = note.material
    time = np.arange(round(material.seconds * rate), dtype=np.float32) / rate
    wave = np.zeros_like(time)
    for multiple, strength, decay in material.partials:
        hertz = multiple * note.pitch
        if hertz < min(HIGHEST * rate, SHRILLEST) or multiple == 1:
            wave += strength * np.sin(2 * np.pi * min(hertz, HIGHEST * rate) * time) * np.exp(-decay * time)
    attack = _smooth_step(time / material.attack)
    release = _smooth_step((time[-1] - time) / (RELEASE_SHARE * material.seconds))
    window = attack * release
    wave -= (wave * window).sum() / window.sum()  # a decaying sine has more above zero than below
    shaped: Floats32 = wave * window
    return shaped


def _scatter(handful: Handful, rate: int) -> Floats32:
    random = np.random.default_rng(handful)
    pitches = np.geomspace(LOWEST_MARBLE, HIGHEST_MARBLE, MARBLE_SIZES)
    wave = np.zeros(round((SCATTER_SECONDS + GLASS.seconds) * rate) + 1, np.float32)
    starts = random.triangular(0, 0.5, 1, handful.marbles) * SCATTER_SECONDS * rate
    strengths = random.uniform(0.5, 1, handful.marbles) ** 2
    for start, strength, pitch in zip(starts, strengths, random.choice(pitches, handful.marbles), strict=True):
        clink = samples(Note(GLASS, float(pitch)), rate)
        wave[int(start) : int(start) + len(clink)] += float(strength) * clink
    return wave


def _smooth_step(share: Floats32) -> Floats32:
    share = share.clip(0, 1)
    return share * share * (3 - 2 * share)
