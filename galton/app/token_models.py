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
from galton_model.tokens import hub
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
        return self._submit(partial(_load, self.model))

    @property
    def lacks_base(self) -> bool:
        """Whether its model failed to load for want of a base that can be downloaded."""
        model = self.model
        return isinstance(model, Tuned) and self.loaded and str(self.loading.outcome()) == _about_missing_base(model)

    def suits(self, model: Pretrained | Tuned) -> bool:
        """Whether the base that it has in memory is this model's."""
        if isinstance(model, Tuned):
            return model.base == self.model.card.base
        return isinstance(self.model, Pretrained) and model.source == self.model.source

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
        name = self.model.name or self.model.base.name
        with self._lock:
            if self._closed:
                raise Mistake(f"{name} is closed.")
            return self._queue.submit(name, partial(_without_context, function))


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
        self.wanted_by: Tuned | None = None  # the fine-tuned model whose base is absent, or is being fetched
        self.here: set[str] = set()  # addresses that are known to need no download
        self._standby: TokenProcess | None = None  # for a model that isn't on the board yet
        self._fetching = JobQueue()

    @property
    def busy(self) -> bool:
        return bool(self.fetch or (self.process and not self.process.loaded))

    def served(self, model: Model) -> Model:
        """The model as the window runs it. A token model gets a process, in the place of any other base's."""
        if not isinstance(model, Pretrained | Tuned):
            return model
        if not (self.process and self.process.suits(model)):
            self.release()
            self.process = self._take_standby(model) or TokenProcess(model)
        return self.process.serve(model)

    def prepare(self, model: Tuned) -> bool:
        """Load a model's base while the board writes with another, and say whether that is done."""
        if self.process and self.process.suits(model):
            return True
        self._standby = self._take_standby(model) or TokenProcess(model)
        return self._standby.loading.done

    def stop_preparing(self) -> None:
        if self._standby:
            self._standby.close()
            self._standby = None

    def release(self, unless_among: tuple[Model, ...] = ()) -> None:
        """End the process, which holds a gigabyte or so. If it lacked its base, that is what is `absent` now."""
        process = self.process
        if process is None or any(map(process.runs, unless_among)):
            return
        if isinstance(process.model, Tuned) and process.lacks_base:
            self.wanted_by = process.model
            self.absent = process.model.base.address
        process.close()
        self.process = None

    def look_for(self, address: str) -> None:
        """Look for a model on this computer. Even that is a job, since it imports huggingface_hub."""
        self.wanted_by = None
        self._begin_fetch(address, download=False)

    def download(self) -> None:
        """Download the model that is absent."""
        self._begin_fetch(self.absent, download=True)

    def cancel(self) -> None:
        """Ask a download to stop. It then deletes its partial file, which one that is killed can't."""
        if self.fetch:
            self.fetch.job.cancelled = True
        self.fetch = None
        self.absent = ""
        self.wanted_by = None

    def fetched(self) -> Model | None:
        """The model that was looked for, or the one whose base that is: once, when it is there."""
        fetch = self.fetch
        if fetch is None or not fetch.job.done:
            return None
        self.fetch = None
        model = fetch.job.future.result()
        if model is None:
            self.absent = fetch.address
            return None
        self.here.add(fetch.address)
        return self.wanted_by or model

    def close(self) -> None:
        self.cancel()
        self.release()
        self.stop_preparing()
        self._fetching.finish(STOP_SECONDS)

    def _take_standby(self, model: Pretrained | Tuned) -> TokenProcess | None:
        standby = self._standby
        if standby is None or not standby.suits(model):
            return None
        self._standby = None
        standby.model = standby.serve(model)
        return standby

    def _begin_fetch(self, address: str, *, download: bool) -> None:
        self._fetching.abort()
        self.absent = ""
        job = self._fetching.submit("Fetching", partial(_fetch, address, download))
        self.fetch = Fetch(address, download, job)


def download(address: str, context: Context) -> Model:
    """Open a token model in a job, which shows how far its download is and can be cancelled."""

    def report(done: int, total: int) -> None:
        if context.cancelled():
            raise Mistake("The download was stopped.")
        context.progress(done / max(1, total))

    return model_store.load(address, report)


def amount_downloaded(address: str, share: float) -> str:
    size = model_store.megabytes_of(address)
    return f"{share * size:.0f} of {size} MB" if size else f"{share:.0%}"


def _load(model: Pretrained | Tuned) -> None:
    if isinstance(model, Tuned) and model.base.revision and hub.local_folder(model.base.address) is None:
        raise Mistake(_about_missing_base(model))
    model.probabilities()


def _about_missing_base(model: Tuned) -> str:
    return f"{model.name} needs {model.base.name}, which isn't on this computer. The list of models can download it."


def _without_context(function: Callable[[], Any], context: Context) -> Any:
    return function()


def _fetch(address: str, may_download: bool, context: Context) -> Model | None:
    return download(address, context) if may_download else model_store.find_token_model(address)
