"""Carrying a trained model over to a new text."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor

from galton_model.alphabet import Alphabet, plain_form
from galton_model.counts import Floats
from galton_model.model import Model
from galton_model.pieces import Pieces
from galton_model.scoring import score

EXCERPTS, EXCERPT = 8, 192
UNKNOWN_LOSS = 8.0  # nats, for a character that the model has never seen


def strangeness(model: Model, text: str) -> float:
    """The model's loss on a few excerpts, as a share of what knowing only their letters' frequencies would give."""
    if model.card.config.task != "next":  # their losses are of another kind, so take the middle
        return 0.6
    stride = max(EXCERPT, len(text) // EXCERPTS)
    excerpts = "".join(text[start : start + EXCERPT] for start in range(0, len(text), stride))
    ids = model.card.alphabet.encode("".join(map(plain_form, excerpts)))
    known = len(ids) - 1
    nats = score(model.transformer, Pieces.consecutive(ids, EXCERPT)).loss * known if known else 0
    counts = np.array([*Counter(excerpts).values()])
    return float((nats + UNKNOWN_LOSS * (len(excerpts) - known)) / max(1, -counts @ np.log(counts / len(excerpts))))


def grown_weights(model: Model, alphabet: Alphabet, letters: Floats) -> dict[str, Tensor]:
    """The model's weights with a row for each new character of `alphabet`; `letters` counts them in the new text.

    A new character starts near the known one that it is most like, which is far closer than a random start. The two
    then share the known one's chance by their counts in the text, so that one é in a diary doesn't spoil every e.
    """
    weights, known = model.weights, len(model.card.alphabet)
    kin = np.append(np.arange(known), _kin(model, alphabet, letters)).astype(int)
    grown = {name: rows.float()[kin] for name, rows in weights.items() if name.endswith(("table", "output", "bias"))}
    generator = torch.Generator().manual_seed(0)
    for table in (rows for name, rows in grown.items() if name.endswith("table")):
        table[known:].lerp_(torch.randn(table[known:].shape, generator=generator) * table.std(), 0.3)
    claims = (letters + 0.5) ** 2  # squared, so that the rarer one is written only where training asks for it
    shares = claims / np.bincount(kin, claims)[kin]
    respelled = {plain_form(character) for character in alphabet.characters[known:]}
    shares[:known][[character not in respelled for character in alphabet.characters[:known]]] = 1  # Ж leaves k alone
    grown["bias"] += torch.from_numpy(np.log(shares))
    return weights | grown


def _kin(model: Model, alphabet: Alphabet, letters: Floats) -> list[int]:
    """For each new character, its plain form (é to e, ’ to '), or else a known one that is about as common."""
    known = model.card.alphabet
    by_rank = np.argsort(-model.card.counts.letters, kind="stable")
    ranks = np.argsort(np.argsort(-letters, kind="stable"))
    kin = []
    for character, rank in zip(alphabet.characters[len(known) :], ranks[len(known) :], strict=True):
        kin.append(known.numbers.get(plain_form(character), int(by_rank[min(rank, len(known) - 1)])))
    return kin
