import json
import multiprocessing
import shutil
from functools import partial

import numpy as np
import pygame
import pytest

import galton
from galton import model_store
from galton.app.settings import Settings
from galton.jobs.queue import JobQueue
from galton.scene.chimes import SoundEvents
from galton.ui import dialog
from galton.ui.keyboard import name_of
from galton.writing.modes import MODES


def echo(message, context):
    return message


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
    while controls.focus != "Bell":
        window.key("shift+tab")
    window.key("return")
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


@pytest.mark.usefixtures("brief_training")
def test_a_dropped_text_is_learned_while_the_board_writes_and_can_be_managed(open_window, text_file, tmp_path):
    window = open_window()
    window.drop(text_file)
    window.until(lambda: window.state.active.path is None)
    assert window.state.player.mode == "gpt"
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


def test_closing_in_the_middle_keeps_what_was_learned_and_leaves_no_process(open_window, prose):
    window = open_window()
    window.key("ctrl+l")
    window.click("Fresh start")
    pygame.scrap.put_text(prose * 20)
    window.key("ctrl+shift+v")
    window.until(lambda: len(window.training.run.snapshots) > 2)
    window.ui.close()
    assert not multiprocessing.active_children()
    assert galton.load("pasted").card.steps > 0


def test_a_bad_file_or_a_dead_process_is_a_message_and_the_board_goes_on(open_window, tmp_path):
    window = open_window()
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(range(256)))
    window.drop(tmp_path / "photo.jpg")
    window.until(lambda: not window.training.busy)
    assert "isn't plain text" in window.state.message.text

    window.click("Sample")
    window.until(lambda: window.state.active.path is None)
    for process in multiprocessing.active_children():
        process.kill()
    window.until(lambda: not window.training.busy)
    assert window.state.message.trouble
    assert window.state.active.name == "small"
    window.key("ctrl+5", "ctrl+n")
    window.until(lambda: len(window.text) > 3)


def test_a_change_of_bins_keeps_the_text_and_undo_restores_the_seed(open_window):
    window = open_window()
    window.play(3)
    text = window.text
    window.key("left", "ctrl+shift+n", "ctrl+z")
    assert (window.text, window.state.player.options.seed) == (text, 7)
    window.key("ctrl+shift+b")
    assert window.text.startswith(text)


def test_sound_is_off_until_asked_for_and_needs_no_device(open_window, monkeypatch):
    window = open_window()
    assert not pygame.mixer.get_init()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    window.key("ctrl+,")
    window.click("Sound")
    assert "no sound device" in window.state.message.text
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    window.click("Sound")
    window.play(2)
    assert pygame.mixer.get_busy()


def test_each_landing_has_a_note_that_rises_with_its_bin(new_player):
    player, ear, notes = new_player(mode="random"), SoundEvents(), []
    for _ in range(600):
        player.advance(1 / 60)
        notes += [chime.note for chime in ear.since_last_frame(player.scene) if chime.note is not None]
    bins = [drop.bin for drop in player.page.drops[: player.page.written]]
    assert [note for _, note in sorted(zip(bins, notes, strict=True))] == sorted(notes)


def test_settings_are_remembered_but_never_change_what_a_seed_writes(open_window, cli, model, model_file):
    window = open_window()
    window.key("ctrl+up", "ctrl+up", "ctrl+shift+b", "ctrl+shift+p", "ctrl+,")
    window.click("Calm: less motion")
    window.window.close()
    assert [Settings()[name] for name in ("temperature", "bins", "calm", "pace")] == [0.9, "all", True, "step"]
    text = cli("play --json --seconds 2 --mode pairs --seed 3 -m", model_file).records[0]["text"]
    assert text == galton.write(model, len(text), mode="pairs", seed=3) != ""


@pytest.mark.parametrize(
    "stored", ["", "{", "[1]", "[" * 9999, json.dumps({"temperature": "hot", "rate": 0, "bins": [], "model": "\0"})]
)
def test_a_damaged_settings_file_is_no_obstacle(cli, home, stored):
    home.mkdir()
    (home / "settings.json").write_text(stored, encoding="utf-8")
    assert cli("play --json --seconds 0.05").records[0]["frames"] > 0


@pytest.mark.parametrize("text", ["a" * 200, "".join(map(chr, range(0x4E00, 0x4E00 + 900)))], ids=["2", "901"])
def test_the_smallest_and_largest_boards_draw_in_every_pace(open_window, tmp_path, text):
    galton.train(text, steps=1, width=8).save("odd.safetensors")
    window = open_window(tmp_path / "odd.safetensors", size=(900, 600))
    for key in "pppppbppppp":
        window.key(f"ctrl+shift+{key}")
        window.play(2, fps=5)
    assert window.text


@pytest.mark.parametrize(
    ("key", "place", "held", "name"),
    [
        (ord("п"), pygame.KSCAN_G, 0, "g"),
        (ord("я"), pygame.KSCAN_Z, pygame.KMOD_LGUI, "ctrl+z"),
        (ord("'"), pygame.KSCAN_Q, pygame.KMOD_LCTRL, "ctrl+'"),
        (ord("a"), pygame.KSCAN_Q, 0, "a"),
        (ord("z"), pygame.KSCAN_Y, pygame.KMOD_LSHIFT | pygame.KMOD_LCTRL, "ctrl+shift+z"),
        (ord("q"), pygame.KSCAN_Q, pygame.KMOD_LCTRL | pygame.KMOD_RALT, "q"),
        (pygame.K_KP_ENTER, pygame.KSCAN_KP_ENTER, 0, "return"),
    ],
    ids=["Russian", "Russian Mac", "Dvorak", "French", "German", "AltGr", "keypad"],
)
def test_the_keys_work_on_other_keyboards(key, place, held, name):
    assert name_of(pygame.Event(pygame.KEYDOWN, key=key, scancode=place, mod=held)) == name


def test_a_busy_clipboard_is_a_message(open_window, monkeypatch):
    def busy(text):
        raise pygame.error("Couldn't open clipboard")

    monkeypatch.setattr(pygame.scrap, "put_text", busy)
    (window := open_window()).key("ctrl+c")
    assert "using the clipboard" in window.state.message.text


@pytest.mark.usefixtures("brief_training")
def test_a_model_picked_during_training_stays_on_the_board(open_window, text_file):
    window = open_window()
    window.drop(text_file)
    window.until(lambda: window.state.active.path is None)
    window.drop(model_store.find("names"))
    window.until(lambda: not window.training.busy)
    assert (window.state.active.name, list(model_store.own())) == ("names", ["diary"])


def test_a_model_that_cant_be_saved_as_the_window_closes_is_reported(open_window, prose, home):
    window = open_window()
    window.state.settings.remember(fresh_start=True)
    window.training.train("diary", prose)
    window.until(lambda: window.training.run.snapshots)
    shutil.rmtree(home / "models")
    (home / "models").touch()
    assert "Can't write" in str(window.ui.close())


def test_a_model_whose_file_is_replaced_while_open_writes_on(open_window, model, model_file, tmp_path):
    window = open_window(shutil.copy(model_file, tmp_path / "mine.safetensors"))
    shutil.copy(model_store.find("names"), "mine.safetensors")
    window.key("ctrl+5")
    window.until(lambda: len(window.text) > 9)
    assert window.text == galton.write(model, len(window.text), seed=7)


def test_what_is_sent_to_another_process_is_sent_as_it_was():
    queue, message, jobs = JobQueue(), [], []
    for number in range(50):
        message.append(number)
        jobs.append(queue.submit("Echoing", partial(echo, message)))
    queue.finish(60)
    assert [len(job.outcome()) for job in jobs] == list(range(1, 51))


def test_playing_and_looking_inside_need_no_other_process(open_window):
    window = open_window(mode="gpt")
    window.key("ctrl+i", "ctrl+p")
    window.until(lambda: window.text and window.ui.panel.activations)
    assert not multiprocessing.active_children()


def test_the_page_waits_while_a_translator_is_on_the_board(open_window, model_file):
    window = open_window()
    window.play(3)
    text = window.text
    window.drop(model_store.find("numbers"))
    window.drop(model_file)
    assert window.text.startswith(text)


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


def test_dropped_text_is_put_together_from_its_lines(open_window, prose):
    window = open_window()
    for text in ("Two\nlines", prose[:900]):
        for line in text.split("\n"):
            window.post(pygame.DROPTEXT, text=line)
        window.post(pygame.DROPCOMPLETE)
    assert window.text.endswith("Two\nlines")
    assert window.training.run.request.text == prose[:900]


def test_the_screen_may_sleep_except_in_full_screen(open_window):
    window = open_window()
    assert pygame.display.get_allow_screensaver()
    window.key("f11")
    assert not pygame.display.get_allow_screensaver()


def pick(path, *arguments):
    return path


@pytest.mark.parametrize(("answer", "name"), [(model_store.find("names"), "names"), (None, "small")])
def test_the_systems_file_dialog_is_used_where_there_is_one(open_window, monkeypatch, answer, name):
    monkeypatch.setattr(dialog, "is_native", lambda: True)
    monkeypatch.setattr(dialog, "ask", partial(pick, answer))
    (window := open_window()).key("ctrl+o")
    window.until(lambda: window.ui.panel is None)
    assert window.state.active.name == name
