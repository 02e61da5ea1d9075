"""The lines that are ready to be dealt. More are written on another thread while people think."""

from collections import deque
from concurrent.futures import Executor, Future
from threading import Event

from galton.writing.dealing import deal
from galton.writing.real_lines import RealLine
from galton.writing.suggestions import Suggestion
from galton.writing.writer import Writer

AHEAD = 4  # lines that are kept ready


class Deck:
    def __init__(self, executor: Executor, writer: Writer, text: str) -> None:
        self.writer = writer
        self.written = 0  # lines, by the model
        self._executor = executor
        self._dealings = deal(writer, text)
        self._ready: deque[RealLine | Suggestion] = deque()
        self._filling: Future[None] | None = None
        self._paused = Event()
        self._has_ended = False

    @property
    def is_spent(self) -> bool:
        return self._has_ended and not self._ready

    def update(self) -> None:
        """Have more lines written if there are few, and raise whatever went wrong with the last."""
        self._paused.clear()
        filling = self._filling
        if filling and filling.done():
            self._filling = None
            filling.result()
        if self._filling is None and len(self._ready) < AHEAD and not self._has_ended:
            self._filling = self._executor.submit(self._fill)

    def take(self) -> RealLine | Suggestion | None:
        return self._ready.popleft() if self._ready else None

    def pause(self) -> None:
        """Free the thread until the next `update`."""
        self._paused.set()

    def _fill(self) -> None:
        while len(self._ready) < AHEAD and not self._paused.is_set():
            dealing = next(self._dealings, None)
            if dealing is None:
                self._has_ended = True
                return
            self.written = dealing.written
            if dealing.line:
                self._ready.append(dealing.line)
