"""Undo and redo: earlier states of the page, each with the options that were writing it."""

from collections import deque

from galton.scene.page import Page
from galton.writing.options import Options

DEPTH = 100
WITH_DROPS = 10  # older states keep only their text, since drops take far more memory

type State = tuple[Page, Options]


class History:
    def __init__(self) -> None:
        self.past: deque[State] = deque(maxlen=DEPTH)
        self.future: deque[State] = deque()

    def record(self, page: Page, options: Options) -> None:
        """Note the state before a change."""
        self.past.append((page, options))
        self.future.clear()
        if len(self.past) > WITH_DROPS:
            page, options = self.past[-WITH_DROPS - 1]
            self.past[-WITH_DROPS - 1] = page.without_drops(), options

    def swap(self, page: Page, options: Options, *, redo: bool) -> State | None:
        """Give the present state, and get the one before it, or with `redo` the one after."""
        source, target = (self.future, self.past) if redo else (self.past, self.future)
        if not source:
            return None
        target.append((page, options))
        return source.pop()

    def without_drops(self) -> History:
        """A copy for a board with other bins, to which the drops don't belong."""
        history = History()
        history.past.extend((page.without_drops(), options) for page, options in self.past)
        return history
