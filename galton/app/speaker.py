"""Playing the board's chimes."""

import math

import numpy as np
import pygame

from galton.scene.chimes import NOTES, SAMPLE_RATE, SoundEvents, samples
from galton.scene.scene import Scene
from galton_model.errors import Mistake

MOST_AT_ONCE = 24  # sounds


class Speaker:
    def __init__(self) -> None:
        try:
            # With no changes allowed, SDL converts to whatever rate and channels the device has.
            pygame.mixer.init(SAMPLE_RATE, size=-16, channels=2, allowedchanges=0)
        except pygame.error as error:
            raise Mistake("There is no sound device, so the board stays silent.") from error
        pygame.mixer.set_num_channels(MOST_AT_ONCE)
        self._events = SoundEvents()
        self._sounds = {note: _sound_of(note) for note in (None, *range(NOTES))}

    def play(self, scene: Scene) -> None:
        for chime in self._events.since_last_frame(scene):
            if channel := self._sounds[chime.note].play():
                channel.set_volume(math.sqrt(1 - chime.pan), math.sqrt(chime.pan))


def _sound_of(note: int | None) -> pygame.mixer.Sound:
    stereo = np.repeat(samples(note), 2) * np.iinfo(np.int16).max
    return pygame.mixer.Sound(buffer=stereo.astype(np.int16).tobytes())
