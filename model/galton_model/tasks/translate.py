"""An encoder-decoder's task. Each line is a source for the encoder, a tab, and a target for the decoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np

from galton_model.errors import Field, Mistake
from galton_model.network.config import Config
from galton_model.network.ops import softmax
from galton_model.network.passes import Trace
from galton_model.network.predictor import Predictor
from galton_model.network.scoring import Batch
from galton_model.network.transformer import forward
from galton_model.tasks.task import Evaluation, Task
from galton_model.text.alphabet import Alphabet, Tokens
from galton_model.text.cleaning import tidy
from galton_model.text.counts import Floats
from galton_model.text.pairs import as_lines, columns, read_pairs
from galton_model.text.pieces import PADDING, Pieces
from galton_model.text.reading import Reading, ReadOptions, read_as_written

_size = partial(Config, heads=4, context=64, grams=0, positions="sinusoidal", architecture="encoder-decoder")


class Translate(Task):
    name = "translate"
    does = "translates"
    command = "translate"
    architecture = "encoder-decoder"
    by_lines = True
    learning_rate = 0.5
    sizes: ClassVar = {0: _size(layers=2, width=64), 10_000_000: _size(layers=3, width=128)}

    def read(self, paths: Sequence[Path], options: ReadOptions) -> Reading:
        _require_both_columns(options)
        return read_pairs(paths)

    def parse(self, text: str) -> str:
        return as_lines(columns(tidy(text)))

    def examples(self, tokens: Tokens, alphabet: Alphabet) -> Pieces:
        """Make each pair an example, which is scored on its target and the newline that ends it."""
        targets = np.flatnonzero(tokens == alphabet.token_of["\t"]).astype(np.int32) + 1
        return replace(Pieces.lines(tokens), firsts=targets)

    def distinct(self, examples: Pieces) -> Pieces:
        """The sources, so that all translations of one source are held out together."""
        return replace(examples, ends=examples.firsts)

    def fitted(self, config: Config, longest: int) -> Config:
        """Make the context hold the longest pair whole, with a quarter to spare unless its positions are learned."""
        if config.positions != "learned":
            return replace(config, context=max(config.context, longest * 5 // 4))
        if longest > config.context:
            raise Mistake(
                f"The longest pair has {longest} characters, so ", Field("context"), " must be at least that."
            )
        return config

    def batch(self, pieces: Pieces, random: np.random.Generator) -> Batch:
        """Give the encoder each line up to its tab, and start the decoder from the tab."""
        source = pieces.rows(pieces.starts + 1, pieces.firsts, PADDING)
        written = replace(pieces, starts=pieces.firsts - 1)
        return Batch(written.inputs(), written.targets(), source)

    def batch_of_rows(self, rows: Sequence[str], alphabet: Alphabet) -> Batch:
        return self.batch(self.examples(alphabet.encode("\n".join(rows) + "\n"), alphabet), np.random.default_rng(0))

    def as_text(self, pieces: Pieces, alphabet: Alphabet, longest: int) -> tuple[str, ...]:
        """Decode whole pairs, however long."""
        spans = zip(pieces.starts + 1, pieces.ends - 1, strict=True)
        return tuple(alphabet.decode(pieces.tokens[start:end]) for start, end in spans)

    def inputs(self, text: str) -> tuple[str, str]:
        tab = text.index("\t")
        return text[tab:], text[: tab + 1]

    def read_test(self, file: Path, options: ReadOptions, alphabet: Alphabet, config: Config) -> Reading:
        _require_both_columns(options)
        pairs = [(alphabet.nearest(source), target) for source, target in columns(read_as_written(file), str(file))]
        longest = max((len(f"{source}\t{target}\n") for source, target in pairs), default=0)
        if longest > config.context:
            raise Mistake(f"{file} has a pair of {longest} characters, and this model holds {config.context}.")
        return Reading(as_lines(pairs))

    def evaluate(self, model: Predictor, text: str, pieces: Pieces, gpt: Callable[[], Predictor]) -> Evaluation:
        """Find the share of lines that greedy writing gets exactly right.

        It does so where each token is the likeliest after the right ones before it, so nothing need be written.
        """
        targets = (line.partition("\t")[2] for line in text.split("\n")[:-1])
        writable = np.array([not model.alphabet.unknown(target) for target in targets])
        metrics = self.score(model.transformer, pieces[writable] if writable.any() else pieces)
        exact = metrics.exact * float(writable.mean())
        return Evaluation(metrics, {"accuracy": exact}, f"{exact:.2%} of lines exactly right")


def _require_both_columns(options: ReadOptions) -> None:
    for name in ("column", "speaker"):
        if getattr(options, name) is not None:
            raise Mistake(Field(name), " doesn't apply to a translator, which reads two columns.")


def predict_translation(model: Predictor, text: str) -> tuple[Floats, Floats]:
    """For a source, a tab and the translation so far: what comes next, and the mean attention to each source token."""
    written, source = Translate().inputs(text)
    trace = Trace()
    logits = forward(model.transformer, model.tokens([written]), model.tokens([source]), trace=trace)
    patterns = np.stack(trace.activations["cross_pattern"])  # (layers, heads, written, source)
    return softmax(logits[0, -1]), patterns[:, :, -1].mean((0, 1), dtype=np.float64)
