"""What a writer provides if its model works on one line, instead of writing on and on."""

from abc import ABC, abstractmethod
from typing import Literal, NamedTuple

from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer


class Mark(NamedTuple):
    """How a character of the line is shown."""

    role: Literal["given", "written", "blank", "current blank"]
    glow: float = 0.0  # from 0 to 1


class LineWriter(Writer, ABC):
    """A writer that works on one line. In its methods, `at` is an index into `place.seen`."""

    endless = False
    has_words = False

    @staticmethod
    @abstractmethod
    def cursor(place: Place) -> int:
        """Where the next character goes."""

    @staticmethod
    @abstractmethod
    def mark(place: Place, at: int, focus: Drop | None) -> Mark:
        """How a character is shown. `focus` is the drop whose odds are on the board."""

    @staticmethod
    def drops_since(place: Place, at: int) -> int | None:
        """How far a click on a character rewinds, if it does."""
        return None

    @staticmethod
    def prompt_on_click(place: Place, at: int) -> str:
        """The prompt that a click on a character starts again with, if any."""
        return ""
