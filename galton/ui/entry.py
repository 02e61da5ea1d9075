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
        self.text, self.longest = text, longest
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
        return self.text[: self.caret] + self.composing + self.text[self.caret :] if self.composing else self.text

    @property
    def shown_caret(self) -> int:
        return self.caret + len(self.composing)

    def key(self, event: Event, layout: TextLayout | None = None) -> bool:
        """Say whether the event was used."""
        if event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif not self.composing:
            return editing.press(self, event, layout) or self._undo_or_redo(name_of(event))
        return True

    def point(self, offset: int) -> None:
        """A click places the caret, and until `release` the mouse selects."""
        self.move_caret(min(offset, len(self.text)), select=self._dragging)
        self._dragging = True

    def release(self) -> None:
        self._dragging = False

    def move_caret(self, offset: int, *, select: bool = False) -> None:
        self.caret, self.anchor, self._typed_to = offset, self.anchor if select else offset, -1

    def insert(self, text: str, span: slice | None = None) -> None:
        span = span or self.selection
        before, after = self.text[: span.start], self.text[span.stop :]
        text = tidy(text)[: max(0, self.longest - len(before) - len(after))]
        if not (text.isalnum() and len(text) == 1 and span.start == span.stop == self._typed_to):  # undo takes a word
            self._past.append((self.text, self.caret))
        self._future.clear()
        self.text, self.composing = before + text + after, ""
        self.move_caret(span.start + len(text))
        self._typed_to = self.caret if len(text) == 1 else -1

    def select_all(self) -> None:
        self.move_caret(len(self.text))
        self.anchor = 0

    def copy(self) -> None:
        """The selection, or else all of it."""
        clipboard.write(self.text[self.selection] or self.text)

    def _undo_or_redo(self, key: str) -> bool:
        if key not in ("ctrl+z", "ctrl+shift+z", "ctrl+y"):
            return False
        source, target = (self._past, self._future) if key == "ctrl+z" else (self._future, self._past)
        if source:
            target.append((self.text, self.caret))
            self.text, caret = source.pop()
            self.move_caret(caret)
        return True
