"""What the board sounds like: a soft tick at each peg, and a note for each bin."""

from functools import cache
from typing import NamedTuple

import numpy as np

from galton.board.flight import Floats32
from galton.scene.scene import Scene

SAMPLE_RATE = 44_100
PENTATONIC = (0, 2, 4, 7, 9)  # semitones; any of these notes sound well together
LOWEST_NOTE = 196.0  # hertz: the G below middle C
NOTES = 16  # three octaves
NOTE_GAP = 0.07  # the least seconds between two notes
TICK_GAP = 0.035
PARTIALS = ((1, 0.2, 7), (2, 0.04, 14), (4, 0.03, 40))  # multiple of the pitch, loudness, rate of decay
ATTACK_SECONDS = 0.002  # without it, a sound would start with a click


class Chime(NamedTuple):
    note: int | None  # or a tick
    pan: float  # from 0 on the left to 1 on the right


class SoundEvents:
    """Notices what has happened in a scene since it was last asked."""

    def __init__(self) -> None:
        self._last_note = -1.0  # in the scene's time
        self._last_tick = -1.0
        self._last_hop = 0

    def since_last_frame(self, scene: Scene) -> list[Chime]:
        return [chime for chime in (self._note(scene), self._tick(scene)) if chime is not None]

    def _note(self, scene: Scene) -> Chime | None:
        """The note of the bin in which a ball has just landed. Bins further right are higher."""
        if not scene.landings:
            return None
        landing = scene.landings[-1]
        if abs(landing.time - self._last_note) <= NOTE_GAP:
            return None
        self._last_note = landing.time
        across = landing.bin / (len(scene.labels) - 1)
        return Chime(round(across * (NOTES - 1)), pan=0.2 + 0.6 * across)

    def _tick(self, scene: Scene) -> Chime | None:
        """A tick, if the oldest ball in the air has reached another peg."""
        wave = next((wave for wave in scene.waves if wave.balls.landed < len(wave.balls)), None)
        if wave is None or abs(scene.time - self._last_tick) <= TICK_GAP:
            return None
        rows = len(scene.labels) - 1
        hop = int((scene.clock - wave.start - wave.balls.starts[0]) * rows)
        if hop == self._last_hop or not 0 <= hop < rows:
            return None
        self._last_hop = hop
        self._last_tick = scene.time
        return Chime(None, pan=0.5)


@cache
def samples(note: int | None) -> Floats32:
    """The sound of a tick, or of a note on a wooden bar: a low tone that rings, and high ones that die at once."""
    if note is None:
        time = np.arange(SAMPLE_RATE // 50) / SAMPLE_RATE
        wave = 0.03 * np.sin(2 * np.pi * 1900 * time) * np.exp(-380 * time)
    else:
        octave, degree = divmod(note, len(PENTATONIC))
        pitch = LOWEST_NOTE * 2 ** (octave + PENTATONIC[degree] / 12)
        time = np.arange(SAMPLE_RATE) / SAMPLE_RATE
        wave = np.zeros_like(time)
        for multiple, loudness, decay in PARTIALS:
            wave += loudness * np.sin(2 * np.pi * multiple * pitch * time) * np.exp(-decay * time)
    struck: Floats32 = (wave * np.minimum(1, time / ATTACK_SECONDS)).astype(np.float32)
    return struck
