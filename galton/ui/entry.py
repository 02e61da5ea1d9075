"""A text that is being typed in a field or a box: its caret, its selection, and what undo brings back."""

import sys
from collections import deque

import pygame
from pygame import Event

from galton.draw.text_layout import TextLayout
from galton.ui import clipboard, editing
from galton.ui.keyboard import name_of
from galton_model.text.cleaning import tidy

UNDO_DEPTH = 50


class Entry:
    def __init__(self, text: str = "", longest: int = sys.maxsize) -> None:
        self.text = text
        self.longest = longest
        self.caret = self.anchor = len(text)  # the selection lies between the two
        self.composing = ""  # what an input method has not yet settled
        self._past: deque[tuple[str, int]] = deque(maxlen=UNDO_DEPTH)
        self._future: deque[tuple[str, int]] = deque()
        self._typed_to = -1  # where the word that is being typed ends
        self._dragging = False

    @property
    def selection(self) -> slice:
        return slice(*sorted((self.caret, self.anchor)))

    @property
    def shown(self) -> str:
        """The text, with what an input method is composing."""
        if not self.composing:
            return self.text
        return self.text[: self.caret] + self.composing + self.text[self.caret :]

    @property
    def shown_caret(self) -> int:
        return self.caret + len(self.composing)

    def key(self, event: Event, layout: TextLayout | None = None) -> bool:
        """Apply a key or typed text, and say whether the event was used."""
        if event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif not self.composing:
            return editing.press(self, event, layout) or self._undo_or_redo(name_of(event))
        return True

    def point(self, offset: int) -> None:
        """Place the caret at a click. From then until `release`, the mouse selects."""
        self.move_caret(min(offset, len(self.text)), select=self._dragging)
        self._dragging = True

    def release(self) -> None:
        self._dragging = False

    def move_caret(self, offset: int, *, select: bool = False) -> None:
        self.caret = offset
        if not select:
            self.anchor = offset
        self._typed_to = -1

    def insert(self, text: str, span: slice | None = None) -> None:
        span = span or self.selection
        before = self.text[: span.start]
        after = self.text[span.stop :]
        room = max(0, self.longest - len(before) - len(after))
        text = tidy(text)[:room]
        continues_word = len(text) == 1 and text.isalnum() and span.start == span.stop == self._typed_to
        if not continues_word:  # undo takes back a word at a time
            self._past.append((self.text, self.caret))
        self._future.clear()
        self.text = before + text + after
        self.composing = ""
        self.move_caret(span.start + len(text))
        self._typed_to = self.caret if len(text) == 1 else -1

    def select_all(self) -> None:
        self.move_caret(len(self.text))
        self.anchor = 0

    def copy(self) -> None:
        """Copy the selection, or else all of the text."""
        clipboard.write(self.text[self.selection] or self.text)

    def _undo_or_redo(self, key: str) -> bool:
        if key == "ctrl+z":
            self._restore(self._past, save_to=self._future)
        elif key in ("ctrl+shift+z", "ctrl+y"):
            self._restore(self._future, save_to=self._past)
        else:
            return False
        return True

    def _restore(self, versions: deque[tuple[str, int]], save_to: deque[tuple[str, int]]) -> None:
        if versions:
            save_to.append((self.text, self.caret))
            self.text, caret = versions.pop()
            self.move_caret(caret)
