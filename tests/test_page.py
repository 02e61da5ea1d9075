"""Writing on the page, and the things to do with it, through the window."""

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygame import FRect

import galton
from galton import model_store
from galton.app.session import ActiveModel
from galton.draw import text_layout
from galton.draw.text_layout import TextLayout


def typed(window):
    page = window.state.player.page
    return "".join(character for character, author in zip(page.text, page.authors, strict=True) if author == "t")


def board_is_ready(window):
    window.until(lambda: window.state.scene.focus and window.state.scene.focus is window.state.player.upcoming, 1000)


def test_keys_type_the_pegs_follow_and_the_gpt_carries_on(open_window, model):
    window = open_window(mode="random")
    window.play(1)
    theme = window.state.theme
    for key in "hello":
        window.key(key)
        window.type(key)
    assert (window.text[-7:], window.ui.panel, window.state.theme) == ("\n\nhello", None, theme)
    assert [ball.bin for ball in window.state.scene.typed] == [*map(window.state.scene.bins.labels.index, "hello")]
    board_is_ready(window)
    expected = model.probabilities("hello")
    assert window.state.scene.focus.model_probs == pytest.approx(
        [*map(expected.get, model.card.alphabet.characters)], abs=1e-5
    )
    window.until(lambda: not window.text.endswith("hello"))
    assert typed(window) == "hello"


def test_editing_inside_the_text_keeps_the_rest_and_can_be_undone(open_window):
    window = open_window(prompt="The lamp is lit")
    window.play(2)
    text = window.text
    window.click(window.caret_to(4))
    window.type("old ")
    window.key("delete", "ctrl+right", "backspace")
    window.play(4)
    assert window.text == "The old am" + text[8:]
    window.key(*["ctrl+z"] * 3)
    assert window.text == text
    window.key(*["ctrl+shift+z"] * 3, "ctrl+end")
    window.until(lambda: len(window.text) > len(text) + 4)
    assert window.text.startswith("The old am" + text[8:])


def test_a_selection_is_copied_cut_and_pasted_over(open_window):
    window = open_window(prompt="one two\nthree")
    window.key("ctrl+p")
    window.click(window.caret_to(4), drag_to=window.caret_to(10))
    window.key("ctrl+c")
    assert pygame.scrap.get_text() == "two\nth"
    window.key("ctrl+x", "home", "shift+right", "ctrl+v")
    assert window.text == "two\nthne ree"


def test_backspace_takes_a_whole_emoji_and_an_input_method_writes_only_what_it_settles(open_window):
    window = open_window(prompt="a👍🏽")
    window.key("ctrl+p", "backspace")
    window.post(pygame.TEXTEDITING, text="りゅう", start=3, length=0)
    window.key("backspace", "return")
    assert window.text == "a"
    window.type("龍")
    assert (window.text, "龍" in window.state.message.text) == ("a龍", True)


def test_a_prompt_doesnt_come_back_with_another_mode_or_model(open_window):
    window = open_window(prompt="Zanzibar")
    for change in (
        lambda: window.key("ctrl+3"),
        lambda: window.drop(model_store.find("names")),
        lambda: window.key("ctrl+4"),
    ):
        window.play(2)
        change()
    window.play(2)
    assert window.text.count("Zanzibar") == 1


def test_the_next_words_are_those_of_the_api_and_a_click_or_the_arrows_write_one(open_window, model):
    window = open_window(mode="gpt", prompt="Wind from the ")
    window.key("ctrl+p")
    window.until(lambda: window.window.page.words)
    words = galton.next_words(model, "Wind from the ", temperature=0.8)
    assert [word.word for word in window.window.page.words] == [word for word, _ in words]
    window.click("word 1")
    assert window.text == "Wind from the " + words[1][0]
    window.key("ctrl+z")
    window.until(lambda: window.window.page.words)
    window.key("down", "down", "down", "return")
    assert window.text == "Wind from the " + words[2][0]


def test_again_rewrites_only_what_follows_the_users_words(open_window):
    window = open_window(prompt="Wind ")
    window.play(3)
    first = window.text
    window.click("Again")
    window.until(lambda: len(window.text) >= len(first))
    assert window.text.startswith("Wind ")
    assert window.text != first


def test_one_of_five_different_takes_is_picked(open_window):
    window = open_window(mode="gpt", prompt="Wind ")
    window.key("ctrl+p", "ctrl+a", "ctrl+f")
    window.until(lambda: window.ui.panel.takes)
    takes = ["".join(drop.character for drop in take) for take in window.ui.panel.takes]
    window.type("4")
    assert len({*takes}) == 5
    assert (window.text, typed(window), window.ui.panel) == ("Wind " + takes[3], "Wind ", None)


def test_a_mark_follows_the_mouse_and_the_floor_bans_its_bin(open_window):
    window = open_window(mode="letters")
    window.key("ctrl+p")
    piles, (x, y), scene = window.window.renderer.layout.piles, window.bin("k"), window.state.scene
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
    window.state.message = None
    window.click("Put them back")
    window.until(lambda: "e" in window.text[before:])


def test_a_click_on_a_bin_writes_it_and_holding_the_board_pours(open_window):
    window = open_window()
    window.click(window.bin("q"))
    assert typed(window) == "q"
    text, pos = window.text, window.pixel(window.window.renderer.layout.peg(200))
    window.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=1)
    window.play(5)
    assert window.state.scene.piles.counts.sum() > 2000
    assert window.text == text
    window.post(pygame.MOUSEBUTTONUP, pos=pos, button=1)
    window.until(lambda: window.text != text)


def test_guess_scores_two_teams_against_the_machines_and_leaves_the_page_alone(open_window, prose):
    window = open_window()
    window.key("ctrl+u")
    text = window.text
    window.click("2 teams")
    game = window.ui.panel.game
    assert np.ptp(window.ui.scene.focus.odds) < 1e-9  # the pegs give nothing away
    for right in game.writer.options.words:
        window.type(right.upper())
        window.click(window.bin("z"))
    scores = {name: sum(hits) for name, hits in game.hits().items()}
    assert game.text in prose
    assert game.turn is None
    assert scores["Team 2"] < 3 < scores["GPT"] < scores["Team 1"] == 20
    assert window.text == text


def test_a_chat_has_its_speakers_and_its_copied_runs_are_marked(open_window):
    window = open_window()
    chat = "Ann: the beans are up at last, come and see\nBen: I am on my way with the ladder\n" * 9
    galton.train(chat, steps=150, width=32).save("chat.safetensors")
    window.state.set_model(ActiveModel(galton.load("chat.safetensors"), "chat", chat))
    window.until(lambda: window.window.page.speakers)
    assert window.window.page.speakers == ("Ann", "Ben")
    window.click("reply Ben")
    window.state.slide("temperature", 0)
    window.until(lambda: "ladder" in window.text)
    assert window.text.split("\n")[-1] == "Ben: I am on my way with the ladder"
    assert window.state.player.page.authors.endswith("t" + "c" * 30)


def test_the_page_scrolls_follows_the_caret_and_folds_away(open_window, prose):
    window = open_window()
    window.key("ctrl+p")
    window.type(prose)
    view, board = window.window.page.view, window.window.renderer.layout.area
    assert view.row_of(len(window.text))
    window.key("page up", "page up")
    window.play(1)
    assert view.rows[-1].end < len(window.text) - 500
    window.key("ctrl+b")
    window.type("!")
    assert view.row_of(len(window.text))
    assert window.window.renderer.layout.area.width > 1.4 * board.width


def test_a_hebrew_page_is_set_from_the_right(open_window):
    window = open_window(prompt="שלום עולם")
    window.key("ctrl+p")
    assert window.caret_to(0)[0] == pytest.approx(window.window.page.view.layout.box.right, abs=1)
    window.click(window.caret_to(2))
    window.key("left")
    assert window.state.player.page.caret == 3


@given(st.text("ab \n龍", max_size=400), st.integers(20, 300))
def test_the_lines_cover_any_text_once_wherever_they_are_begun(text, width):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_layout, "BLOCK", 90)
        layout = TextLayout(text, FRect(0, 0, width, 10**6), 16)
        rows = [*layout.rows()]
        assert "".join(text[row.start : row.end] for row in rows) == text
        assert all(layout.row_at(at).start == row.start for row in rows for at in range(row.start, row.end))


def test_every_edit_can_be_undone_on_its_own_even_straight_after_moving_the_caret(open_window):
    window = open_window()
    window.key("ctrl+p")
    window.type("My precious sentence here")
    window.key(*["left"] * 5, "ctrl+backspace", "ctrl+z")
    assert window.text == "My precious sentence here"
    window.key(*["backspace"] * 9, "ctrl+z")
    assert window.text == "My precious sentence here"
    window.type("X")
    window.key("ctrl+y")
    assert "X" in window.text


def test_undo_keeps_todays_bans_and_brings_back_the_mode(open_window):
    window = open_window(model_store.find("shakespeare"), mode="gpt", prompt="To be, or not to b")
    window.key("ctrl+p")
    board_is_ready(window)
    window.type("x")
    window.state.scale_bin(window.state.scene.bins.labels.index("e"), 0)
    window.key("ctrl+1", "ctrl+z")
    window.until(lambda: len(window.text) > 18)
    assert window.text[18] != "e"
    assert window.state.player.options.mode == "gpt"


def test_dropping_a_ball_again_spares_the_words_that_were_typed_after_it(open_window):
    window = open_window()
    window.play(2)
    window.type(" These words are mine.")
    window.key("ctrl+shift+r")
    assert window.text.endswith(" These words are mine.")


@pytest.mark.parametrize("key", ["ctrl+u", "ctrl+f"])
def test_the_window_rests_while_people_think(open_window, key):
    window = open_window()
    window.key(key, "ctrl+e", "delete")
    window.until(lambda: not window.window.busy)
    assert window.ui.panel
    assert window.state.player.writer.scales is None
