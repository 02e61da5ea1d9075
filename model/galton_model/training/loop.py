"""Training Galton's transformer: predict each target, measure the loss, and step the weights against its gradient."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import override

import numpy as np
import torch

from galton_model.card import Card
from galton_model.checkpoint import Checkpoint
from galton_model.network.ops import Floats32
from galton_model.network.parameters import init_weights
from galton_model.network.transformer import Transformer
from galton_model.tasks import TASKS
from galton_model.text.counts import Floats
from galton_model.text.hashes import TextHashes
from galton_model.text.speakers import speakers_in
from galton_model.training.dataset import pad_to_bucket
from galton_model.training.device import find_device
from galton_model.training.finetune import absence_bias, grown_weights
from galton_model.training.hyperparameters import schedule_at
from galton_model.training.optimiser import Optimiser
from galton_model.training.options import TrainOptions
from galton_model.training.plan import make_plan
from galton_model.training.run import Run
from galton_model.training.step import Dropout, backpropagate

MOST_VALIDATED = 120_000  # characters of held-out text that are scored at a time
VALIDATIONS = 20  # in a run, unless they would cost too much of its time
VALIDATION_GAP = 6  # training reads this many times as much between two validations, which then take 5% of the time
LONGEST_GAP = 0.5  # passes, though on a short text validation then takes a little more
FEWEST_PASSES = 3  # that fine-tuning makes over a text before its weights can be kept as the best

# A run stops early after PATIENCE validations in a row at MARGIN times the best loss, once it has made these passes.
PATIENCE = 3
MARGIN = 1.03
PASSES_TO_MEMORISE = 2


class Training(Run):
    """One run of Galton's own transformer. `best` is the model to keep at any moment."""

    def __init__(
        self, text: str, options: TrainOptions, start: Checkpoint | None = None, bases: Sequence[Checkpoint] = ()
    ) -> None:
        device = find_device(options.device, repeatable=bool(options.steps))
        self.plan = make_plan(text, options, device.speed, start, bases)
        self.task = TASKS[options.task]
        self.characters = len(text)
        dataset = self.plan.dataset
        hyper = self.plan.hyper
        super().__init__(hyper.seconds)

        earlier_steps = self.plan.start.card.steps if self.plan.start else 0
        self.random = np.random.default_rng([options.seed, earlier_steps])  # so that carrying on gets fresh batches
        counts = dataset.training.counts(len(dataset.alphabet))
        weights = self._first_weights(counts.letters)
        self.ops = replace(device.ops, precision=torch.float32) if hyper.config.plain else device.ops
        self.optimiser = Optimiser(weights, hyper, self.ops)
        generator = torch.Generator(self.ops.device).manual_seed(int(self.random.integers(2**63)))
        self.dropout = Dropout(hyper.dropout, generator)

        self.card = Card(
            task=self.task,
            config=hyper.config,
            alphabet=dataset.alphabet,
            counts=counts,
            held_out=dataset.held_out.counts(len(dataset.alphabet)),
            loss=None,
            lines=dataset.lines,
            steps=earlier_steps,
            parameters=sum(array.size for array in weights.values()),
            unseen=dataset.unseen,
            speakers=() if dataset.lines else speakers_in(text),
            hashes=TextHashes.of(text, is_list=dataset.lines) if self.task.writes_freely else None,
        )
        self.validation = dataset.held_out[:: 1 + dataset.held_out.characters // MOST_VALIDATED]
        self.pieces = dataset.training[:0]  # of the latest step
        self._batches = dataset.batches(hyper, self.random)
        self.passes = 0.0
        self.best = self.latest()
        self._passes_at_best = 0.0
        self._passes_at_validation = 0.0
        self._share_at_validation = 0.0
        self._overfitted = 0  # validations in a row
        self._validate(0.0)

    def _first_weights(self, letters: Floats) -> dict[str, Floats32]:
        """The weights before the first step. `letters` counts each character in the training text."""
        start = self.plan.start
        alphabet = self.plan.dataset.alphabet
        if start is None:
            config = self.plan.hyper.config
            return init_weights(config, len(alphabet), self.random, zero_residuals=not config.plain)
        weights = grown_weights(start, alphabet, letters)
        if start.traits.is_base:
            weights["bias"] += absence_bias(start, letters)
        return weights

    @property
    def planned_steps(self) -> int:
        return self.plan.options.steps or math.ceil(self.steps * self.plan.hyper.passes / (self.passes or 1))

    def latest(self) -> Checkpoint:
        """The model as it is now, good or not."""
        return Checkpoint(replace(self.card, steps=self.card.steps + self.steps), self.optimiser.weights())

    @override
    def _step(self, share: float) -> float:
        hyper = self.plan.hyper
        self.pieces = next(self._batches).within(hyper.context_at(share))
        batch = pad_to_bucket(self.task.batch(self.pieces, self.random), hyper.config.context)
        loss = backpropagate(self.optimiser.transformer, batch, self.dropout)
        self.optimiser.step(schedule_at(share))
        self.passes += self.pieces.characters / self._pass_length
        return loss.item()

    @cached_property
    def _pass_length(self) -> int:
        return self.plan.dataset.training.characters

    @override
    def _share_of_plan(self) -> float:
        """How much is done of the steps that were asked for, or else of the recipe's passes."""
        if self.plan.options.steps:
            return self.steps / self.plan.options.steps
        return self.passes / self.plan.hyper.passes

    @override
    def _validation_is_due(self, share: float) -> bool:
        if share - self._share_at_validation < 1 / VALIDATIONS:
            return False
        cheap_gap = VALIDATION_GAP * int(self.validation.lengths.sum()) / self._pass_length
        return self.passes - self._passes_at_validation >= min(cheap_gap, LONGEST_GAP)

    @override
    def _only_memorises(self, loss: float, held_out: float | None) -> bool:
        self._overfitted = self._overfitted + 1 if self._is_overfitted(loss, held_out) else 0
        return self._overfitted >= PATIENCE and not self.plan.hyper.splicing

    def _is_overfitted(self, loss: float, held_out: float | None) -> bool:
        """Whether the training loss is below the best held-out loss, while the present one is well above it."""
        if not held_out or self.passes <= PASSES_TO_MEMORISE:
            return False
        best = self.best.card.loss or math.inf
        return loss < best < held_out / MARGIN

    @override
    def _validate(self, share: float) -> float | None:
        """Score the weights as they would be saved, and keep them unless better ones are known.

        In fine-tuning, early weights always give way: they may score best, but haven't learned what is new in the text.
        """
        self._share_at_validation = share
        self._passes_at_validation = self.passes
        model = self.latest()
        hyper = self.plan.hyper
        loss = None
        if len(self.validation):
            as_saved = {name: self.ops.array(array) for name, array in model.weights.items()}
            loss = self.task.score(Transformer(hyper.config, as_saved, self.ops), self.validation).loss
        better = loss is None or self.best.card.loss is None or loss < self.best.card.loss
        best_is_early = hyper.finetune and self._passes_at_best < FEWEST_PASSES
        sound = math.isfinite(loss or 0) and model.finite
        if sound and (better or best_is_early or hyper.splicing):
            self.best = replace(model, card=replace(model.card, loss=loss))
            self._passes_at_best = self.passes
        return loss
