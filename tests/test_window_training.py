"""Training from the window, while the board writes."""

import multiprocessing
import shutil
from functools import partial

import pygame
import pytest

import documents as make
import galton
from documents import CHAT, write
from galton import model_store
from galton.app import training_controller


def test_a_dropped_text_is_learned_while_the_board_writes_and_can_be_managed(
    open_window, training_gate, text_file, tmp_path
):
    training_gate.clear()
    window = open_window()
    window.drop(text_file)
    window.until(lambda: window.state.active.path is None)
    assert window.state.player.mode == "gpt"
    training_gate.set()
    window.until(lambda: not window.training.busy and window.text)
    assert window.state.active.path == model_store.own()["diary"]
    assert len({glimpse.sample for glimpse in window.training.run.snapshots}) > 1

    window.key("ctrl+d")
    window.click("Rename…")
    window.key("ctrl+a")
    window.type("../my log")
    window.key("return")
    assert list(model_store.own()) == ["my-log"]
    window.click("Save a copy…")
    window.click("Save here")
    assert (tmp_path / "my-log.safetensors").read_bytes() == model_store.own()["my-log"].read_bytes()
    window.click("Delete…")
    assert model_store.own()
    window.click("Yes, delete")
    assert not model_store.own()
    assert window.state.active.name == "shakespeare"


def test_closing_in_the_middle_keeps_what_was_learned_and_leaves_no_process(open_window, monkeypatch, prose):
    monkeypatch.setattr(
        training_controller, "TrainOptions", partial(training_controller.TrainOptions, layers=1, width=16)
    )
    window = open_window()
    window.key("ctrl+l")
    window.click("Fresh start")
    pygame.scrap.put_text(prose * 20)
    window.key("ctrl+shift+v")
    window.until(lambda: len(window.training.run.snapshots) > 2)
    window.ui.close()
    assert not multiprocessing.active_children()
    assert galton.load("pasted").card.steps > 0


def test_a_bad_file_or_a_dead_process_is_a_message_and_the_board_goes_on(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(
        training_controller, "TrainOptions", partial(training_controller.TrainOptions, layers=1, width=16)
    )
    window = open_window()
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(range(256)))
    window.drop(tmp_path / "photo.jpg")
    window.until(lambda: not window.training.busy)
    assert "isn't plain text" in window.message.text

    window.click("Sample")
    window.until(lambda: window.state.active.path is None)
    for process in multiprocessing.active_children():
        process.kill()
    window.until(lambda: not window.training.busy)
    assert window.message.trouble
    assert window.state.active.name == "small"
    window.key("ctrl+5", "ctrl+n")
    window.until(lambda: len(window.text) > 3)


def test_a_model_picked_during_training_stays_on_the_board(open_window, training_gate, text_file):
    training_gate.clear()
    window = open_window()
    window.drop(text_file)
    window.until(lambda: window.state.active.path is None)
    window.drop(model_store.find("names"))
    training_gate.set()
    window.until(lambda: not window.training.busy)
    assert (window.state.active.name, list(model_store.own())) == ("names", ["diary"])


def test_a_model_that_cant_be_saved_as_the_window_closes_is_reported(open_window, training_gate, prose, home):
    training_gate.clear()
    window = open_window()
    window.state.settings.remember(fresh_start=True)
    window.training.train("diary", prose)
    window.until(lambda: window.training.run.snapshots)
    shutil.rmtree(home / "models")
    (home / "models").touch()
    assert "Can't write" in str(window.ui.close())


@pytest.mark.usefixtures("training_gate")
def test_training_for_longer_replaces_no_model_even_after_a_rename(open_window, prose):
    window = open_window()
    window.key("ctrl+l")
    window.training.train("diary", prose[:300], "lesson")
    window.until(lambda: not window.training.busy)
    first = model_store.own()["diary"]
    renamed = first.rename(first.with_stem("kept"))
    shutil.copy(model_store.find("names"), first)
    before = {path: path.read_bytes() for path in (first, renamed)}
    window.play(0.1)
    window.click("Train for longer")
    window.until(lambda: not window.training.busy)
    assert {path: path.read_bytes() for path in before} == before
    assert galton.load("diary-2").card.config == galton.load("kept").card.config


@pytest.mark.usefixtures("training_gate")
def test_dropped_text_is_put_together_from_its_lines(open_window, prose):
    window = open_window()
    for text in ("Two\nlines", prose[:900]):
        for line in text.split("\n"):
            window.post(pygame.DROPTEXT, text=line)
        window.post(pygame.DROPCOMPLETE)
    assert window.text.endswith("Two\nlines")
    assert window.training.run.request.text == prose[:900]


def test_the_window_previews_a_chat_and_starts_over_with_one_speaker(open_window, training_gate):
    training_gate.clear()
    window = open_window()
    window.drop(write("chat.txt", make.android() * 2))
    window.until(lambda: window.training.run.preview)
    assert window.training.run.preview.text == CHAT * 2
    window.click("Tom Reed")
    window.until(lambda: not window.training.busy)
    assert window.training.run.preview.text == "Tom Reed: Yes: at six. Wait for me\n" * 2
    assert "at least 100" in window.message.text
    assert (model_store.own(), window.state.active.name) == ({}, "small")
