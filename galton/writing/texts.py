"""Whole texts, for when nobody watches the balls."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from threadpoolctl import threadpool_limits

from galton.writing.drop import Drop, Place
from galton.writing.word_bins import balls, by_words
from galton.writing.writer import Writer
from galton_model.errors import Field, Mistake
from galton_model.network.scoring import MOST_THREADS
from galton_model.training.options import LARGEST_SEED

BATCH = 32
MOST_REPEATS = 300  # in a row, after which a list model is taken to have nothing new to write
FEWEST_FOR_THREADS = 8  # texts: with fewer, the matrix products are too small to share between cores


@dataclass
class Text:
    """A text as it is written, with the chance that the board gave to each character."""

    seed: int
    characters: list[str] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    stopped: bool = False

    def add(self, character: str, probability: float, stop: str) -> None:
        """Add a character. Once the text ends in `stop`, that is taken off, and nothing more is added."""
        if self.stopped:
            return
        self.characters.append(character)
        self.probabilities.append(probability)
        if stop and "".join(self.characters[-len(stop) :]) == stop:
            del self.characters[-len(stop) :]
            del self.probabilities[-len(stop) :]
            self.stopped = True

    def __str__(self) -> str:
        return "".join(self.characters)


def texts(writer: Writer, length: int, count: int, stop: str = "", unlike: str = "") -> Iterator[Text]:
    """`count` texts with consecutive seeds; or from a list model, the first `count` items of one seed.

    Items that are lines of `unlike` are passed over, and then so are repeats.
    """
    if not writer.card.lines:
        write = _one_by_one if by_words(writer, writer.start()) else _prose
        return write(writer, length, count, stop)
    items = _items(writer, length, stop)
    if unlike:
        items = _new_items(items, writer.options.prompt, unlike)
    return islice(items, count)


def _prose(writer: Writer, length: int, count: int, stop: str) -> Iterator[Text]:
    start = writer.start()
    for first in range(0, count, BATCH):
        numbers = range(first, min(first + BATCH, count))
        group = [Text(seed=(start.seed + number) % (LARGEST_SEED + 1)) for number in numbers]
        places = [start._replace(seed=text.seed) for text in group]
        threads = 1 if len(group) < FEWEST_FOR_THREADS else min(MOST_THREADS, os.cpu_count() or 1)
        with threadpool_limits(threads, "blas"):
            _write_side_by_side(writer, group, places, length, stop)
        yield from group


def _write_side_by_side(writer: Writer, group: list[Text], places: list[Place], length: int, stop: str) -> None:
    """Write some texts to their ends."""
    while unfinished := [
        number for number, text in enumerate(group) if not (text.stopped or len(text.characters) == length)
    ]:
        going = [unfinished[at] for at in writer.next_to_write([places[number] for number in unfinished])]
        drops = next(writer.batched([places[number] for number in going]))
        for number, drop in zip(going, drops, strict=True):
            group[number].add(drop.character, drop.probability, stop)
            places[number] = writer.following(drop)


def _one_by_one(writer: Writer, length: int, count: int, stop: str) -> Iterator[Text]:
    """Write each text alone. With bins of words, the search for them is a batch already."""
    start = writer.start()
    for number in range(count):
        text = Text(seed=(start.seed + number) % (LARGEST_SEED + 1))
        for _, character, probability in islice(characters(writer, start._replace(seed=text.seed)), length):
            text.add(character, probability, stop)
            if text.stopped:
                break
        yield text


def characters(writer: Writer, place: Place) -> Iterator[tuple[Drop, str, float]]:
    """Each character that follows a place, with its drop and its chance. A word's chance goes with its first one."""
    chance = 1.0
    for drop in balls(writer, place):
        chance *= drop.probability
        for character in drop.character:
            yield drop, character, chance
            chance = 1.0


def first_characters(writer: Writer, length: int) -> str:
    """The start of a writer's text. With bins of words, it may end within one."""
    return "".join(character for _, character, _ in islice(characters(writer, writer.start()), length))


def _new_items(items: Iterator[Text], prompt: str, unlike: str) -> Iterator[Text]:
    known = {line.strip() for line in unlike.casefold().split("\n")}
    repeats = 0
    for item in items:
        whole = f"{prompt}{item}".strip().casefold()
        if whole in known:
            repeats += 1
        else:
            known.add(whole)
            repeats = 0
            yield item
        if repeats == MOST_REPEATS:
            raise Mistake(f"The last {MOST_REPEATS} items were all known. Try a higher ", Field("temperature"), ".")


def _items(writer: Writer, longest: int, stop: str) -> Iterator[Text]:
    place = writer.start()
    while True:
        item = Text(place.seed)
        for written, (drop, character, probability) in enumerate(characters(writer, place)):
            if character == "\n" or written == longest:
                place = writer.after(drop.place, "\n")
                break
            item.add(character, probability, stop)
        yield item
