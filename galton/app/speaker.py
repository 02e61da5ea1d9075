"""Playing the board's chimes. Each is handed to SDL whole, so that a slow frame can't break one off."""

import numpy as np
import pygame

from galton.scene.chimes import SoundEvents
from galton.scene.scene import Scene
from galton_model.errors import Mistake

MOST_AT_ONCE = 32  # sounds
USUAL_RATE = 48_000
FULL_SCALE = np.iinfo(np.int16).max


class Speaker:
    def __init__(self) -> None:
        """Open the sound device, with the rate and the channels that it has."""
        changes = pygame.AUDIO_ALLOW_FREQUENCY_CHANGE | pygame.AUDIO_ALLOW_CHANNELS_CHANGE
        try:
            pygame.mixer.init(USUAL_RATE, size=-16, channels=2, allowedchanges=changes)
        except pygame.error as error:
            raise Mistake("There is no sound device, so the board stays silent.") from error
        pygame.mixer.set_num_channels(MOST_AT_ONCE)
        device = pygame.mixer.get_init()
        assert device
        self._rate, _, self._channels = device
        self._events = SoundEvents()

    def play(self, scene: Scene) -> None:
        for chime in self._events.since_last_frame(scene):
            # The level is in the samples: a channel's volume can be set only once it has begun, which would click.
            wave = chime.samples(self._rate, self._channels) * FULL_SCALE
            pygame.mixer.Sound(buffer=wave.astype(np.int16)).play()
