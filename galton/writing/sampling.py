"""From a model's probabilities to the board's: temperature, top-k, top-p, and the user's own scales and bans."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from galton.board.pegs import Floats
from galton_model.errors import Mistake
from galton_model.text.alphabet import plain_form
from galton_model.text.cleaning import tidy

COLDEST = 1e-6  # any lower temperature is greedy


def apply_sampling(probs: Floats, temperature: float, top_k: int, top_p: float, scales: Floats | None = None) -> Floats:
    """Reshape each row of `probs`. The likeliest character that isn't banned always survives.

    `scales` multiplies each character's probability after the temperature, and 0 bans it.
    """
    if temperature < COLDEST:
        temperature = 1
        top_k = 1
    if scales is not None:
        probs = np.where(scales > 0, probs + 1e-300, 0)  # something is left even if all the probability was banned
    weights: Floats = (probs / probs.max(-1, keepdims=True)) ** (1 / temperature)
    if scales is not None:
        weights *= scales
    if top_k or top_p < 1:
        _cut_tail(weights, top_k, top_p)
    weights /= weights.sum(-1, keepdims=True)
    return weights


def _cut_tail(weights: Floats, top_k: int, top_p: float) -> None:
    """Zero all but the `top_k` largest weights of each row, and then those beyond the first `top_p` of what is left."""
    order = np.argsort(-weights, axis=-1, kind="stable")
    ranked = np.take_along_axis(weights, order, -1)
    if top_k:
        ranked[..., top_k:] = 0
    if top_p < 1:
        so_far = ranked.cumsum(-1)
        had_enough = so_far[..., :-1] >= top_p * so_far[..., -1:]
        ranked[..., 1:][had_enough] = 0
    np.put_along_axis(weights, order, ranked, -1)


def scales_of(characters: str, ban: str, scales: Mapping[str, float]) -> Floats | None:
    """The factor for each character of an alphabet, or None if all are 1."""
    if not (ban or any(len(key) == 1 for key in scales)):  # the longer ones are words
        return None
    factors = np.array([0.0 if is_banned(character, ban) else scales.get(character, 1.0) for character in characters])
    if not factors.any():
        raise Mistake("That would ban every character that this model knows.")
    return factors


def is_banned(character: str, ban: str) -> bool:
    """Whether a ban covers a character. Banning e also bans E and é."""
    banned = _lower_case(ban)
    plain = plain_form(character).lower() if character.isalpha() else character
    return character.lower() in banned or plain in banned


@lru_cache(maxsize=1)
def _lower_case(ban: str) -> set[str]:
    return {character.lower() for character in tidy(ban)}
