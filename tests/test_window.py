"""The window's board, its controls and its keys."""

import multiprocessing

import numpy as np
import pygame
import pytest

import galton
from galton.writing.modes import MODES


@pytest.mark.parametrize("fps", [20, 144])
def test_the_window_writes_what_generate_writes(open_window, cli, model_file, fps):
    window = open_window(mode="gpt", prompt="Wind", size=(640, 420))
    window.state.slide("rate", 20)
    window.until(lambda: len(window.text) > 44, fps)
    (record,) = cli("generate --json --seed 7 --length 40 --prompt Wind -m", model_file).records
    assert window.text[:44] == "Wind" + record["text"]


def test_keys_and_clicks_switch_the_mode(open_window):
    window = open_window()
    for name, mode in MODES.items():
        if mode.title != "GPT":
            window.click("simpler modes")
        window.click(mode.title)
        assert window.state.player.mode == name
    for key, mode in (("ctrl+g", "random"), ("ctrl+g", "gpt"), ("ctrl+2", "bell")):
        window.key(key)
        assert window.state.player.mode == mode
    window.play(2)
    assert {drop.place.mode for drop in window.state.player.page.drops} == {"bell"}


def test_a_pause_stops_the_text_and_the_picture(open_window):
    window = open_window()
    window.play(3)
    window.key("ctrl+p")
    window.play(2)
    window.until(lambda: not window.ui.busy)  # the next words are searched for on another thread
    window.play(0.1)
    text, picture = window.text, pygame.image.tobytes(window.window.native.get_surface(), "RGB")
    window.play(1)
    assert not window.state.busy
    assert (window.text, pygame.image.tobytes(window.window.native.get_surface(), "RGB")) == (text, picture)


def test_dragging_a_slider_reshapes_the_pegs_while_paused(open_window):
    window = open_window()
    window.key("ctrl+p")
    window.click("temperature in the bar", drag_to=(0, 0))
    window.play(1)
    assert window.state.player.options.temperature == 0
    assert window.state.scene.focus.odds.max() == 1
    assert np.isin(window.state.scene.right.round(3), (0, 1)).any()


def test_tab_reaches_every_control_and_enter_presses_it(open_window):
    window = open_window()
    controls, reached = window.ui.widgets.controls, set()
    window.key("ctrl+,")
    for _ in controls.all:
        window.key("tab")
        reached.add(controls.focus)
    assert reached == {control.name for control in controls.all} - {""}
    while controls.focus != "simpler modes":
        window.key("shift+tab")
    window.key("return", "up", "up", "return")
    assert controls.focus == "simpler modes"
    assert window.state.player.mode == "bell"
    window.key("ctrl+e", "left", "return")
    assert window.state.player.page.authors.endswith("t")


def test_setting_the_seed_writes_that_seeds_text(open_window, model):
    window = open_window()
    window.play(2)
    window.key("ctrl+p", "ctrl+n", "ctrl+,")
    window.click("Odds")
    window.click("seed")
    window.key("ctrl+a")
    window.type("42")
    window.key("return", "ctrl+p")
    window.play(4)
    window.key("ctrl+c")
    assert pygame.scrap.get_text() == galton.write(model, len(window.text), mode="pairs", seed=42) != ""


def test_a_field_selects_cuts_and_undoes_as_the_page_does(open_window):
    window = open_window()
    window.key("ctrl+,")
    window.click("Odds")
    window.click("seed")
    window.key("ctrl+a")
    window.type("12 345")
    window.key("ctrl+shift+left", "ctrl+x", "backspace", "home", "ctrl+v", "ctrl+delete", "ctrl+z", "return")
    assert window.state.player.options.seed == 34512


@pytest.mark.parametrize("text", ["a" * 200, "".join(map(chr, range(0x4E00, 0x4E00 + 900)))], ids=["2", "901"])
def test_the_smallest_and_largest_boards_draw_in_every_pace(open_window, tmp_path, text):
    galton.train(text, steps=1, width=8).save("odd.safetensors")
    window = open_window(tmp_path / "odd.safetensors", size=(900, 600))
    for key in "pppppbppppp":
        window.key(f"ctrl+shift+{key}")
        window.play(2, fps=5)
    assert window.text


def test_a_busy_clipboard_is_a_message(open_window, monkeypatch):
    def busy(text):
        raise pygame.error("Couldn't open clipboard")

    monkeypatch.setattr(pygame.scrap, "put_text", busy)
    (window := open_window()).key("ctrl+c")
    assert "using the clipboard" in window.message.text


def test_playing_and_looking_inside_need_no_other_process(open_window):
    window = open_window(mode="gpt")
    window.key("ctrl+i", "ctrl+p")
    window.until(lambda: window.text and window.panel.activations)
    assert not multiprocessing.active_children()


def test_the_screen_may_sleep_except_in_full_screen(open_window):
    window = open_window()
    assert pygame.display.get_allow_screensaver()
    window.key("f11")
    assert not pygame.display.get_allow_screensaver()
