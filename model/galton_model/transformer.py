"""The transformer: characters in, and for each of them a score for every character that might come next.

Shapes are written with b for the batch, t for time, w for the width, h for the heads and d for a head's width. The
parts call each other's `forward` directly: that keeps the types, and spares a tenth of the time it takes to write.
"""

from dataclasses import dataclass, field

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from galton_model.card import Config

WIDENING = 4  # the feed-forward layer is this many times as wide as the rest
SHARPNESS = 1.5  # queries and keys are normalised, so attention needs a firmer scale than 1/√d
SLOWEST_TURN = 1000  # a rotary pair of channels turns by between 1 and 1/this radians per character
HASH = 1_000_003  # a prime that scatters pairs and triples of characters over their table


@dataclass
class Cache:
    """What a pass worked out about the text so far, so that the next need read only the new characters."""

    length: int = 0
    memory: dict[nn.Module, Tensor] = field(default_factory=dict)  # each part keeps what it will need


def norm(x: Tensor) -> Tensor:
    """Layer norm: each vector is shifted to a mean of 0 and scaled to a spread of 1."""
    return torch.layer_norm(x, (x.size(-1),))


def matrix(outputs: int, inputs: int) -> nn.Parameter:
    """Zeros, so that a new block begins by changing nothing. `Transformer.scramble` fills those that can't be."""
    return nn.Parameter(torch.zeros(outputs, inputs))


class Embedding(nn.Module):
    """Each character's own vector, plus vectors for the pair and the triple that end with it."""

    def __init__(self, config: Config, characters: int) -> None:
        super().__init__()
        self.table = matrix(characters, config.width)
        self.grams = matrix(config.grams, config.width // 2)

    def forward(self, ids: Tensor, cache: Cache | None) -> Tensor:  # (b, t) -> (b, t, w)
        before = cache.memory[self] if cache and cache.length else ids.new_full((len(ids), 2), -1)
        recent = torch.cat([before, ids], 1)
        if cache:
            cache.memory[self] = recent[:, -2:]
        earlier, previous, _ = recent.unfold(1, 3, 1).unbind(-1)
        pairs = ids.add(previous + 2, alpha=HASH)
        triples = earlier.add(pairs, alpha=HASH)
        grams = F.embedding(torch.stack([pairs, triples], -1) % len(self.grams), self.grams)
        return F.embedding(ids, self.table) + grams.flatten(2)


class Shift(nn.Module):
    """Each channel mixes in a learned share of the previous character's vector."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.share = nn.Parameter(torch.linspace(0, 0.8, width))

    def forward(self, x: Tensor, cache: Cache | None) -> Tensor:  # (b, t, w)
        previous = cache.memory[self] if cache and cache.length else F.pad(x, (0, 0, 1, -1))
        if cache:
            cache.memory[self] = x if cache.length else x[:, -1:]
        return x.lerp(previous, self.share)


class Rotary(nn.Module):
    """Positions as angles: turning queries and keys makes their dot product depend on how far apart they are."""

    cos: Tensor
    sin: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        speeds = SLOWEST_TURN ** -torch.linspace(0, 1, config.width // config.heads // 2)
        angles = torch.outer(torch.arange(config.context), speeds)
        self.register_buffer("cos", torch.cat([angles.cos(), angles.cos()], -1), persistent=False)
        self.register_buffer("sin", torch.cat([-angles.sin(), angles.sin()], -1), persistent=False)

    def forward(self, start: int, count: int) -> tuple[Tensor, Tensor]:  # each (t, d)
        return self.cos[start : start + count], self.sin[start : start + count]


def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Turn each channel of the first half, together with its partner in the second."""
    return torch.addcmul(x * cos, x.roll(x.shape[-1] // 2, -1), sin)


class Attention(nn.Module):
    """Each character compares its query with the keys of those before it, and takes a mix of their values."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads, self.context = config.heads, config.context
        self.scale = SHARPNESS * (config.width // config.heads) ** -0.5
        self.project = matrix(3 * config.width, config.width)
        self.merge = matrix(config.width, config.width)

    def forward(self, x: Tensor, turn: tuple[Tensor, Tensor], mask: Tensor, cache: Cache | None) -> Tensor:
        b, t, w = x.shape
        parts = F.linear(x, self.project).view(b, t, 3, self.heads, -1).permute(2, 0, 3, 1, 4).flatten(1, 2)
        queries_and_keys, values = parts.split_with_sizes([2, 1])
        queries, keys = rotate(norm(queries_and_keys), *turn).unbind()  # each (b × h, t, d)
        keys, values = self.recall(keys, values[0], cache) if cache else (keys, values[0])
        # Written out, this trains half again as fast on a CPU as torch's fused attention does.
        weights = torch.baddbmm(mask, queries, keys.mT, alpha=self.scale).softmax(-1)
        heard = weights.bmm(values).view(b, self.heads, t, -1)
        return F.linear(heard.transpose(1, 2).reshape(b, t, w), self.merge)

    def recall(self, keys: Tensor, values: Tensor, cache: Cache) -> tuple[Tensor, ...]:
        """Add these keys and values to the cache, and return all of them so far."""
        rows, t, d = keys.shape
        if not cache.length:
            cache.memory[self] = keys.new_empty(2, rows, self.context, d)
        memory = cache.memory[self].narrow(2, 0, cache.length + t)
        memory.narrow(2, cache.length, t).copy_(torch.stack([keys, values]))
        return memory.unbind()


class FeedForward(nn.Module):
    """Each character's vector on its own: widened, bent by a squared ReLU, and narrowed again."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.widen = matrix(WIDENING * config.width, config.width)
        self.narrow = matrix(config.width, WIDENING * config.width)

    def forward(self, x: Tensor) -> Tensor:
        active = F.linear(x, self.widen).relu_()
        return F.linear(active * active, self.narrow)


class Block(nn.Module):
    """Attention, then feed-forward. Each reads a normalised copy of the vectors and adds its result to them."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.before_attention, self.attention = Shift(config.width), Attention(config)
        self.before_feed_forward, self.feed_forward = Shift(config.width), FeedForward(config)

    def forward(
        self, x: Tensor, turn: tuple[Tensor, Tensor], mask: Tensor, cache: Cache | None, dropout: float
    ) -> Tensor:
        shifted = self.before_attention.forward(norm(x), cache)
        x = x + drop(self.attention.forward(shifted, turn, mask, cache), dropout)
        shifted = self.before_feed_forward.forward(norm(x), cache)
        return x + drop(self.feed_forward.forward(shifted), dropout)


def drop(x: Tensor, share: float) -> Tensor:
    """Dropout. Random numbers are dear on a CPU, so the pieces of a batch share theirs."""
    return x * F.dropout(x.new_ones(x.shape[1:]), share) if share else x


class Transformer(nn.Module):
    future: Tensor

    def __init__(self, config: Config, characters: int) -> None:
        super().__init__()
        self.config = config
        self.embedding = Embedding(config, characters)
        self.positions = Rotary(config)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        self.output = matrix(characters, config.width)
        self.bias = nn.Parameter(torch.zeros(characters))
        self.register_buffer("future", torch.full((config.context,) * 2, -torch.inf).triu(1), persistent=False)

    def forward(self, ids: Tensor, cache: Cache | None = None, dropout: float = 0.0) -> Tensor:
        """(b, t) character numbers to (b, t, characters) logits. After its first use, a cache takes one at a time."""
        start, count = cache.length if cache else 0, ids.shape[1]
        turn, mask = self.positions.forward(start, count), self.future[start : start + count, : start + count]
        x = self.embedding.forward(ids, cache)
        for block in self.blocks:
            x = block.forward(x, turn, mask, cache, dropout)
        if cache:
            cache.length += count
        return F.linear(norm(x), self.output, self.bias)

    @torch.no_grad()
    def scramble(self) -> None:
        """The random start from which a new model learns."""
        self.embedding.table.normal_()
        for name, weights in self.blocks.named_parameters():
            if name.endswith(("project", "widen")):
                weights.uniform_(-1, 1).mul_(self.config.width**-0.5)
