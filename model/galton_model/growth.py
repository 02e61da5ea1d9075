"""Giving a trained model new characters."""

import unicodedata

import numpy as np
import torch
from torch import Tensor

from galton_model.alphabet import Alphabet
from galton_model.counts import Floats
from galton_model.model import Model

_PLAIN_FORMS = str.maketrans("‘’“”„«»–—\t", '\'\'"""""-- ')


def grown_weights(model: Model, alphabet: Alphabet, letters: Floats) -> dict[str, Tensor]:
    """The model's weights with a row for each new character of `alphabet`; `letters` counts them in the new text.

    A new character starts near the known one that it is most like, which is far closer than a random start.
    """
    kin = _kin(model, alphabet, letters)
    table, output = model.weights["embedding.table"], model.weights["output"]
    blurred = table[kin].float().lerp(torch.randn(len(kin), table.shape[1]) * table.float().std(), 0.3)
    return model.weights | {"embedding.table": torch.cat([table, blurred]), "output": torch.cat([output, output[kin]])}


def _kin(model: Model, alphabet: Alphabet, letters: Floats) -> list[int]:
    """For each new character, its plain form (é to e, ’ to '), or else a known one that is about as common."""
    known = model.card.alphabet
    by_rank = np.argsort(-model.card.counts.letters, kind="stable")
    ranks = np.argsort(np.argsort(-letters, kind="stable"))
    kin = []
    for character, rank in zip(alphabet.characters[len(known) :], ranks[len(known) :], strict=True):
        plain = unicodedata.normalize("NFKD", character.translate(_PLAIN_FORMS))[0]
        kin.append(known.numbers.get(plain, int(by_rank[min(rank, len(known) - 1)])))
    return kin
