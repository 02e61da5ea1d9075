"""What is settled before the first step: the model to start from, the dataset and the hyperparameters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from galton_model.checkpoint import Checkpoint
from galton_model.errors import Field, Mistake
from galton_model.text.alphabet import ASCII, MOST_CHARACTERS, Alphabet
from galton_model.text.cleaning import CHUNK
from galton_model.training.dataset import Dataset, require_enough
from galton_model.training.finetune import relative_loss
from galton_model.training.hyperparameters import SHORT_TEXT, Budget, Hyperparameters, choose, worth_finetuning
from galton_model.training.options import TrainOptions


@dataclass(frozen=True, eq=False)
class Plan:
    options: TrainOptions
    start: Checkpoint | None  # to fine-tune
    dataset: Dataset
    hyper: Hyperparameters
    notice: str  # what the user should know of it


def make_plan(
    text: str, options: TrainOptions, speed: float, start: Checkpoint | None, bases: Sequence[Checkpoint]
) -> Plan:
    """Without a `start`, the best of the `bases` is used if that is likely to end better than starting from nothing.

    A base is taken not to have read the text. Any other model may have, as far as its card allows.
    """
    require_enough(text)
    if start:
        _require_fit(start, options)
        loss = relative_loss(start, text)
    else:
        start, loss = _best_base(text, options, speed, bases)

    if options.preset:
        alphabet = Alphabet(ASCII)
        require_enough(alphabet.known(text[:CHUNK]), "ASCII characters")
    else:
        alphabet = (start.card.alphabet if start else Alphabet()).grown(text)
    unseen = 1.0
    if start and start not in bases:  # lines and blocks of prose have different hashes
        unseen = start.card.unseen if start.card.lines == (options.lines or start.card.task.by_lines) else 0.0
    dataset = Dataset.of(text, alphabet, options, unseen)

    lexicon = sum(map(len, set(re.findall(r"\w+", text[:SHORT_TEXT].lower()))))
    sizes = dataset.training.characters, len(alphabet), dataset.padding, dataset.longest, lexicon
    budget = Budget(options, speed, *sizes)
    notice = _about_dropped(text, dataset, options)
    if unseen < 1 and options.holdout != 0 and not len(dataset.held_out):
        notice += " The earlier model may have read this text, so no loss is shown."
    return Plan(options, start, dataset, choose(budget, start.card if start else None, loss), notice.strip())


def _require_fit(start: Checkpoint, options: TrainOptions) -> None:
    if option := options.needs_new_model:
        raise Mistake(Field(option), " makes a new model, so it can't go with ", Field("start"), ".")
    if (task := start.card.task).name != options.task:
        raise Mistake(f"That model {task.does}. To carry on from it, pass ", Field("task"), f" {task.name}.")


def _best_base(
    text: str, options: TrainOptions, speed: float, bases: Sequence[Checkpoint]
) -> tuple[Checkpoint | None, float]:
    """And its relative loss."""
    suitable = [base for base in bases if base.card.task.name == options.task and not options.needs_new_model]
    for loss, base in sorted(((relative_loss(base, text), base) for base in suitable), key=lambda pair: pair[0]):
        if worth_finetuning(Budget(options, speed, len(text), len(base.card.alphabet)), base.card.config, loss):
            return base, loss
    return None, 0.0


def _about_dropped(text: str, dataset: Dataset, options: TrainOptions) -> str:
    """A sentence about the characters that did not fit in the alphabet, if there are any."""
    places = len(text) + 1 - len(dataset.held_out.tokens)
    if not places:
        return ""
    dropped = dataset.alphabet.unknown(text)
    why = "The lesson knows only ASCII" if options.preset else f"An alphabet holds {MOST_CHARACTERS:,} characters"
    named = " ".join(dropped[:12]) + (f" and {len(dropped) - 12:,} more" if len(dropped) > 12 else "")
    return f"{why}, so these were dropped, in {places:,} places: {named}"
