"""Every choice of a training run, made from the text, the time allowed and the speed of the machine."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from galton_model.card import Card
from galton_model.network.config import Config
from galton_model.tasks import TASKS, Task
from galton_model.training.options import TrainOptions

LESSON = Config(layers=2, heads=4, width=32, context=8, grams=0, positions="learned", plain=True)
LESSON_BATCH, LESSON_PASSES = 4, 8
SMALLEST_BATCH, LARGEST_BATCH = 128, 4096  # tokens
DEFAULT_SPEED = 2e10  # work per second on two cores without bfloat16, which sizes a run that has no time limit
DEFAULT_GRAMS = 12_288  # rows in the n-gram table
FULL_RATE_WIDTH = 134  # wider models take a lower learning rate, in proportion
SHORT_TEXT, SHORT_FROM_SCRATCH = 50_000, 12_000  # characters; see `_for_its_voice`
HURRIED_READS = 300_000  # characters: about a second's worth
VOICE_PASSES = 43
VOICE_TOKENS = 20_000, 112_000  # that a base reads of a short text. The most fit in 25 s without bfloat16
MOST_RELATIVE_LOSS = 0.8  # of a base that is worth fine-tuning; see `finetune.relative_loss`


@dataclass(frozen=True)
class Hyperparameters:
    config: Config
    finetune: bool  # whether it starts from trained weights
    batch: int  # tokens in a step
    passes: float  # over the text, at most
    learning_rate: float = 1.0  # as a multiple of the optimiser's own
    group_rates: dict[str, float] = field(default_factory=dict)  # further multiples, for some groups of weights
    weight_decay: float = 0.0  # the share of the way that each step pulls the matrices to zero, or to where they began
    ngram_decay: float = 0.0
    dropout: float = 0.0
    optimiser: str = "muon"
    seconds: float = math.inf  # the time limit
    growing_context: bool = False
    matrices_every: int = 1  # steps, over which their gradients add up. Muon costs as much as a pass over 512 tokens
    splicing: float = 0.0  # above 0 the text is remixed, and the last weights are kept however they score
    passage: int = 0  # the length of each piece of a remix, if not the context

    def context_at(self, progress: float) -> int:
        """Short pieces are cheap, and at first a new GPT has nothing to learn from long ones."""
        context = self.config.context
        if not self.growing_context or progress >= 0.75:
            return context
        return max(context // (4 if progress < 0.4 else 2), min(context, 32))


def schedule_at(progress: float) -> float:
    """The learning rate is steady for a fifth of the run, and then falls straight to zero."""
    return min(1.0, (1 - progress) / 0.8)


def work_per_token(config: Config, vocabulary: int) -> float:
    """Roughly the multiplications in a forward pass: the blocks' matrices, their attention, and the output."""
    layers = config.layers * (4 / 3 if config.encoder else 1)
    return config.width * (layers * (12 * config.width + 1000) + 4 * vocabulary)


@dataclass(frozen=True)
class Budget:
    """How much a run can do."""

    options: TrainOptions
    speed: float  # work per second
    characters: int
    vocabulary: int
    padding: float = 1.0  # the slots in a batch for each token in it: lines differ in length
    longest: int = 0  # of the examples, in tokens
    lexicon: int = 0  # the characters in a short text's different words

    @property
    def task(self) -> Task:
        return TASKS[self.options.task]

    @property
    def seconds(self) -> float:
        """The time limit. Unless one is asked for, a short text gets all of its steps however slow the machine is."""
        unhurried = self.options.steps or (self.characters < SHORT_TEXT and not self.options.seconds)
        return math.inf if unhurried else self.options.time_allowed

    @property
    def batch(self) -> int:
        return self.options.batch or _batch_for(self.characters)

    @property
    def passes(self) -> float:
        """After which a new model only memorises. The shorter the text, the sooner."""
        return float(np.interp(math.log10(self.characters), (3.3, 4.3, 6, 7), (8, 12, 16, 30))) * self.task.passes

    def reads(self, config: Config, passes: float) -> float:
        """How many characters a model of this size gets through."""
        if self.options.steps:
            return self.options.steps * min(self.batch, self.characters)
        work = self.padding * work_per_token(config, self.vocabulary)
        speed = self.speed if math.isfinite(self.seconds) else DEFAULT_SPEED
        return min(self.options.time_allowed * speed / work, passes * self.characters)

    @property
    def size(self) -> Config:
        return [size for least, size in self.task.sizes.items() if self.reads(size, self.passes) >= least][-1]


def choose(budget: Budget, card: Card | None, relative_loss: float) -> Hyperparameters:
    """`card` is that of the model to fine-tune, if any."""
    start = card.config if card else None
    if budget.options.preset or (start and start.plain):
        hyper = _lesson(budget, start)
    else:
        hyper = _finetune(budget, start, relative_loss) if start else _from_scratch(budget)
        hyper = _for_its_voice(hyper, budget, (card and card.loss) or 0)
    return replace(hyper, seconds=budget.seconds, batch=budget.options.batch or hyper.batch)


def worth_finetuning(budget: Budget, base: Config, relative_loss: float) -> bool:
    """On another language, on code or on a list of names, a small new model overtakes the base within seconds."""
    return relative_loss < MOST_RELATIVE_LOSS and budget.size.width <= base.width


def one_step(config: Config) -> Hyperparameters:
    """For showing what a single step does."""
    rate, optimiser = (1.0, "adamw") if config.plain else (0.1, "muon")
    return Hyperparameters(config, finetune=True, batch=0, passes=1, learning_rate=rate, optimiser=optimiser)


def _from_scratch(budget: Budget) -> Hyperparameters:
    """Weight decay undoes an update in about one pass, so the weights keep only what the text repeats.

    The n-gram table memorises most easily, so it decays faster: above all a large one, on a short or much-read text.
    """
    options, task = budget.options, budget.task
    size, batch = budget.size, budget.batch
    if not options.steps and (reads := budget.reads(size, budget.passes)) < min(HURRIED_READS, budget.characters):
        size, batch = replace(size, width=48), min(batch, _batch_for(reads))  # more steps matter more than anything
    config = task.fitted(_with_shape(size, options), budget.longest)
    passes = budget.reads(config, budget.passes) / budget.characters * task.target_share
    decay = min(budget.batch / budget.characters, 0.05) * task.weight_decay
    memorising = max(1, passes / 4, 200_000 / budget.characters) * config.grams / DEFAULT_GRAMS
    return Hyperparameters(
        config,
        finetune=False,
        batch=batch,
        passes=budget.passes,
        learning_rate=_full_rate(config) * task.learning_rate,
        weight_decay=decay,
        ngram_decay=min(0.3, decay * 2.5 * memorising**0.5),
        dropout=_dropout(passes),
        optimiser=options.optimiser or "muon",
        growing_context=task.writes_freely,
    )


def _lesson(budget: Budget, start: Config | None) -> Hyperparameters:
    """The textbook's way, with nothing chosen to suit the text."""
    config, optimiser = start or replace(LESSON, **budget.options.shape), budget.options.optimiser or "adamw"
    return Hyperparameters(config, bool(start), LESSON_BATCH * config.context, LESSON_PASSES, optimiser=optimiser)


def _finetune(budget: Budget, config: Config, relative_loss: float) -> Hyperparameters:
    """A few gentle passes. The less familiar and the longer the text, the higher the learning rate."""
    batch = min(max(budget.batch, 1024), max(256, budget.characters // 4))
    passes = max(3.5, budget.passes * min(1, relative_loss) ** 1.5 * 0.7)
    decay = min(batch / budget.characters, 0.05)
    if budget.options.lines:  # a new item stands in the text only once, and a few large steps would miss it
        batch, passes, relative_loss = budget.batch, budget.passes, max(1.0, relative_loss)
    share = np.clip(0.4 * relative_loss**1.7 * max(1, budget.characters / 20_000) ** 0.15, 0.08, 0.7) / 0.7
    return Hyperparameters(
        budget.task.fitted(config, budget.longest),
        finetune=True,
        batch=batch,
        passes=passes,
        learning_rate=float(share) * _full_rate(config),
        weight_decay=decay / 2,
        ngram_decay=decay,
        dropout=_dropout(2 * budget.reads(config, passes) / budget.characters),
        optimiser=budget.options.optimiser or "muon",
    )


def _for_its_voice(hyper: Hyperparameters, budget: Budget, base_loss: float) -> Hyperparameters:
    """The model that best predicts the rest of a short text has hardly learned it, and writes little like it.

    So it reads a remix of the text, for long enough to take on its words, and keeps its last weights. The shorter the
    text, the more often each word is met, and the more splicing it takes to keep the model from reciting.
    """
    options, characters = budget.options, budget.characters
    short = characters < (SHORT_TEXT if hyper.finetune else SHORT_FROM_SCRATCH)
    if not (short and budget.task.writes_freely) or options.lines or options.steps or options.holdout:
        return hyper

    def by_length(for_a_letter: float, for_a_story: float) -> float:
        return float(np.interp(math.log(characters), np.log([3_500, 28_000]), [for_a_letter, for_a_story]))

    hyper = replace(hyper, splicing=by_length(1, 0.04))
    if not hyper.finetune:
        passes, decay = max(16, 250 * min(1, hyper.batch / characters)), hyper.weight_decay / 4
        return replace(hyper, passes=passes, weight_decay=decay, ngram_decay=decay)
    # A base that is spread over six languages can't spell most of a text's words, so its n-gram table must learn them.
    # So it must in the few steps of a tiny text. Otherwise spelling is best if it and the embeddings hardly move.
    tiny = float(np.interp(characters, [400, 1_000], [1, 0]))
    unknown = float(np.interp(base_loss, [1.25, 1.35], [0, 1]) * np.interp(budget.lexicon, [2_000, 8_000], [0, 1]))
    return replace(
        hyper,
        batch=int(np.clip(characters // 4, 256, 512)),
        passes=float(np.clip(VOICE_PASSES * characters, *VOICE_TOKENS)) / characters,
        # Long passages teach a model not to repeat itself. A longer text gains more from twice as many in a batch.
        passage=min(hyper.config.context, 256 if characters < 6_000 else 128),
        learning_rate=by_length(0.115, 0.24) * (1 + 0.25 * unknown),
        group_rates={"ngram": 0.4 + 3.2 * max(unknown, tiny / 2), "embedding": 0.15, "norm": 0.2, "output": 0.7},
        matrices_every=2,
        dropout=by_length(0.24, 0.2) * (1 - unknown / 2),
        weight_decay=0,
        ngram_decay=0,
    )


def _batch_for(characters: float) -> int:
    return int(2 ** round(math.log2(np.clip(2.5 * math.sqrt(characters), SMALLEST_BATCH, LARGEST_BATCH))))


def _full_rate(config: Config) -> float:
    return min(1.3, FULL_RATE_WIDTH / config.width)


def _dropout(passes: float) -> float:
    return float(np.clip(0.07 * math.log2(passes / 4), 0, 0.3))


def _with_shape(config: Config, options: TrainOptions) -> Config:
    """The size with the parts that were asked for, and a width and heads that go together."""
    pair = 2 * (options.heads or 1)
    width = options.width or pair * -(-config.width // pair)
    heads = max(heads for heads in range(1, max(2, round(width / 64)) + 1) if heads == 1 or width % (2 * heads) == 0)
    shape: dict[str, Any] = {"width": width, "heads": heads} | options.shape
    return replace(config, **shape)
