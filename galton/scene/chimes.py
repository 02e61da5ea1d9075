"""What the board sounds like: a soft tick at each peg, and a note for each bin."""

from functools import cache
from typing import NamedTuple

import numpy as np

from galton.board.flight import Floats32
from galton.scene.scene import Scene

SAMPLE_RATE = 44_100
PENTATONIC = (0, 2, 4, 7, 9)  # semitones; any of these notes sound well together
LOWEST_NOTE, NOTES = 196.0, 16  # three octaves up from the G below middle C
NOTE_GAP, TICK_GAP = 0.07, 0.035  # the least seconds between two


class Chime(NamedTuple):
    note: int | None  # or a tick
    pan: float  # from 0 on the left to 1 on the right


class SoundEvents:
    """Notices what has happened in a scene since it was last asked."""

    def __init__(self) -> None:
        self.noted = self.ticked = -1.0
        self.hop = 0

    def since_last_frame(self, scene: Scene) -> list[Chime]:
        chimes = []
        if scene.landings and abs(scene.landings[-1].time - self.noted) > NOTE_GAP:
            self.noted, across = scene.landings[-1].time, scene.landings[-1].bin / (len(scene.bins) - 1)
            chimes.append(Chime(round(across * (NOTES - 1)), 0.2 + 0.6 * across))
        falling = next((wave for wave in scene.waves if wave.balls.landed < len(wave.balls)), None)
        if falling and abs(scene.time - self.ticked) > TICK_GAP:
            hop = int((scene.clock - falling.start - falling.balls.starts[0]) * (len(scene.bins) - 1))
            if hop != self.hop and 0 <= hop < len(scene.bins) - 1:
                self.hop, self.ticked = hop, scene.time
                chimes.append(Chime(None, 0.5))
        return chimes


@cache
def samples(note: int | None) -> Floats32:
    """A struck wooden bar: a low tone that rings, and high ones that die at once."""
    if note is None:
        time = np.arange(SAMPLE_RATE // 50) / SAMPLE_RATE
        wave = 0.03 * np.sin(2 * np.pi * 1900 * time) * np.exp(-380 * time)
    else:
        octave, degree = divmod(note, len(PENTATONIC))
        pitch, time = LOWEST_NOTE * 2 ** (octave + PENTATONIC[degree] / 12), np.arange(SAMPLE_RATE) / SAMPLE_RATE
        partials = ((1, 0.2, 7), (2, 0.04, 14), (4, 0.03, 40))  # multiple of the pitch, loudness, rate of decay
        wave = np.sum([a * np.sin(2 * np.pi * n * pitch * time) * np.exp(-k * time) for n, a, k in partials], axis=0)
    struck: Floats32 = (wave * np.minimum(1, time / 0.002)).astype(np.float32)
    return struck
