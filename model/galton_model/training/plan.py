"""What is settled before the first step: the model to start from, the dataset and the hyperparameters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from galton_model.checkpoint import Checkpoint
from galton_model.errors import Field, Mistake
from galton_model.tasks import TASKS
from galton_model.text.alphabet import ASCII, MOST_CHARACTERS, Alphabet
from galton_model.text.cleaning import CHUNK
from galton_model.text.lists import is_list
from galton_model.training.budget import SHORT_TEXT, Budget
from galton_model.training.dataset import Dataset, require_enough
from galton_model.training.finetune import relative_loss
from galton_model.training.hyperparameters import Hyperparameters
from galton_model.training.options import TrainOptions
from galton_model.training.recipes import Finetune, choose

MOST_NAMED = 12  # of the characters that were dropped
AS_A_LIST = "The text is learned as a list."


@dataclass(frozen=True, eq=False)
class Plan:
    options: TrainOptions  # with `lines` settled
    start: Checkpoint | None  # to fine-tune
    dataset: Dataset
    hyper: Hyperparameters
    notice: str  # what the user should know of it


def make_plan(
    text: str, options: TrainOptions, speed: float, start: Checkpoint | None, bases: Sequence[Checkpoint]
) -> Plan:
    """Settle a run. Without a `start`, it takes the best of the `bases`, if that is likely to beat a new model."""
    require_enough(text)
    left_open = options.lines is None
    if left_open:
        options = replace(options, lines=_learns_as_list(text, options, start))
    if start:
        _require_fit(start, options)
        loss = relative_loss(start, text, as_list=bool(options.lines))
    else:
        start, loss = _best_base(text, options, speed, bases)

    alphabet = _choose_alphabet(text, options, start)
    unseen = _unseen_by(start, options)
    dataset = Dataset.of(text, alphabet, options, unseen)
    words = set(re.findall(r"\w+", text[:SHORT_TEXT].lower()))
    budget = Budget(
        options=options,
        speed=speed,
        characters=dataset.training.characters,
        vocabulary=len(alphabet),
        padding=dataset.padding,
        longest=dataset.longest,
        lexicon=sum(map(len, words)),
    )
    notices = [_about_dropped(text, dataset, options)]
    if left_open and options.lines:
        notices.insert(0, AS_A_LIST)
    if unseen < 1 and options.holdout != 0 and not len(dataset.held_out):
        notices.append("The earlier model may have read this text, so no loss is shown.")
    return Plan(options, start, dataset, choose(budget, start, loss), " ".join(filter(None, notices)))


def _learns_as_list(text: str, options: TrainOptions, start: Checkpoint | None) -> bool:
    """Whether to learn a text as a list, when nobody has said. Any start but a base keeps to its own kind."""
    if options.preset or not TASKS[options.task].writes_freely:
        return False
    if start and not start.traits.is_base:
        return start.card.lines
    return is_list(text)


def _choose_alphabet(text: str, options: TrainOptions, start: Checkpoint | None) -> Alphabet:
    if options.preset:
        alphabet = Alphabet(ASCII)
        require_enough(alphabet.known(text[:CHUNK]), "ASCII characters")
        return alphabet
    known = start.card.alphabet if start else Alphabet()
    return known.grown(text)


def _unseen_by(start: Checkpoint | None, options: TrainOptions) -> float:
    """The hash below which the model can't have read any of the text; see holdout.py."""
    if start is None or start.traits.is_base:
        return 1.0
    by_lines = options.lines or start.card.task.by_lines
    if start.card.lines != by_lines:  # lines and blocks of prose have different hashes
        return 0.0
    return start.card.unseen


def _require_fit(start: Checkpoint, options: TrainOptions) -> None:
    if option := options.needs_new_model:
        raise Mistake(Field(option), " makes a new model, so it can't go with ", Field("start"), ".")
    task = start.card.task
    if task.name != options.task:
        raise Mistake(f"That model {task.does}. To carry on from it, pass ", Field("task"), f" {task.name}.")


def _best_base(
    text: str, options: TrainOptions, speed: float, bases: Sequence[Checkpoint]
) -> tuple[Checkpoint | None, float]:
    """The base to start from, if any is worth it, and its relative loss."""
    if options.needs_new_model:
        return None, 0.0
    suited = [base for base in bases if base.card.task.name == options.task]
    losses = {base: relative_loss(base, text, as_list=bool(options.lines)) for base in suited}
    for base, loss in sorted(losses.items(), key=lambda pair: pair[1]):
        budget = Budget(options=options, speed=speed, characters=len(text), vocabulary=len(base.card.alphabet))
        if Finetune.is_worthwhile(budget, base.card.config, loss):
            return base, loss
    return None, 0.0


def _about_dropped(text: str, dataset: Dataset, options: TrainOptions) -> str:
    """A sentence about the characters that did not fit in the alphabet, if there are any."""
    encoded = len(dataset.held_out.tokens) - 1  # pieces share the whole text's tokens, which open with a newline
    places = len(text) - encoded
    if not places:
        return ""
    dropped = dataset.alphabet.unknown(text)
    why = "The lesson knows only ASCII" if options.preset else f"An alphabet holds {MOST_CHARACTERS:,} characters"
    named = " ".join(dropped[:MOST_NAMED])
    if len(dropped) > MOST_NAMED:
        named += f" and {len(dropped) - MOST_NAMED:,} more"
    return f"{why}, so these were dropped, in {places:,} places: {named}"
