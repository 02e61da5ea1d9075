"""Training in a process of its own, while the window watches."""

import math
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from galton import shelf
from galton.app.link import Line, Link, tell
from galton.app.seat import Seat
from galton_model.card import Card, fingerprint
from galton_model.corpus import require_enough
from galton_model.files import check_writable
from galton_model.mistakes import Mistake
from galton_model.order import Order
from galton_model.text import Reading, clean, read_files

FIRST_GLIMPSE, RAREST_GLIMPSE = 0.25, 3.0  # seconds between sets of weights
WATCHING = 15.0  # seconds that a fresh start is made to last: a short text is learned too fast to see
POINTS = 200  # of the training curve
PATIENCE = 30.0  # seconds that a closing window waits for the model to be saved


@dataclass(frozen=True)
class Assignment:
    title: str
    text: str | tuple[Path, ...]
    order: Order = field(default_factory=Order)
    start: str | Path | None = None


@dataclass(frozen=True)
class Point:
    share: float
    loss: float | None
    held_out: float | None


@dataclass(frozen=True)
class Glimpse:
    share: float
    sample: str
    batch: tuple[str, ...]  # the start of the latest


@dataclass(frozen=True)
class Saved:
    path: Path
    fingerprint: str
    words: str
    finished: bool


News = Seat | Saved | Mistake  # what the board must act on


class Trainer:
    """The window's end: what is known of the run so far."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.points: list[Point] = []
        self.glimpses: list[Glimpse] = []
        self.card: Card | None = None  # as the run began
        self.outcome: Saved | Mistake | None = None
        self.stopping = False
        self._link = Link(_serve)
        self._link.send(assignment)

    @property
    def share(self) -> float:
        return self.points[-1].share if self.points else 0.0

    def poll(self) -> News | None:
        """The latest news."""
        news: News | None = None
        for report in self._link.received():
            match report:
                case Point():
                    self.points.append(report)
                case Card():
                    self.card = report
                case Glimpse():
                    self.glimpses.append(report)
                case Seat():
                    news = report
                case _:
                    self.outcome = news = report
        if self._link.over:
            self._link.close()
            if self.outcome is None:
                self.outcome = news = Mistake("Training stopped: its process ended without a word. Is memory short?")
        return news

    def stop(self) -> None:
        if not (self.stopping or self.outcome):
            self.stopping = True
            self._link.send("stop")

    def close(self) -> Mistake | None:
        """Wait for what was learned to be saved, and tell if it couldn't be."""
        self.poll()
        learning = bool(self.glimpses and not self.outcome)
        self.stop()
        self._link.close(PATIENCE if learning else 0)
        news = self.poll()
        return news if learning and isinstance(news, Mistake) else None


def _serve(line: Line) -> None:
    def told_to_stop() -> bool:
        try:
            return line.poll()
        except OSError:  # how Windows says that the window is gone
            return True

    if sys.platform != "win32":
        os.nice(4)
    try:
        tell(line, _train(line.recv(), partial(tell, line), told_to_stop))
    except Mistake as mistake:
        tell(line, mistake)


def _train(assignment: Assignment, report: Callable[[object], None], stop: Callable[[], bool]) -> Saved:
    reading = Reading(clean(assignment.text)) if isinstance(assignment.text, str) else read_files(assignment.text)
    text, about_files = reading.text, reading.notice
    del reading
    require_enough(text)
    check_writable(output := shelf.place_for(assignment.title), replace=True)  # only the folder is in doubt

    import torch

    from galton.teaching import Keeper, about_ending, begin, excerpts, sample

    torch.set_num_threads(max(1, min(torch.get_num_threads(), (os.cpu_count() or 2) - 1)))
    training = begin(text, assignment.order, assignment.start)
    del text
    keeper, before = Keeper(training, output), training.best

    def glimpse(share: float) -> None:
        if not (model := training.latest()).sound:
            return
        report(Glimpse(share, sample(training, model, 44), excerpts(training, training.pieces[:4], 25)))
        report(Seat(assignment.title, model.card, {name: weights.numpy() for name, weights in model.weights.items()}))

    report(Point(0.0, None, before.card.loss))
    report(before.card)
    glimpse(0.0)
    glimpsed = plotted = 0.0
    for progress in keeper.run(stop):
        if assignment.start == shelf.SCRATCH:
            time.sleep(max(0.0, progress.share * WATCHING - progress.seconds))
        if progress.held_out or progress.share - plotted > 1 / POINTS:
            report(Point(plotted := progress.share, progress.loss, progress.held_out))
        gap = min(RAREST_GLIMPSE, FIRST_GLIMPSE + progress.seconds / 4)
        if progress.seconds - glimpsed > gap or progress.share == 1:
            glimpse(progress.share)
            glimpsed = progress.seconds
    no_gain = (training.best.card.loss or 0) >= (before.card.loss or math.inf) and isinstance(assignment.start, Path)
    words = about_ending(training) or "More training did no better on the held-out text." * no_gain
    path = keeper.keep()
    return Saved(
        path,
        fingerprint(path.read_bytes()),
        " ".join(filter(None, (about_files, words, training.notice))),
        training.finished,
    )
