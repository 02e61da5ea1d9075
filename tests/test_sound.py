"""The board's sound, in the window."""

import pygame

from galton.scene.chimes import Chime
from galton.scene.timbres import WOOD


def test_sound_is_off_until_asked_for_and_needs_no_device(open_window, monkeypatch):
    window = open_window()
    assert not pygame.mixer.get_init()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    window.click("Sound")
    assert "no sound device" in window.message.text
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    window.key("ctrl+shift+m")
    window.play(2)
    assert pygame.mixer.get_busy()


def test_a_suggestion_sounds_as_it_falls_at_the_devices_own_rate(open_window, monkeypatch):
    played = []
    samples = Chime.samples
    monkeypatch.setattr(Chime, "samples", lambda *call: played.append(call) or samples(*call))
    window = open_window(mode="gpt")
    pygame.mixer.init(22_050, channels=1, allowedchanges=0)
    window.key("ctrl+p", "ctrl+f", "ctrl+shift+m")
    window.until(lambda: any(WOOD in chime.timbre for chime, *_ in played))
    assert window.text == ""
    assert {(rate, channels) for _, rate, channels in played} == {(22_050, 1)}
