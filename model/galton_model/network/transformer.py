"""The transformer: tokens in, and at each of them a logit for every token of the vocabulary.

Its `Config` makes it the fast GPT, the textbook GPT, the filler or the translator. It is written once,
over a few `Ops`, so that numpy can run it to write and torch to train. `parameters.py` lists the weights.

In the tour                          Here
Characters become numbers            embed
Positions                            add_positions, and the rotation in split_heads
No looking ahead                     attention_mask
Attention, and how a head decides    attention: queries, keys, values, and the table of shares, which is `pattern`
Without that head                    Transformer.without_heads
The rest of a block                  block, layer_norm and feed_forward
From softmax to pegs                 unembed gives the scores, or logits, and ops.softmax makes them chances
The whole way                        forward
Filling in blanks                    the same with `causal` off: an encoder
Translating                          cross_attention
How it learned                       training/step.py

Shapes: b is the batch, t time, w the width, h the heads, d a head's width, and v the vocabulary.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from galton_model.network.config import Config
from galton_model.network.ops import NUMPY, Array, Ops, TokenRows
from galton_model.network.passes import Cache, Trace
from galton_model.text.pieces import BLANK, PADDING

type Weights = Any  # nested namespaces, so that "blocks.0.attention.merge" is weights.blocks[0].attention.merge
type Places = slice | NDArray[np.int64]  # in the context, one for each token

SHARPNESS = 1.5  # normalised queries and keys need a firmer scale than 1/√d
HASH = 1_000_003  # a prime that scatters n-grams over their table
SLOWEST_TURN = 1000  # a pair of channels turns by between 1 and 1/this radians per token


class Transformer:
    """Weights, and the library that holds them."""

    def __init__(self, config: Config, weights: Mapping[str, Array], ops: Ops = NUMPY) -> None:
        self.config = config
        self.weights = _nest(weights)
        self.ops = ops
        self.cos, self.sin, self.sinusoids = _position_tables(config, ops)
        self.causal_mask = _causal_mask(config.context, ops)
        self._named = weights

    def without_heads(self, heads: Collection[tuple[int, int]]) -> Transformer:
        """A copy with each (layer, head) switched off: it still looks, but what it finds is multiplied by zero."""
        if not heads:
            return self
        weights = dict(self._named)
        d = self.config.head_width
        for layer, head in heads:
            name = f"blocks.{layer}.attention.merge"
            weights[name] = weights[name].copy()
            weights[name][:, head * d : (head + 1) * d] = 0
        return Transformer(self.config, weights, self.ops)


def no_dropout(x: Array) -> Array:
    return x


@dataclass(slots=True)
class Pass:
    """What the blocks of one pass share."""

    config: Config
    ops: Ops
    cache: Cache | None = None
    trace: Trace | None = None
    dropout: Callable[[Array], Array] = no_dropout
    mask: Array | None = None  # added to the attention scores: -inf where a token may not look
    rope: tuple[Array, Array] | None = None  # the cosines and sines of rotary positions, each (t, d)
    present: Array | None = None  # in an encoder, (b, t, 1): 0 where there is only padding
    source: tuple[Array, Array] | None = None  # for cross-attention: the encoder's vectors, and their mask


def forward(
    net: Transformer,
    tokens: TokenRows,
    source: TokenRows | None = None,
    *,
    cache: Cache | None = None,
    trace: Trace | None = None,
    dropout: Callable[[Array], Array] = no_dropout,
) -> Array:  # (b, t) -> (b, t, v)
    """Score every token of the vocabulary, at each of `tokens`. A translator's encoder first reads the `source`.

    After its first use, a cache takes one token at a time.
    """
    run = Pass(net.config, net.ops, cache, trace, dropout)
    if source is not None and net.config.encoder:
        encoding = Pass(net.config.encoder, net.ops, dropout=dropout)
        encoded = stack(net, net.weights.encoder, source, encoding)  # (b, source length, w)
        run.source = encoded, encoding.mask
    x = stack(net, net.weights, tokens, run)  # (b, t, w)
    return unembed(net, x)


def encode(net: Transformer, tokens: TokenRows) -> Array:  # (b, t) -> (b, t, w)
    """Give each token a vector that knows its context. This is `forward` without the scores."""
    return stack(net, net.weights, tokens, Pass(net.config, net.ops))


def stack(net: Transformer, weights: Weights, tokens: TokenRows, run: Pass) -> Array:  # (b, t) -> (b, t, w)
    """Run a decoder or an encoder: embeddings, positions, and then block after block."""
    start = run.cache.length if run.cache else 0
    places = slice(start, start + tokens.shape[1])
    x = embed(weights.embedding, tokens, run)  # (b, t, w): the residual stream
    x = add_positions(net, weights, x, places, run)
    run.mask = attention_mask(net, tokens, places, run)
    if not run.config.causal:
        run.present = run.ops.array((tokens != PADDING)[..., None])
    for block_weights in weights.blocks:
        x = block(block_weights, x, run)
    if run.cache:
        run.cache.advance(places.stop)
    return run.ops.norm(x)


def embed(weights: Weights, tokens: TokenRows, run: Pass) -> Array:  # (b, t) -> (b, t, w)
    """Look up each token's embedding. The fast models add two half-vectors for the n-grams around it."""
    ops = run.ops
    if run.config.causal:
        x = ops.lookup(weights.table, tokens)
    else:  # an encoder also meets blanks and padding, whose tokens are negative
        x = ops.lookup(weights.table, tokens.clip(min=0))
        is_blank = ops.array((tokens == BLANK)[..., None])  # (b, t, 1)
        x = ops.lerp(x, weights.blank, is_blank)
    if run.config.grams:
        rows = ngram_hashes(tokens, run) % run.config.grams
        halves = ops.lookup(weights.grams, rows)  # (b, t, 2, w/2)
        x = x + halves.reshape(x.shape)
    return x


def ngram_hashes(tokens: TokenRows, run: Pass) -> TokenRows:  # (b, t) -> (b, t, 2)
    """Hash the pair and the triple that end at each token; in an encoder, the triples that end and begin there."""
    b, t = tokens.shape
    after = 0 if run.config.causal else 2
    padded = np.empty((b, 2 + t + after), np.int64)  # with room for two tokens before the first
    padded.fill(PADDING)
    padded[:, 2 : 2 + t] = tokens
    if run.cache:
        before = run.cache.swap(run.config, padded[:, -2:])
        if before is not None:
            padded[:, :2] = before
    first = padded[:, :-2, None]  # of each triple
    second = padded[:, 1:-1, None]
    third = padded[:, 2:, None]
    pairs = third + (second - BLANK) * HASH  # BLANK is the lowest token
    triples = first + pairs * HASH
    if run.config.causal:
        return np.concatenate((pairs, triples), -1)
    return np.concatenate((triples[:, :-2], -triples[:, 2:]), -1)  # negated, so that the two get different rows


def add_positions(net: Transformer, weights: Weights, x: Array, places: Places, run: Pass) -> Array:  # (b, t, w)
    """Work each place's pattern into the vector that stands there. Rotary positions wait for `split_heads`."""
    if run.config.positions == "rotary":
        run.rope = net.cos[places], net.sin[places]
        return x
    table = weights.positions.places if run.config.positions == "learned" else net.sinusoids  # (context, w)
    return x + table[places]


def attention_mask(net: Transformer, tokens: TokenRows, places: slice, run: Pass) -> Array | None:
    """Say where a token may not look, with -inf: in a decoder at the future, and in an encoder only at padding."""
    if not run.config.causal:
        padding = np.where(tokens == PADDING, -np.inf, 0)  # (b, t)
        return run.ops.array(padding.repeat(run.config.heads, 0)[:, None])  # (b × h, 1, t)
    if tokens.shape[1] == 1:  # the newest token has no future
        return None
    return net.causal_mask[places, : places.stop]  # (t, t)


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
    """Keep each vector's numbers in range. The textbook then applies a gain and an offset, and the rest a shift."""
    x = run.ops.norm(x)
    if run.config.plain:
        return x * weights.gain + weights.offset
    return token_shift(weights, x, run)


def token_shift(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Mix into each channel a learned share of the previous token's. In an encoder, odd channels take the next's."""
    ops = run.ops
    neighbour = run.cache.preceding(weights, x) if run.cache else None
    if neighbour is None:
        neighbour = ops.shift(x, 1)
    if run.present is not None:
        following = ops.shift(x * run.present, -1)
        is_odd = ops.array(np.arange(x.shape[-1]) % 2)  # (w,)
        neighbour = ops.lerp(neighbour, following, is_odd)
    return ops.lerp(x, neighbour, weights.share)


def attention(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Each token compares its query with the keys of the others, and takes a mix of their values."""
    queries, keys, values = split_heads(weights, x, run.rope, run)  # each (b × h, t, d)
    if run.cache:
        keys, values = run.cache.extend(weights, keys, values)
    # Each query is multiplied by each key term by term and added up, and a softmax makes those sums into shares.
    pattern = run.ops.attention_weights(queries, keys, attention_scale(run.config), run.mask)  # (b × h, t, t)
    head_out = pattern @ values  # (b × h, t, d)
    if run.trace:
        run.trace.record(queries=queries, keys=keys, values=values, pattern=pattern, head_out=head_out)
    return merge_heads(weights, head_out, run)


def cross_attention(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Attend across to the source: the queries are the decoder's, and the keys and values are the encoder's."""
    assert run.source
    source, mask = run.source  # (b, s, w), for a source of s tokens
    queries, _, _ = split_heads(weights, x, None, run)
    _, keys, values = split_heads(weights, source, None, run)
    pattern = run.ops.attention_weights(queries, keys, attention_scale(run.config), mask)  # (b × h, t, s)
    if run.trace:
        run.trace.record(cross_pattern=pattern)
    return merge_heads(weights, pattern @ values, run)


def split_heads(weights: Weights, x: Array, rope: tuple[Array, Array] | None, run: Pass) -> tuple[Array, Array, Array]:
    """Make each head's queries, keys and values: (b, t, w) to three of (b × h, t, d).

    Rotary positions (RoPE) turn queries and keys by an angle for each place, so their dot product tells how far apart
    they are.
    """
    ops = run.ops
    b, t, _ = x.shape
    h = run.config.heads
    projected = ops.linear(x, weights.project).reshape(b, t, 3, h, -1)  # (b, t, 3, h, d)
    by_head = ops.permute(projected, 2, 0, 3, 1, 4).reshape(3, b * h, t, -1)  # (3, b × h, t, d)
    queries_and_keys, values = ops.split(by_head, 2)
    if not run.config.plain:
        queries_and_keys = ops.norm(queries_and_keys)
    if rope:
        queries_and_keys = ops.rotate(queries_and_keys, *rope)
    queries, keys = queries_and_keys
    return queries, keys, values.squeeze(0)


def merge_heads(weights: Weights, head_out: Array, run: Pass) -> Array:  # (b × h, t, d) -> (b, t, w)
    """Lay what the heads found side by side, and mix it into one vector for each token."""
    _, t, d = head_out.shape
    h = run.config.heads
    by_token = head_out.reshape(-1, h, t, d).swapaxes(1, 2)  # (b, t, h, d)
    return run.ops.linear(by_token.reshape(-1, t, h * d), weights.merge)


def attention_scale(config: Config) -> float:
    """The factor on each product of a query and a key: 1/√d in the textbook."""
    sharpness = 1 if config.plain else SHARPNESS
    return float(sharpness * config.head_width**-0.5)


def feed_forward(weights: Weights, x: Array, run: Pass) -> Array:  # (b, t, w)
    """Work on each token's vector alone: widen it, bend it with a ReLU (squared, in the fast models), and narrow it."""
    hidden = run.ops.relu(run.ops.linear(x, weights.widen))  # (b, t, 4w)
    if not run.config.plain:
        hidden = hidden * hidden
    if run.trace:
        run.trace.record(mlp_hidden=hidden)
    return run.ops.linear(hidden, weights.narrow)


def unembed(net: Transformer, x: Array) -> Array:  # (b, t, w) -> (b, t, v)
    """Score each vector against each token of the vocabulary. The scores are the logits."""
    return net.ops.linear(x, output_rows(net)) + net.weights.bias


def output_rows(net: Transformer) -> Array:  # (v, w)
    """The vector that each token is scored by. If tied, it is the embedding, scaled so that the scores start small."""
    if net.config.tied:
        return net.weights.embedding.table * net.config.width**-0.5
    return net.weights.output


@lru_cache(maxsize=8)
def _position_tables(config: Config, ops: Ops) -> tuple[Array, Array, Array]:  # each (context, channels)
    """The pattern of each place: RoPE's cosines and signed sines, and the sinusoidal positions."""
    channels = config.head_width if config.positions == "rotary" else config.width
    speeds = SLOWEST_TURN ** -np.linspace(0, 1, channels // 2)  # radians per token
    angles = np.outer(np.arange(config.context), speeds)
    cos, sin = np.cos(angles), np.sin(angles)
    return ops.array(np.hstack([cos, cos])), ops.array(np.hstack([-sin, sin])), ops.array(np.hstack([sin, cos]))


@lru_cache(maxsize=8)
def _causal_mask(context: int, ops: Ops) -> Array:  # (context, context)
    """The masked corner: -inf wherever a row's token would look at a later one, and 0 elsewhere."""
    return ops.array(np.triu(np.full((context, context), -np.inf), 1))


def _nest(weights: Mapping[str, Array]) -> Weights:
    """Turn dotted names into attributes, and numbered ones into lists."""
    groups: dict[str, dict[str, Array]] = {}
    for name, array in weights.items():
        first, _, rest = name.partition(".")
        groups.setdefault(first, {})[rest] = array
    children = {name: group[""] if "" in group else _nest(group) for name, group in groups.items()}
    if "0" in children:
        return [children[str(index)] for index in range(len(children))]
    return SimpleNamespace(**children)
