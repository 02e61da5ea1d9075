"""The GPT's own process. It owns the weights, and sends drops a little ahead, and its insides on request."""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from galton import shelf
from galton.app.link import Line, Link
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton.writing.writer import bins_for
from galton.writing.writers import writer_for
from galton_model.insight import Insight, Question
from galton_model.mistakes import Mistake


@dataclass(frozen=True)
class Weights:
    path: Path
    version: int = 0  # a file in training is written again and again


@dataclass(frozen=True)
class Request:
    weights: Weights
    options: Options
    place: Place
    count: int


@dataclass(frozen=True)
class Inquiry:
    weights: Weights
    question: Question


class Worker:
    """The window's end. A process that dies is replaced at the next request."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.ready = False  # torch is loaded, so a request is answered at once
        self._link: Link | None = None
        self._promised: deque[Future[Any]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._promised)

    def start(self) -> Link:
        self._link = self._link or Link(_serve)
        return self._link

    def supply(self, options: Options, place: Place, count: int) -> Future[list[Drop]]:
        return self._ask(Request(self.weights, options, place, count))

    def look(self, question: Question) -> Future[Insight]:
        return self._ask(Inquiry(self.weights, question))

    def _ask(self, request: Request | Inquiry) -> Future[Any]:
        self.start().send(request)
        self._promised.append(Future())
        return self._promised[-1]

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
        self._link, self.ready = None, False
        while self._promised:
            self._promised.popleft().set_exception(Mistake("The GPT's process stopped. Choose GPT to start it again."))


def _serve(line: Line) -> None:
    import torch

    from galton_model.looking import look
    from galton_model.model import Model
    from galton_model.reader import Reader

    @lru_cache(maxsize=2)
    def load(weights: Weights) -> tuple[Model, Reader]:
        return (model := Model.load(weights.path)), model.reader()

    bins = lru_cache(maxsize=1)(bins_for)
    torch.set_num_threads(1)
    line.send("ready")
    while True:
        request: Request | Inquiry = line.recv()
        try:
            model, reader = load(request.weights)
            if isinstance(request, Inquiry):
                line.send(look(model, request.question))
                continue
            rival = None if model.card.config.masked else load(Weights(shelf.find(shelf.BASE)))[1]
            writer = writer_for(model.card, request.options, reader, bins(model.card, request.options.bins), rival)
            line.send(list(islice(writer.drops(request.place), request.count)))
        except Mistake as mistake:
            line.send(mistake)
