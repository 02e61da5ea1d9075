"""A line of text that is being typed."""

from dataclasses import dataclass

import pygame
from pygame import Event

from galton.draw.shaping import is_rtl, next_stop, previous_stop
from galton.ui import clipboard
from galton.ui.keyboard import name_of
from galton_model.text.cleaning import tidy

LONGEST = 500


@dataclass
class Entry:
    before: str = ""  # the caret
    after: str = ""
    composing: str = ""  # what an input method has not yet settled
    selected: bool = False  # all of it, so that typing replaces it

    @property
    def text(self) -> str:
        return self.before + self.after

    def edit(self, event: Event) -> None:
        if event.type == pygame.TEXTEDITING:
            self.composing = event.text
        elif event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif not self.composing:
            self._key(name_of(event))

    def insert(self, text: str) -> None:
        if self.selected:
            self.before = self.after = ""
        self.before = tidy(self.before + text[: max(0, LONGEST - len(self.text))])
        self.composing, self.selected = "", False

    def move_to(self, place: int) -> None:
        text, place = self.text, max(0, place)
        self.before, self.after, self.selected = text[:place], text[place:], False

    def _key(self, key: str) -> None:
        here = len(self.before)
        back, on = previous_stop(self.text, here), next_stop(self.text, here)
        left, right = (on, back) if is_rtl(self.text) else (back, on)
        places = {"left": left, "right": right, "home": 0, "end": len(self.text)}
        places |= {"ctrl+left": 0, "ctrl+right": len(self.text)}  # a Mac's Home and End
        if key in ("ctrl+c", "ctrl+x"):
            clipboard.write(self.text)
        if key in places:
            self.move_to(places[key])
        elif key == "ctrl+v":
            self.insert(clipboard.read())
        elif key == "ctrl+a":
            self.selected = True
        elif self.selected and key in ("backspace", "delete", "ctrl+x"):
            self.insert("")
        elif key == "backspace":
            self.before = self.before[:back]
        elif key == "delete":
            self.after = self.after[on - here :]
