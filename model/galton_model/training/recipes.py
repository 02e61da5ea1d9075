"""The recipes that choose a run's hyperparameters. Each is a table of its numbers, and then their arithmetic.

Recipe             For
Lesson             the textbook GPT
FromScratch        a new model
Finetune           a trained model
VoiceFromScratch   a new model and a short text
VoiceFinetune      a trained model and a short text
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Final

import numpy as np

from galton_model.checkpoint import Checkpoint
from galton_model.network.config import Config
from galton_model.network.parameters import Group
from galton_model.training.budget import SHORT_TEXT, Budget, Ramp, batch_for
from galton_model.training.hyperparameters import Hyperparameters
from galton_model.training.options import TrainOptions

# fmt: off
FULL_RATE_WIDTH   = 134     # wider models take a lower learning rate, in proportion
HIGHEST_RATE      = 1.3     # however narrow the model is
MOST_DECAY        = 0.05    # in a step, however short the text is
DROPOUT_AFTER     = 4       # passes: fewer need none
DROPOUT_STEP      = 0.07    # more, each time that the passes double
MOST_DROPOUT      = 0.3
HEAD_WIDTH        = 64      # roughly, unless the heads are asked for
ONE_STEP_RATE     = 0.1     # for showing a step of a model that is already trained

LETTER            = 3_500   # characters: a short text is treated as a letter, a story, or something between
STORY             = 28_000
SPLICING          = Ramp({LETTER: 1, STORY: 0.04}, log=True)  # a letter is read more often, so is sooner recited
# fmt: on


def choose(budget: Budget, start: Checkpoint | None, relative_loss: float) -> Hyperparameters:
    """Follow the recipe that suits a run. `start` is the model to fine-tune, and `relative_loss` is its."""
    config = start.card.config if start else None
    if budget.options.preset or (config and config.plain):
        hyper = Lesson.choose(budget, config)
    elif start is None:
        recipe = VoiceFromScratch if _learns_voice(budget, VoiceFromScratch.UNDER) else FromScratch
        hyper = recipe.choose(budget)
    elif _learns_voice(budget, VoiceFinetune.UNDER):
        hyper = VoiceFinetune.choose(budget, start)
    else:
        hyper = Finetune.choose(budget, start.card.config, relative_loss)
    return replace(
        hyper,
        seconds=budget.seconds,
        batch=budget.options.batch or hyper.batch,
        optimiser=budget.options.optimiser or hyper.optimiser,
    )


def _learns_voice(budget: Budget, under: int) -> bool:
    """Whether to aim at writing like the text, and not at predicting the rest of it.

    The model that best predicts the rest of a short text has hardly learned it. So a voice recipe reads a remix of the
    text, for long enough to take on its words, and keeps its last weights.
    """
    options = budget.options
    read_as_it_is = options.lines or options.steps or options.holdout
    return budget.characters < under and budget.task.writes_freely and not read_as_it_is


class Lesson:
    """The textbook's way, with nothing chosen to suit the text."""

    # fmt: off
    CONFIG = Config(layers=2, heads=4, width=32, context=8, grams=0, positions="learned", plain=True)
    ROWS   = 4  # in a batch
    PASSES = 8
    # fmt: on

    @classmethod
    def choose(cls, budget: Budget, start: Config | None) -> Hyperparameters:
        config = start or replace(cls.CONFIG, **budget.options.shape)
        batch = cls.ROWS * config.context
        return Hyperparameters(config=config, finetune=bool(start), batch=batch, passes=cls.PASSES, optimiser="adamw")


class FromScratch:
    """The largest model that there is time for, with weight decay that undoes an update in about one pass.

    So the weights keep only what the text repeats.
    """

    # fmt: off
    HURRIED_READS    = 300_000  # characters, about a second's worth. With fewer, more steps matter more than anything
    HURRIED_WIDTH    = 48       # so the model is narrower
    NGRAM_DECAY      = 2.5      # times the matrices', since the n-gram table memorises most easily. It rises further:
    MANY_PASSES      = 4        # with more passes than these,
    FEW_CHARACTERS   = 200_000  # or on a shorter text than this,
    BASE_GRAMS       = 12_288   # and with more rows than these
    MOST_NGRAM_DECAY = 0.3
    # fmt: on

    @classmethod
    def choose(cls, budget: Budget) -> Hyperparameters:
        task = budget.task
        size = budget.size
        batch = budget.batch
        reads = budget.reads(size, budget.passes)
        if not budget.options.steps and reads < min(cls.HURRIED_READS, budget.characters):
            size = replace(size, width=cls.HURRIED_WIDTH)
            batch = min(batch, batch_for(reads))
        config = task.fitted(_apply_shape(size, budget.options), budget.longest)

        scored_passes = budget.reads(config, budget.passes) / budget.characters * task.target_share
        decay = _decay_in_one_pass(budget.batch, budget.characters) * task.weight_decay
        exposure = max(1, scored_passes / cls.MANY_PASSES, cls.FEW_CHARACTERS / budget.characters)
        memorising = exposure * config.grams / cls.BASE_GRAMS
        return Hyperparameters(
            config=config,
            finetune=False,
            batch=batch,
            passes=budget.passes,
            learning_rate=_full_rate(config) * task.learning_rate,
            weight_decay=decay,
            ngram_decay=min(cls.MOST_NGRAM_DECAY, decay * cls.NGRAM_DECAY * memorising**0.5),
            dropout=_dropout(scored_passes),
            growing_context=task.writes_freely,
        )


class Finetune:
    """A few gentle passes. The less familiar and the longer the text, the higher the learning rate."""

    # fmt: off
    MOST_RELATIVE_LOSS = 0.8     # of a base that is worth starting from; see `finetune.relative_loss`
    MOST_ON_A_LIST     = 1.2     # the same for a list: phrases give 0.4 to 1, and names 1.4 or more
    BATCH              = 1024    # tokens, unless a new model would get more,
    STEPS_IN_A_PASS    = 4       # or a pass would have fewer steps than these
    SMALLEST_BATCH     = 256
    PASSES             = 0.7     # as a share of a new model's, on a text that is wholly unfamiliar
    PASSES_BY_LOSS     = 1.5     # the power of the relative loss by which that falls on a familiar one
    FEWEST_PASSES      = 3.5
    RATE               = 0.4     # at a relative loss of 1
    RATE_BY_LOSS       = 1.7     # the power of the relative loss by which that changes
    LONG_TEXT          = 20_000  # characters, past which the rate also rises
    RATE_BY_LENGTH     = 0.15    # with this power of the length
    LOWEST_RATE        = 0.08
    FULL_RATE          = 0.7     # the highest, which stands for a new model's rate
    MATRIX_DECAY       = 0.5     # as a share of the n-gram table's
    DROPOUT_PASSES     = 2       # for dropout, each pass counts as so many of a new model's
    # fmt: on

    @classmethod
    def is_worthwhile(cls, budget: Budget, base: Config, relative_loss: float) -> bool:
        """Whether starting from a base is likely to end better than starting from nothing.

        On another language, on code or on a list of names, a small new model overtakes the base within seconds.
        """
        most = cls.MOST_ON_A_LIST if budget.options.lines else cls.MOST_RELATIVE_LOSS
        return relative_loss < most and budget.size.width <= base.width

    @classmethod
    def choose(cls, budget: Budget, config: Config, relative_loss: float) -> Hyperparameters:
        largest_batch = max(cls.SMALLEST_BATCH, budget.characters // cls.STEPS_IN_A_PASS)
        batch = min(max(budget.batch, cls.BATCH), largest_batch)
        unfamiliarity = min(1, relative_loss) ** cls.PASSES_BY_LOSS
        passes = max(cls.FEWEST_PASSES, budget.passes * unfamiliarity * cls.PASSES)
        decay = _decay_in_one_pass(batch, budget.characters)
        if budget.options.lines:  # a new item stands in the text only once, and a few large steps would miss it
            batch = budget.batch
            passes = budget.passes
            relative_loss = max(1.0, relative_loss)

        length = max(1, budget.characters / cls.LONG_TEXT)
        rate = cls.RATE * relative_loss**cls.RATE_BY_LOSS * length**cls.RATE_BY_LENGTH
        share_of_full_rate = float(np.clip(rate, cls.LOWEST_RATE, cls.FULL_RATE)) / cls.FULL_RATE
        return Hyperparameters(
            config=budget.task.fitted(config, budget.longest),
            finetune=True,
            batch=batch,
            passes=passes,
            learning_rate=share_of_full_rate * _full_rate(config),
            weight_decay=decay * cls.MATRIX_DECAY,
            ngram_decay=decay,
            dropout=_dropout(cls.DROPOUT_PASSES * budget.reads(config, passes) / budget.characters),
        )


class VoiceFromScratch:
    """The recipe for a new model and a short text. It reads a remix for longer, and forgets more slowly."""

    # fmt: off
    UNDER         = 12_000  # characters
    STEPS         = 250     # which it takes to learn the text's words
    FEWEST_PASSES = 16
    DECAY         = 0.25    # as a share of the matrices' usual decay, for them and for the n-gram table
    # fmt: on

    @classmethod
    def choose(cls, budget: Budget) -> Hyperparameters:
        usual = FromScratch.choose(budget)
        passes_in_a_step = min(1, usual.batch / budget.characters)
        decay = usual.weight_decay * cls.DECAY
        return replace(
            usual,
            passes=max(cls.FEWEST_PASSES, cls.STEPS * passes_in_a_step),
            weight_decay=decay,
            ngram_decay=decay,
            splicing=SPLICING(budget.characters),
        )


class VoiceFinetune:
    """Many small steps over a remix, with no decay, to take on the text's words and keep the model's grammar.

    Spelling is best if the embeddings and the n-gram table hardly move. But the table must learn the words if the model
    spells poorly, or in the few steps of a tiny text.
    """

    # fmt: off
    UNDER           = SHORT_TEXT
    PASSES          = 43
    TOKENS          = 20_000, 112_000  # the fewest and the most that it reads. The most fit in 25 s without bfloat16
    STEPS_IN_A_PASS = 4
    BATCH           = 256, 512         # the fewest and the most tokens
    LONG_PASSAGE    = 256              # which teaches a model not to repeat itself
    SHORT_PASSAGE   = 128              # a longer text gains more from twice as many in a batch,
    SHORT_FROM      = 6_000            # from so many characters
    MATRICES_EVERY  = 2                # steps, since Muon costs as much as a pass over 512 tokens
    RATE            = Ramp({LETTER: 0.115, STORY: 0.24}, log=True)
    DROPOUT         = Ramp({LETTER: 0.24, STORY: 0.2}, log=True)
    GROUP_RATES: Final[Mapping[Group, float]] = frozendict({"embedding": 0.15, "norm": 0.2, "output": 0.7})
    NGRAM_RATE      = 0.4

    # How far the words must be learned, from 0 to 1:
    NEW_WORDS       = Ramp({2_000: 0, 8_000: 1})  # by the text's lexicon, if the model spells poorly
    TINY_TEXT       = Ramp({400: 0.5, 1_000: 0})  # by its characters. This raises only the n-gram table's rate
    # And what changes at 1:
    MORE_NGRAM_RATE = 3.2              # is added
    MORE_RATE       = 0.25             # as a share
    LESS_DROPOUT    = 0.5              # as a share
    # fmt: on

    @classmethod
    def choose(cls, budget: Budget, start: Checkpoint) -> Hyperparameters:
        characters = budget.characters
        config = budget.task.fitted(start.card.config, budget.longest)
        passage = cls.LONG_PASSAGE if characters < cls.SHORT_FROM else cls.SHORT_PASSAGE
        new_words = cls.NEW_WORDS(budget.lexicon) if start.traits.spells_poorly else 0.0
        ngram_rate = cls.NGRAM_RATE + cls.MORE_NGRAM_RATE * max(new_words, cls.TINY_TEXT(characters))
        return Hyperparameters(
            config=config,
            finetune=True,
            batch=int(np.clip(characters // cls.STEPS_IN_A_PASS, *cls.BATCH)),
            passes=float(np.clip(cls.PASSES * characters, *cls.TOKENS)) / characters,
            learning_rate=cls.RATE(characters) * (1 + cls.MORE_RATE * new_words),
            group_rates={**cls.GROUP_RATES, "ngram": ngram_rate},
            dropout=cls.DROPOUT(characters) * (1 - cls.LESS_DROPOUT * new_words),
            matrices_every=cls.MATRICES_EVERY,
            splicing=SPLICING(characters),
            passage=min(config.context, passage),
        )


def one_step(config: Config) -> Hyperparameters:
    """The settings for showing what a single step does."""
    step = Hyperparameters(config=config, finetune=True, batch=0, passes=1)
    return replace(step, optimiser="adamw") if config.plain else replace(step, learning_rate=ONE_STEP_RATE)


def _full_rate(config: Config) -> float:
    return min(HIGHEST_RATE, FULL_RATE_WIDTH / config.width)


def _decay_in_one_pass(batch: int, characters: int) -> float:
    return min(batch / characters, MOST_DECAY)


def _dropout(passes: float) -> float:
    return float(np.clip(DROPOUT_STEP * math.log2(passes / DROPOUT_AFTER), 0, MOST_DROPOUT))


def _apply_shape(config: Config, options: TrainOptions) -> Config:
    """The size with the parts that were asked for, and a width and heads that go together."""
    multiple = 2 * (options.heads or 1)  # a head's channels come in pairs
    width = options.width or multiple * math.ceil(config.width / multiple)
    most_heads = max(2, round(width / HEAD_WIDTH))
    heads = max((count for count in range(1, most_heads + 1) if width % (2 * count) == 0), default=1)
    shape: dict[str, Any] = {"width": width, "heads": heads} | options.shape
    return replace(config, **shape)
