"""A Galton board that writes. docs/python.md describes its functions."""

import os

# Lazy, because the command has to configure numpy's threads before numpy is imported.
lazy from galton.api import Mistake, drops, load, next_words, poster, read, reply, suggest, train, write

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would be printed among the results

__all__ = ["Mistake", "drops", "load", "next_words", "poster", "read", "reply", "suggest", "train", "write"]
