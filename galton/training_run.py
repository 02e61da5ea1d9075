"""A training run from its start to its file, the same for the command line, the window and Python."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from galton import model_store, sense
from galton.writing.options import Options
from galton.writing.texts import texts
from galton.writing.writers import writer_class_for, writer_for
from galton_model import files
from galton_model.card import Card
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.alphabet import Tokens
from galton_model.text.cleaning import tidy
from galton_model.text.copying import copied
from galton_model.tokens.model import Pretrained
from galton_model.tokens.tuned import Tuned
from galton_model.training.loop import Training
from galton_model.training.options import TrainOptions
from galton_model.training.run import Progress
from galton_model.training.tuning import AdapterTraining

DRAFT_SECONDS = 10.0
CLOSING_LENGTH = 240  # characters of the sample that ends a run
CLOSING_LINES = 8
CLOSING_ITEMS = 10  # of a list
SEARCHED_TEXTS = 8  # samples that are searched for copies
ITEMS_PER_TEXT = 6
LONG_TEXT = 5_000_000  # characters, which are too slow to search for more than one sample
_ENDINGS = {
    "done": "",
    "out of time": "Time ran out after {steps:,} of the {planned:,} steps that this text could use.",
    "stopped": "Stopped. The best model so far is kept.",
    "overfitting": "Stopped early, since more passes only memorised the text.",
    "diverged": "Stopped, since the loss became infinite. The last good model is kept.",
}

type AnyTraining = Training | AdapterTraining


def begin(text: str, options: TrainOptions, start: str | Path | Model | None = None) -> AnyTraining:
    """Plan a run. `start` is a model, its name, or "scratch". By default it is a base, if one is the better start."""
    if start == model_store.SCRATCH:
        return Training(text, options)
    if not start:
        return Training(text, options, bases=[model_store.load_bundled(name) for name in model_store.BASES])
    model = start if isinstance(start, Model) else model_store.load(start)
    if isinstance(model, Pretrained | Tuned):
        return _begin_tuning(text, options, model)
    return Training(text, options, model.checkpoint())


def _begin_tuning(text: str, options: TrainOptions, start: Pretrained | Tuned) -> AdapterTraining:
    """Plan a fine-tune, with a warning if the base is known to be no good at the text's language."""
    training = AdapterTraining(text, options, start)
    if sense.FAMILY in start.base.name and not sense.is_english(text):
        training.plan = replace(training.plan, notice=f"{training.plan.notice} {sense.NOT_ENGLISH}".strip())
    return training


def about_ending(training: AnyTraining) -> str:
    return _ENDINGS[training.ending].format(steps=training.steps, planned=training.planned_steps)


def sample(training: AnyTraining, model: Model, length: int = 80) -> str:
    """A line of the model's work. The coins and the prompt are always the same, so that only learning changes it."""
    dataset = training.plan.dataset
    examples = dataset.held_out if len(dataset.held_out) else dataset.training
    (excerpt,) = training.task.as_text(examples[:1], dataset.alphabet, length)
    writer_class = writer_class_for(model)
    temperature = Options.temperature if writer_class.endless else 0
    writer = writer_class(model, Options(seed=1, prompt=writer_class.sample_prompt(excerpt), temperature=temperature))
    return tidy(writer.one_line(list(islice(writer.drops(writer.start()), length))))


def closing_sample(training: AnyTraining) -> tuple[str, float | None]:
    """A few lines by the finished model, and the share of a longer sample that it copied: of its items, for a list."""
    model = training.best
    if not training.task.writes_freely:
        return sample(training, model), None
    tokens = training.plan.dataset.held_out.tokens  # of the whole text, which its pieces point into
    is_slow = model.card.base or len(tokens) > LONG_TEXT  # to write, or to search
    count = 1 if is_slow else SEARCHED_TEXTS
    if model.card.lines:
        count *= ITEMS_PER_TEXT
    length = CLOSING_LENGTH // 2 if model.card.base else CLOSING_LENGTH
    written = [str(text) for text in texts(writer_for(model, Options(seed=1)), length, count)]
    if model.card.lines:
        shown = ", ".join(written[:CLOSING_ITEMS])
    else:
        shown = "\n".join(written[0].strip().split("\n")[:CLOSING_LINES]) + "…"
    return shown, _share_copied(written, tokens, model.card)


def _share_copied(written: list[str], tokens: Tokens, card: Card) -> float:
    """The share of some items that stand whole in a text, or of some texts' characters that are in copied runs."""
    encode = card.alphabet.encode  # which puts a newline first
    written = list(map(card.alphabet.nearest, written))
    sought = [_searchable(encode(f"{each}\n") if card.lines else encode(each)[1:]) for each in written]
    found = np.zeros((len(sought), 1 if card.lines else len(sought[0])), bool)
    for start in range(0, len(tokens), LONG_TEXT):  # a part at a time, to bound the memory
        text = _searchable(tokens[start : start + LONG_TEXT + CLOSING_LENGTH])
        found |= np.array([[each in text] if card.lines else copied(each, text) for each in sought])
    return float(found.mean())


def _searchable(tokens: Tokens) -> str:
    """A string with a character for each token, which is far quicker to make than their real text."""
    return str(tokens.data, "utf-16-le")


class Checkpointer:
    """Saves a run's best model as it goes and at its end, without harming a file that is already there."""

    def __init__(self, training: AnyTraining, output: Path, *, replace: bool = False) -> None:
        self.training = training
        self.output = output
        self.replace = replace
        self.draft: Path | None = None

    def run(self, stopped: Callable[[], bool]) -> Iterator[Progress]:
        """Train, saving the best model so far beside the output every now and then."""
        saved = self.training.best
        saved_at = time.monotonic()
        for progress in self.training.run(stopped):
            is_due = time.monotonic() - saved_at > DRAFT_SECONDS
            if is_due and progress.share < 1 and self.training.best is not saved:
                saved = self.training.best
                saved_at = time.monotonic()
                with suppress(Mistake):  # the disk may have room again by the end
                    self._save_draft()
            yield progress

    def keep(self) -> Path:
        """Save the best model, and say where. An interrupted run never takes the place of an existing file."""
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
        path = self.draft or self.output.with_stem(self.output.stem + model_store.DRAFT)
        self.draft = files.save(path, bytes(self.training.best), replace=bool(self.draft))
        return self.draft
