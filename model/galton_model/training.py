"""The training loop: guess each next character, measure the surprise, and step the weights against it."""

import copy
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch

from galton_model.alphabet import ASCII, MOST_CHARACTERS, Alphabet
from galton_model.card import Card
from galton_model.corpus import Corpus, require_enough
from galton_model.machine import Machine, find_machine
from galton_model.mistakes import Mistake
from galton_model.model import Model
from galton_model.optimiser import Optimiser
from galton_model.order import Order
from galton_model.passes import Dropout
from galton_model.recipe import (
    Budget,
    Recipe,
    for_its_voice,
    from_scratch,
    lesson,
    rate_at,
    warm_start,
    worth_a_warm_start,
)
from galton_model.scoring import batch_loss, score
from galton_model.tasks import TASKS
from galton_model.text import CHUNK
from galton_model.transformer import Transformer
from galton_model.warmth import grown_weights, strangeness

MOST_CHECKED = 120_000  # characters of held-out text that are scored at a check
CHECKS = 20  # in a run, unless they would cost too much of its time
FEWEST_PASSES = 3  # that a trained model makes over a new text before its weights can be kept as the best
PATIENCE, MARGIN = 3, 1.03  # stop after this many checks in a row that are this many times the best loss


@dataclass(frozen=True)
class Progress:
    share: float  # of the run that is done
    steps: int
    seconds: float
    loss: float  # on the latest batches
    held_out: float | None  # set on the steps that ended with a check


class Training:
    """One run. Iterate over `run()` to carry it out; `best` is the model to keep at any moment."""

    def __init__(
        self, text: str, order: Order, start: Model | None = None, *, may_decline: bool = False, is_base: bool = False
    ) -> None:
        """With `may_decline`, `start` is used only if that is likely to end better than starting from nothing.

        A base is taken not to have seen the text. Any other model may have, as far as its card allows.
        """
        require_enough(text)
        self.order, self.characters = order, len(text)
        machine = find_machine(order.device, repeatable=bool(order.steps))
        self.corpus, self.recipe, start = _prepare(text, order, machine, start, may_decline, is_base)
        corpus, alphabet = self.corpus, self.corpus.alphabet
        counts, held_out = corpus.training.counts(len(alphabet)), corpus.held_out.counts(len(alphabet))

        self.transformer = Transformer(self.recipe.config, len(alphabet)).to(machine.device)
        earlier_steps = start.card.steps if start else 0
        self.random = np.random.default_rng([order.seed, earlier_steps])  # so that carrying on gets fresh batches
        generator = torch.Generator(machine.device).manual_seed(int(self.random.integers(2**63)))
        if start:
            self.transformer.load_state_dict(grown_weights(start, alphabet, counts.letters))
        else:
            self.transformer.scramble(generator)
        self.optimiser, self.dropout = Optimiser(self.transformer, self.recipe), Dropout(self.recipe.dropout, generator)
        self.transformer.to(torch.float32 if self.recipe.config.plain else machine.precision)

        parameters = sum(weights.numel() for weights in self.transformer.parameters())
        self.card = Card(
            self.recipe.config, alphabet, counts, held_out, None, corpus.lines, earlier_steps, parameters, corpus.unseen
        )
        self.checked = corpus.held_out[:: 1 + corpus.held_out.characters // MOST_CHECKED]
        self.notice = _about_dropped(text, corpus, order)
        if start and not is_base and order.holdout != 0 and not len(self.checked):
            self.notice = f"{self.notice} The earlier model may have read this text, so no loss is shown.".strip()
        self.pieces = corpus.training[:0]  # of the latest step
        self.steps, self.seconds, self.read = 0, 0.0, 0
        self.ending = "done"  # or "memorising", "out of time", "stopped" or "diverged"
        self.best, self._best_read = self.latest(), 0
        self._check()

    @property
    def finished(self) -> bool:
        """Whether it did all the training that was planned, or all that did any good."""
        return self.ending in ("done", "memorising")

    @property
    def interrupted(self) -> bool:
        return self.ending in ("stopped", "diverged")

    @property
    def planned_steps(self) -> int:
        planned = self.recipe.passes * self.corpus.training.characters
        return self.order.steps or math.ceil(planned * self.steps / max(1, self.read))

    def latest(self) -> Model:
        """The model as it is now, good or not."""
        return Model(replace(self.card, steps=self.card.steps + self.steps), self.optimiser.weights())

    def run(self, stopped: Callable[[], bool] = lambda: False) -> Iterator[Progress]:
        """Yield after every step, until the time or the text is used up, or `stopped()`."""
        recipe, began = self.recipe, time.perf_counter()
        batches = self.corpus.batches(recipe.config.context, recipe.batch, self.random)
        # Checks this many characters apart cost about 5% of the time, or on a short text a little more.
        cheap_gap = min(6 * int(self.checked.lengths.sum()), self.corpus.training.characters // 2)
        share, loss, checked_at, worse = 0.0, 0.0, (0.0, 0), 0
        while self.ending == "done" and share < 1:
            self.pieces = pieces = next(batches).within(recipe.context_at(share))
            batch = TASKS[recipe.config.task].batch(pieces, self.random).evened(recipe.config.context)
            surprise = batch_loss(self.transformer, batch, self.dropout)
            surprise.backward()  # type: ignore[no-untyped-call]
            self.optimiser.step(rate_at(share))
            self.steps, self.seconds = self.steps + 1, time.perf_counter() - began
            read = self.read = self.read + pieces.characters
            loss += (surprise.item() - loss) / min(self.steps, 10)
            if not math.isfinite(loss):
                self.ending = "diverged"
                return
            share = self._share(read)
            if share == 1 and self.steps < self.planned_steps:
                self.ending = "out of time"
            if stopped():
                self.ending = "stopped"
            held_out = None
            due = share - checked_at[0] >= 1 / CHECKS and read - checked_at[1] >= cheap_gap
            if due or share == 1 or self.ending == "stopped":
                held_out, checked_at = self._check(), (share, read)
                best = self.best.card.loss or math.inf
                memorising = held_out and loss < best < held_out / MARGIN and read > 2 * self.corpus.training.characters
                worse = worse + 1 if memorising else 0
                if worse >= PATIENCE and self.ending == "done" and share < 1:
                    self.ending = "memorising"
            yield Progress(share, self.steps, self.seconds, loss, held_out)

    def _share(self, read: int) -> float:
        if self.order.steps:
            return self.steps / self.order.steps
        passes = read / self.corpus.training.characters
        return min(1.0, max(self.seconds / self.recipe.seconds, passes / self.recipe.passes))

    def _check(self) -> float | None:
        """Score the held-out text, if there is any, and keep these weights unless better ones are known.

        Weights from before the text was read a few times always give way, or what is new in it might not be learned.
        """
        model, as_saved = self.latest(), copy.deepcopy(self.transformer)
        as_saved.load_state_dict(model.weights)
        loss = score(as_saved, self.checked).loss if len(self.checked) else None
        sound = math.isfinite(loss or 0) and model.sound
        better = loss is None or self.best.card.loss is None or loss < self.best.card.loss
        early = self.recipe.warm and self._best_read < FEWEST_PASSES * self.corpus.training.characters
        if sound and (better or early or self.recipe.by_heart):
            self.best, self._best_read = replace(model, card=replace(model.card, loss=loss)), self.read
        return loss


def _prepare(
    text: str, order: Order, machine: Machine, start: Model | None, may_decline: bool, is_base: bool
) -> tuple[Corpus, Recipe, Model | None]:
    """The text as it will be learned, the way to learn it, and the model to start from, if any."""
    speed = machine.speed
    strange = strangeness(start, text) if start else 0.0
    if start and may_decline:
        budget = Budget(order, speed, len(text), len(start.card.alphabet))
        start = start if worth_a_warm_start(budget, start.card.config, strange) else None

    if order.preset:
        alphabet = Alphabet(ASCII)
        require_enough(alphabet.known(text[:CHUNK]), "ASCII characters")
    else:
        alphabet = (start.card.alphabet if start else Alphabet()).grown(text)
    pairs = order.task == "translate"
    lines, unseen = order.lines or pairs, 1.0
    if start and not is_base:  # lines and blocks have different hashes
        unseen = start.card.unseen if start.card.lines == lines else 0.0
    corpus = Corpus.of(text, alphabet, lines=lines, pairs=pairs, holdout=order.holdout, unseen=unseen)

    budget = Budget(order, speed, corpus.training.characters, len(alphabet), corpus.padding, corpus.longest)
    if start:
        recipe = warm_start(budget, start.card.config, strange)
    else:
        recipe = lesson(budget) if order.preset else from_scratch(budget)
    if pairs and corpus.longest > recipe.config.context:
        raise Mistake(f"The longest pair has {corpus.longest} characters, so --context must be at least that.")
    return corpus, replace(for_its_voice(recipe, budget), seconds=budget.seconds), start


def _about_dropped(text: str, corpus: Corpus, order: Order) -> str:
    """A sentence about the characters that did not fit in the alphabet, if there are any."""
    places = len(text) + 1 - len(corpus.held_out.ids)
    if not places:
        return ""
    dropped = corpus.alphabet.unknown(text)
    why = "The lesson knows only ASCII" if order.preset else f"An alphabet holds {MOST_CHARACTERS:,} characters"
    named = " ".join(dropped[:12]) + (f" and {len(dropped) - 12:,} more" if len(dropped) > 12 else "")
    return f"{why}, so these were dropped, in {places:,} places: {named}"
