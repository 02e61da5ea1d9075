"""The keys of a text editor, on the page."""

import re
import sys
from dataclasses import replace

import pygame
from pygame import Event

from galton.app.ui_state import UiState
from galton.draw.page import PageView
from galton.draw.shaping import next_stop, previous_stop
from galton.ui import clipboard
from galton.ui.keyboard import name_of

_WORD_BEFORE, _WORD_AFTER = re.compile(r"(?:\w+|[^\w\s]+)?\s*\Z"), re.compile(r"\s*(?:\w+|[^\w\s]+)?")


def edit(ui: UiState, view: PageView, event: Event) -> bool:
    """Say whether the key was one of the page's."""
    state, player, page, name = ui.state, ui.state.player, ui.state.player.page, _name(event)
    selected = page.anchor is not None
    if (offset := _destination(view, page.text, page.caret, name)) is not None:
        select = bool(event.mod & pygame.KMOD_SHIFT)
        if selected and not select and name in ("left", "right"):
            offset = page.selection.start if offset < page.caret else page.selection.stop
        player.move_caret(offset, select=select)
    elif name.removeprefix("ctrl+") in ("backspace", "delete"):
        other = _step(page.text, page.caret, forwards="delete" in name, by_word="ctrl" in name)
        state.type("", None if selected else slice(*sorted((page.caret, other))))
    elif name == "return":
        state.type("\n")
    elif name == "ctrl+v":
        state.type(clipboard.read().replace("\r\n", "\n").replace("\r", "\n"))
    elif name == "ctrl+x" and selected:
        ui.copy()
        state.type("")
    elif name == "ctrl+a":
        player.move_caret(len(page.text))
        page.select_from(0)
    else:
        return False
    return True


def word_around(text: str, offset: int) -> tuple[int, int]:
    end = _step(text, offset, forwards=True, by_word=True)
    return _step(text, end, forwards=False, by_word=True), end


def _name(event: Event) -> str:
    """A Mac moves by words with Option, and to the ends of a line with ⌘."""
    name = name_of(event)
    if sys.platform != "darwin":
        return name
    by_word = event.mod & pygame.KMOD_ALT and name in ("left", "right", "backspace", "delete")
    return f"ctrl+{name}" if by_word else {"ctrl+left": "home", "ctrl+right": "end"}.get(name, name)


def _destination(view: PageView, text: str, caret: int, name: str) -> int | None:
    if name not in ("left", "right", "up", "down", "home", "end", "ctrl+left", "ctrl+right", "ctrl+home", "ctrl+end"):
        return None
    row = (layout := replace(view.layout, text=text)).row_at(caret)
    match name:
        case "up":
            return layout.offset_in(layout.row_at(row.start - 1), row.x_of(caret)) if row.start else 0
        case "down":
            return len(text) if layout.is_last(row) else layout.offset_in(layout.row_at(row.end), row.x_of(caret))
        case "home" | "end":
            return row.start if name == "home" else row.end - (not layout.is_last(row))
        case "ctrl+home" | "ctrl+end":
            return len(text) * (name == "ctrl+end")
    return _step(text, caret, forwards=name.endswith("right") != row.line.rtl, by_word="ctrl" in name)


def _step(text: str, offset: int, *, forwards: bool, by_word: bool) -> int:
    if not by_word:
        return (next_stop if forwards else previous_stop)(text, offset)
    found = _WORD_AFTER.match(text, offset) if forwards else _WORD_BEFORE.search(text, max(0, offset - 60), offset)
    assert found
    return found.end() if forwards else found.start()
