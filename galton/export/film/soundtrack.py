"""A film's sound: the board's chimes, mixed a frame at a time."""

import numpy as np

from galton.board.flight import Floats32
from galton.scene.chimes import Chime

SAMPLE_RATE = 44_100
RINGING_SECONDS = 1  # longer than any chime


class Soundtrack:
    def __init__(self, frame_rate: int) -> None:
        self._length = SAMPLE_RATE // frame_rate
        self._ringing = np.zeros((RINGING_SECONDS * SAMPLE_RATE, 2), np.float32)  # the sound from this frame on

    def frame(self, chimes: list[Chime], *, last: bool = False) -> Floats32:
        """Strike the chimes, and take a frame's worth of all that rings, (2, time). The last frame fades to nothing."""
        for chime in chimes:
            wave = chime.samples(SAMPLE_RATE)
            self._ringing[: len(wave)] += wave
        sound = self._ringing[: self._length].T.copy()
        self._ringing = np.pad(self._ringing[self._length :], ((0, self._length), (0, 0)))
        if last:
            sound *= np.linspace(1, 0, self._length)
        return sound
