"""A model of a chat, in the window: bubbles, answers, and what becomes of them."""

from dataclasses import replace
from pathlib import Path

import pytest

import galton
from galton.app import chat as chat_module
from galton.app.kept import Kept
from galton.app.saved_pages import SavedPages
from galton.app.session import ActiveModel
from galton.export.poster.conversation import chat_text
from galton.ui import clipboard
from galton_model.errors import Mistake
from posters import pdf_text, poster, shown

CHAT = "Ann: the beans are up\nBen: on my way\nAnn: bring a ladder\nBen: which one\n" * 12


@pytest.fixture(scope="module")
def chat_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "garden.safetensors"
    galton.train(CHAT, steps=100, layers=1, width=32, context=32).save(path)
    return path


@pytest.fixture
def window(open_window, chat_file):
    window = open_window(chat_file, mode="gpt")
    assert window.state.chat.shown
    return window


def said(window):
    return [(message.speaker, message.text) for message in window.state.chat.messages]


def say(window, text):
    window.type(text)
    window.key("return")
    window.until(lambda: not window.state.chat.answering, fps=5)


def test_the_chosen_person_answers_once_as_the_balls_fall(window):
    chat = window.state.chat
    window.click("who Ben")
    window.type("are you coming?")
    window.key("return")
    assert (chat.typing, chat.typist, chat.draft) == (True, "Ben", "")
    window.until(lambda: chat.landed == 3)
    assert window.state.scene.landings[-1].bin == chat.messages[-1].drops[2].bin
    window.until(lambda: not chat.answering, fps=5)
    window.play(3, fps=5)
    assert [speaker for speaker, _ in said(window)] == ["", "Ben"]
    assert (window.text, window.ui.board.busy) == ("", False)

    window.click("who Ann")
    window.key("ctrl+r")
    window.until(lambda: not chat.answering, fps=5)
    assert [speaker for speaker, _ in said(window)] == ["", "Ann"]


def test_they_talk_until_stopped_and_a_failure_stops_them(window, monkeypatch):
    chat = window.state.chat
    window.click("talk")
    window.until(lambda: len(chat.messages) == 2, fps=5)
    window.key("escape")
    window.play(2, fps=5)
    assert (len(chat.messages), chat.busy) == (2, False)

    def fail(*_, **__):
        raise Mistake("The model has gone.")

    monkeypatch.setattr(chat_module, "replies", fail)
    window.key("ctrl+p")
    window.until(lambda: window.message, fps=5)
    assert (window.message.text, chat.busy) == ("The model has gone.", False)


def test_an_exchange_is_copied_kept_and_made_a_card_without_the_rest(window, monkeypatch):
    copied = []
    monkeypatch.setattr(clipboard, "write", copied.append)
    say(window, "a secret")
    say(window, "any beans?")
    _, (first, first_text), _, (last, last_text) = said(window)
    window.key("ctrl+c")
    assert copied == [f"You: a secret\n{first}: {first_text}\nYou: any beans?\n{last}: {last_text}"]
    window.click(window.pages.chat.view.box_of(0).center)
    window.click("Keep")
    assert Kept().lines[0].text.split() == ["You:", "a", "secret"]
    window.click(window.pages.chat.view.box_of(0).center)
    window.click("Make a card")
    artwork = window.studio.draft.print_request().artwork()
    assert artwork.design.style == "card"
    assert artwork.options.words == chat_text([("You", "any beans?"), (last, last_text)])
    assert "secret" not in artwork.to_json()
    assert "garden" not in artwork.to_json()


def test_a_card_takes_any_name_and_has_the_user_on_the_right(model):
    text = chat_text([("You", "Ben: hello"), ("+44 7700 (work)", "who is\nthis")])
    made = poster(model, "card", text, small_print=False)
    made.save("card.pdf")
    assert pdf_text(Path("card.pdf").read_bytes()).splitlines() == [
        "You",
        "Ben: hello",
        "+44 7700 (work)",
        "who is this",
    ]
    picture = shown(made)
    columns, rows = (picture != picture[0, 0]).any(axis=2).nonzero()
    assert columns[rows.argmin()] > len(picture) / 2  # of the topmost mark


def test_a_conversation_and_its_unsent_words_come_back_after_closing(open_window, chat_file, window):
    say(window, "are you coming?")
    window.type("and anoth")
    before = said(window)
    window.ui.notebook.close()
    assert len(SavedPages().newest_first) == 1
    later = open_window(chat_file, mode="gpt")
    later.click("Bring it back")
    assert later.state.chat.shown
    assert said(later) == [*before, ("", "and anoth")]


@pytest.mark.parametrize(
    ("away", "back"),
    [("Plain page", "Chat"), ("random mode", "GPT")],
)
def test_the_page_writes_while_the_chat_is_away(window, away, back):
    window.type("hello")
    window.key("return")
    window.click(away)
    window.until(lambda: len(window.text) > 3)
    assert not window.state.chat.shown
    window.click(back)
    assert (window.state.chat.shown, said(window)) == (True, [("", "hello")])


def test_a_click_on_a_bin_shows_the_page_that_it_wrote_on(window):
    window.until(lambda: window.state.player.upcoming)
    window.click(window.bin("a"))
    assert (window.state.chat.shown, window.text.lower()) == (False, "a")


def test_the_tour_and_the_insides_have_the_page(window):
    for key in ("ctrl+t", "ctrl+i"):
        window.key(key)
        assert not window.state.chat.shown
        window.key(key)
        assert window.state.chat.shown


def test_a_model_in_training_writes_live_and_the_conversation_waits_for_it(window, chat_file):
    say(window, "hello")
    before = said(window)
    trained = galton.load(chat_file)
    training = ActiveModel(replace(trained, path=None), "garden")
    window.state.sessions.set_model(training)
    window.until(lambda: len(window.text) > 3)
    assert not window.state.chat.shown
    window.state.sessions.set_model(replace(training, model=trained))
    window.play(0.1)
    assert (window.state.chat.shown, said(window)) == (True, before)
