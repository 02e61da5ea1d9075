"""What the board sounds like, in the window and in films.

A ball rings the brass as it comes down, and the wooden bar of its bin as it lands. The marbles patter.
"""

import math
from typing import NamedTuple

import numpy as np

from galton.board.flight import Floats32
from galton.scene.scene import Landing, Scene
from galton.scene.timbres import BRASS, SCATTER_SECONDS, WOOD, Handful, Note, Timbre, samples
from galton.scene.waves import Wave

LOWEST_NOTE = 196.0  # hertz: the G below middle C
WIDEST_RANGE = 42  # semitones, from the first bin to the last
SCALES = ((0, 2, 4, 7, 9), (0, 2, 4, 5, 7, 9, 11), tuple(range(12)))  # pentatonic, major and chromatic
BRASS_PITCHES = (1568.0, 1760.0, 1976.0, 2349.0, 2637.0)  # from left to right
WIDTH = 0.7  # of the way between the two loudspeakers, that the board takes up
# The least seconds between two:
NOTE_GAP = 0.05
RING_GAPS = 0.04, 0.1  # at random between these, or a quick ball would buzz
PATTER_GAP = SCATTER_SECONDS / 2
# Peaks, of which 1 is the most that can be played:
NOTE_LEVEL = 0.42
RING_LEVEL = 0.06
THINNEST_LEVEL, THICKEST_LEVEL = 0.05, 0.2  # of the patter
CROWDING = 0.18  # seconds. A note that follows sooner is softer, so that a torrent is no louder than one ball
MOST_MARBLES = 128  # in a handful. More would only be a hiss
VARIATIONS = 8  # of each handful


class Chime(NamedTuple):
    timbre: Timbre
    level: float
    pan: float  # from 0 on the left to 1 on the right

    def samples(self, rate: int, channels: int = 2) -> Floats32:
        """Its samples, (time, channels). Any channels beyond left and right are silent."""
        wave = samples(self.timbre, rate)
        shares = (0.5,) if channels == 1 else (1 - self.pan, self.pan)
        placed = np.zeros((len(wave), channels), np.float32)
        for channel, share in enumerate(shares):
            placed[:, channel] = wave * (self.level * math.sqrt(share))
        return placed


def pitch_of(bin: int, bins: int) -> float:
    """A bin's own pitch in hertz, rising to the right, in the sweetest scale that has a note for every bin."""

    def semitones(step: int, scale: tuple[int, ...]) -> int:
        octave, degree = divmod(step, len(scale))
        return 12 * octave + scale[degree]

    scale = next((scale for scale in SCALES if semitones(bins - 1, scale) <= WIDEST_RANGE), None)
    height = semitones(bin, scale) if scale else WIDEST_RANGE * bin / (bins - 1)
    return LOWEST_NOTE * math.pow(2, height / 12)


class SoundEvents:
    """Notices what has happened in a scene since it was last asked. It may be another scene each time."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._scene: Scene | None = None
        self._scene_time = 0.0
        self._time = 0.0  # which runs on from one scene to the next
        self._last_note = -math.inf
        self._ring_due = 0.0
        self._patter_due = 0.0
        self._landing: Landing | None = None  # the last that was noticed
        self._wave: Wave | None = None  # of the ball that was last in the air
        self._peg = -1

    def since_last_frame(self, scene: Scene) -> list[Chime]:
        if scene is not self._scene:  # what happened there before is not news
            self._scene = scene
            self._scene_time = scene.time
            self._landing = scene.landings[-1] if scene.landings else None
            self._wave = None
        dt = scene.time - self._scene_time
        if dt <= 0:
            return []
        self._scene_time = scene.time
        self._time += dt
        return [chime for chime in (self._note(scene), self._ring(scene), self._patter(scene)) if chime]

    def _note(self, scene: Scene) -> Chime | None:
        """The note of the bin in which a ball has just landed."""
        gap = self._time - self._last_note
        landed = self._new_landing(scene) if gap >= NOTE_GAP else None
        if landed is None:
            return None
        self._last_note = self._time
        bin, bins = landed
        level = NOTE_LEVEL * min(1.0, gap / CROWDING) ** 0.75
        return Chime(Note(WOOD, pitch_of(bin, bins)), level, _pan(bin / (bins - 1)))

    def _new_landing(self, scene: Scene) -> tuple[int, int] | None:
        """The bin of a landing that hasn't been heard, and how many bins its board has."""
        bins = len(scene.labels)
        if scene.landings and scene.landings[-1] is not self._landing:
            self._landing = scene.landings[-1]
            return self._landing.bin, bins
        wave = self._wave
        if wave and wave.balls.landed and len(wave.setting.odds) != bins:  # its board has given way to another
            return wave.drops[-1].bin, len(wave.setting.odds)
        return None

    def _ring(self, scene: Scene) -> Chime | None:
        """The ring of a see-saw, if the oldest ball in the air has reached another."""
        wave = next((wave for wave in scene.waves if wave.balls.landed < len(wave.balls)), None)
        self._wave = wave
        if wave is None or self._time < self._ring_due:
            return None
        across, down, pegs = wave.balls.at(scene.clock - wave.start)
        if len(pegs) == 0 or pegs[0] == self._peg or (pegs[0] == 0 and down[0] < 0):
            return None
        self._peg = int(pegs[0])
        self._ring_due = self._time + self._random.uniform(*RING_GAPS)
        share = 0.5 + float(across[0]) / len(wave.setting.odds)
        pitch = BRASS_PITCHES[int(share * len(BRASS_PITCHES))]
        return Chime(Note(BRASS, pitch), RING_LEVEL * self._random.uniform(0.5, 1), _pan(share))

    def _patter(self, scene: Scene) -> Chime | None:
        """A handful of the marbles in the air, from where they are heading. It grows with the root of their number."""
        if self._time < self._patter_due:
            return None
        self._patter_due = max(self._patter_due + PATTER_GAP, self._time + PATTER_GAP / 2)
        balls = sum(len(wave.balls) - wave.balls.landed for wave in scene.waves)
        marbles = scene.beads + max(0, balls - 1)  # the first ball has the brass
        if marbles == 0:
            return None
        doublings = math.log2(min(max(1.0, math.sqrt(marbles) / 3), MOST_MARBLES))
        count = 1 << int(doublings + self._random.random())  # one of the two nearest, so that it thickens smoothly
        thickness = doublings / math.log2(MOST_MARBLES)
        level = THINNEST_LEVEL + (THICKEST_LEVEL - THINNEST_LEVEL) * thickness
        odds = scene.waves[0].setting.odds if scene.waves else np.full(2, 0.5)
        bin = int(odds.cumsum().searchsorted(self._random.random()))
        handful = Handful(count, int(self._random.integers(VARIATIONS)))
        return Chime(handful, level, _pan((bin + 0.5) / len(odds)))


def _pan(across: float) -> float:
    """Where a sound comes from, if it is made so far across the board."""
    return 0.5 + WIDTH * (across - 0.5)
