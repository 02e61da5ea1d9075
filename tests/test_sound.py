"""The board's sound, in the window."""

import pygame

from galton.scene.chimes import SoundEvents


def test_sound_is_off_until_asked_for_and_needs_no_device(open_window, monkeypatch):
    window = open_window()
    assert not pygame.mixer.get_init()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    window.key("ctrl+,")
    window.click("Sound")
    assert "no sound device" in window.message.text
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    window.click("Sound")
    window.play(2)
    assert pygame.mixer.get_busy()


def test_each_landing_has_a_note_that_rises_with_its_bin(new_player):
    player, ear, notes = new_player(mode="random"), SoundEvents(), []
    for _ in range(600):
        player.advance(1 / 60)
        notes += [chime.note for chime in ear.since_last_frame(player.scene) if chime.note is not None]
    bins = [drop.bin for drop in player.page.drops[: player.page.written]]
    assert [note for _, note in sorted(zip(bins, notes, strict=True))] == sorted(notes)
