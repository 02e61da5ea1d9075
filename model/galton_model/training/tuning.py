"""Fine-tuning a token model: its own weights stay frozen, and low-rank adapters learn the text."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np
import torch

from galton_model.card import Card
from galton_model.errors import Field, Mistake
from galton_model.tasks import TASKS
from galton_model.text.hashes import LONGEST_PROSE, TextHashes
from galton_model.text.lists import is_list
from galton_model.text.punctuation import LONGEST_VERSE
from galton_model.text.speakers import speakers_in
from galton_model.tokens import loaded
from galton_model.tokens.model import Pretrained
from galton_model.tokens.tuned import Tuned
from galton_model.training import passages
from galton_model.training.dataset import Dataset, require_enough
from galton_model.training.device import find_device
from galton_model.training.options import TrainOptions
from galton_model.training.plan import AS_A_LIST
from galton_model.training.run import Run
lazy from galton_model.tokens import adapters
lazy from galton_model.tokens.linear import FrozenLinear, replace_linear_layers

# fmt: off
BATCH          = 192    # tokens in a step
ROW            = 96     # tokens in a row of it, at most
LEARNING_RATE  = 3e-3
WARM_UP        = 3      # steps
PASSES         = 6      # over a text,
FEWEST_STEPS   = 22     # but in at least so many steps,
LIST_STEPS     = 14     # or for a list so many,
USUAL_STEPS    = 26     # and no more than these, unless the text is long or time is given
LONG_PASSES    = 2      # over a long text
LONG_SECONDS   = 60.0   # that a long text gets, unless another time is asked for
SHORT_TEXT     = 12_000 # characters, up to which a text gets all of its steps however slow the machine is
COMMON_TOKENS  = 4096   # that every step scores,
RARE_TOKENS    = 1024   # beside a sample of at least so many others
VALIDATIONS    = 4
MOST_VALIDATED = 1_500  # characters
LONGEST_TEXT   = 8_000_000  # characters that are read. Two cores would take an hour over them
# fmt: on


@dataclass(frozen=True, eq=False)
class TuningPlan:
    options: TrainOptions  # with `lines` settled
    start: Pretrained | Tuned
    dataset: Dataset
    notice: str  # what the user should know of it


class AdapterTraining(Run):
    """One run. `best` is the model to keep at any moment.

    That is the latest one to be validated, not the one with the lowest held-out loss. The weights that best predict
    the rest of a short text have hardly taken on its voice.
    """

    def __init__(self, text: str, options: TrainOptions, start: Pretrained | Tuned) -> None:
        require_enough(text)
        _require_fit(options)
        is_unhurried = options.steps or (len(text) < SHORT_TEXT and not options.seconds)
        super().__init__(math.inf if is_unhurried else options.seconds or LONG_SECONDS)
        self.task = TASKS["next"]
        self.plan = _make_plan(text[:LONGEST_TEXT], options, start)
        self.characters = min(len(text), LONGEST_TEXT)
        dataset = self.plan.dataset
        self.pieces = dataset.training  # to show as a batch

        self._device = find_device(options.device, repeatable=bool(options.steps)).ops.device
        self._load(start, options.seed)
        self._optimiser = torch.optim.AdamW(self._matrices.values(), LEARNING_RATE, weight_decay=0, foreach=True)

        ids = self._encode(text[:LONGEST_PROSE])
        self._own_ids = np.unique(ids).astype(np.int32)
        self._tokens_per_character = len(ids) / min(len(text), LONGEST_PROSE)
        self._batch = BATCH if options.batch is None else max(2, round(options.batch * self._tokens_per_character))
        self.planned_steps = options.steps or self._useful_steps()
        units = passages.texts_of(dataset.training, text, is_list=dataset.lines)
        self._random = np.random.default_rng([options.seed, start.card.steps])  # so that carrying on gets fresh batches
        self._rows = passages.rows(units, self._encode, self._row - 1, self._random, is_list=dataset.lines)
        held_out = dataset.held_out[:: 1 + dataset.held_out.characters // MOST_VALIDATED]
        self._held_out = passages.texts_of(held_out, text, is_list=dataset.lines)

        self.card = self._make_card(text)
        self.best = self.latest()
        self._share_at_validation = 0.0
        self._validate(0.0)

    def _load(self, start: Pretrained | Tuned, seed: int) -> None:
        """Load the base, and make the matrices that are trained. They are copies, which samples can't disturb."""
        earlier = start.tuning if isinstance(start, Tuned) else None
        with loaded.lock:
            base = loaded.for_training(start.name, start.base_folder(), start.card.alphabet.characters, earlier, seed)
            model = base.network.model
            self._model = model if self._device == "cpu" else copy.deepcopy(model).to(self._device)
            replace_linear_layers(model, FrozenLinear)
            matrices = adapters.parameters(self._model)
            self._matrices = {name: weights.detach().clone().requires_grad_() for name, weights in matrices.items()}
        output = self._model.get_output_embeddings()
        (prefix,) = (name for name, module in self._model.named_modules() if module is output)
        self._output_layer = dict(output.named_parameters(prefix))
        self._tokenizer = base.vocabulary.tokenizer
        self._start_id = base.network.start_id
        self._row = min(ROW, base.network.context)

    def _make_card(self, text: str) -> Card:
        start = self.plan.start
        dataset = self.plan.dataset
        return replace(
            start.card,
            counts=dataset.training.counts(len(dataset.alphabet)),
            held_out=dataset.held_out.counts(len(dataset.alphabet)),
            loss=None,
            lines=dataset.lines,
            parameters=sum(weights.numel() for weights in self._matrices.values()),
            unseen=dataset.unseen,
            speakers=() if dataset.lines else speakers_in(text),
            hashes=TextHashes.of(text, is_list=dataset.lines),
            base=start.base,
        )

    def _useful_steps(self) -> int:
        steps_in_a_pass = self.plan.dataset.training.characters * self._tokens_per_character / self._batch
        fewest = LIST_STEPS if self.plan.dataset.lines else FEWEST_STEPS
        usual = min(max(fewest, PASSES * steps_in_a_pass), USUAL_STEPS)
        return round(max(usual, LONG_PASSES * steps_in_a_pass))

    def latest(self) -> Tuned:
        """The model as it is now, good or not."""
        card = replace(self.card, steps=self.card.steps + self.steps)
        return Tuned(card, adapters.as_saved(self._model, self._matrices), self._own_ids)

    @override
    def _step(self, share: float) -> float:
        rows: list[list[int]] = []
        while (room := self._batch - sum(len(row) for row in rows)) > 0:
            rows.append(next(self._rows)[:room])
        nats = self._nats(rows, sampled=True)
        (nats / self._batch).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._matrices.values(), 1.0)
        rate = LEARNING_RATE * min((self.steps + 1) / WARM_UP, 1, 2 * (1 - share))
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()
        return nats.item() / self._batch * self._tokens_per_character

    def _nats(self, rows: Sequence[list[int]], *, sampled: bool = False) -> torch.Tensor:
        """The loss on some rows, summed. They are read as one sequence, with a mask that keeps each to itself."""

        def joined(parts: list[list[int]]) -> torch.Tensor:
            return torch.tensor([value for part in parts for value in part], device=self._device)

        inputs = joined([[self._start_id, *row[:-1]] for row in rows])
        positions = joined([list(range(len(row))) for row in rows])
        row_of = joined([[number] * len(row) for number, row in enumerate(rows)])
        visible = (row_of[:, None] == row_of).tril()
        arguments: dict[str, Any] = {
            "input_ids": inputs[None],
            "position_ids": positions[None],
            "attention_mask": torch.where(visible, 0.0, -torch.inf)[None, None],
            "use_cache": False,
        }
        targets = joined(list(rows))
        weights = dict(self._matrices)
        correction = torch.zeros((), device=self._device)
        if sampled:
            ids, correction = self._sample_vocabulary(targets)
            weights |= {name: whole[ids] for name, whole in self._output_layer.items()}
            targets = torch.searchsorted(ids, targets)
        with loaded.lock:
            logits = torch.func.functional_call(self._model, weights, kwargs=arguments, tie_weights=False).logits[0]
        return torch.nn.functional.cross_entropy(logits + correction, targets, reduction="sum")

    def _sample_vocabulary(self, targets: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Choose the ids for a sampled softmax, in rising order, and what to add to the logit of each.

        The whole vocabulary would take a third of a step. So it has the targets, the lowest ids, which in a BPE are
        the commonest, and a sample of the others, in which each stands for many.
        """
        size = len(next(iter(self._output_layer.values())))
        certain = np.union1d(np.arange(min(COMMON_TOKENS, size)), targets.cpu().numpy())
        others = np.setdiff1d(np.arange(size), certain, assume_unique=True)
        count = min(len(others), max(RARE_TOKENS, COMMON_TOKENS + 2 * RARE_TOKENS - len(certain)))  # mostly one shape
        ids = np.union1d(certain, self._random.choice(others, count, replace=False))
        correction = np.where(np.isin(ids, certain), 0, math.log(max(1, len(others)) / max(1, count)))
        return torch.from_numpy(ids).to(self._device), torch.from_numpy(correction).float().to(self._device)

    def _encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    @override
    def _share_of_plan(self) -> float:
        return self.steps / self.planned_steps

    @override
    def _validation_is_due(self, share: float) -> bool:
        return share - self._share_at_validation >= 1 / VALIDATIONS

    @override
    def _validate(self, share: float) -> float | None:
        """The loss is for a character, as with Galton's own models."""
        self._share_at_validation = share
        loss = None
        if self._held_out:
            rows = [self._encode(unit.rstrip(" "))[: self._row] for unit in self._held_out]
            characters = sum(len(self._tokenizer.decode(row)) for row in rows)
            with torch.no_grad():
                loss = self._nats(rows).item() / characters
        model = self.latest()
        if model.finite and math.isfinite(loss or 0):
            self.best = replace(model, card=replace(model.card, loss=loss))
        return loss


def _require_fit(options: TrainOptions) -> None:
    if option := options.needs_new_model:
        raise Mistake(Field(option), " makes a new model, so it can't go with ", Field("start"), ".")
    if options.task != "next":
        raise Mistake("A token model can only learn to write, so it can't go with ", Field("task"), f" {options.task}.")
    if options.optimiser not in (None, "adamw"):
        raise Mistake("A token model is trained with adamw, so leave out ", Field("optimiser"), ".")


def _make_plan(text: str, options: TrainOptions, start: Pretrained | Tuned) -> TuningPlan:
    notice = ""
    if options.lines is None:
        options = replace(options, lines=start.card.lines if isinstance(start, Tuned) else is_list(text))
        notice = AS_A_LIST if options.lines else ""
    as_list = bool(options.lines)
    unseen = 1.0  # a base is taken not to have read the text
    if isinstance(start, Tuned):
        unseen = start.card.unseen if start.card.lines == as_list else 0.0
    by_lines = as_list or len(text) < LONGEST_VERSE * text.count("\n") or bool(speakers_in(text))
    dataset = passages.in_units(
        text, start.card.alphabet, is_list=as_list, by_lines=by_lines, holdout=options.holdout, unseen=unseen
    )
    return TuningPlan(options, start, dataset, notice)
