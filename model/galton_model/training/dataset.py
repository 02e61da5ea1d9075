"""A text made ready to learn from: tokenised, split in two, and served in batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from galton_model.errors import Mistake
from galton_model.network.ops import TokenRows
from galton_model.network.scoring import Batch
from galton_model.tasks import TASKS
from galton_model.text.alphabet import Alphabet
from galton_model.text.pieces import NO_TARGET, PADDING, Indices, Pieces
from galton_model.training.holdout import split_lines, split_prose
from galton_model.training.hyperparameters import Hyperparameters
from galton_model.training.options import TrainOptions
from galton_model.training.remix import Remix

FEWEST_CHARACTERS = 100


@dataclass(frozen=True, eq=False)
class Dataset:
    alphabet: Alphabet
    lines: bool  # each line is an example of its own
    training: Pieces
    held_out: Pieces
    unseen: float  # see holdout.py
    gaps: Indices

    @classmethod
    def of(cls, text: str, alphabet: Alphabet, options: TrainOptions, unseen: float = 1) -> Dataset:
        task, tokens = TASKS[options.task], alphabet.encode(text)
        if not (options.lines or task.by_lines):
            return cls(alphabet, False, *split_prose(tokens, options.holdout, unseen))
        examples = task.examples(tokens, alphabet)
        return cls(alphabet, True, *split_lines(examples, task.distinct(examples), options.holdout, unseen))

    @property
    def longest(self) -> int:
        return int(max(pieces.lengths.max(initial=0) for pieces in (self.training, self.held_out)))

    @property
    def padding(self) -> float:
        """About how many slots a batch has for each of its tokens: it is as wide as its longest line."""
        if not self.lines:
            return 1.0
        lengths = self.training.lengths[:: 1 + len(self.training) // 10_000].clip(max=256)
        return float(np.percentile(lengths, 99) / (self.training.characters / len(self.training)))

    def batches(self, hyper: Hyperparameters, random: np.random.Generator) -> Iterator[Pieces]:
        """Without end. Each pass over the text is cut anew and shuffled, unless the text is remixed."""
        context, tokens = hyper.config.context, hyper.batch
        if hyper.splicing and (remix := Remix(self.held_out.tokens, self.gaps, self.alphabet)).words:
            yield from remix.batches(hyper.passage or context, tokens, hyper.splicing, random)
        while True:
            if self.lines:
                pieces = self.training.within(context)
            else:
                pieces = Pieces.consecutive(self.training.tokens, context, int(random.integers(context)))
            order = random.permutation(len(pieces))
            size = max(1, round(tokens * len(pieces) / pieces.characters))
            count = max(1, round(len(pieces) / size))
            for batch in range(count):
                yield pieces[order[batch::count]]


def bucketed(batch: Batch, context: int) -> Batch:
    """A batch with a source, with its two sides padded to one of a few widths.

    torch compiles and keeps kernels for each shape that it meets, and pairs would bring a new one at every step.
    """

    def padded(rows: TokenRows, filling: int) -> TokenRows:
        width = rows.shape[1]
        step = 2 ** max(0, width.bit_length() - 3)  # at most a quarter more
        return np.pad(rows, ((0, 0), (0, min(-width % step, context - width))), constant_values=filling)

    if batch.source is None:
        return batch
    return Batch(padded(batch.inputs, 0), padded(batch.targets, NO_TARGET), padded(batch.source, PADDING))


def require_enough(text: str, of: str = "characters") -> None:
    if len(text) <= FEWEST_CHARACTERS:
        length = len(text.removesuffix("\n"))
        raise Mistake(f"The text has {length} {of}, and training needs at least {FEWEST_CHARACTERS}.")
