"""A filler and a translator in the window."""

import pytest

from galton import model_store


def test_in_the_window_a_line_is_filled_and_a_clicked_character_is_blanked(open_window):
    window = open_window(model_store.find("blanks"), mode="gpt", temperature=0)
    player = window.state.player
    window.key("return", "ctrl+a")
    window.type("the qu_ck fox")
    window.key("return")
    window.until(lambda: player.text == "the quick fox")
    assert player.page.drops[-1].left_only_probs.sum() == pytest.approx(1, abs=0.01)
    window.play(1)
    window.click(window.pages.view.rows[0].box_of(5).center)
    assert player.text == "the q_ick fox"


def test_in_the_window_a_translation_ends_and_heeds_the_source(open_window):
    window = open_window(model_store.find("numbers"), mode="gpt", temperature=0, prompt="six hundred and two")
    page = window.state.player.page
    window.until(lambda: page.written and page.drops[page.written - 1].character == "\n")
    window.play(3)
    assert window.state.player.text == "seiscientos dos"
    assert page.drops[1].source_attention[:4].sum() > page.drops[-3].source_attention[:4].sum()
