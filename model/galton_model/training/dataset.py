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
SAMPLED_LINES = 10_000  # which show how long the lines are
WIDEST_BATCH = 256  # a longer line is cut to the context, which is seldom more


@dataclass(frozen=True, eq=False)
class Dataset:
    alphabet: Alphabet
    lines: bool  # each line is an example of its own
    training: Pieces
    held_out: Pieces
    unseen: float  # see holdout.py
    gaps: Indices  # of prose: where the blocks start that were cut out of the training part

    @classmethod
    def of(cls, text: str, alphabet: Alphabet, options: TrainOptions, unseen: float = 1) -> Dataset:
        task = TASKS[options.task]
        tokens = alphabet.encode(text)
        lines = options.lines or task.by_lines
        if lines:
            examples = task.examples(tokens, alphabet)
            split = split_lines(examples, task.distinct(examples), options.holdout, unseen)
        else:
            split = split_prose(tokens, options.holdout, unseen)
        return cls(alphabet, lines, split.training, split.held_out, split.unseen, split.gaps)

    @property
    def longest(self) -> int:
        return int(max(pieces.lengths.max(initial=0) for pieces in (self.training, self.held_out)))

    @property
    def padding(self) -> float:
        """About how many slots a batch has for each of its tokens: it is as wide as its longest line."""
        if not self.lines:
            return 1.0
        stride = 1 + len(self.training) // SAMPLED_LINES
        lengths = self.training.lengths[::stride].clip(max=WIDEST_BATCH)
        mean_length = self.training.characters / len(self.training)
        return float(np.percentile(lengths, 99) / mean_length)

    def batches(self, hyper: Hyperparameters, random: np.random.Generator) -> Iterator[Pieces]:
        """Yield batches without end. Each pass over the text is cut anew and shuffled, unless the text is remixed."""
        context = hyper.config.context
        if hyper.splicing:
            remix = Remix(self.held_out.tokens, self.gaps, self.alphabet)
            if remix.words:
                yield from remix.batches(hyper.passage or context, hyper.batch, hyper.splicing, random)
        while True:
            if self.lines:
                pieces = self.training.within(context)
            else:
                pieces = Pieces.consecutive(self.training.tokens, context, int(random.integers(context)))
            order = random.permutation(len(pieces))
            rows = max(1, round(hyper.batch * len(pieces) / pieces.characters))
            count = max(1, round(len(pieces) / rows))
            for batch in range(count):
                yield pieces[order[batch::count]]


def pad_to_bucket(batch: Batch, context: int) -> Batch:
    """Pad each side of a translator's batch to one of a few widths. Any other batch is left as it is.

    torch compiles and keeps kernels for each shape that it meets, and pairs would bring a new one at every step.
    """

    def padded(rows: TokenRows, filling: int) -> TokenRows:
        width = rows.shape[1]
        step = 2 ** max(0, width.bit_length() - 3)  # at most a quarter more
        extra = min(-width % step, context - width)
        return np.pad(rows, ((0, 0), (0, extra)), constant_values=filling)

    if batch.source is None:
        return batch
    return Batch(padded(batch.inputs, 0), padded(batch.targets, NO_TARGET), padded(batch.source, PADDING))


def require_enough(text: str, of: str = "characters") -> None:
    if len(text) <= FEWEST_CHARACTERS:
        length = len(text.removesuffix("\n"))
        raise Mistake(f"The text has {length} {of}, and training needs at least {FEWEST_CHARACTERS}.")
