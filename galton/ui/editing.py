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

_WORD_BEFORE = re.compile(r"(?:\w+|[^\w\s]+)?\s*\Z")
_WORD_AFTER = re.compile(r"\s*(?:\w+|[^\w\s]+)?")
_LONGEST_WORD = 60  # characters that are searched backwards


class Editable(Protocol):
    """A text with a caret and a selection."""

    @property
    def text(self) -> str: ...

    @property
    def caret(self) -> int: ...

    @property
    def selection(self) -> slice: ...

    def move_caret(self, offset: int, *, select: bool = False) -> None: ...

    def insert(self, text: str, span: slice | None = None) -> None:
        """Put `text` in the place of `span`, or of the selection."""

    def select_all(self) -> None: ...

    def copy(self) -> None: ...


def press(target: Editable, event: Event, layout: TextLayout | None = None) -> bool:
    """Apply a key to `target`, and say whether it was an editor's. Without a `layout`, the text is one row."""
    name = _key_name(event)
    shifted = bool(event.mod & pygame.KMOD_SHIFT)
    selection = target.selection
    selected = selection.start < selection.stop
    offset = _destination(target.text, target.caret, name, layout)
    if offset is not None:
        if selected and not shifted and name in ("left", "right"):
            offset = selection.start if offset < target.caret else selection.stop
        target.move_caret(offset, select=shifted)
    elif name.removeprefix("ctrl+") in ("backspace", "delete"):
        other = _step(target.text, target.caret, forwards="delete" in name, by_word="ctrl" in name)
        start, stop = sorted((target.caret, other))
        target.insert("", None if selected else slice(start, stop))
    elif name == "return":
        target.insert("\n")
    elif name == "ctrl+v":
        target.insert(clipboard.read())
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
    """The key's name, with a Mac's turned into the usual ones: Option moves by words, and ⌘ to the ends of a line."""
    name = name_of(event)
    if sys.platform != "darwin":
        return name
    if event.mod & pygame.KMOD_ALT and name in ("left", "right", "backspace", "delete"):
        return f"ctrl+{name}"
    return {"ctrl+left": "home", "ctrl+right": "end"}.get(name, name)


def _destination(text: str, caret: int, name: str, layout: TextLayout | None) -> int | None:
    """Where a key takes the caret, or None if it isn't one that moves it."""
    if layout:
        layout = replace(layout, text=text)  # which may have changed since the last frame
    match name:
        case "left" | "right" | "ctrl+left" | "ctrl+right":
            rtl = layout.row_at(caret).line.rtl if layout else is_rtl(text)
            forwards = name.endswith("left" if rtl else "right")
            return _step(text, caret, forwards=forwards, by_word="ctrl" in name)
        case "up" | "down" | "home" | "end" if layout:
            return _destination_by_row(layout, caret, name)
        case "home" | "ctrl+home":
            return 0
        case "end" | "ctrl+end":
            return len(text)
    return None


def _destination_by_row(layout: TextLayout, caret: int, name: str) -> int:
    row = layout.row_at(caret)
    if name == "home":
        return row.start
    if name == "up":
        return layout.offset_in(layout.row_at(row.start - 1), row.x_of(caret)) if row.start else 0
    if layout.is_last(row):
        return row.end
    if name == "down":
        return layout.offset_in(layout.row_at(row.end), row.x_of(caret))
    return row.end - 1  # the very end belongs to the next row


def _step(text: str, offset: int, *, forwards: bool, by_word: bool) -> int:
    """The offset that is one grapheme or one word away."""
    if not by_word:
        return next_stop(text, offset) if forwards else previous_stop(text, offset)
    if forwards:
        found = _WORD_AFTER.match(text, offset)
    else:
        found = _WORD_BEFORE.search(text, max(0, offset - _LONGEST_WORD), offset)
    assert found  # both patterns match the empty string
    return found.end() if forwards else found.start()
