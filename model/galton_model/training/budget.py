"""How much a run can do, given its text, the time allowed and the speed of the machine."""

import math
from dataclasses import dataclass

import numpy as np

from galton_model.network.config import Config
from galton_model.tasks import TASKS, Task
from galton_model.training.options import TrainOptions

SHORT_TEXT = 50_000  # characters
DEFAULT_SPEED = 2e10  # work per second on two cores without bfloat16, which sizes a run that has no time limit
SMALLEST_BATCH = 128  # tokens
LARGEST_BATCH = 4096
BATCH_PER_ROOT = 2.5  # tokens in a batch, as a multiple of the square root of the text's length

# The terms of `work_per_token`, each for one channel of the width.
MATRIX_WORK = 12  # times the width: 4 for a block's attention, and 8 for its feed-forward
ATTENTION_WORK = 1000  # the rest of a block
OUTPUT_WORK = 4  # times the vocabulary
CROSS_ATTENTION_WORK = 4 / 3  # of a translator's block, as a multiple of a GPT's


class Ramp:
    """A function that runs straight from one point to the next, and is level beyond the first and the last."""

    def __init__(self, points: dict[float, float], *, log: bool = False) -> None:
        """Join the points with straight lines. With `log`, they are straight on a logarithmic x-axis."""
        self._log = log
        self._xs = np.log(list(points)) if log else np.array(list(points))
        self._ys = list(points.values())

    def __call__(self, x: float) -> float:
        return float(np.interp(math.log(x) if self._log else x, self._xs, self._ys))


USEFUL_PASSES = Ramp({3.3: 8, 4.3: 12, 6: 16, 7: 30})  # by log10 of the characters: 2,000, 20,000, 1 and 10 million


@dataclass(frozen=True, kw_only=True)
class Budget:
    """The facts that a recipe goes by."""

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
        return self.options.batch or batch_for(self.characters)

    @property
    def passes(self) -> float:
        """The passes over the text after which a new model only memorises. The shorter the text, the fewer."""
        return USEFUL_PASSES(math.log10(self.characters)) * self.task.passes

    def reads(self, config: Config, passes: float) -> float:
        """How many characters a model of this size gets through."""
        if self.options.steps:
            return self.options.steps * min(self.batch, self.characters)
        work = self.padding * work_per_token(config, self.vocabulary)
        speed = self.speed if math.isfinite(self.seconds) else DEFAULT_SPEED
        return min(self.options.time_allowed * speed / work, passes * self.characters)

    @property
    def size(self) -> Config:
        """The largest of the task's sizes that can read enough to be worth having."""
        affordable = [size for least, size in self.task.sizes.items() if self.reads(size, self.passes) >= least]
        return affordable[-1]


def batch_for(characters: float) -> int:
    """The tokens in a step, for a text of this length: a power of two."""
    tokens = np.clip(BATCH_PER_ROOT * math.sqrt(characters), SMALLEST_BATCH, LARGEST_BATCH)
    return int(2 ** round(math.log2(tokens)))


def work_per_token(config: Config, vocabulary: int) -> float:
    """Roughly the multiplications in a forward pass: the blocks' matrices, their attention, and the output."""
    layers = config.layers * CROSS_ATTENTION_WORK if config.encoder else config.layers
    block = MATRIX_WORK * config.width + ATTENTION_WORK
    return config.width * (layers * block + OUTPUT_WORK * vocabulary)
