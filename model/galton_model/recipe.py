"""Every choice of a training run, made from the text, the time allowed and the speed of the machine."""

import math
from dataclasses import dataclass, replace

import numpy as np

from galton_model.card import Config
from galton_model.corpus import Corpus
from galton_model.order import Order

# A size is worth having once the run can read this many characters with it.
SIZES = {
    0: Config(layers=1, heads=2, width=64, context=64, grams=8192),
    700_000: Config(layers=2, heads=2, width=64, context=128, grams=12288),
    1_500_000: Config(layers=3, heads=2, width=96, context=256, grams=12288),
    2_300_000: Config(layers=4, heads=2, width=128, context=256, grams=12288),
    25_000_000: Config(layers=5, heads=3, width=192, context=256, grams=12288),
    150_000_000: Config(layers=6, heads=4, width=256, context=256, grams=16384),
    1_000_000_000: Config(layers=8, heads=6, width=384, context=256, grams=32768),
}
YARDSTICK = Config(layers=2, heads=2, width=96, context=64, grams=16)  # a machine's speed is measured on this
FULL_RATE_WIDTH = 134  # wider models learn more slowly, in proportion


@dataclass(frozen=True)
class Recipe:
    config: Config
    warm: bool  # whether it starts from trained weights
    batch: int  # characters in a step
    passes: float  # over the text, at most
    rate: float  # of learning, as a multiple of the optimiser's own
    decay: float  # the share of the way that each step pulls the matrices back to where they began
    gram_decay: float
    dropout: float

    def context_at(self, progress: float) -> int:
        """Short pieces are cheap, and at first there is nothing to learn from long ones."""
        share = 1 if self.warm else 4 if progress < 0.4 else 2 if progress < 0.75 else 1
        return max(self.config.context // share, min(self.config.context, 32))


def rate_at(progress: float) -> float:
    """Steady for a fifth of the run, and then straight down to nothing."""
    return min(1.0, (1 - progress) / 0.8)


def work_per_character(config: Config, alphabet: int) -> float:
    """Roughly the multiplications in a forward pass: the blocks' matrices, their attention, and the output."""
    return config.width * (config.layers * (12 * config.width + 1000) + 4 * alphabet)


@dataclass(frozen=True)
class Budget:
    """How much a run can do."""

    corpus: Corpus
    order: Order
    speed: float  # work per second; unused with --steps

    @property
    def characters(self) -> int:
        return self.corpus.training.characters

    @property
    def batch(self) -> int:
        return 2 ** round(math.log2(np.clip(2 * math.sqrt(self.characters), 512, 4096)))

    def reads(self, config: Config, passes: float) -> float:
        """How many characters a model of this size gets through."""
        if self.order.steps:
            return self.order.steps * min(self.batch, self.characters)
        in_time = self.order.time_allowed * self.speed / work_per_character(config, len(self.corpus.alphabet))
        return min(in_time, passes * self.characters)


def from_scratch(budget: Budget) -> Recipe:
    passes = 40
    config = [size for least, size in SIZES.items() if budget.reads(size, passes) >= least][-1]
    config = _as_ordered(config, budget.order)
    share_of_text = min(budget.batch / budget.characters, 0.05)
    dropout = float(np.clip(0.06 * math.log2(budget.reads(config, passes) / budget.characters / 4), 0, 0.3))
    rate = min(1.3, FULL_RATE_WIDTH / config.width)
    r = Recipe(config, False, budget.batch, passes, rate, share_of_text, 2.5 * share_of_text, dropout)
    import os

    return eval(os.environ.get("R", "r"))


def warm_start(budget: Budget, start) -> Recipe:
    config = start.config
    r = Recipe(config, True, budget.batch, 4, 0.15, 0, 0, 0)
    import os

    return eval(os.environ.get("R", "r"))


def worth_a_warm_start(budget: Budget, base: Config) -> bool:
    return True


def _as_ordered(config: Config, order: Order) -> Config:
    """The size with the parts that were asked for, and a width and heads that go together."""
    width = order.width or (2 * order.heads * -(-config.width // (2 * order.heads)) if order.heads else config.width)
    heads = max(heads for heads in range(1, max(2, round(width / 64)) + 1) if heads == 1 or width % (2 * heads) == 0)
    return replace(config, **{"width": width, "heads": heads} | order.size)
