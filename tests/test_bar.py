"""The bar over the board."""

from itertools import combinations

import pytest

from galton import model_store
from galton.app.board.geometry import TOP


@pytest.mark.parametrize("size", [(640, 420), (1280, 800), (1920, 600)])
def test_no_control_overlaps_another_or_leaves_the_window(open_window, size):
    widgets = open_window(size=size).ui.widgets
    boxes = {control.name: control.box for control in widgets.controls.all if control.name and control.box.top < TOP}
    assert all(widgets.canvas.area.contains(box) for box in boxes.values())
    assert not any(one.inflate(-1, -1).colliderect(other) for one, other in combinations(boxes.values(), 2))
    assert boxes["rate in the bar"].width > 70


def test_one_click_goes_between_the_gpt_and_the_mode_last_chosen_from_the_menu(open_window):
    window = open_window(mode="gpt")
    window.click("simpler modes")
    window.click("Bell")
    assert (window.state.player.mode, window.ui.navigation.popup) == ("bell", None)
    window.click("GPT")
    window.click("bell mode")
    assert window.state.player.mode == "bell"
    window.click("bell mode")
    window.key("escape")
    assert (window.ui.navigation.popup, window.ui.widgets.controls.focus) == (None, "")


def test_words_hands_the_pegs_to_the_gpt_and_letters_brings_back_the_same_kind(open_window):
    window = open_window(mode="random", bins="all")
    window.click("bins of words")
    assert (window.state.player.options.bins, window.state.player.mode) == ("words", "gpt")
    window.click("bins of letters")
    assert window.state.player.options.bins == "all"


def test_a_model_without_words_is_not_offered_them(open_window):
    window = open_window(model_store.load_bundled("blanks").path)
    assert "bins of words" not in [control.name for control in window.ui.widgets.controls.all]
    window.key("ctrl+shift+w")
    assert "only bins of letters" in window.message.text
