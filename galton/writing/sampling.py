"""Temperature, top-k and top-p: three ways to trust the likely characters more."""

import numpy as np

from galton.board.pegs import Floats

COLDEST = 1e-6  # any lower temperature is greedy


def apply_sampling(probs: Floats, temperature: float, top_k: int, top_p: float) -> Floats:
    """Reshape each row of `probs`, in that order. The likeliest character always survives."""
    if temperature < COLDEST:
        temperature, top_k = 1, 1
    weights: Floats = (probs / probs.max(-1, keepdims=True)) ** (1 / temperature)
    if top_k or top_p < 1:
        order = np.argsort(-weights, axis=-1, kind="stable")
        ranked = np.take_along_axis(weights, order, -1)
        ranked[..., top_k or ranked.shape[-1] :] = 0
        if top_p < 1:
            so_far = ranked.cumsum(-1)
            ranked[..., 1:] *= so_far[..., :-1] < top_p * so_far[..., -1:]
        np.put_along_axis(weights, order, ranked, -1)
    weights /= weights.sum(-1, keepdims=True)
    return weights
