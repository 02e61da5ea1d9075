"""A search for suggestions on another thread, which can be watched and stopped."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from threading import Event

from galton.writing.suggestions import Shortlist


class Search:
    def __init__(self, executor: Executor, shortlists: Callable[[], Iterator[Shortlist]]) -> None:
        self.latest = Shortlist(best=(), written=0, in_progress="")
        self._stopped = Event()
        self.future = executor.submit(self._run, shortlists)

    def stop(self) -> None:
        self._stopped.set()
        self.future.cancel()

    def _run(self, shortlists: Callable[[], Iterator[Shortlist]]) -> None:
        for shortlist in shortlists():
            if self._stopped.is_set():
                return
            self.latest = shortlist
