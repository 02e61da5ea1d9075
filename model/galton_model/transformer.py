"""The transformer: characters in, and for each of them a score for every character of the alphabet.

There is only this one. Its `Config` makes it the fast GPT, the textbook one, the blank filler or the translator.

Shapes are written with b for the batch, t for time, w for the width, h for the heads and d for a head's width. The
parts call each other's `forward` directly: that keeps the types, and spares a tenth of the time it takes to write.
"""

from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from galton_model.card import Config
from galton_model.embedding import Embedding, Positions, rotate
from galton_model.passes import NO_DROPOUT, Cache, Dropout, Pass, Trace, matrix
from galton_model.pieces import PADDING

WIDENING = 4  # the feed-forward layer is this many times as wide as the rest
SHARPNESS = 1.5  # normalised queries and keys need a firmer scale than 1/√d


def norm(x: Tensor) -> Tensor:
    """Layer norm: each vector is shifted to a mean of 0 and scaled to a spread of 1."""
    return torch.layer_norm(x, (x.size(-1),))


class LayerNorm(nn.Module):
    """The textbook's: after the norm, a learned gain and offset for each channel."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.gain, self.offset = nn.Parameter(torch.ones(config.width)), nn.Parameter(torch.zeros(config.width))

    def forward(self, x: Tensor, run: Pass) -> Tensor:
        return norm(x) * self.gain + self.offset


class ShiftingNorm(nn.Module):
    """The fast models': after the norm, each channel mixes in a learned share of the previous character's.

    Where there is no mask, every other channel takes from the next character instead.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.share = nn.Parameter(torch.linspace(0, 0.8, config.width))

    def forward(self, x: Tensor, run: Pass) -> Tensor:  # (b, t, w)
        x, cache = norm(x), run.cache
        neighbour = cache.memory[self] if cache and cache.length else F.pad(x, (0, 0, 1, -1))  # a step later in time
        if cache:
            cache.memory[self] = x if cache.length else x[:, -1:]
        if run.present is not None:
            odd = torch.arange(x.size(-1), device=x.device) % 2
            neighbour = neighbour.lerp(F.pad(x * run.present, (0, 0, -1, 1)), odd.to(x.dtype))
        return x.lerp(neighbour, self.share)


class Attention(nn.Module):
    """Each character compares its query with the keys of the others, and takes a mix of their values."""

    def __init__(self, config: Config, layer: int) -> None:
        super().__init__()
        self.layer, self.heads, self.context, self.plain = layer, config.heads, config.context, config.plain
        self.scale = (1 if config.plain else SHARPNESS) * (config.width // config.heads) ** -0.5
        self.project = matrix(3 * config.width, config.width)
        self.merge = matrix(config.width, config.width)

    def forward(self, x: Tensor, run: Pass) -> Tensor:
        queries, keys, values = self.split(x, run.turn)
        if run.cache:
            keys, values = self.recall(keys, values, run.cache)
        weights = self.weigh(queries, keys, run.mask)
        heard = weights.bmm(values)
        if run.trace:
            heard = heard * x.new_tensor([[[(self.layer, h) not in run.trace.silenced]] for h in range(self.heads)])
            run.trace.note(queries=queries, keys=keys, values=values, weights=weights, heard=heard)
            run.trace.note(scale=torch.tensor(self.scale))
        return self.join(heard)

    def across(self, x: Tensor, source: Tensor, mask: Tensor, trace: Trace | None) -> Tensor:
        """Cross-attention: the queries are the decoder's, and the keys and values are the encoder's."""
        queries, (_, keys, values) = self.split(x, None)[0], self.split(source, None)
        weights = self.weigh(queries, keys, mask)
        if trace:
            trace.note(across=weights)
        return self.join(weights.bmm(values))

    def split(self, x: Tensor, turn: tuple[Tensor, Tensor] | None) -> tuple[Tensor, Tensor, Tensor]:
        """(b, t, w) to queries, keys and values, each (b × h, t, d)."""
        b, t, _ = x.shape
        parts = F.linear(x, self.project).view(b, t, 3, self.heads, -1).permute(2, 0, 3, 1, 4).flatten(1, 2)
        compared, values = parts.split_with_sizes([2, 1])
        compared = compared if self.plain else norm(compared)
        queries, keys = (rotate(compared, *turn) if turn else compared).unbind()
        return queries, keys, values[0]

    def weigh(self, queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        """Dot products, scaled, masked and softmaxed. On a CPU this trains faster than the fused kernel."""
        return torch.baddbmm(mask, queries, keys.mT, alpha=self.scale).softmax(-1)

    def join(self, heard: Tensor) -> Tensor:  # (b × h, t, d) -> (b, t, w)
        _, t, d = heard.shape
        return F.linear(heard.view(-1, self.heads, t, d).transpose(1, 2).flatten(2), self.merge)

    def recall(self, keys: Tensor, values: Tensor, cache: Cache) -> tuple[Tensor, ...]:
        """Add these keys and values to the cache, and return all of them so far."""
        rows, t, d = keys.shape
        if not cache.length:
            cache.memory[self] = keys.new_empty(2, rows, self.context, d)
        memory = cache.memory[self].narrow(2, 0, cache.length + t)
        memory.narrow(2, cache.length, t).copy_(torch.stack([keys, values]))
        return memory.unbind()


class FeedForward(nn.Module):
    """Each character's vector on its own: widened, bent by a ReLU (squared, in the fast models), and narrowed."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.plain = config.plain
        self.widen = matrix(WIDENING * config.width, config.width)
        self.narrow = matrix(config.width, WIDENING * config.width)

    def forward(self, x: Tensor, run: Pass) -> Tensor:
        active = F.linear(x, self.widen).relu_()
        active = active if self.plain else active * active
        if run.trace:
            run.trace.note(active=active)
        return F.linear(active, self.narrow)


class Block(nn.Module):
    """Attention, then feed-forward. Each reads a normalised copy of the vectors and adds its result to them."""

    def __init__(self, config: Config, layer: int) -> None:
        super().__init__()
        norming = LayerNorm if config.plain else ShiftingNorm
        self.before_attention, self.attention = norming(config), Attention(config, layer)
        self.cross_attention = Attention(config, layer) if config.task == "translate" else None
        self.before_feed_forward, self.feed_forward = norming(config), FeedForward(config)

    def forward(self, x: Tensor, run: Pass) -> Tensor:
        normed = self.before_attention.forward(x, run)
        attended = self.attention.forward(normed, run)
        if run.source and self.cross_attention:
            attended = attended + self.cross_attention.across(norm(x + attended), *run.source, run.trace)
        middle = x + run.dropout(attended)
        renormed = self.before_feed_forward.forward(middle, run)
        thought = self.feed_forward.forward(renormed, run)
        out = middle + run.dropout(thought)
        if run.trace:
            run.trace.note(x=x, normed=normed, attended=attended, middle=middle)
            run.trace.note(renormed=renormed, thought=thought, out=out)
        return out


class Stack(nn.Module):
    """From characters to vectors that know their context: all of the transformer but its output."""

    future: Tensor

    def __init__(self, config: Config, characters: int) -> None:
        super().__init__()
        self.config = config
        self.embedding, self.positions = Embedding(config, characters), Positions(config)
        self.blocks = nn.ModuleList(Block(config, layer) for layer in range(config.layers))
        self.register_buffer("future", torch.full((config.context,) * 2, -torch.inf).triu(1), persistent=False)

    def vectors(
        self, ids: Tensor, cache: Cache | None = None, dropout: Dropout = NO_DROPOUT, trace: Trace | None = None,
        source: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:  # fmt: skip
        start, count = cache.length if cache else 0, ids.size(1)
        x, turn = self.positions.forward(self.embedding.forward(ids, cache), start)
        if self.config.masked:
            run = Pass(self.future[start : start + count, : start + count], turn, cache, trace, dropout, source=source)
        else:
            run = Pass(self.padding_mask(ids), turn, cache, trace, dropout, present=(ids != PADDING)[..., None])
        for block in self.blocks:
            x = block.forward(x, run)
        if cache:
            cache.length += count
        return norm(x)

    def padding_mask(self, ids: Tensor) -> Tensor:  # (b × h, 1, t)
        mask = self.future.new_zeros(ids.shape).masked_fill(ids == PADDING, -torch.inf)
        return mask.repeat_interleave(self.config.heads, 0)[:, None]


class Transformer(Stack):
    def __init__(self, config: Config, characters: int) -> None:
        super().__init__(config, characters)
        self.encoder = Stack(replace(config, task="blank"), characters) if config.task == "translate" else None
        self.output = None if config.tied else matrix(characters, config.width)
        self.bias = nn.Parameter(torch.zeros(characters))

    def forward(
        self, ids: Tensor, cache: Cache | None = None, dropout: Dropout = NO_DROPOUT, trace: Trace | None = None,
        source: Tensor | None = None,
    ) -> Tensor:  # fmt: skip
        """(b, t) character numbers to (b, t, characters) logits. After its first use, a cache takes one at a time."""
        encoded = None
        if self.encoder and source is not None:
            encoded = self.encoder.vectors(source, dropout=dropout), self.padding_mask(source)
        return self.logits(self.vectors(ids, cache, dropout, trace, encoded))

    @property
    def output_rows(self) -> Tensor:
        """One for each character. Tied, they are the embeddings, scaled so that their dot products start small."""
        return self.embedding.table * self.config.width**-0.5 if self.output is None else self.output

    def logits(self, vectors: Tensor) -> Tensor:
        return F.linear(vectors, self.output_rows, self.bias)

    @torch.no_grad()
    def scramble(self, generator: torch.Generator, *, thoroughly: bool = False) -> None:
        """The random start of a new model. In the fast ones, what adds to the vectors starts at zero."""
        adding = ("merge", "narrow", "output") if thoroughly or self.config.plain else ()
        for name, weights in self.named_parameters():
            if name.endswith(("table", "blank", "places")):
                weights.normal_(generator=generator)
            elif name.endswith(("project", "widen", *adding)):
                weights.uniform_(-1, 1, generator=generator).mul_(weights.size(1) ** -0.5)
