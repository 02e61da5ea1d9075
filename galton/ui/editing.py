"""The keys of a text editor, which are the same on the page, in a box of text and in a field."""

import re
import sys
from dataclasses import replace
from typing import Protocol

import pygame
from pygame import Event

from galton.draw.shaping import is_rtl, next_stop, previous_stop
from galton.draw.text_layout import TextLayout
from galton.ui import clipboard
from galton.ui.keyboard import name_of

_WORD_BEFORE, _WORD_AFTER = re.compile(r"(?:\w+|[^\w\s]+)?\s*\Z"), re.compile(r"\s*(?:\w+|[^\w\s]+)?")


class Editable(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def caret(self) -> int: ...

    @property
    def selection(self) -> slice: ...

    def move_caret(self, offset: int, *, select: bool = False) -> None: ...

    def insert(self, text: str, span: slice | None = None) -> None:
        """In the place of `span`, or of the selection."""

    def select_all(self) -> None: ...

    def copy(self) -> None: ...


def press(target: Editable, event: Event, layout: TextLayout | None = None) -> bool:
    """Say whether the key was an editor's. Without a `layout`, the text is one row."""
    name, select, chosen = _key_name(event), bool(event.mod & pygame.KMOD_SHIFT), target.selection
    selected = chosen.start < chosen.stop
    if (offset := _destination(target.text, target.caret, name, layout)) is not None:
        if selected and not select and name in ("left", "right"):
            offset = chosen.start if offset < target.caret else chosen.stop
        target.move_caret(offset, select=select)
    elif name.removeprefix("ctrl+") in ("backspace", "delete"):
        other = _step(target.text, target.caret, forwards="delete" in name, by_word="ctrl" in name)
        target.insert("", None if selected else slice(*sorted((target.caret, other))))
    elif name in ("return", "ctrl+v"):
        target.insert("\n" if name == "return" else clipboard.read())
    elif name == "ctrl+c":
        target.copy()
    elif name == "ctrl+x" and selected:
        target.copy()
        target.insert("")
    elif name == "ctrl+a":
        target.select_all()
    else:
        return False
    return True


def word_around(text: str, offset: int) -> tuple[int, int]:
    end = _step(text, offset, forwards=True, by_word=True)
    return _step(text, end, forwards=False, by_word=True), end


def _key_name(event: Event) -> str:
    """A Mac moves by words with Option, and to the ends of a line with ⌘."""
    name = name_of(event)
    if sys.platform != "darwin":
        return name
    by_word = event.mod & pygame.KMOD_ALT and name in ("left", "right", "backspace", "delete")
    return f"ctrl+{name}" if by_word else {"ctrl+left": "home", "ctrl+right": "end"}.get(name, name)


def _destination(text: str, caret: int, name: str, layout: TextLayout | None) -> int | None:
    layout = layout and replace(layout, text=text)  # which may have changed since the last frame
    if name.removeprefix("ctrl+") in ("left", "right"):
        rtl = layout.row_at(caret).line.rtl if layout else is_rtl(text)
        return _step(text, caret, forwards=name.endswith("right") != rtl, by_word="ctrl" in name)
    if name in ("ctrl+home", "ctrl+end") or (name in ("home", "end") and not layout):
        return len(text) * name.endswith("end")
    if not (layout and name in ("up", "down", "home", "end")):
        return None
    row = layout.row_at(caret)
    if name == "up":
        return layout.offset_in(layout.row_at(row.start - 1), row.x_of(caret)) if row.start else 0
    if name == "down":
        return len(text) if layout.is_last(row) else layout.offset_in(layout.row_at(row.end), row.x_of(caret))
    return row.start if name == "home" else row.end - (not layout.is_last(row))


def _step(text: str, offset: int, *, forwards: bool, by_word: bool) -> int:
    if not by_word:
        return (next_stop if forwards else previous_stop)(text, offset)
    found = _WORD_AFTER.match(text, offset) if forwards else _WORD_BEFORE.search(text, max(0, offset - 60), offset)
    assert found
    return found.end() if forwards else found.start()
