"""A training run as a job: what is sent to its process, what it does there, and what it sends back."""

import math
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from galton import model_store
from galton.jobs.child import Context
from galton_model.checkpoint import Checkpoint
from galton_model.files import check_writable
from galton_model.text.cleaning import clean
from galton_model.text.reading import Reading, ReadOptions, read_files
from galton_model.training.dataset import require_enough
from galton_model.training.options import TrainOptions

FIRST_SNAPSHOT, RAREST_SNAPSHOT = 0.25, 3.0  # seconds between sets of weights
FRESH_START_SECONDS = 15.0  # that it is made to last: a short text is learned too fast to see
PREVIEW = 300  # characters of the text that are sent to the window
LONGEST_AT_HAND = 2_000_000  # characters
POINTS = 200  # of the training curve


@dataclass(frozen=True)
class TrainingRequest:
    title: str
    text: str | tuple[Path, ...]
    options: TrainOptions = field(default_factory=TrainOptions)
    start: str | Checkpoint | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Point:
    share: float
    loss: float | None
    held_out: float | None


@dataclass(frozen=True)
class Snapshot:
    share: float
    sample: str
    batch: tuple[str, ...]  # the start of the latest


@dataclass(frozen=True)
class Saved:
    model: Checkpoint
    notice: str
    finished: bool
    text: str = field(repr=False)  # that was learned, unless it is too long to search as the board writes


def train(request: TrainingRequest, context: Context) -> Saved:
    """Its updates are the start of the `Reading`, the `Card`, and then `Point`s, `Snapshot`s and `Checkpoint`s."""
    given = request.text
    reading = Reading(clean(given)) if isinstance(given, str) else read_files(given, request.reading)
    context.update(replace(reading, text=reading.text[:PREVIEW], read=(), skipped=()))
    require_enough(reading.text)
    check_writable(output := model_store.place_for(request.title), replace=True)  # only the folder can be at fault

    import torch  # only now, so that a bad file is refused at once

    from galton.training_run import Checkpointer, about_ending, begin, sample

    torch.set_num_threads(
        max(1, torch.get_num_threads() - 1)
    )  # it begins with every physical core; the board needs one
    training = begin(reading.text, request.options, request.start)
    reading = replace(reading, text=reading.text * (len(reading.text) <= LONGEST_AT_HAND))
    checkpointer, before = Checkpointer(training, output), training.best

    def send_snapshot(share: float) -> None:
        if (model := training.latest()).finite:
            batch = training.task.as_text(training.pieces[:4], model.card.alphabet, 25)
            context.update(Snapshot(share, sample(training, model, 44), batch))
            context.update(model)

    context.update(Point(0.0, None, before.card.loss))
    context.update(before.card)
    send_snapshot(0.0)
    sent = plotted = 0.0
    for progress in checkpointer.run(context.cancelled):
        if request.start == model_store.SCRATCH:
            time.sleep(max(0.0, progress.share * FRESH_START_SECONDS - progress.seconds))
        if progress.held_out or progress.share - plotted > 1 / POINTS:
            context.update(Point(plotted := progress.share, progress.loss, progress.held_out))
        if progress.seconds - sent > min(RAREST_SNAPSHOT, FIRST_SNAPSHOT + progress.seconds / 4) or progress.share == 1:
            send_snapshot(progress.share)
            sent = progress.seconds
    no_gain = (training.best.card.loss or 0) >= (before.card.loss or math.inf) and isinstance(request.start, Checkpoint)
    ending = about_ending(training) or "More training did no better on the held-out text." * no_gain
    notice = " ".join(filter(None, (reading.notice * bool(reading.skipped), ending, training.plan.notice)))
    return Saved(Checkpoint.load(checkpointer.keep()), notice, training.finished, reading.text)
