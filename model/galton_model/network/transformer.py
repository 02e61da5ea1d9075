"""The transformer: tokens in, and at each of them a logit for every token of the vocabulary.

Its `Config` makes it the fast GPT, the textbook GPT, the filler or the translator. It is written once,
over a few `Ops`, so that numpy can run it to write and torch to train. `parameters.py` lists the weights.

Shapes: b is the batch, t time, w the width, h the heads, d a head's width, and v the vocabulary.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from galton_model.network.config import Config
from galton_model.network.ops import NUMPY, Array, Ops, TokenRows
from galton_model.network.passes import Cache, Trace
from galton_model.text.pieces import BLANK, PADDING

Weights = Any  # nested namespaces, so that "blocks.0.attention.merge" is weights.blocks[0].attention.merge

SHARPNESS = 1.5  # normalised queries and keys need a firmer scale than 1/√d
HASH = 1_000_003  # a prime that scatters n-grams over their table
SLOWEST_TURN = 1000  # a pair of channels turns by between 1 and 1/this radians per token


class Transformer:
    """Weights, and the library that holds them."""

    def __init__(self, config: Config, weights: Mapping[str, Array], ops: Ops = NUMPY) -> None:
        self.config, self.weights, self.ops = config, _nested(weights), ops
        self.cos, self.sin, self.sinusoids, self.future = _constants(config, ops)
        self._named = weights

    def without_heads(self, heads: Collection[tuple[int, int]]) -> Transformer:
        """With each (layer, head) switched off: it still looks, but what it finds is multiplied by zero."""
        weights, width = dict(self._named), self.config.width // self.config.heads
        for layer, head in heads:
            merge = weights[f"blocks.{layer}.attention.merge"] = weights[f"blocks.{layer}.attention.merge"].copy()
            merge[:, head * width : (head + 1) * width] = 0
        return Transformer(self.config, weights, self.ops) if heads else self


@dataclass(slots=True)
class Pass:
    """What the blocks of one pass share."""

    config: Config
    ops: Ops
    cache: Cache | None
    trace: Trace | None
    dropout: Callable[[Array], Array]
    mask: Array | None = None  # added to the attention scores: -inf where a token may not look
    rope: tuple[Array, Array] | None = None  # each (t, d)
    present: Array | None = None  # in an encoder, (b, t, 1): 0 where there is only padding
    source: tuple[Array, Array] | None = None  # for cross-attention: the encoder's vectors, and their mask


def forward(
    net: Transformer,
    tokens: TokenRows,
    source: TokenRows | None = None,
    *,
    cache: Cache | None = None,
    trace: Trace | None = None,
    dropout: Callable[[Array], Array] = lambda x: x,
) -> Array:
    """(b, t) tokens to (b, t, v) logits. After its first use, a cache takes one token at a time."""
    run = Pass(net.config, net.ops, cache, trace, dropout)
    if source is not None and (encoder := net.config.encoder):
        encoding = Pass(encoder, net.ops, None, None, dropout)
        run.source = stack(net, net.weights.encoder, source, encoding), encoding.mask
    return unembed(net, stack(net, net.weights, tokens, run))


def encode(net: Transformer, tokens: TokenRows) -> Array:
    """(b, t) tokens to (b, t, w) vectors that know their context: everything but the output."""
    return stack(net, net.weights, tokens, Pass(net.config, net.ops, None, None, lambda x: x))


def stack(net: Transformer, weights: Weights, tokens: TokenRows, run: Pass) -> Array:
    """Embeddings, positions and the mask, and then block after block."""
    config, ops, start = run.config, run.ops, run.cache.length if run.cache else 0
    end = start + tokens.shape[1]
    x = embed(weights.embedding, tokens, run)
    if config.positions == "rotary":
        run.rope = net.cos[start:end], net.sin[start:end]
    else:
        x = x + (weights.positions.places if config.positions == "learned" else net.sinusoids)[start:end]
    if not config.causal:
        run.present = ops.array((tokens != PADDING)[..., None])
        run.mask = ops.array(np.where(tokens == PADDING, -np.inf, 0).repeat(config.heads, 0)[:, None])  # (b × h, 1, t)
    elif end - start > 1:
        run.mask = net.future[start:end, :end]
    for layer in range(config.layers):
        x = block(weights.blocks[layer], x, run)
    if run.cache:
        run.cache.advance(end)
    return ops.norm(x)


def embed(weights: Weights, tokens: TokenRows, run: Pass) -> Array:  # (b, t) -> (b, t, w)
    """Each token's own vector, plus in the fast models two half-vectors for the n-grams around it."""
    ops = run.ops
    x = ops.lookup(weights.table, tokens if run.config.causal else tokens.clip(min=0))
    if not run.config.causal:
        x = ops.lerp(x, weights.blank, ops.array((tokens == BLANK)[..., None]))
    if run.config.grams:
        x = x + ops.lookup(weights.grams, ngram_hashes(tokens, run) % run.config.grams).reshape(x.shape)
    return x


def ngram_hashes(tokens: TokenRows, run: Pass) -> TokenRows:  # (b, t) -> (b, t, 2)
    """Of the pair and the triple that end at each token; in an encoder, of the triples that end and begin there."""
    count = tokens.shape[1]
    padded = np.empty((len(tokens), count + (2 if run.config.causal else 4)), np.int64)
    padded.fill(PADDING)
    padded[:, 2 : count + 2] = tokens
    if run.cache and (before := run.cache.swap(run.config, padded[:, -2:])) is not None:
        padded[:, :2] = before
    pairs = padded[:, 2:, None] + (padded[:, 1:-1, None] + 2) * HASH
    triples = padded[:, :-2, None] + pairs * HASH
    return np.concatenate((pairs, triples) if run.config.causal else (triples[:, :-2], -triples[:, 2:]), -1)


def block(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Attention, then feed-forward. Each reads a normalised copy of the residual stream and adds its result to it."""
    attention_in = layer_norm(weights.before_attention, x, run)
    attention_out = attention(weights.attention, attention_in, run)
    if run.source:
        attention_out = attention_out + cross_attention(weights.cross_attention, run.ops.norm(x + attention_out), run)
    middle = x + run.dropout(attention_out)
    mlp_in = layer_norm(weights.before_feed_forward, middle, run)
    mlp_out = feed_forward(weights.feed_forward, mlp_in, run)
    out = middle + run.dropout(mlp_out)
    if run.trace:
        run.trace.record(block_in=x, attention_in=attention_in, attention_out=attention_out, middle=middle)
        run.trace.record(mlp_in=mlp_in, mlp_out=mlp_out, block_out=out)
    return out


def layer_norm(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """The textbook follows the norm with a gain and an offset. The fast models follow it with a token shift.

    In a token shift, each channel mixes in a learned share of the previous token's. In an encoder, every other channel
    takes from the next token instead.
    """
    ops = run.ops
    x = ops.norm(x)
    if run.config.plain:
        return x * weights.gain + weights.offset
    neighbour = run.cache.preceding(weights, x) if run.cache else None
    if neighbour is None:
        neighbour = ops.shift(x, 1)
    if run.present is not None:
        neighbour = ops.lerp(neighbour, ops.shift(x * run.present, -1), ops.array(np.arange(x.shape[-1]) % 2))
    return ops.lerp(x, neighbour, weights.share)


def attention(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Each token compares its query with the keys of the others, and takes a mix of their values."""
    queries, keys, values = split_heads(weights, x, run.rope, run)
    if run.cache:
        keys, values = run.cache.extend(weights, keys, values)
    pattern = run.ops.attention_weights(queries, keys, attention_scale(run.config), run.mask)  # (b × h, t, t)
    head_out = pattern @ values  # (b × h, t, d)
    if run.trace:
        run.trace.record(queries=queries, keys=keys, values=values, pattern=pattern, head_out=head_out)
    return merge_heads(weights, head_out, run)


def cross_attention(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """The queries are the decoder's, and the keys and values are the encoder's."""
    assert run.source
    source, mask = run.source
    (queries, _, _), (_, keys, values) = split_heads(weights, x, None, run), split_heads(weights, source, None, run)
    pattern = run.ops.attention_weights(queries, keys, attention_scale(run.config), mask)
    if run.trace:
        run.trace.record(cross_pattern=pattern)
    return merge_heads(weights, pattern @ values, run)


def split_heads(weights: Weights, x: Array, rope: tuple[Array, Array] | None, run: Pass) -> tuple[Array, Array, Array]:
    """(b, t, w) to queries, keys and values, each (b × h, t, d).

    Rotary positions (RoPE) turn queries and keys by an angle for each place, so their dot product tells how far apart
    they are.
    """
    ops, (b, t, _), h = run.ops, x.shape, run.config.heads
    projected = ops.linear(x, weights.project).reshape(b, t, 3, h, -1)
    compared, values = ops.split(ops.permute(projected, 2, 0, 3, 1, 4).reshape(3, b * h, t, -1), 2)
    compared = compared if run.config.plain else ops.norm(compared)
    queries, keys = ops.rotate(compared, *rope) if rope else compared
    return queries, keys, values.squeeze(0)


def merge_heads(weights: Weights, head_out: Array, run: Pass) -> Array:  # (b × h, t, d) -> (b, t, w)
    (_, t, d), h = head_out.shape, run.config.heads
    return run.ops.linear(head_out.reshape(-1, h, t, d).swapaxes(1, 2).reshape(-1, t, h * d), weights.merge)


def attention_scale(config: Config) -> float:
    return float((1 if config.plain else SHARPNESS) * (config.width // config.heads) ** -0.5)


def feed_forward(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Each token's vector on its own: widened, bent by a ReLU (squared, in the fast models), and narrowed."""
    hidden = run.ops.relu(run.ops.linear(x, weights.widen))  # (b, t, 4w)
    hidden = hidden if run.config.plain else hidden * hidden
    if run.trace:
        run.trace.record(mlp_hidden=hidden)
    return run.ops.linear(hidden, weights.narrow)


def unembed(net: Transformer, x: Array) -> Array:  # (b, t, w) -> (b, t, v)
    return net.ops.linear(x, output_rows(net)) + net.weights.bias


def output_rows(net: Transformer) -> Array:  # (v, w)
    """Tied, they are the embeddings, scaled so that their dot products start small."""
    return net.weights.embedding.table * net.config.width**-0.5 if net.config.tied else net.weights.output


@lru_cache(maxsize=8)
def _constants(config: Config, ops: Ops) -> tuple[Array, ...]:
    """For each place: RoPE's cosines and signed sines, the sinusoidal positions, and the causal mask."""
    channels = config.width // config.heads if config.positions == "rotary" else config.width
    angles = np.outer(np.arange(config.context), SLOWEST_TURN ** -np.linspace(0, 1, channels // 2))
    cos, sin, future = np.cos(angles), np.sin(angles), np.triu(np.full((config.context,) * 2, -np.inf), 1)
    return tuple(map(ops.array, (np.hstack([cos, cos]), np.hstack([-sin, sin]), np.hstack([sin, cos]), future)))


def _nested(weights: Mapping[str, Array]) -> Weights:
    groups: dict[str, dict[str, Array]] = {}
    for name, array in weights.items():
        first, _, rest = name.partition(".")
        groups.setdefault(first, {})[rest] = array
    children = {name: group[""] if "" in group else _nested(group) for name, group in groups.items()}
    return [children[str(index)] for index in range(len(children))] if "0" in children else SimpleNamespace(**children)
