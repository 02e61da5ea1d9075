"""Where the keys of a text editor move the caret."""

import re
import sys
from dataclasses import replace

import pygame
from pygame import Event

from galton.draw.page import PageView
from galton.draw.shaping import next_stop, previous_stop
from galton.ui.keyboard import name_of

_WORD_BEFORE, _WORD_AFTER = re.compile(r"(?:\w+|[^\w\s]+)?\s*\Z"), re.compile(r"\s*(?:\w+|[^\w\s]+)?")


def word_around(text: str, offset: int) -> tuple[int, int]:
    end = step(text, offset, forwards=True, by_word=True)
    return step(text, end, forwards=False, by_word=True), end


def key_name(event: Event) -> str:
    """A Mac moves by words with Option, and to the ends of a line with ⌘."""
    name = name_of(event)
    if sys.platform != "darwin":
        return name
    by_word = event.mod & pygame.KMOD_ALT and name in ("left", "right", "backspace", "delete")
    return f"ctrl+{name}" if by_word else {"ctrl+left": "home", "ctrl+right": "end"}.get(name, name)


def destination(view: PageView, text: str, caret: int, name: str) -> int | None:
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
    return step(text, caret, forwards=name.endswith("right") != row.line.rtl, by_word="ctrl" in name)


def step(text: str, offset: int, *, forwards: bool, by_word: bool) -> int:
    if not by_word:
        return (next_stop if forwards else previous_stop)(text, offset)
    found = _WORD_AFTER.match(text, offset) if forwards else _WORD_BEFORE.search(text, max(0, offset - 60), offset)
    assert found
    return found.end() if forwards else found.start()
