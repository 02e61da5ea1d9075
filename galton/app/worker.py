"""The GPT's own process. It owns the weights, and sends drops a little ahead, and its insides on request."""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton import shelf
from galton.app.link import Line, Link
from galton.writing.author import WRITERS
from galton.writing.drop import Drop, Place
from galton.writing.filler import Filler
from galton.writing.options import Options
from galton.writing.writer import bins_for
from galton_model.card import Card
from galton_model.insight import Insight, Question
from galton_model.mistakes import Mistake


@dataclass(frozen=True, eq=False)
class Pupil:
    """A model that is still in training, in a form that can pass through a process without torch."""

    card: Card
    weights: dict[str, NDArray[np.float16]]


class Request(NamedTuple):
    options: Options
    place: Place
    wanted: int


class Worker:
    """The window's end. A process that dies is replaced at the next request."""

    def __init__(self, model: Path) -> None:
        self.version = 0  # goes up with each change of model
        self.ready = False  # torch is loaded, so a request is answered at once
        self._model: Path | Pupil = model
        self._sent = False
        self._link: Link | None = None
        self._promised: deque[Future[Any]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._promised)

    def start(self) -> Link:
        self._link = self._link or Link(_serve)
        return self._link

    def use(self, model: Path | Pupil) -> None:
        self._model, self._sent, self.version = model, False, self.version + 1

    def supply(self, options: Options, place: Place, count: int) -> Future[list[Drop]]:
        return self._ask(Request(options, place, count))

    def look(self, question: Question) -> Future[Insight]:
        return self._ask(question)

    def poll(self) -> None:
        if self._link is None:
            return
        for reply in self._link.received():
            if not self.ready:
                self.ready = True
            elif isinstance(reply, Mistake):
                self._promised.popleft().set_exception(reply)
            else:
                self._promised.popleft().set_result(reply)
        if self._link.over:
            self.close()

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link, self.ready, self._sent = None, False, False
        while self._promised:
            self._promised.popleft().set_exception(Mistake("The GPT's process stopped. Choose GPT to start it again."))

    def _ask(self, request: Request | Question) -> Future[Any]:
        if not self._sent:
            self.start().send(self._model)
            self._sent = True
        self.start().send(request)
        self._promised.append(Future())
        return self._promised[-1]


def _serve(line: Line) -> None:
    import torch

    from galton_model.looking import look
    from galton_model.model import Model
    from galton_model.reader import Reader

    @lru_cache(maxsize=1)
    def opened(source: Path | Pupil) -> tuple[Model, Reader]:
        if isinstance(source, Path):
            model = Model.load(source)
        else:
            model = Model(source.card, {name: torch.from_numpy(weights) for name, weights in source.weights.items()})
        return model, model.reader()

    def answer(source: Path | Pupil, request: Request | Question) -> list[Drop] | Insight:
        model, reader = opened(source)
        if isinstance(request, Question):
            return look(model, request)
        card, options = model.card, request.options
        writer = WRITERS[card.config.task](card, options, reader, bins(card, options.bins))
        drops = list(islice(writer.drops(request.place), request.wanted))
        return [writer.beside(drop, rival()) for drop in drops] if isinstance(writer, Filler) else drops

    bins, rival = lru_cache(maxsize=1)(bins_for), cache(lambda: Model.load(shelf.find(shelf.BASE)).reader())
    torch.set_num_threads(1)
    line.send("ready")
    while True:
        message = line.recv()
        if isinstance(message, Path | Pupil):
            source = message
            opened.cache_clear()  # a file may have been written again
            continue
        try:
            line.send(answer(source, message))
        except Mistake as mistake:
            line.send(mistake)
