"""The GPT's own process. It owns the weights, and sends drops a little ahead of the window."""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from galton.app.link import Line, Link
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton.writing.writer import Writer, bins_for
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


class Worker:
    """The window's end. A process that dies is replaced at the next request."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.ready = False  # torch is loaded, so a request is answered at once
        self._link: Link | None = None
        self._promised: deque[Future[list[Drop]]] = deque()

    def start(self) -> Link:
        self._link = self._link or Link(_serve)
        return self._link

    def supply(self, options: Options, place: Place, count: int) -> Future[list[Drop]]:
        self.start().send(Request(self.weights, options, place, count))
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

    from galton_model.model import Model

    torch.set_num_threads(1)
    line.send("ready")
    loaded = None
    while True:
        request: Request = line.recv()
        try:
            if loaded != (request.weights, request.options.bins):
                model = Model.load(request.weights.path)
                reader, bins = model.reader(), bins_for(model.card, request.options.bins)
                loaded = request.weights, request.options.bins
            writer = Writer(model.card, request.options, reader, bins)
            line.send(list(islice(writer.drops(request.place), request.count)))
        except Mistake as mistake:
            line.send(mistake)
