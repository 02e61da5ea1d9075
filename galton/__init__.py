"""A Galton board that writes. docs/python.md describes its functions."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from galton.api import Mistake, drops, load, next_words, poster, read, train, write

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would be printed among the results

__all__ = ["Mistake", "drops", "load", "next_words", "poster", "read", "train", "write"]


def __getattr__(name: str) -> object:
    """The API is loaded on first use, because the command has to configure numpy's threads before it is imported."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from galton import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
