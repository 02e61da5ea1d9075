"""The keys of a field and of a box of text work as an editor's do."""

from types import SimpleNamespace

import pygame
import pytest

from galton.draw.text_layout import TextLayout
from galton.ui import editing
from galton.ui.entry import Entry
from scripts import FAMILY, FLAG, THUMB

MODIFIERS = {"ctrl": pygame.KMOD_CTRL, "shift": pygame.KMOD_SHIFT}


@pytest.fixture(autouse=True)
def usual_keys(monkeypatch):
    """A Mac moves by words with other keys."""
    monkeypatch.setattr(editing, "sys", SimpleNamespace(platform="linux"))
    pygame.display.init()


def press(entry, keys, layout=None):
    for key in keys:
        *held, name = key.split("+")
        mod = sum(MODIFIERS[modifier] for modifier in held)
        entry.key(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=mod), layout)


@pytest.mark.parametrize(
    ("text", "keys", "left"),
    [
        ("a" + FAMILY, ["backspace"], "a"),
        (THUMB + FLAG + "b", ["left", "left", "delete"], THUMB + "b"),
        ("אבג", ["right", "backspace"], "אג"),
    ],
)
def test_a_field_moves_and_deletes_by_grapheme(text, keys, left):
    entry = Entry(text)
    press(entry, keys)
    assert entry.text == left


@pytest.mark.parametrize(
    ("keys", "selected"),
    [
        (["shift+home"], "three"),
        (["up", "home", "shift+end"], "one two"),
        (["ctrl+shift+home"], "one two\nthree"),
        (["ctrl+home", "shift+down"], "one two\n"),
        (["ctrl+left", "ctrl+shift+left"], "two\n"),
        (["ctrl+a", "left", "shift+right"], "o"),
    ],
)
def test_shift_selects_what_the_caret_passes(keys, selected):
    entry = Entry("one two\nthree")
    press(entry, keys, TextLayout(entry.text, pygame.FRect(0, 0, 400, 400), 16))
    assert entry.text[entry.selection] == selected


def test_undo_takes_back_a_word_at_a_time_and_redo_returns_it():
    entry = Entry()
    for character in "one two":
        entry.key(pygame.Event(pygame.TEXTINPUT, text=character))
    texts = []
    for key in ("ctrl+z", "ctrl+z", "ctrl+y", "ctrl+shift+z"):
        press(entry, [key])
        texts.append(entry.text)
    assert texts == ["one", "", "one", "one two"]


def test_typing_after_an_undo_leaves_nothing_to_redo():
    entry = Entry()
    entry.insert("old")
    press(entry, ["ctrl+z"])
    entry.insert("new")
    press(entry, ["ctrl+y"])
    assert entry.text == "new"
