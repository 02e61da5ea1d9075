"""A GPT's task: at each token, predict the next."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from galton_model.network.config import Config
from galton_model.network.predictor import Predictor
from galton_model.network.scoring import Batch
from galton_model.tasks.task import Evaluation, Task
from galton_model.text.pieces import Pieces


class NextToken(Task):
    name = "next"
    does = "writes text"
    command = "generate"
    architecture = "decoder"
    writes_freely = True
    passes = 1.0
    weight_decay = 1.0
    sizes: ClassVar = {
        0: Config(layers=1, heads=2, width=64, context=64, grams=8192),
        700_000: Config(layers=2, heads=2, width=64, context=128, grams=32768),
        1_600_000: Config(layers=3, heads=2, width=64, context=256, grams=32768),
        2_300_000: Config(layers=4, heads=2, width=128, context=256, grams=12288),
        25_000_000: Config(layers=5, heads=3, width=192, context=256, grams=12288),
        150_000_000: Config(layers=6, heads=4, width=256, context=256, grams=16384),
        1_000_000_000: Config(layers=8, heads=6, width=384, context=256, grams=32768),
    }

    def batch(self, pieces: Pieces, random: np.random.Generator) -> Batch:
        return Batch(pieces.inputs(), pieces.targets())

    def evaluate(self, model: Predictor, text: str, pieces: Pieces, gpt: Callable[[], Predictor]) -> Evaluation:
        return Evaluation(self.score(model.transformer, pieces), {})
