"""The five ways to set the pegs. Each is only a function from the texts so far to the chance of each character."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from galton.board.bins import Bins
from galton.board.pegs import Floats
from galton_model.card import Card
from galton_model.text.counts import Counts

type Predict = Callable[[Sequence[str]], Floats]  # one row for each text


@dataclass(frozen=True)
class ModeInputs:
    """What a mode may draw on."""

    card: Card
    bins: Bins
    bias: float = 0.5
    gpt: Predict | None = None  # not needed to score a text by its counts


@dataclass(frozen=True)
class Mode:
    title: str
    caption: str
    predict: Callable[[ModeInputs, Sequence[str]], Floats]
    loss: Callable[[ModeInputs, Counts], float] | None  # on a text, where its counts are enough to tell
    tempered: bool = True  # whether temperature, top-k and top-p apply
    recalls: int = 0  # how many of the last characters to quote as what it is reacting to


def binomial(bins: int, bias: float) -> Floats:
    """Where balls land when every peg sends them right with chance `bias`."""
    rows = bins - 1
    return np.array([math.comb(rows, k) * bias**k * (1 - bias) ** (rows - k) for k in range(bins)])


def _random(inputs: ModeInputs) -> Floats:
    return inputs.bins.spread(np.full(len(inputs.bins), 1 / len(inputs.bins)))


def _bell(inputs: ModeInputs) -> Floats:
    return inputs.bins.spread(binomial(len(inputs.bins), inputs.bias))


def _letters(inputs: ModeInputs) -> Floats:
    return inputs.card.counts.anywhere


def _pairs(inputs: ModeInputs, texts: Sequence[str]) -> Floats:
    token_of = inputs.card.alphabet.token_of
    return np.stack([inputs.card.counts.after(token_of[text[-1]]) for text in texts])


def _gpt(inputs: ModeInputs, texts: Sequence[str]) -> Floats:
    assert inputs.gpt
    return inputs.gpt(texts)


def _unchanging(title: str, caption: str, probs: Callable[[ModeInputs], Floats], *, tempered: bool) -> Mode:
    """A mode that takes no notice of the text so far."""
    return Mode(
        title,
        caption,
        predict=lambda inputs, texts: np.tile(probs(inputs), (len(texts), 1)),
        loss=lambda inputs, text: text.loss(probs(inputs)),
        tempered=tempered,
    )


MODES = {
    "random": _unchanging("Random", "Every bin is as likely as the next.", _random, tempered=False),
    "bell": _unchanging("Bell", "Every peg has the same odds, so balls crowd together.", _bell, tempered=False),
    "letters": _unchanging("Letters", "The pegs know how common each character is.", _letters, tempered=True),
    "pairs": Mode(
        "Pairs",
        "The pegs know what follows the last character.",
        _pairs,
        lambda inputs, text: text.pair_loss(inputs.card.counts),
        recalls=1,
    ),
    "gpt": Mode("GPT", "A GPT reads the text so far and tilts every peg.", _gpt, loss=None, recalls=16),
}


@lru_cache(maxsize=2)
def mode_losses(card: Card, bins: Bins) -> dict[str, float]:
    """Each mode's loss on the model's held-out text, or nothing if none was held out."""
    if card.loss is None:
        return {}
    inputs = ModeInputs(card, bins)
    return {name: mode.loss(inputs, card.held_out) if mode.loss else card.loss for name, mode in MODES.items()}
