"""The one kind of error that is meant for people to read."""

from collections.abc import Callable, Collection
from typing import SupportsFloat

OUT_OF_MEMORY = "There isn't enough memory for that. Try a smaller model, text or size."
# What a parser, or a constructor that is handed its result, raises on a damaged file.
PARSE_ERRORS = (ArithmeticError, AttributeError, LookupError, RuntimeError, SyntaxError, TypeError, ValueError)


class Field(str):
    """The name of an option in a message, as Python spells it. The command line spells it as a flag."""


class Mistake(Exception):
    """Something that the user can put right. Its parts make one line that names the cause."""

    def __str__(self) -> str:
        return self.spelled(str)

    def spelled(self, spell_field: Callable[[str], str]) -> str:
        return "".join(spell_field(part) if isinstance(part, Field) else str(part) for part in self.args)


class Unreadable(Mistake):
    """A document that gives no text. In a folder it is passed over, and `why` says so in a word or two."""

    def __init__(self, message: str, why: str = "not text") -> None:
        super().__init__(message)
        self.why = why


class NoProse(Unreadable):
    """A structured file in which no writing was found. If the user named it, it is taken as it is, with a notice."""


def require_range(name: str, value: float, least: float, most: float) -> None:
    """Refuse a value outside `least..most`, or one that is not a number."""
    if not isinstance(value, SupportsFloat):
        raise Mistake(name, f" must be a number, not {value!r:.40}.")
    if not least <= value <= most:
        raise Mistake(name, f" must be from {least:,} to {most:,}, not {value}.")


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise Mistake(name, f" must be one of {', '.join(choices)}, not {value!r}.")


def is_out_of_memory(error: Exception) -> bool:
    """Whether an error means that memory ran out. torch says so with a plain RuntimeError."""
    said = isinstance(error, RuntimeError) and any(words in str(error) for words in ("out of memory", "allocate"))
    return said or isinstance(error, MemoryError)
