"""Whole texts, for when nobody watches the balls."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from threadpoolctl import threadpool_limits

from galton.writing.drop import Drop
from galton.writing.writer import Writer
from galton_model.network.scoring import MOST_THREADS
from galton_model.training.options import LARGEST_SEED

BATCH = 32
FEWEST_FOR_THREADS = 8  # texts: with fewer, the matrix products are too small to share between cores


@dataclass
class Text:
    seed: int
    characters: list[str] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)

    def add(self, drop: Drop) -> None:
        self.characters.append(drop.character)
        self.probabilities.append(drop.probability)

    def __str__(self) -> str:
        return "".join(self.characters)


def texts(writer: Writer, length: int, count: int) -> Iterator[Text]:
    """`count` texts with consecutive seeds; or from a list model, the first `count` items of one seed."""
    return islice(_items(writer, length), count) if writer.card.lines else _prose(writer, length, count)


def _prose(writer: Writer, length: int, count: int) -> Iterator[Text]:
    start = writer.start()
    for first in range(0, count, BATCH):
        group = [Text((start.seed + number) % (LARGEST_SEED + 1)) for number in range(count)[first : first + BATCH]]
        with threadpool_limits(
            1 if len(group) < FEWEST_FOR_THREADS else min(MOST_THREADS, os.cpu_count() or 1), "blas"
        ):
            for drops in islice(writer.batched([start._replace(seed=text.seed) for text in group]), length):
                for text, drop in zip(group, drops, strict=True):
                    text.add(drop)
        yield from group


def _items(writer: Writer, longest: int) -> Iterator[Text]:
    place = writer.start()
    while True:
        item = Text(place.seed)
        for drop in writer.drops(place):
            if drop.character == "\n" or len(item.characters) == longest:
                place = writer.after(drop.place, "\n")
                break
            item.add(drop)
        yield item
