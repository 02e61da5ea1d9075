"""Training in a process of its own, while the window watches."""

import os
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from galton import shelf
from galton.app.link import Line, Link
from galton.app.worker import Weights
from galton_model.card import Card
from galton_model.corpus import require_enough
from galton_model.files import check_writable
from galton_model.mistakes import Mistake
from galton_model.order import Order
from galton_model.text import clean, read_text

FIRST_GLIMPSE = 0.25  # seconds between the first sets of weights; later ones come more rarely
WATCHING = 15.0  # seconds that a fresh start is made to last: a short text is learned too fast to see
POINTS = 200  # of the training curve
PATIENCE = 30.0  # seconds that a closing window waits for the model to be saved


@dataclass(frozen=True)
class Job:
    title: str
    text: str | tuple[Path, ...]
    order: Order = field(default_factory=Order)
    start: str | Path | None = None  # a path means that model is being trained for longer, and will be replaced


@dataclass(frozen=True)
class Point:
    share: float
    loss: float | None
    held_out: float | None


@dataclass(frozen=True)
class Glimpse:
    """New weights are in the live file."""

    card: Card
    share: float
    sample: str
    batch: tuple[str, ...]  # the start of the latest


@dataclass(frozen=True)
class Saved:
    path: Path
    card: Card
    words: str


class Trainer:
    """The window's end: what is known of the run so far."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.points: list[Point] = []
        self.glimpses: list[Glimpse] = []
        self.outcome: Saved | Mistake | None = None
        self.stopping = False
        self._folder = tempfile.TemporaryDirectory(prefix="galton-", ignore_cleanup_errors=True)
        self._live = Path(self._folder.name) / "live.safetensors"
        self._link = Link(_train)
        self._link.send((job, self._live))

    @property
    def weights(self) -> Weights:
        return Weights(self._live, len(self.glimpses))

    @property
    def share(self) -> float:
        return self.points[-1].share if self.points else 0.0

    def poll(self) -> Glimpse | Saved | Mistake | None:
        """The latest news that the board must act on."""
        news: Glimpse | Saved | Mistake | None = None
        for report in self._link.received():
            if isinstance(report, Point):
                self.points.append(report)
            elif isinstance(report, Glimpse):
                self.glimpses.append(news := report)
            else:
                self.outcome = news = report
        if self._link.over and self.outcome is None:
            self.outcome = news = Mistake("Training stopped: its process ended without a word. Is memory short?")
        return news

    def stop(self) -> None:
        if not self.stopping:
            self.stopping = True
            self._link.send("stop")

    def close(self) -> None:
        """Wait for what was learned to be saved."""
        self.stop()
        self.poll()
        self._link.close(PATIENCE if self.glimpses and not self.outcome else 0)
        self._folder.cleanup()


def _train(line: Line) -> None:
    job, live = line.recv()

    def report(news: Point | Glimpse | Saved | Mistake) -> None:
        with suppress(OSError):  # if the window is gone, the run still stops and saves
            line.send(news)

    def told_to_stop() -> bool:
        try:
            return line.poll()
        except OSError:  # how Windows says that the window is gone
            return True

    try:
        text = clean(job.text) if isinstance(job.text, str) else read_text(job.text)
        require_enough(text)
        longer = isinstance(job.start, Path)
        output = job.start if isinstance(job.start, Path) else shelf.place_for(job.title)
        check_writable(output, replace=longer)

        import torch

        from galton.teaching import ENDINGS, Keeper, begin, excerpts, sample

        torch.set_num_threads(max(1, min(torch.get_num_threads(), (os.cpu_count() or 2) - 1)))
        training = begin(text, job.order, job.start)
        del text
        keeper, before = Keeper(training, output, replace=longer), training.best

        def glimpse(share: float) -> None:
            model = training.latest()
            with suppress(Mistake):  # on Windows the worker may be reading the last one; the next will do
                model.save(live, replace=True)
                report(
                    Glimpse(model.card, share, sample(training, model, 44), excerpts(training, training.pieces[:4], 25))
                )

        report(Point(0.0, None, before.card.loss))
        glimpse(0.0)
        glimpsed = plotted = 0.0
        for progress in keeper.run(stopped=told_to_stop):
            if job.start == shelf.SCRATCH:
                time.sleep(max(0.0, progress.share * WATCHING - progress.seconds))
            if progress.held_out or progress.share - plotted > 1 / POINTS:
                report(Point(plotted := progress.share, progress.loss, progress.held_out))
            if progress.seconds - glimpsed > min(3.0, FIRST_GLIMPSE + progress.seconds / 4) or progress.share == 1:
                glimpse(progress.share)
                glimpsed = progress.seconds
        no_gain = "More training did no better on the held-out text." if training.best is before else ""
        words = ENDINGS.get(training.ending) or no_gain
        report(Saved(keeper.keep(), training.best.card, f"{words} {training.notice}".strip()))
    except Mistake as mistake:
        report(mistake)
