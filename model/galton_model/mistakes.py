"""The one kind of error that is meant for people to read."""

from collections.abc import Collection
from typing import SupportsFloat

OUT_OF_MEMORY = "There isn't enough memory for that. Try a smaller model, text or size."


class Mistake(Exception):
    """Something that the user can put right. The message is one line that names the cause."""


def require_range(name: str, value: float, least: float, most: float) -> None:
    """Refuse a value outside `least..most`, or one that is not a number."""
    if not isinstance(value, SupportsFloat):
        raise Mistake(f"{name} must be a number, not {value!r:.40}.")
    if not least <= value <= most:
        raise Mistake(f"{name} must be from {least:,} to {most:,}, not {value}.")


def require_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise Mistake(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def is_out_of_memory(error: Exception) -> bool:
    """torch says so with a plain RuntimeError."""
    said = isinstance(error, RuntimeError) and any(words in str(error) for words in ("out of memory", "allocate"))
    return said or isinstance(error, MemoryError)


# What a parser, or a constructor that is handed its result, raises on a damaged file.
DAMAGE = (ArithmeticError, AttributeError, LookupError, RuntimeError, SyntaxError, TypeError, ValueError)
