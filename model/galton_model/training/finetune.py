"""Carrying a trained model over to a new text."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from galton_model.checkpoint import Checkpoint
from galton_model.network.ops import Floats32
from galton_model.network.parameters import parameters
from galton_model.text.alphabet import Alphabet, plain_form
from galton_model.text.counts import Floats
from galton_model.text.pieces import Pieces

EXCERPTS = 8
EXCERPT = 192  # characters
ITEMS = 48  # of a list, in place of the excerpts
UNKNOWN_LOSS = 8.0  # nats, for a character that the model has never seen
DEFAULT_RELATIVE_LOSS = 0.6
COPY_NOISE = 0.3  # the share of a new character's embedding that is random, so that it can be told from its source
NEW_SIGN_SHARE = 0.02  # of the probability that a new sign would otherwise start with


def relative_loss(model: Checkpoint, text: str, *, as_list: bool = False) -> float:
    """The model's loss on a few excerpts, as a share of what knowing only their letters' frequencies would give.

    A list's items are each read alone, as in training. Read in a row, a sorted list of names would seem familiar.
    """
    if not model.card.task.writes_freely:  # a loss on blanks or translations can't be compared with that
        return DEFAULT_RELATIVE_LOSS
    excerpts = _some_items(text) if as_list else _some_passages(text)
    tokens = model.card.alphabet.encode(model.card.alphabet.nearest(excerpts))
    pieces = Pieces.lines(tokens) if as_list else Pieces.consecutive(tokens, EXCERPT)
    known = pieces.characters
    nats = UNKNOWN_LOSS * (len(excerpts) - known)
    if known:
        nats += model.card.task.score(model.transformer, pieces).loss * known
    counts = np.array(list(Counter(excerpts).values()))
    nats_by_frequency = -counts @ np.log(counts / len(excerpts))
    return float(nats / max(1, nats_by_frequency))


def _some_passages(text: str) -> str:
    stride = max(EXCERPT, len(text) // EXCERPTS)
    passages = "".join(text[start : start + EXCERPT] for start in range(0, len(text), stride))
    return re.sub(r"(?<=\s)[^\S\n]+", "", passages)  # indentation surprises a base, but is learned in a few steps


def _some_items(text: str) -> str:
    """Different lines from all over a list, each with its newline."""
    items = []
    for place in range(0, len(text), max(1, len(text) // ITEMS)):
        start = text.rfind("\n", 0, place) + 1
        item, _, _ = text[start : start + EXCERPT].partition("\n")
        items.append(item.strip())
    return "".join(f"{item}\n" for item in dict.fromkeys(items) if item)


def grown_weights(model: Checkpoint, alphabet: Alphabet, letters: Floats) -> dict[str, Floats32]:
    """The model's weights with a row for each new character of `alphabet`; `letters` counts them in the new text.

    A new character's rows start as copies of a known one's, which is far closer than a random start. The two then
    share the known one's probability by their counts in the text, so that one é in a diary doesn't spoil every e.
    """
    weights = {name: array.astype(np.float32) for name, array in model.weights.items()}
    known = len(model.card.alphabet)
    sources = np.append(np.arange(known), _rows_to_copy(model, alphabet, letters)).astype(int)
    random = np.random.default_rng(0)
    for parameter in parameters(model.card.config, known):
        if parameter.per_token:
            rows = weights[parameter.name][sources]
            if parameter.group == "embedding":
                noise = random.normal(0, rows.std(), rows[known:].shape)
                rows[known:] += COPY_NOISE * (noise - rows[known:])
            weights[parameter.name] = rows
    weights["bias"] += np.log(_shares_of_sources(alphabet, known, sources, letters))
    return weights


def _shares_of_sources(alphabet: Alphabet, known: int, sources: NDArray[np.int_], letters: Floats) -> Floats:
    """The share that each character gets of its source's probability. The first `known` are their own sources."""
    claims = (letters + 0.5) ** 2  # squared, so that the rarer one is written only where training asks for it
    shares: Floats = claims / np.bincount(sources, claims)[sources]
    # A known character gives up probability to its own accented forms, but not to a copy from another script.
    respelled = {plain_form(character) for character in alphabet.characters[known:]}
    for token, character in enumerate(alphabet.characters[:known]):
        if character not in respelled:
            shares[token] = 1
    # A new sign starts out unlikely if its source is in the text too, or an emoji would open words in a T's place.
    for token, character in enumerate(alphabet.characters[known:], known):
        is_sign = not character.isalpha() and plain_form(character) == character
        if is_sign and letters[sources[token]]:
            shares[token] *= NEW_SIGN_SHARE
    return shares


def absence_bias(base: Checkpoint, letters: Floats) -> Floats:
    """A bias against each character that the text lacks though the base expected many.

    Without it, German could drift into Russian.
    """
    new = len(letters) - len(base.card.alphabet)
    expected = np.pad(base.card.counts.anywhere, (0, new)) * letters.sum()
    bias: Floats = -np.log1p(np.where(letters == 0, expected, 0))
    return bias


def _rows_to_copy(model: Checkpoint, alphabet: Alphabet, letters: Floats) -> list[int]:
    """For each new character, its plain form (é to e, ’ to '), or else a known one that is about as common."""
    known = model.card.alphabet
    by_rank = np.argsort(-model.card.counts.letters, kind="stable")
    ranks = np.argsort(np.argsort(-letters, kind="stable"))
    rows = []
    for token, character in enumerate(alphabet.characters[len(known) :], len(known)):
        as_common = int(by_rank[min(ranks[token], len(known) - 1)])
        rows.append(known.token_of.get(plain_form(character), as_common))
    return rows
