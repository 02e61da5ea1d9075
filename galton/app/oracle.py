"""What runs in the GPT's own process. It owns the weights, and answers the worker's requests."""

from functools import cache, cached_property
from itertools import islice
from pathlib import Path

import torch

from galton import shelf
from galton.app.link import Line
from galton.app.seat import Request, Seat
from galton.writing.author import WRITERS
from galton.writing.drop import Drop
from galton.writing.filler import Filler
from galton.writing.writer import bins_for
from galton_model.insight import Insight, Question
from galton_model.looking import look
from galton_model.mistakes import Mistake
from galton_model.model import Model
from galton_model.reader import Reader


class Oracle:
    def __init__(self, seat: Seat) -> None:
        self.seat, self.bins = seat, cache(lambda kind: bins_for(seat.card, kind))

    @cached_property
    def model(self) -> Model:
        card, weights = self.seat.card, self.seat.weights
        if not isinstance(weights, Path):
            return Model(card, {name: torch.from_numpy(numbers) for name, numbers in weights.items()})
        model = Model.load(weights)
        if (model.card.config, model.card.alphabet) != (card.config, card.alphabet):
            raise Mistake(f"{self.seat.name} has become another model since it was opened. Pick it again.")
        return model

    @cached_property
    def reader(self) -> Reader:
        return self.model.reader()

    def answer(self, request: Request | Question) -> list[Drop] | Insight:
        if isinstance(request, Question):
            return look(self.model, request)
        card, options = self.seat.card, request.options
        writer = WRITERS[card.config.task](card, options, self.reader, self.bins(options.bins))
        drops = list(islice(writer.drops(request.place), request.wanted))
        return [writer.beside(drop, _rival()) for drop in drops] if isinstance(writer, Filler) else drops


def serve(line: Line) -> None:
    torch.set_num_threads(1)
    line.send("awake")
    oracle = Oracle(line.recv())
    while True:
        if isinstance(message := line.recv(), Seat):
            oracle = Oracle(message)
            continue
        try:
            line.send(oracle.answer(message))
        except Mistake as mistake:
            line.send(mistake)


@cache
def _rival() -> Reader:
    return Model.load(shelf.find(shelf.BASE)).reader()
