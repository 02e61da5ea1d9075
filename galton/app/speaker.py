"""Playing the board's chimes."""

import numpy as np
import pygame

from galton.scene.chimes import NOTES, SAMPLE_RATE, SoundEvents, samples
from galton.scene.scene import Scene
from galton_model.errors import Mistake


class Speaker:
    def __init__(self) -> None:
        try:
            # With no changes allowed, SDL converts to whatever rate and channels the device has.
            pygame.mixer.init(SAMPLE_RATE, -16, 2, allowedchanges=0)
        except pygame.error as error:
            raise Mistake("There is no sound device, so the board stays silent.") from error
        pygame.mixer.set_num_channels(24)
        self._events = SoundEvents()
        self._sounds = {
            note: pygame.mixer.Sound(buffer=np.repeat(samples(note) * 32767, 2).astype(np.int16).tobytes())
            for note in (None, *range(NOTES))
        }

    def play(self, scene: Scene) -> None:
        for chime in self._events.since_last_frame(scene):
            if channel := self._sounds[chime.note].play():
                channel.set_volume((1 - chime.pan) ** 0.5, chime.pan**0.5)
