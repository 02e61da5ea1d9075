"""The window's side of token models: fetching one, and running it in a process of its own.

Importing transformers holds the GIL for seconds, and a forward pass takes it hundreds of times, so neither can share a
process with the frames.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from galton import model_store
from galton.jobs.child import Context
from galton.jobs.queue import Job, JobQueue
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.tokens.model import Pretrained, TokenModel
from galton_model.tokens.tuned import Tuned

STOP_SECONDS = 1.0  # that a closing window gives a download


class TokenProcess:
    """A token model in a process of its own. Calls wait for their answers, so they belong on other threads."""

    def __init__(self, model: Pretrained | Tuned) -> None:
        self.model = self.serve(model)
        self._queue = JobQueue(keep_alive=True)
        self._lock = threading.Lock()
        self._closed = False
        self.loaded = False

    @cached_property
    def loading(self) -> Job[Any]:
        """The job that loads the model. It begins when first looked at, so a command that fails early needn't wait."""
        return self._submit(self.model.probabilities)

    def serve(self, model: Pretrained | Tuned) -> Pretrained | Tuned:
        """The model, made to run in this process."""
        return model if self.runs(model) else replace(model, runner=self._call)

    def runs(self, model: Model) -> bool:
        return isinstance(model, TokenModel) and model.runner == self._call

    def close(self) -> None:
        """End the process. Every call from now on fails, so that a search that is under way ends."""
        with self._lock:
            self._closed = True
            self._queue.abort()

    def _call(self, function: Callable[[], Any]) -> Any:
        return self._submit(function).future.result()

    def _submit(self, function: Callable[[], Any]) -> Job[Any]:
        with self._lock:
            if self._closed:
                raise Mistake(f"{self.model.name} is closed.")
            return self._queue.submit(self.model.name, partial(_without_context, function))


@dataclass(frozen=True)
class Fetch:
    address: str
    downloading: bool  # or else only looking for it on this computer
    job: Job[Model | None]


class TokenModels:
    def __init__(self) -> None:
        self.process: TokenProcess | None = None
        self.fetch: Fetch | None = None
        self.absent = ""  # the address that was looked for last, if it would have to be downloaded
        self._fetching = JobQueue()

    @property
    def busy(self) -> bool:
        return bool(self.fetch or (self.process and not self.process.loaded))

    def served(self, model: Model) -> Model:
        """The model as the window runs it. A token model gets a process, in the place of any other base's."""
        if not isinstance(model, Pretrained | Tuned):
            return model
        if not self.process or self.process.model.source != model.source:
            self.release()
            self.process = TokenProcess(model)
        return self.process.serve(model)

    def release(self, unless_among: tuple[Model, ...] = ()) -> None:
        """End the process, which holds a gigabyte or so."""
        if self.process and not any(map(self.process.runs, unless_among)):
            self.process.close()
            self.process = None

    def look_for(self, address: str, *, download: bool = False) -> None:
        """Look for a model, or download it. Even looking is a job, since it imports huggingface_hub."""
        self._fetching.abort()
        self.absent = ""
        job = self._fetching.submit("Fetching", partial(_fetch, address, download))
        self.fetch = Fetch(address, download, job)

    def cancel(self) -> None:
        """Ask a download to stop. It then deletes its partial file, which one that is killed can't."""
        if self.fetch:
            self.fetch.job.cancelled = True
        self.fetch = None
        self.absent = ""

    def fetched(self) -> Model | None:
        """The model that was looked for, once, when it is there."""
        fetch = self.fetch
        if fetch is None or not fetch.job.done:
            return None
        self.fetch = None
        model = fetch.job.future.result()
        self.absent = "" if model else fetch.address
        return model

    def close(self) -> None:
        self.cancel()
        self.release()
        self._fetching.finish(STOP_SECONDS)


def _without_context(function: Callable[[], Any], context: Context) -> Any:
    return function()


def _fetch(address: str, download: bool, context: Context) -> Model | None:
    def report(done: int, total: int) -> None:
        if context.cancelled():
            raise Mistake("The download was stopped.")
        context.progress(done / max(1, total))

    return model_store.load(address, report) if download else model_store.find_token_model(address)
