"""Pictures that follow the user's choices, drawn one at a time in another process."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

from galton.export.requests import ClipRequest, PrintRequest
from galton.jobs.queue import Job, JobQueue
from galton_model.errors import Mistake


class Wanted(NamedTuple):
    """A picture, as the call that draws it."""

    draw: Callable[..., Any]
    request: PrintRequest | ClipRequest
    arguments: tuple[Any, ...]


class Running[Result](NamedTuple):
    slot: Hashable
    wanted: Wanted
    job: Job[Result]


class Previews[Result]:
    """Pictures in named slots. Each keeps its last until the next is ready, and overtaken choices are never drawn."""

    def __init__(self) -> None:
        self.results: dict[Hashable, Result | Mistake] = {}
        self.drawn: dict[Hashable, Wanted] = {}
        self._queue = JobQueue(keep_alive=True)
        self._running: Running[Result] | None = None

    @property
    def share(self) -> float | None:
        """How much is done of the picture that is being drawn, if one is."""
        return self._running.job.share if self._running else None

    def update(self, wanted: Mapping[Hashable, Wanted]) -> Hashable | None:
        """Have the first slot drawn that is out of date. Return the one that has a new result, if any has."""
        running = self._running
        fresh = None
        if running and running.job.done:
            self._running = None
            fresh = self._take_result(running)
        elif running and wanted:
            subject = running.wanted.request.subject
            if all(picture.request.subject != subject for picture in wanted.values()):
                running.job.cancelled = True
        if self._running is None:
            self._start_next(wanted)
        return fresh

    def close(self) -> None:
        self._queue.abort()
        self.results = {}
        self.drawn = {}
        self._running = None

    def _take_result(self, finished: Running[Result]) -> Hashable | None:
        outcome = finished.job.outcome()
        if finished.job.cancelled and isinstance(outcome, Mistake):
            return None
        self.results[finished.slot] = outcome
        self.drawn[finished.slot] = finished.wanted
        return finished.slot

    def _start_next(self, wanted: Mapping[Hashable, Wanted]) -> None:
        for slot, picture in wanted.items():
            if self.drawn.get(slot) != picture:
                job = self._queue.submit("The preview", partial(picture.draw, picture.request, *picture.arguments))
                self._running = Running(slot, picture, job)
                return
