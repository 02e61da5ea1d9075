"""The training loop: predict each target, measure the loss, and step the weights against its gradient."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import torch

from galton_model.card import Card
from galton_model.checkpoint import Checkpoint
from galton_model.network.parameters import init_weights
from galton_model.network.transformer import Transformer
from galton_model.tasks import TASKS
from galton_model.training.dataset import bucketed
from galton_model.training.device import find_device
from galton_model.training.finetune import absence_bias, grown_weights
from galton_model.training.hyperparameters import schedule_at
from galton_model.training.optimiser import Optimiser
from galton_model.training.options import TrainOptions
from galton_model.training.plan import make_plan
from galton_model.training.step import Dropout, backpropagate

MOST_VALIDATED = 120_000  # characters of held-out text that are scored at a time
VALIDATIONS = 20  # in a run, unless they would cost too much of its time
FEWEST_PASSES = 3  # that fine-tuning makes over a text before its weights can be kept as the best
PATIENCE, MARGIN = 3, 1.03  # stop early after this many validations in a row that are this many times the best loss

Ending = Literal["done", "overfitting", "out of time", "stopped", "diverged"]


@dataclass(frozen=True)
class Progress:
    share: float  # of the run that is done
    steps: int
    seconds: float
    loss: float  # on the latest batches
    held_out: float | None  # set on the steps that ended with a validation


class Training:
    """One run. Iterate over `run()` to carry it out; `best` is the model to keep at any moment."""

    def __init__(
        self, text: str, options: TrainOptions, start: Checkpoint | None = None, bases: Sequence[Checkpoint] = ()
    ) -> None:
        device = find_device(options.device, repeatable=bool(options.steps))
        self.plan = plan = make_plan(text, options, device.speed, start, bases)
        self.task, self.characters = TASKS[options.task], len(text)
        dataset, config, vocabulary = plan.dataset, plan.hyper.config, len(plan.dataset.alphabet)
        counts, held_out = dataset.training.counts(vocabulary), dataset.held_out.counts(vocabulary)

        earlier_steps = plan.start.card.steps if plan.start else 0
        self.random = np.random.default_rng([options.seed, earlier_steps])  # so that carrying on gets fresh batches
        if plan.start:
            weights = grown_weights(plan.start, dataset.alphabet, counts.letters)
            if plan.start in bases:
                weights["bias"] += absence_bias(plan.start, counts.letters)
        else:
            weights = init_weights(config, vocabulary, self.random, zero_residuals=not config.plain)
        self.ops = replace(device.ops, precision=torch.float32) if config.plain else device.ops
        self.optimiser = Optimiser(weights, plan.hyper, self.ops)
        generator = torch.Generator(self.ops.device).manual_seed(int(self.random.integers(2**63)))
        self.dropout = Dropout(plan.hyper.dropout, generator)

        size = sum(array.size for array in weights.values())
        self.card = Card(
            self.task,
            config,
            dataset.alphabet,
            counts,
            held_out,
            None,
            dataset.lines,
            earlier_steps,
            size,
            dataset.unseen,
        )
        self.validation = dataset.held_out[:: 1 + dataset.held_out.characters // MOST_VALIDATED]
        self.pieces = dataset.training[:0]  # of the latest step
        self.steps, self.seconds, self.passes = 0, 0.0, 0.0
        self.ending: Ending = "done"
        self.best, self._best_at = self.latest(), 0.0  # and after how many passes
        self._validate()

    @property
    def finished(self) -> bool:
        """Whether it did all the training that was planned, or all that did any good."""
        return self.ending in ("done", "overfitting")

    @property
    def interrupted(self) -> bool:
        return self.ending in ("stopped", "diverged")

    @property
    def planned_steps(self) -> int:
        return self.plan.options.steps or math.ceil(self.steps * self.plan.hyper.passes / (self.passes or 1))

    def latest(self) -> Checkpoint:
        """The model as it is now, good or not."""
        return Checkpoint(replace(self.card, steps=self.card.steps + self.steps), self.optimiser.weights())

    def run(self, stopped: Callable[[], bool] = lambda: False) -> Iterator[Progress]:
        """Yield after every step, until the time or the plan is used up, or `stopped()`."""
        hyper, dataset, began = self.plan.hyper, self.plan.dataset, time.perf_counter()
        batches, characters = dataset.batches(hyper, self.random), dataset.training.characters
        # Validations this many passes apart cost about 5% of the time, or on a short text a little more.
        cheap_gap = min(6 * int(self.validation.lengths.sum()) / characters, 0.5)
        share, loss, validated_at, worse = 0.0, 0.0, (0.0, 0.0), 0
        while self.ending == "done" and share < 1:
            self.pieces = next(batches).within(hyper.context_at(share))
            batch = bucketed(self.task.batch(self.pieces, self.random), hyper.config.context)
            batch_loss = backpropagate(self.optimiser.transformer, batch, self.dropout)
            self.optimiser.step(schedule_at(share))
            self.steps, self.passes = self.steps + 1, self.passes + self.pieces.characters / characters
            loss += (batch_loss.item() - loss) / min(self.steps, 10)
            self.seconds = time.perf_counter() - began
            if not math.isfinite(loss):
                self.ending = "diverged"
                return
            planned = self.steps / self.plan.options.steps if self.plan.options.steps else self.passes / hyper.passes
            share = min(1.0, max(planned, self.seconds / hyper.seconds))
            self.ending = "stopped" if stopped() else "out of time" if planned < share == 1 else "done"
            held_out = None
            due = share - validated_at[0] >= 1 / VALIDATIONS and self.passes - validated_at[1] >= cheap_gap
            if due or share == 1 or self.ending == "stopped":
                held_out, validated_at = self._validate(), (share, self.passes)
                best = self.best.card.loss or math.inf
                worse = worse + 1 if held_out and loss < best < held_out / MARGIN and self.passes > 2 else 0
                if worse >= PATIENCE and self.ending == "done" and share < 1 and not hyper.splicing:
                    self.ending = "overfitting"
            yield Progress(share, self.steps, self.seconds, loss, held_out)

    def _validate(self) -> float | None:
        """Score the weights as they would be saved, and keep them unless better ones are known.

        In fine-tuning, early weights always give way: they may score best, but haven't learned what is new in the text.
        """
        model, hyper, loss = self.latest(), self.plan.hyper, None
        if len(self.validation):
            as_saved = {name: self.ops.array(array) for name, array in model.weights.items()}
            loss = self.task.score(Transformer(hyper.config, as_saved, self.ops), self.validation).loss
        better = loss is None or self.best.card.loss is None or loss < self.best.card.loss
        early = hyper.finetune and self._best_at < FEWEST_PASSES
        if math.isfinite(loss or 0) and model.finite and (better or early or hyper.splicing):
            self.best, self._best_at = replace(model, card=replace(model.card, loss=loss)), self.passes
        return loss
