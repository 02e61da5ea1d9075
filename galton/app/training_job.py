"""A training run as a job: what is sent to its process, what it does there, and what it sends back."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

lazy import torch

from galton import model_store, sense
from galton.app.token_models import download
from galton.jobs.child import Context
from galton_model.checkpoint import Checkpoint
from galton_model.errors import Mistake
from galton_model.files import check_writable
from galton_model.model import Model
from galton_model.text.cleaning import clean
from galton_model.text.reading import Reading, ReadOptions, read_files
from galton_model.tokens import hub
from galton_model.tokens.tuned import Tuned
from galton_model.training.dataset import require_enough
from galton_model.training.options import TrainOptions
from galton_model.training.run import Progress
lazy from galton.training_run import AnyTraining, Checkpointer, about_ending, begin, sample

FIRST_SNAPSHOT, RAREST_SNAPSHOT = 0.25, 3.0  # seconds between sets of weights
TUNING_SNAPSHOTS = 4  # in a fine-tune, where each sample takes seconds
RAREST_TUNING_SNAPSHOT = 40.0
FRESH_START_SECONDS = 15.0  # that it is made to last: a short text is learned too fast to see
PREVIEW = 300  # characters of the text that are sent to the window
LONGEST_AT_HAND = 2_000_000  # characters
SAMPLE_LENGTH = 44  # characters that each snapshot writes
BATCH_ROWS, BATCH_ROW_LENGTH = 4, 25  # of a batch, that are sent for the view of a training step
POINTS = 200  # of the training curve


@dataclass(frozen=True)
class TrainingRequest:
    title: str
    text: str | tuple[Path, ...]
    options: TrainOptions = field(default_factory=TrainOptions)
    start: str | Checkpoint | Tuned | None = None
    reading: ReadOptions = field(default_factory=ReadOptions)
    may_download: bool = False  # its start, if that is the address of a token model

    @property
    def base(self) -> str:
        """The address of the token model that it starts from, if any."""
        return self.start if isinstance(self.start, str) and self.start.startswith(hub.PREFIX) else ""

    @property
    def is_tuning(self) -> bool:
        return bool(self.base) or isinstance(self.start, Tuned)

    @property
    def name(self) -> str:
        """Of the model that it makes."""
        return sense.name_for(self.title) if self.is_tuning else self.title


@dataclass(frozen=True)
class BasesHere:
    addresses: frozenset[str]  # of those on offer that need no download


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
    model: Checkpoint | Tuned
    notice: str
    finished: bool
    text: str = field(repr=False)  # that was learned, unless it is too long to search as the board writes
    suits_bases: bool  # whether those on offer can make sense of the text


def train(request: TrainingRequest, context: Context) -> Saved:
    """Read a text, learn it, and save the model.

    The updates are the start of the `Reading`, the `Card`, and then `Point`s, `Snapshot`s and models.
    `BasesHere` comes once a base has been fetched, and at the end.
    """
    given = request.text
    reading = Reading(clean(given)) if isinstance(given, str) else read_files(given, request.reading)
    context.update(replace(reading, text=reading.text[:PREVIEW], read=(), skipped=()))
    require_enough(reading.text)
    output = model_store.place_for(request.name)
    check_writable(output, replace=True)  # only the folder can be at fault
    start = _fetch_base(request, context) if request.base else request.start
    is_english = sense.is_english(reading.text)

    # torch loads only now, so that a bad file is refused at once. It takes every physical core; the board needs one.
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))
    training = begin(reading.text, request.options, start)
    if request.is_tuning and context.cancelled():
        raise Mistake("It was stopped before it had learned anything.")
    if len(reading.text) > LONGEST_AT_HAND:
        reading = replace(reading, text="")
    checkpointer = Checkpointer(training, output)
    first_card = training.best.card
    context.update(Point(0.0, loss=None, held_out=first_card.loss))
    context.update(first_card)
    _run(training, checkpointer, context, drawn_out=request.start == model_store.SCRATCH)

    ending = about_ending(training)
    no_gain = (training.best.card.loss or 0) >= (first_card.loss or math.inf)
    if not ending and no_gain and isinstance(request.start, Checkpoint):
        ending = "More training did no better on the held-out text."
    about_skipped = reading.notice if reading.skipped else ""
    notice = " ".join(filter(None, (about_skipped, ending, training.plan.notice)))
    model = model_store.load_file(checkpointer.keep())
    context.update(_bases_here())
    return Saved(model, notice, training.finished, reading.text, suits_bases=is_english)


def _fetch_base(request: TrainingRequest, context: Context) -> Model:
    base = download(request.base, context) if request.may_download else model_store.find_token_model(request.base)
    context.update(_bases_here())
    if base is None:
        raise Mistake(f"{model_store.name_in(request.base)} is no longer on this computer.")
    return base


def _bases_here() -> BasesHere:
    addresses = set()
    for offered in sense.OFFERED:
        with suppress(Mistake, OSError):  # a damaged cache is no reason to fail a run
            if hub.local_folder(offered.address):
                addresses.add(offered.address)
    return BasesHere(frozenset(addresses))


def _run(training: AnyTraining, checkpointer: Checkpointer, context: Context, *, drawn_out: bool) -> None:
    """Take the steps, and send the losses and the weights. Adapters that have learned nothing aren't worth sending."""
    is_due = _adapters_are_due if training.card.base else _weights_are_due
    if not training.card.base:
        _send_snapshot(training, 0.0, context)
    sent = Progress(share=0.0, steps=0, seconds=0.0, loss=0.0, held_out=None)
    plotted_share = 0.0
    for progress in checkpointer.run(context.cancelled):
        if drawn_out:
            time.sleep(max(0.0, progress.share * FRESH_START_SECONDS - progress.seconds))
        if progress.held_out or progress.share - plotted_share > 1 / POINTS:
            context.update(Point(progress.share, progress.loss, progress.held_out))
            plotted_share = progress.share
        if not training.interrupted and (progress.share == 1 or is_due(progress, sent)):
            _send_snapshot(training, progress.share, context)
            sent = progress


def _weights_are_due(progress: Progress, sent: Progress) -> bool:
    """Often at first, and more rarely later."""
    return progress.seconds - sent.seconds > min(RAREST_SNAPSHOT, FIRST_SNAPSHOT + progress.seconds / 4)


def _adapters_are_due(progress: Progress, sent: Progress) -> bool:
    is_next_part = int(progress.share * TUNING_SNAPSHOTS) > int(sent.share * TUNING_SNAPSHOTS)
    return is_next_part or progress.seconds - sent.seconds > RAREST_TUNING_SNAPSHOT


def _send_snapshot(training: AnyTraining, share: float, context: Context) -> None:
    model = training.latest()
    if model.finite:
        batch = training.task.as_text(training.pieces[:BATCH_ROWS], model.card.alphabet, BATCH_ROW_LENGTH)
        context.update(Snapshot(share, sample(training, model, SAMPLE_LENGTH), batch))
        context.update(model)
