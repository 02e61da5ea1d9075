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
from galton_model.text.alphabet import Alphabet, Tokens
from galton_model.text.counts import Floats
from galton_model.text.pieces import BLANK, NO_TARGET, PADDING, Indices, Pieces

MOST_BLANKS = 5000  # that `evaluate` hides; each takes a pass of its own
SPREAD = 0.3, 1.7  # the least and the most of `target_share` that a piece has hidden
UNKNOWN = -1  # the GPT's token for a character that only the filler knows


class FillBlanks(Task):
    name = "blank"
    does = "fills in blanks"
    command = "fill"
    architecture = "encoder"
    target_share = 0.14  # on average: some pieces get a single blank, and some many
    sizes: ClassVar = {  # the context is short, since a blank is filled mostly from its neighbours
        0: Config(layers=2, heads=2, width=64, context=64, grams=12288, architecture="encoder"),
        5_000_000: Config(layers=3, heads=2, width=96, context=64, grams=12288, architecture="encoder"),
        12_000_000: Config(layers=4, heads=2, width=128, context=64, grams=12288, architecture="encoder"),
        100_000_000: Config(layers=5, heads=3, width=192, context=64, grams=12288, architecture="encoder"),
    }

    def batch(self, pieces: Pieces, random: np.random.Generator) -> Batch:
        """Hide some tokens, at least one in each piece, and make them the targets."""
        targets = pieces.targets()
        draws = np.where(targets == NO_TARGET, 1, random.random(targets.shape))
        shares = self.target_share * random.uniform(*SPREAD, (len(pieces), 1))
        hidden = draws <= np.maximum(shares, draws.min(1, keepdims=True))
        text = pieces.rows(pieces.starts + 1, pieces.ends, PADDING)
        return Batch(np.where(hidden, BLANK, text), np.where(hidden, targets, NO_TARGET))

    def evaluate(self, model: Predictor, text: str, pieces: Pieces, gpt: Callable[[], Predictor]) -> Evaluation:
        """Score single blanks, and find the share of the same ones that a GPT guesses from the left."""
        count = len(pieces.tokens) - 1  # without the opening newline
        chosen = np.random.default_rng(0).choice(count, min(count, MOST_BLANKS), replace=False)
        blanks = np.sort(chosen + 1).astype(np.int32)
        metrics = _score_blanks(model.transformer, pieces.tokens, blanks)
        guessed = _share_guessed(gpt(), model.alphabet, pieces.tokens, blanks)
        in_words = f"{metrics.accuracy:.1%} of single blanks right; from the left alone, a GPT gets {guessed:.1%}"
        return Evaluation(metrics, {"accuracy": metrics.accuracy, "gpt_accuracy": guessed}, in_words)


def predict_blanks(model: Predictor, blanks: Sequence[tuple[str, int]]) -> Floats:
    """The probabilities at one index in each of some texts of one length. Equal texts are read once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(text for text, _ in blanks))}
    logits = forward(model.transformer, model.tokens(list(rows)))
    return softmax(logits[[rows[text] for text, _ in blanks], [index for _, index in blanks]])


def _score_blanks(filler: Transformer, tokens: Tokens, blanks: Indices) -> Metrics:
    """Score a filler with each of `blanks` hidden on its own, in the middle of the context."""

    def batch(part: Pieces) -> Batch:
        text = part.rows(part.starts, part.ends, PADDING)
        hidden = part.starts[:, None] + np.arange(text.shape[1]) == part.firsts[:, None]
        return Batch(np.where(hidden, BLANK, text), np.where(hidden, text, NO_TARGET))

    context = filler.config.context
    ends = blanks + 1 + context // 2
    return score(filler, Pieces(tokens, (ends - context).clip(0), blanks, ends.clip(max=len(tokens))), batch)


def _share_guessed(gpt: Predictor, alphabet: Alphabet, tokens: Tokens, blanks: Indices) -> float:
    """The share of `blanks` that a GPT gets right. The `tokens` are of `alphabet`, which needn't be the GPT's."""
    to_gpt = np.array([gpt.alphabet.token_of.get(character, UNKNOWN) for character in alphabet.characters], np.int16)
    gpt_tokens = to_gpt[tokens]
    known = blanks[gpt_tokens[blanks] != UNKNOWN]
    if not len(known):
        return 0.0
    accuracy = _score_guesses(gpt.transformer, gpt_tokens.clip(min=0), known).accuracy
    return accuracy * (len(known) / len(blanks))


def _score_guesses(gpt: Transformer, tokens: Tokens, blanks: Indices) -> Metrics:
    """Score a GPT on each of the sorted `blanks`, after at least a quarter of a context. Neighbours share a pass."""
    wanted = np.full_like(tokens, NO_TARGET)
    wanted[blanks] = tokens[blanks]
    lead = 1 + gpt.config.context // 4
    groups = np.unique_all(blanks // (gpt.config.context + 1 - lead))
    firsts = blanks[groups.indices]
    lasts = blanks[groups.indices + groups.counts - 1]
    pieces = Pieces(tokens, (firsts - lead).clip(0), firsts, lasts + 1)
    return score(gpt, pieces, lambda part: Batch(part.inputs(), replace(part, tokens=wanted).targets()))
