"""Changing the model on the board."""

import shutil
from functools import partial

import pytest

import galton
from galton import model_store
from galton.ui import dialog


def test_a_change_of_bins_keeps_the_text_and_undo_restores_the_seed(open_window):
    window = open_window()
    window.play(3)
    text = window.text
    window.key("left", "ctrl+shift+n", "ctrl+z")
    assert (window.text, window.state.player.options.seed) == (text, 7)
    window.key("ctrl+shift+b")
    assert window.text.startswith(text)


def test_a_model_whose_file_is_replaced_while_open_writes_on(open_window, model, model_file, tmp_path):
    window = open_window(shutil.copy(model_file, tmp_path / "mine.safetensors"))
    shutil.copy(model_store.find("names"), "mine.safetensors")
    window.key("ctrl+5")
    window.until(lambda: len(window.text) > 9)
    assert window.text == galton.write(model, len(window.text), seed=7)


def test_the_page_waits_while_a_translator_is_on_the_board(open_window, model_file):
    window = open_window()
    window.play(3)
    text = window.text
    window.drop(model_store.find("numbers"))
    window.drop(model_file)
    assert window.text.startswith(text)


def pick(path, *arguments):
    return path


@pytest.mark.parametrize(("answer", "name"), [(model_store.find("names"), "names"), (None, "small")])
def test_the_systems_file_dialog_is_used_where_there_is_one(open_window, monkeypatch, answer, name):
    monkeypatch.setattr(dialog, "is_native", lambda: True)
    monkeypatch.setattr(dialog, "ask", partial(pick, answer))
    (window := open_window()).key("ctrl+o")
    window.until(lambda: window.panel is None)
    assert window.state.active.name == name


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


def test_a_ban_outlasts_other_bins_but_not_another_model(open_window):
    window = open_window(ban="e")
    window.key("ctrl+shift+b")
    assert window.state.player.options.ban == "e"
    window.drop(model_store.find("names"))
    assert window.state.player.writer.scales is None
