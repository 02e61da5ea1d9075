"""Which model reads a text, when the user names none."""

from dataclasses import replace

import numpy as np

from galton import model_store
from galton.writing.options import Options
from galton.writing.writer import can_read
from galton_model.card import Card
from galton_model.model import Model
from galton_model.network.config import Config
from galton_model.tasks import TASKS
from galton_model.text.alphabet import Alphabet
from galton_model.text.counts import Counts
from galton_model.training.finetune import relative_loss

COUNTED = "counted"  # in place of a fingerprint, which would be a quick hash of the text
NOTICE = (
    "No bundled model reads this script, so the odds are counted from the text's own pairs of characters. "
    "For a GPT's odds, train one on the language: galton train FILE"
)
SAMPLE = 400  # characters that the models are compared on


def model_for(text: str) -> Model:
    """The bundled base that is least surprised by it. If none knows its letters, the text's own counts."""
    middle = text[max(0, len(text) - SAMPLE) // 2 :][:SAMPLE]
    able = [model for model in map(model_store.load_bundled, model_store.BASES) if can_read(model.card.alphabet, text)]
    if not able:
        return counted_model(text)
    return (
        able[0] if len(able) == 1 or not middle.strip() else min(able, key=lambda model: relative_loss(model, middle))
    )


def options_for(model: Model, options: Options) -> Options:
    """A counted model has no GPT, so its pairs stand in."""
    return replace(options, mode="pairs") if model.fingerprint == COUNTED and options.mode == "gpt" else options


def counted_model(text: str) -> Model:
    """It has no weights, so it serves every mode but the GPT."""
    alphabet = Alphabet().grown(text + " ")
    counts = Counts.of(tokens := alphabet.encode(text), np.ones(len(tokens), bool), len(alphabet))
    card = Card(TASKS["next"], Config(1, 1, 8, 256, 0), alphabet, counts, counts, None, False, 0, 0)
    return Model(card, {}, None, COUNTED)
