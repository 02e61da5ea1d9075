"""Writing on the page, and the things to do with it, through the window."""

import pygame
import pytest

import galton
from galton import model_store
from galton.app.session import ActiveModel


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
    assert (window.text[-7:], window.panel, window.state.theme) == ("\n\nhello", None, theme)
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
    assert (window.text, "龍" in window.message.text) == ("a龍", True)


def test_the_next_words_are_those_of_the_api_and_a_click_or_the_arrows_write_one(open_window, model):
    window = open_window(mode="gpt", prompt="Wind from the ")
    window.key("ctrl+p")
    window.until(lambda: window.pages.suggestions.words)
    words = galton.next_words(model, "Wind from the ", temperature=0.8)
    assert [word.word for word in window.pages.suggestions.words] == [word for word, _ in words]
    window.click("word 1")
    assert window.text == "Wind from the " + words[1][0]
    window.key("ctrl+z")
    window.until(lambda: window.pages.suggestions.words)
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


def test_a_chat_has_its_speakers_and_its_copied_runs_are_marked(open_window):
    window = open_window()
    chat = "Ann: the beans are up at last, come and see\nBen: I am on my way with the ladder\n" * 9
    galton.train(chat, steps=150, width=32).save("chat.safetensors")
    window.state.sessions.set_model(ActiveModel(galton.load("chat.safetensors"), "chat", chat))
    window.until(lambda: window.state.chat.speakers)
    assert window.state.chat.speakers == ("Ann", "Ben")
    window.click("Plain page")
    window.key("ctrl+n")
    window.type("Ben: ")
    window.state.slide("temperature", 0)
    window.until(lambda: "ladder" in window.text)
    assert window.text.split("\n")[-1] == "Ben: I am on my way with the ladder"
    assert window.state.player.page.authors.endswith("t" + "c" * 30)


def test_the_page_scrolls_follows_the_caret_and_folds_away(open_window, prose):
    window = open_window()
    window.key("ctrl+p")
    window.type(prose)
    view, board = window.pages.view, window.layout.area
    assert view.row_of(len(window.text))
    window.key("page up", "page up")
    window.play(1)
    assert view.rows[-1].end < len(window.text) - 500
    window.key("ctrl+b")
    window.type("!")
    assert view.row_of(len(window.text))
    assert window.layout.area.width > 1.4 * board.width


def test_a_hebrew_page_is_set_from_the_right(open_window):
    window = open_window(prompt="שלום עולם")
    window.key("ctrl+p")
    assert window.caret_to(0)[0] == pytest.approx(window.pages.view.layout.box.right, abs=1)
    window.click(window.caret_to(2))
    window.key("left")
    assert window.state.player.page.caret == 3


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
    window.state.player.scale_bin(window.state.scene.bins.labels.index("e"), 0)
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
