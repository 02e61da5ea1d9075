"""`galton play --ambient`: it goes on by itself, and a visitor can only type."""

import time
from contextlib import closing

import pygame
import pytest

import galton
from driving import MODIFIERS, PATIENCE
from galton.app.ambient import programme
from galton.app.ambient.programme import Act
from galton.app.ambient.window import AmbientWindow
from galton.app.keys import KEYS
from galton.app.settings import Settings
from galton.app.state import AppState
from galton.writing.options import Options
from job_threads import ThreadedQueue


@pytest.fixture
def window(model_file, monkeypatch):
    monkeypatch.setattr(programme, "JobQueue", ThreadedQueue)
    monkeypatch.setattr(programme, "SHORTEST_PASSAGE", 10)
    monkeypatch.setattr(programme, "LONGEST_PASSAGE", 16)
    state = AppState(galton.load(model_file), Options(seed=7, mode="pairs"), Settings())
    with closing(AmbientWindow(state, (640, 420))) as opened:
        yield opened


def until(window, act):
    deadline = time.monotonic() + PATIENCE
    while window.programme.act is not act:
        assert time.monotonic() < deadline
        window.frame(0 if window.programme.printing else 0.2, drawn=False)
        time.sleep(0.01 if window.programme.printing else 0)
    window.frame(0)


def post(window, kind, **details):
    pygame.event.post(pygame.Event(kind, details))
    window.frame(0.01, drawn=False)


def press(window, name):
    *held, key = name.replace("++", "+plus").split("+")
    code = pygame.key.key_code(key.replace("plus", "+"))
    post(window, pygame.KEYDOWN, key=code, mod=sum(MODIFIERS[each] for each in held))


def test_passages_differ_and_a_print_follows_the_third(window, home):
    passages = set()
    for following in (Act.WRITING, Act.WRITING, Act.PRINT):
        until(window, Act.READING)
        passages.add(window.state.player.text)
        until(window, following)
    assert len(passages) == 3
    assert window.programme.picture.size == (640, 420)
    until(window, Act.WRITING)
    assert not home.exists()
    assert not pygame.mouse.get_visible()


def test_the_board_goes_on_from_a_visitors_words_and_forgets_them_when_they_have_left(window):
    until(window, Act.READING)
    post(window, pygame.TEXTINPUT, text="my secrex")
    press(window, "backspace")
    post(window, pygame.TEXTINPUT, text="t")
    assert window.state.player.text == "my secret"
    visited = window.state.player
    until(window, Act.WRITING)
    assert visited.text.startswith("my secret")
    assert len(visited.text) > len("my secret")
    window.state.player.undo()
    assert window.state.player.text == ""


def test_no_key_but_ctrl_q_does_anything_and_nothing_is_saved(window, tmp_path, text_file):
    post(window, pygame.TEXTINPUT, text="my secret")
    for name in {name for key in KEYS for name in key.commands} - {"ctrl+q"} | {"ctrl+v"}:
        press(window, name)
    post(window, pygame.DROPFILE, file=str(text_file))
    assert (window.state.player.text, window.closing) == ("my secret", False)
    press(window, "ctrl+q")
    window.run()
    assert "secret" not in window.state.player.text
    assert list(tmp_path.iterdir()) == [text_file]


def test_the_command_shows_the_bundled_model_and_leaves_the_settings_alone(cli, home, model_file, monkeypatch):
    settings = Settings()
    settings.remember(model=str(model_file), sound=True)
    settings.save()
    before = {path: path.stat().st_mtime_ns for path in home.rglob("*")}
    monkeypatch.setattr(Settings, "last_model", None)
    assert cli("play --ambient --seconds 0.1 --json").records[0]["frames"] > 0
    assert {path: path.stat().st_mtime_ns for path in home.rglob("*")} == before


@pytest.mark.parametrize(("more", "complaint"), [("--tour 1", "only the board"), ("-m blanks", "blanks")])
def test_it_refuses_what_cannot_run_by_itself(refused, more, complaint):
    assert complaint in refused(f"play --ambient {more}")
