"""What the trainer, the checkpoint and `eval` need to know of a task. The defaults suit plain text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from galton_model.errors import Mistake
from galton_model.network.config import Architecture, Config
from galton_model.network.predictor import Predictor
from galton_model.network.scoring import Batch, Metrics, score
from galton_model.network.transformer import Transformer
from galton_model.text.alphabet import Alphabet, Tokens
from galton_model.text.cleaning import clean
from galton_model.text.pieces import Pieces
from galton_model.text.reading import Reading, ReadOptions, read_files


@dataclass(frozen=True)
class Evaluation:
    metrics: Metrics
    figures: dict[str, float]  # the task's own, beside the loss
    in_words: str = ""


class Task(ABC):
    """A job that a transformer can learn: how its text is read, made into batches and scored."""

    name: ClassVar[str]  # in a checkpoint, and for --task
    does: ClassVar[str]  # follows "a model that"
    command: ClassVar[str]  # which uses such a model
    architecture: ClassVar[Architecture]
    sizes: ClassVar[dict[int, Config]]  # each is worth having once a run can read so many characters with it

    writes_freely = False  # it goes on from any text, so that bases, presets and posters suit it
    by_lines = False  # each line is an example of its own, as in a list
    # Its hyperparameters, as multiples of a GPT's:
    passes = 5.0
    weight_decay = 0.3
    learning_rate = 1.0
    target_share = 1.0  # of the tokens that it reads, which are scored

    def require(self, name: str, model_name: str) -> None:
        """Refuse a model of this task where one of the task `name` is needed, and name the command that suits it."""
        if self.name != name:
            raise Mistake(f"{model_name or 'This'} is a model that {self.does}. Use it with: galton {self.command}")

    def read(self, paths: Sequence[Path], options: ReadOptions) -> Reading:
        return read_files(paths, options)

    def parse(self, text: str) -> str:
        """Clean a text that is already at hand, as `read` does a file."""
        return clean(text)

    def examples(self, tokens: Tokens, alphabet: Alphabet) -> Pieces:
        """Cut a text that is learned by lines into its examples."""
        return Pieces.lines(tokens)

    def distinct(self, examples: Pieces) -> Pieces | None:
        """The parts by which two examples count as the same, if repeats should be kept. None drops repeats."""
        return None

    def fitted(self, config: Config, longest: int) -> Config:
        """`config` with whatever it needs for examples of up to so many tokens."""
        return config

    @abstractmethod
    def batch(self, pieces: Pieces, random: np.random.Generator) -> Batch:
        """The inputs and the targets for some pieces of text."""

    def batch_of_rows(self, rows: Sequence[str], alphabet: Alphabet) -> Batch:
        """Make a batch from the rows that `as_text` gave."""
        ends = np.cumsum([len(row) for row in rows], dtype=np.int32)
        starts = np.append(np.int32(0), ends[:-1]) + 1  # the tokens open with a newline
        pieces = Pieces.between(alphabet.encode("".join(rows)), starts, ends)
        return self.batch(pieces, np.random.default_rng(len(rows[0])))

    def as_text(self, pieces: Pieces, alphabet: Alphabet, longest: int) -> tuple[str, ...]:
        """Decode the start of each piece, to show it."""
        spans = zip(pieces.starts, np.minimum(pieces.ends, pieces.starts + longest), strict=True)
        return tuple(alphabet.decode(pieces.tokens[start:end]) for start, end in spans)

    def inputs(self, text: str) -> tuple[str, str | None]:
        """Split a text that is being worked on into what the main stack reads, and what an encoder does."""
        return text, None

    def score(self, transformer: Transformer, pieces: Pieces) -> Metrics:
        """Measure a transformer. It reads a long piece as it would write it, forgetting half a context at a time."""
        context = transformer.config.context
        pieces = pieces.within(context, overlap=context - context // 2)
        return score(transformer, pieces, lambda part: self.batch(part, np.random.default_rng(part.starts[0])))

    def read_test(self, file: Path, options: ReadOptions, alphabet: Alphabet, config: Config) -> Reading:
        """Read a text for `evaluate`."""
        return self.read([file], options)

    @abstractmethod
    def evaluate(self, model: Predictor, text: str, pieces: Pieces, gpt: Callable[[], Predictor]) -> Evaluation:
        """What `galton eval` reports. `gpt` loads one to compare with."""
