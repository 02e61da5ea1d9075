"""Every weight of a transformer: its name in a checkpoint, its shape, how it starts, and how it is optimised."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from galton_model.network.config import Config
from galton_model.network.ops import Floats32

WIDENING = 4  # the feed-forward layer is this many times as wide as the residual stream
LARGEST_SHIFT = 0.8  # a token shift's shares start out spread from 0 to this

type Group = Literal["embedding", "ngram", "matrix", "norm", "output", "bias"]  # the optimiser has a rule for each
type Init = Literal["zeros", "ones", "ramp", "normal", "uniform", "residual"]


class Parameter(NamedTuple):
    name: str
    shape: tuple[int, ...]  # a matrix is (outputs, inputs)
    group: Group
    init: Init
    per_token: bool = False  # it has a row for each token, and so grows with the vocabulary


def parameters(config: Config, vocabulary: int) -> list[Parameter]:
    """List the weights of a transformer of this shape."""
    declared = list(_stack(config, vocabulary))
    if config.encoder:
        declared += [p._replace(name=f"encoder.{p.name}") for p in _stack(config.encoder, vocabulary)]
    if not config.tied:
        declared.append(Parameter("output", (vocabulary, config.width), "output", "residual", per_token=True))
    return [*declared, Parameter("bias", (vocabulary,), "bias", "zeros", per_token=True)]


def _stack(config: Config, vocabulary: int) -> Iterator[Parameter]:
    width = config.width
    yield Parameter("embedding.table", (vocabulary, width), "embedding", "normal", per_token=True)
    if config.grams:
        yield Parameter("embedding.grams", (config.grams, width // 2), "ngram", "zeros")
    if not config.causal:
        yield Parameter("embedding.blank", (1, width), "embedding", "normal")
    if config.positions == "learned":
        yield Parameter("positions.places", (config.context, width), "embedding", "normal")
    attentions = ("attention", "cross_attention") if config.encoder else ("attention",)
    for layer in range(config.layers):
        block = f"blocks.{layer}"
        for norm in ("before_attention", "before_feed_forward"):
            if config.plain:
                yield Parameter(f"{block}.{norm}.gain", (width,), "norm", "ones")
                yield Parameter(f"{block}.{norm}.offset", (width,), "norm", "zeros")
            else:
                yield Parameter(f"{block}.{norm}.share", (width,), "norm", "ramp")
        for attention in attentions:
            yield Parameter(f"{block}.{attention}.project", (3 * width, width), "matrix", "uniform")
            yield Parameter(f"{block}.{attention}.merge", (width, width), "matrix", "residual")
        yield Parameter(f"{block}.feed_forward.widen", (WIDENING * width, width), "matrix", "uniform")
        yield Parameter(f"{block}.feed_forward.narrow", (width, WIDENING * width), "matrix", "residual")


def init_weights(
    config: Config, vocabulary: int, random: np.random.Generator, *, zero_residuals: bool
) -> dict[str, Floats32]:
    """Draw the weights of a new model.

    With `zero_residuals`, the blocks and the output start by adding nothing, which makes training faster.
    """

    def draw(shape: tuple[int, ...], init: Init) -> np.typing.NDArray[np.float64]:
        if init == "zeros" or (init == "residual" and zero_residuals):
            return np.zeros(shape)
        if init == "ones":
            return np.ones(shape)
        if init == "ramp":
            return np.linspace(0, LARGEST_SHIFT, shape[0])
        if init == "normal":
            return random.standard_normal(shape)
        bound = shape[1] ** -0.5
        return random.uniform(-bound, bound, shape)

    return {p.name: draw(p.shape, p.init).astype(np.float32) for p in parameters(config, vocabulary)}
