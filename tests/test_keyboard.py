"""The keys have their names on any keyboard."""

import pygame
import pytest

from galton.ui.keyboard import name_of


@pytest.mark.parametrize(
    ("key", "place", "held", "name"),
    [
        (ord("п"), pygame.KSCAN_G, 0, "g"),
        (ord("я"), pygame.KSCAN_Z, pygame.KMOD_LGUI, "ctrl+z"),
        (ord("'"), pygame.KSCAN_Q, pygame.KMOD_LCTRL, "ctrl+'"),
        (ord("a"), pygame.KSCAN_Q, 0, "a"),
        (ord("z"), pygame.KSCAN_Y, pygame.KMOD_LSHIFT | pygame.KMOD_LCTRL, "ctrl+shift+z"),
        (ord("q"), pygame.KSCAN_Q, pygame.KMOD_LCTRL | pygame.KMOD_RALT, "q"),
        (pygame.K_KP_ENTER, pygame.KSCAN_KP_ENTER, 0, "return"),
    ],
    ids=["Russian", "Russian Mac", "Dvorak", "French", "German", "AltGr", "keypad"],
)
def test_the_keys_work_on_other_keyboards(key, place, held, name):
    assert name_of(pygame.Event(pygame.KEYDOWN, key=key, scancode=place, mod=held)) == name
