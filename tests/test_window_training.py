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
from galton.app import training_controller, training_job
from galton.app.panels import train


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
    pygame.scrap.put_text("***\n\nDon't go, my dear friend!\n" + prose * 20)
    window.key("ctrl+shift+v")
    window.until(lambda: len(window.training.run.snapshots) > 2)
    window.ui.close()
    assert not multiprocessing.active_children()
    assert galton.load("Dont-go-my-dear").card.steps > 0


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


@pytest.mark.usefixtures("training_gate")
def test_a_wrong_guess_is_corrected_for_that_text_alone(open_window):
    towns = write("towns.txt", "".join(f"{start}{end}\n" for start in "BCDFG" for end in ("arby", "olwick", "enton")))
    window = open_window()
    window.drop(towns)
    window.until(lambda: not window.training.busy)
    assert window.state.active.card.lines
    assert "as a list" in window.message.text
    window.click("Not a list? Learn it as running text")
    window.until(lambda: not window.training.busy)
    assert not window.state.active.card.lines
    window.drop(towns)
    window.until(lambda: not window.training.busy)
    assert window.state.active.card.lines

    window.key("ctrl+d")
    window.click("model:0")
    assert window.state.active.path in model_store.own().values()


@pytest.mark.usefixtures("training_gate")
def test_learning_from_nothing_is_one_action_and_the_curves_wait_to_be_asked_for(open_window, monkeypatch, text_file):
    monkeypatch.setattr(training_job, "FRESH_START_SECONDS", 0)
    curves = []
    monkeypatch.setattr(train, "draw_curves", lambda *arguments: curves.append(arguments))
    window = open_window()
    window.key("ctrl+l")
    window.click("Watch it learn from nothing")
    assert window.training.run.request.start == model_store.SCRATCH
    window.until(lambda: not window.training.busy)
    window.drop(text_file)
    assert window.training.run.request.start is None
    window.until(lambda: not window.training.busy)
    assert not curves
    window.click("Show the exact figures")
    assert curves
    window.click("Watch it learn from nothing")
    window.until(lambda: not window.training.busy)
    assert (window.state.active.name, window.training.run.request.start) == ("diary-2", model_store.SCRATCH)
