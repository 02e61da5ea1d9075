"""A training run from its start to its file, the same for the command line, the window and Python."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np

from galton import shelf
from galton.writing.author import WRITERS
from galton.writing.options import Options
from galton.writing.translator import Translator
from galton_model import files
from galton_model.mistakes import Mistake
from galton_model.model import Model
from galton_model.order import Order
from galton_model.pieces import Pieces
from galton_model.tasks import TASKS
from galton_model.text import tidy
from galton_model.training import Progress, Training

DRAFT_SECONDS = 10.0
_ENDINGS = {
    "done": "",
    "out of time": "Time ran out after {steps:,} of the {planned:,} steps that this text could use.",
    "stopped": "Stopped. The best model so far is kept.",
    "memorising": "Stopped early, since more passes only memorised the text.",
    "diverged": "Stopped, since the loss became infinite. The last good model is kept.",
}


def begin(text: str, order: Order, start: str | Path | Model | None = None) -> Training:
    """`start` is a model, its name, or "scratch". By default it is the base, where that is the better start."""
    if start == shelf.SCRATCH or (start is None and (order.novelty or order.task != "next")):
        return Training(text, order)
    if order.novelty:
        raise Mistake(f"--{order.novelty} makes a new model, so it can't go with --from.")
    model = start if isinstance(start, Model) else Model.load(shelf.find(start or shelf.BASE))
    if (task := model.card.config.task) != order.task:
        raise Mistake(f"That model {TASKS[task].does}. To carry on from it, pass --task {task}.")
    is_base = model.loaded_as == shelf.BASE_FINGERPRINT
    return Training(text, order, model, may_decline=start is None, is_base=is_base)


def about_ending(training: Training) -> str:
    return _ENDINGS[training.ending].format(steps=training.steps, planned=training.planned_steps)


def excerpts(training: Training, pieces: Pieces, longest: int) -> tuple[str, ...]:
    """The start of each piece as text; of a translator's pair, all of it."""
    pairs, characters = training.order.task == "translate", training.card.alphabet.characters
    starts = pieces.starts + 1 if pairs else pieces.starts
    spans = zip(starts, pieces.ends - 1 if pairs else np.minimum(pieces.ends, starts + longest), strict=True)
    return tuple("".join(characters[number] for number in pieces.ids[start:end]) for start, end in spans)


def sample(training: Training, model: Model, length: int = 80) -> str:
    """A line of the model's work. The coins and the task are always the same, so that only learning changes it."""
    corpus, kind = training.corpus, WRITERS[training.order.task]
    (excerpt,) = excerpts(training, (corpus.held_out if len(corpus.held_out) else corpus.training)[:1], length)
    options = Options(seed=1, prompt=kind.exercise(excerpt), temperature=Options.temperature if kind.endless else 0)
    writer = kind(model.card, options, model.reader())
    text = tidy(writer.text_of(list(islice(writer.drops(writer.start()), length))))
    if kind is Translator:
        return f"{options.prompt} → {text}"
    return text.strip().replace("\n", ", ") if model.card.lines else " ".join(text.split())


class Keeper:
    """Sees to it that what is learned reaches the disk, and that nothing already there is harmed."""

    def __init__(self, training: Training, output: Path, *, replace: bool = False) -> None:
        self.training, self.output, self.replace = training, output, replace
        self.draft: Path | None = None

    def run(self, stopped: Callable[[], bool]) -> Iterator[Progress]:
        """Train, saving the best model so far beside the output every now and then."""
        saved, saved_at = self.training.best, time.monotonic()
        for progress in self.training.run(stopped):
            if progress.share < 1 and self.training.best is not saved and time.monotonic() - saved_at > DRAFT_SECONDS:
                saved, saved_at = self.training.best, time.monotonic()
                with suppress(Mistake):  # the disk may have room again by the end
                    self._save_draft()
            yield progress

    def keep(self) -> Path:
        """Save the best model, and say where. Only a run that finished takes the place of an existing file."""
        try:
            if self.replace and self.output.exists() and self.training.interrupted:
                return self._save_draft()
            path = files.save(self.output, bytes(self.training.best), replace=self.replace)
        except Mistake as error:
            raise Mistake(f"{error} An earlier draft is in {self.draft}." if self.draft else str(error)) from error
        if self.draft:
            with suppress(OSError):  # the model is safe, whatever becomes of its draft
                self.draft.unlink()
        return path

    def _save_draft(self) -> Path:
        path = self.draft or self.output.with_stem(self.output.stem + shelf.DRAFT)
        self.draft = files.save(path, bytes(self.training.best), replace=bool(self.draft))
        return self.draft
