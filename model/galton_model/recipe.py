"""Every choice of a training run, made from the text, the time allowed and the speed of the machine."""

import math
from dataclasses import dataclass, replace

import numpy as np

from galton_model.card import Config
from galton_model.order import Order
from galton_model.tasks import HIDDEN_SHARE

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
# A filler learns from one character in seven, mostly from those nearby, and a translator is two stacks.
FILLER_SIZES = {
    0: Config(layers=2, heads=2, width=64, context=64, grams=12288, task="blank"),
    5_000_000: Config(layers=3, heads=2, width=96, context=64, grams=12288, task="blank"),
    12_000_000: Config(layers=4, heads=2, width=128, context=64, grams=12288, task="blank"),
    100_000_000: Config(layers=5, heads=3, width=192, context=64, grams=12288, task="blank"),
}
TRANSLATOR_SIZES = {
    0: Config(layers=2, heads=4, width=64, context=64, grams=0, positions="sinusoidal", task="translate"),
    10_000_000: Config(layers=3, heads=4, width=128, context=64, grams=0, positions="sinusoidal", task="translate"),
}
LESSON = Config(layers=2, heads=4, width=32, context=8, grams=0, positions="learned", plain=True)
LESSON_BATCH, LESSON_PASSES = 4, 8
SMALLEST_BATCH, LARGEST_BATCH = 128, 4096  # characters
YARDSTICK = Config(layers=2, heads=2, width=96, context=64, grams=16)  # a machine's speed is measured on this
USUAL_SPEED = 2e10  # work per second on two cores without bfloat16, which sizes a run that has no time limit
FULL_RATE_WIDTH = 134  # wider models learn more slowly, in proportion
SHORT_WARM, SHORT_FRESH = 50_000, 12_000  # characters; see `for_its_voice`
STRANGEST = 0.8  # see `warmth.strangeness`


@dataclass(frozen=True)
class Recipe:
    config: Config
    warm: bool  # whether it starts from trained weights
    batch: int  # characters in a step
    passes: float  # over the text, at most
    rate: float = 1.0  # of learning, as a multiple of the optimiser's own
    decay: float = 0.0  # the share of the way that each step pulls the matrices to zero, or to their warm start
    gram_decay: float = 0.0
    dropout: float = 0.0
    optimiser: str = "muon"
    seconds: float = math.inf  # the time limit
    by_heart: bool = False  # the last weights are kept, however they do on the held-out text

    def context_at(self, progress: float) -> int:
        """Short pieces are cheap, and at first there is nothing to learn from long ones."""
        context = self.config.context
        if self.warm or self.config.task != "next" or progress >= 0.75:
            return context
        return max(context // (4 if progress < 0.4 else 2), min(context, 32))


def rate_at(progress: float) -> float:
    """Steady for a fifth of the run, and then straight down to nothing."""
    return min(1.0, (1 - progress) / 0.8)


def work_per_character(config: Config, alphabet: int) -> float:
    """Roughly the multiplications in a forward pass: the blocks' matrices, their attention, and the output."""
    layers = config.layers * (4 / 3 if config.task == "translate" else 1)
    return config.width * (layers * (12 * config.width + 1000) + 4 * alphabet)


@dataclass(frozen=True)
class Budget:
    """How much a run can do."""

    order: Order
    speed: float  # work per second; unused with --steps
    characters: int
    alphabet: int
    padding: float = 1.0  # the places in a batch for each character in it: lines differ in length
    longest: int = 0  # of a translator's pairs

    @property
    def seconds(self) -> float:
        """The time limit. Unless one is asked for, a short text gets all of its steps however slow the machine is."""
        unhurried = self.order.steps or (self.characters < SHORT_WARM and not self.order.seconds)
        return math.inf if unhurried else self.order.time_allowed

    @property
    def batch(self) -> int:
        return int(2 ** round(math.log2(np.clip(2.5 * math.sqrt(self.characters), SMALLEST_BATCH, LARGEST_BATCH))))

    @property
    def passes(self) -> float:
        """After which a new model only memorises. The shorter the text, the sooner."""
        passes = float(np.interp(math.log10(self.characters), (3.3, 4.3, 6, 7), (8, 12, 16, 30)))
        return passes * (1 if self.order.task == "next" else 5)

    def reads(self, config: Config, passes: float) -> float:
        """How many characters a model of this size gets through."""
        if self.order.steps:
            return self.order.steps * min(self.batch, self.characters)
        work = self.padding * work_per_character(config, self.alphabet)
        speed = self.speed if math.isfinite(self.seconds) else USUAL_SPEED
        return min(self.order.time_allowed * speed / work, passes * self.characters)

    @property
    def size(self) -> Config:
        sizes = {"next": SIZES, "blank": FILLER_SIZES, "translate": TRANSLATOR_SIZES}[self.order.task]
        return [size for least, size in sizes.items() if self.reads(size, self.passes) >= least][-1]

    def roomy(self, config: Config) -> Config:
        """A translator's context holds its longest pair whole, with room to spare."""
        if config.task != "translate" or config.positions == "learned":
            return config
        return replace(config, context=max(config.context, self.longest * 5 // 4))


def from_scratch(budget: Budget) -> Recipe:
    """The weights forget in about one pass, so that what they keep is what the text repeats.

    The table of pairs and triples memorises most easily, so it forgets faster, above all on a short or much-read text.
    """
    config, order = budget.roomy(_as_ordered(budget.size, budget.order)), budget.order
    passes = budget.reads(config, budget.passes) / budget.characters * (HIDDEN_SHARE if order.task == "blank" else 1)
    forgetting = min(budget.batch / budget.characters, 0.05) * (1 if order.task == "next" else 0.3)
    return Recipe(
        config,
        warm=False,
        batch=budget.batch,
        passes=budget.passes,
        rate=min(1.3, FULL_RATE_WIDTH / config.width) * (0.5 if order.task == "translate" else 1),
        decay=forgetting,
        gram_decay=min(0.3, forgetting * 2.5 * max(1, passes / 4, 200_000 / budget.characters) ** 0.5),
        dropout=_dropout(passes),
        optimiser=order.optimiser or "muon",
    )


def lesson(budget: Budget, start: Config | None = None) -> Recipe:
    """The textbook's way, with nothing chosen to suit the text."""
    config = start or replace(LESSON, **budget.order.shape)
    optimiser = budget.order.optimiser or "adamw"
    return Recipe(config, bool(start), LESSON_BATCH * config.context, LESSON_PASSES, optimiser=optimiser)


def one_step(config: Config) -> Recipe:
    """For showing what a single step does."""
    rate, optimiser = (1.0, "adamw") if config.plain else (0.1, "muon")
    return Recipe(config, warm=True, batch=0, passes=1, rate=rate, optimiser=optimiser)


def warm_start(budget: Budget, config: Config, strangeness: float) -> Recipe:
    """A few gentle passes. The stranger and the longer the text, the further the weights may move."""
    if config.plain:
        return lesson(budget, config)
    batch = min(max(budget.batch, 1024), max(256, budget.characters // 4))
    passes = max(3.5, budget.passes * min(1, strangeness) ** 1.5 * 0.7)
    forgetting = min(batch / budget.characters, 0.05)
    if budget.order.lines:  # a new item stands in the text only once, and a few large steps would miss it
        batch, passes, strangeness = budget.batch, budget.passes, max(1.0, strangeness)
    boldness = np.clip(0.4 * strangeness**1.7 * max(1, budget.characters / 20_000) ** 0.15, 0.08, 0.7)
    return Recipe(
        budget.roomy(config),
        warm=True,
        batch=batch,
        passes=passes,
        rate=float(boldness) * min(1.3, FULL_RATE_WIDTH / config.width) / 0.7,
        decay=forgetting / 2,
        gram_decay=forgetting,
        dropout=_dropout(2 * budget.reads(config, passes) / budget.characters),
        optimiser=budget.order.optimiser or "muon",
    )


def for_its_voice(recipe: Recipe, budget: Budget) -> Recipe:
    """The model that best predicts the rest of a short text has hardly learned it, and writes little like it.

    So it gets enough bold steps to take on the text's voice, at the price of knowing some of it by heart.
    """
    order, characters = budget.order, budget.characters
    short = characters < (SHORT_WARM if recipe.warm else SHORT_FRESH)
    prose = order.task == "next" and not (order.lines or recipe.config.plain)
    if not (short and prose) or order.steps or order.holdout:
        return recipe
    passes_a_step = min(1, recipe.batch / characters)
    if recipe.warm:
        rate = max(recipe.rate, 0.16 * min(1, 12_000 / characters) ** 0.5)
        passes, decay = max(recipe.passes, 58 * passes_a_step), 0.0
    else:
        rate, passes, decay = recipe.rate, max(16, 250 * passes_a_step), recipe.decay / 4
    return replace(recipe, passes=passes, rate=rate, decay=decay, gram_decay=decay, by_heart=True)


def worth_a_warm_start(budget: Budget, base: Config, strangeness: float) -> bool:
    """On another language, on code or on a list of names, a small new model overtakes the base within seconds."""
    return strangeness < STRANGEST and budget.size.width <= base.width


def _dropout(passes: float) -> float:
    return float(np.clip(0.07 * math.log2(passes / 4), 0, 0.3))


def _as_ordered(config: Config, order: Order) -> Config:
    """The size with the parts that were asked for, and a width and heads that go together."""
    width = order.width or (2 * order.heads * -(-config.width // (2 * order.heads)) if order.heads else config.width)
    heads = max(heads for heads in range(1, max(2, round(width / 64)) + 1) if heads == 1 or width % (2 * heads) == 0)
    config = replace(config, width=width, heads=order.heads or heads)
    return replace(config, **order.shape)
