"""A line of text that is being typed."""

from contextlib import suppress
from dataclasses import dataclass

import pygame
from pygame import Event

from galton_model.text import tidy

COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
LONGEST = 500


def commanded(event: Event) -> bool:
    """Ctrl, or ⌘ on a Mac. AltGr, which types characters, arrives on Windows as Ctrl with Alt."""
    return bool(event.mod & COMMAND and not event.mod & pygame.KMOD_ALT)


def clipboard() -> str:
    with suppress(pygame.error, UnicodeError):
        return pygame.scrap.get_text()
    return ""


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
        elif commanded(event):
            self._command(event.key)
        elif not self.composing:
            self._key(event.key)

    def insert(self, text: str) -> None:
        if self.selected:
            self.before = self.after = ""
        self.before = tidy(self.before + text[: max(0, LONGEST - len(self.text))])
        self.composing, self.selected = "", False

    def move_to(self, place: int) -> None:
        text, place = self.text, max(0, place)
        self.before, self.after, self.selected = text[:place], text[place:], False

    def _command(self, key: int) -> None:
        if key == pygame.K_v:
            self.insert(clipboard())
        elif key == pygame.K_a:
            self.selected = True
        elif key in (pygame.K_c, pygame.K_x):
            pygame.scrap.put_text(self.text)
            if key == pygame.K_x and self.selected:
                self.insert("")

    def _key(self, key: int) -> None:
        here = len(self.before)
        places = {pygame.K_LEFT: here - 1, pygame.K_RIGHT: here + 1, pygame.K_HOME: 0, pygame.K_END: len(self.text)}
        if key in places:
            self.move_to(places[key])
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE) and self.selected:
            self.insert("")
        elif key == pygame.K_BACKSPACE:
            self.before = self.before[:-1]
        elif key == pygame.K_DELETE:
            self.after = self.after[1:]
