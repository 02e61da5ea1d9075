"""The few operations in which numpy and torch differ. These are numpy's; `training/torch_ops.py` has torch's.

Writing calls each of them dozens of times for a character, on a single vector, so they avoid numpy's slower paths.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = Any  # an ndarray or a Tensor
type Floats32 = NDArray[np.float32]
type TokenRows = NDArray[np.int64]  # (batch, time)

EPSILON = 1e-5  # added to a variance, which may be zero


class Ops:
    """The operations in numpy. Shapes are named as in transformer.py."""

    releases_gil = True  # so that batches gain from running in threads; torch spreads each over the cores itself

    def array(self, values: NDArray[Any]) -> Array:
        """A constant, in the weights' precision and on their device."""
        return values.astype(np.float32, copy=False)

    def to_numpy(self, x: Array) -> Floats32:
        return np.asarray(x)

    def lookup(self, table: Array, rows: TokenRows) -> Array:
        """Replace each number in `rows` with that row of the table."""
        return table.take(rows, axis=0)

    def linear(self, x: Array, matrix: Array) -> Array:
        """Multiply (b, t, inputs) by (outputs, inputs). It is one product, since numpy would loop over the batch."""
        if len(x) == 1:
            return x[0].dot(matrix.T)[None]
        return (x.reshape(-1, x.shape[-1]) @ matrix.T).reshape(*x.shape[:-1], -1)

    def norm(self, x: Array) -> Array:
        """Layer norm: each vector is shifted to a mean of 0 and scaled to a variance of 1."""
        width = x.shape[-1]
        if x.size == width:  # a single vector, as in writing
            x = x - x.ravel().dot(_averaging(width))
            flat = x.ravel()
            variance = float(flat.dot(flat)) / width
            x *= (variance + EPSILON) ** -0.5
            return x
        x = x - np.vecdot(x, _averaging(width))[..., None]
        variances = np.vecdot(x, x) / width
        x *= ((variances + EPSILON) ** -0.5)[..., None]
        return x

    def attention_weights(self, queries: Array, keys: Array, scale: float, mask: Array | None) -> Array:
        """softmax(queries · keys × scale + mask), from (n, t, d) and (n, s, d) to (n, t, s)."""
        scores = (queries * scale) @ keys.mT
        if mask is not None:
            scores += mask
        scores -= np.maximum.reduce(scores, -1, keepdims=True)
        np.exp(scores, out=scores)
        scores /= np.add.reduce(scores, -1, keepdims=True)
        return scores

    def relu(self, x: Array) -> Array:
        """Set the negative numbers to zero, in place."""
        return np.maximum(x, _ZERO, out=x)

    def lerp(self, start: Array, end: Array, share: Array) -> Array:
        """Go a share of the way from `start` to `end`."""
        mixed = end - start
        mixed *= share
        mixed += start
        return mixed

    def rotate(self, x: Array, cos: Array, sin: Array) -> Array:
        """Turn each channel of the first half together with its partner in the second. `sin` carries the signs."""
        half = x.shape[-1] // 2
        partners = np.concatenate((x[..., half:], x[..., :half]), -1)
        partners *= sin
        partners += x * cos
        return partners

    def shift(self, x: Array, steps: int) -> Array:
        """Move (b, t, w) one step later in time, or with -1 earlier. Zeros fill the gap."""
        gap = np.zeros_like(x[:, :1])
        return np.concatenate((gap, x[:, :-1]) if steps > 0 else (x[:, 1:], gap), 1)

    def permute(self, x: Array, *axes: int) -> Array:
        return x.transpose(axes)

    def split(self, x: Array, count: int) -> Sequence[Array]:
        """Part the first `count` along the first axis from the rest."""
        return x[:count], x[count:]


NUMPY = Ops()
_ZERO = np.zeros((), np.float32)


@cache
def _averaging(width: int) -> Floats32:
    return np.full(width, 1 / width, np.float32)


def softmax(logits: NDArray[np.floating]) -> NDArray[np.float64]:
    """Make scores into chances: (..., v) logits to probabilities.

    It works in double precision, so that they add up to 1 as exactly as the pegs need.
    """
    probs: NDArray[np.float64] = np.exp(logits - np.maximum.reduce(logits, -1, keepdims=True), dtype=np.float64)
    probs /= np.add.reduce(probs, -1, keepdims=True)
    return probs
