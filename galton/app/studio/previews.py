"""Pictures that follow the user's choices, drawn one at a time in another process."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

from galton.export.requests import ClipRequest, PrintRequest
from galton.jobs.queue import Job, JobQueue
from galton_model.errors import Mistake


class Wanted(NamedTuple):
    draw: Callable[..., Any]
    request: PrintRequest | ClipRequest
    arguments: tuple[Any, ...]


class Previews[Result]:
    """Each slot keeps its last picture until the next is ready. Choices that are overtaken are never drawn."""

    def __init__(self) -> None:
        self.results: dict[Hashable, Result | Mistake] = {}
        self.drawn: dict[Hashable, Wanted] = {}
        self._queue = JobQueue(keep_alive=True)
        self._running: tuple[Hashable, Wanted, Job[Result]] | None = None

    @property
    def share(self) -> float | None:
        """Of the picture that is being drawn, if one is."""
        return self._running[2].share if self._running else None

    def update(self, wanted: Mapping[Hashable, Wanted]) -> Hashable | None:
        """The first slot that is out of date is drawn next. Returns the one that has a new result, if any has."""
        fresh = None
        if self._running:
            slot, asked, job = self._running
            if job.done:
                self._running = None
                if not (job.cancelled and isinstance(job.outcome(), Mistake)):
                    self.results[slot], self.drawn[slot], fresh = job.outcome(), asked, slot
            elif wanted and all(other.request.subject != asked.request.subject for other in wanted.values()):
                job.cancelled = True
        if not self._running and (stale := [slot for slot in wanted if self.drawn.get(slot) != wanted[slot]]):
            draw, request, arguments = asked = wanted[stale[0]]
            self._running = stale[0], asked, self._queue.submit("The preview", partial(draw, request, *arguments))
        return fresh

    def close(self) -> None:
        self._queue.abort()
        self.results, self.drawn, self._running = {}, {}, None
