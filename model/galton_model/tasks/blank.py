"""An encoder's task: restore hidden tokens from both sides."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from galton_model.network.config import Config
from galton_model.network.ops import softmax
from galton_model.network.predictor import Predictor
from galton_model.network.scoring import Batch, Metrics, score
from galton_model.network.transformer import Transformer, forward
from galton_model.tasks.task import Evaluation, Task
from galton_model.text.alphabet import Tokens
from galton_model.text.counts import Floats
from galton_model.text.pieces import BLANK, NO_TARGET, PADDING, Indices, Pieces

MOST_BLANKS = 5000  # that `evaluate` hides; each takes a pass of its own


class FillBlanks(Task):
    name, does, command, architecture = "blank", "fills in blanks", "fill", "encoder"
    target_share = 0.14  # on average: some pieces get a single blank, and some many
    sizes: ClassVar = {  # the context is short, since a blank is filled mostly from its neighbours
        0: Config(layers=2, heads=2, width=64, context=64, grams=12288, architecture="encoder"),
        5_000_000: Config(layers=3, heads=2, width=96, context=64, grams=12288, architecture="encoder"),
        12_000_000: Config(layers=4, heads=2, width=128, context=64, grams=12288, architecture="encoder"),
        100_000_000: Config(layers=5, heads=3, width=192, context=64, grams=12288, architecture="encoder"),
    }

    def batch(self, pieces: Pieces, random: np.random.Generator) -> Batch:
        """Some tokens are hidden, at least one in each piece, and they are the targets."""
        targets = pieces.targets()
        draws = np.where(targets == NO_TARGET, 1, random.random(targets.shape))
        shares = self.target_share * random.uniform(0.3, 1.7, (len(pieces), 1))
        hidden = draws <= np.maximum(shares, draws.min(1, keepdims=True))
        text = pieces.rows(pieces.starts + 1, pieces.ends, PADDING)
        return Batch(np.where(hidden, BLANK, text), np.where(hidden, targets, NO_TARGET))

    def evaluate(self, model: Predictor, text: str, pieces: Pieces, gpt: Callable[[], Predictor]) -> Evaluation:
        """Single blanks, and the share of the same ones that a GPT guesses from the left."""
        tokens, count, baseline = pieces.tokens, len(pieces.tokens) - 1, gpt()
        blanks = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_BLANKS), replace=False) + 1)
        metrics = _score_blanks(model.transformer, tokens, blanks.astype(np.int32))
        theirs = np.array([baseline.alphabet.token_of.get(c, -1) for c in model.alphabet.characters], np.int16)[tokens]
        known = blanks[theirs[blanks] >= 0].astype(np.int32)
        guessed = _score_guesses(baseline.transformer, theirs.clip(min=0), known).accuracy if len(known) else 0
        guessed *= len(known) / len(blanks)
        in_words = f"{metrics.accuracy:.1%} of single blanks right; from the left alone, a GPT gets {guessed:.1%}"
        return Evaluation(metrics, {"accuracy": metrics.accuracy, "gpt_accuracy": guessed}, in_words)


def predict_blanks(model: Predictor, blanks: Sequence[tuple[str, int]]) -> Floats:
    """The probabilities at one index in each of some texts of one length. Equal texts are read once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(text for text, _ in blanks))}
    logits = forward(model.transformer, model.tokens(list(rows)))
    return softmax(logits[[rows[text] for text, _ in blanks], [index for _, index in blanks]])


def _score_blanks(filler: Transformer, tokens: Tokens, blanks: Indices) -> Metrics:
    """Each of `blanks` is hidden on its own, in the middle of the context."""

    def batch(part: Pieces) -> Batch:
        text = part.rows(part.starts, part.ends, PADDING)
        hidden = part.starts[:, None] + np.arange(text.shape[1]) == part.firsts[:, None]
        return Batch(np.where(hidden, BLANK, text), np.where(hidden, text, NO_TARGET))

    context = filler.config.context
    ends = blanks + 1 + context // 2
    return score(filler, Pieces(tokens, (ends - context).clip(0), blanks, ends.clip(max=len(tokens))), batch)


def _score_guesses(gpt: Transformer, tokens: Tokens, blanks: Indices) -> Metrics:
    """Each of the sorted `blanks` is guessed from at least a quarter of a context. Neighbours share a pass."""
    wanted, lead = np.full_like(tokens, NO_TARGET), 1 + gpt.config.context // 4
    wanted[blanks] = tokens[blanks]
    groups = np.unique_all(blanks // (gpt.config.context + 1 - lead))
    firsts, lasts = blanks[groups.indices], blanks[groups.indices + groups.counts - 1]
    pieces = Pieces(tokens, (firsts - lead).clip(0), firsts, lasts + 1)
    return score(gpt, pieces, lambda part: Batch(part.inputs(), replace(part, tokens=wanted).targets()))
