"""The system's clipboard, which another program may be holding."""

from contextlib import suppress

import pygame

from galton_model.errors import Mistake


def read() -> str:
    """The clipboard's text with plain newlines, or nothing if it can't be read."""
    with suppress(pygame.error, UnicodeError):
        return pygame.scrap.get_text().replace("\r\n", "\n").replace("\r", "\n")
    return ""


def write(text: str) -> None:
    try:
        pygame.scrap.put_text(text)
    except pygame.error as error:
        raise Mistake("Another program is using the clipboard. Try again.") from error
