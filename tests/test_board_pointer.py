"""Hands on the board: its bins, its marks and its pegs."""

import pygame
import pytest


def test_a_mark_follows_the_mouse_and_the_floor_bans_its_bin(open_window):
    window = open_window(mode="letters")
    window.key("ctrl+p")
    piles, (x, y), scene = window.layout.piles, window.bin("k"), window.state.scene
    window.click((x, y), drag_to=(x, piles.centery))
    window.play(1)
    assert scene.piles.marks[scene.bins.labels.index("k")] == pytest.approx(0.5, abs=0.03)
    x, _ = window.bin("e")
    window.click((x, piles.centery), drag_to=(x, piles.bottom + 9))
    before = len(window.text)
    window.state.set_pace("torrent")
    window.play(3)
    assert window.text.count("k") > 50
    assert "e" not in window.text[before:].lower()
    window.state.messages.clear()
    window.click("Put them back")
    window.until(lambda: "e" in window.text[before:])


def test_a_click_on_a_bin_writes_it_and_holding_the_board_pours(open_window):
    window = open_window()
    window.click(window.bin("q"))
    assert window.state.player.page.typed == "q"
    text, pos = window.text, window.pixel(window.layout.peg(200))
    window.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=1)
    window.play(5)
    assert window.state.scene.piles.counts.sum() > 500
    assert window.text == text
    window.post(pygame.MOUSEBUTTONUP, pos=pos, button=1)
    window.until(lambda: window.text != text)
