"""The settings of a training run, and how they change as it goes. `recipes.py` chooses them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from galton_model.network.config import Config
from galton_model.network.parameters import Group

COOLDOWN = 0.8  # the last share of a run, over which the learning rate falls
QUARTER_CONTEXT_UNTIL = 0.4  # a share of the run, if the context grows
HALF_CONTEXT_UNTIL = 0.75
SHORTEST_CONTEXT = 32


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """Everything that the dataset, the optimiser and the loop need to be told."""

    config: Config
    finetune: bool  # whether it starts from trained weights
    batch: int  # tokens in a step
    passes: float  # over the text, at most
    learning_rate: float = 1.0  # as a multiple of the optimiser's own
    group_rates: Mapping[Group, float] = frozendict()  # further multiples, for some groups of weights
    weight_decay: float = 0.0  # the share of the way that each step pulls the matrices to zero, or to where they began
    ngram_decay: float = 0.0  # the same, for the n-gram table
    dropout: float = 0.0
    optimiser: str = "muon"
    seconds: float = math.inf  # the time limit
    growing_context: bool = False
    matrices_every: int = 1  # steps, over which their gradients add up
    splicing: float = 0.0  # above 0 the text is remixed, and the last weights are kept however they score
    passage: int = 0  # the length of each piece of a remix, if not the context

    def context_at(self, progress: float) -> int:
        """The longest piece to train on, once this share of the run is done.

        Short pieces are cheap, and at first a new GPT has nothing to learn from long ones.
        """
        context = self.config.context
        if not self.growing_context or progress >= HALF_CONTEXT_UNTIL:
            return context
        shortened = context // 4 if progress < QUARTER_CONTEXT_UNTIL else context // 2
        return max(shortened, min(context, SHORTEST_CONTEXT))


def schedule_at(progress: float) -> float:
    """The share of the learning rate to use: all of it at first, and then falling straight to zero."""
    return min(1.0, (1 - progress) / COOLDOWN)
