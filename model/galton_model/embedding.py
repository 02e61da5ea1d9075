"""How characters and their positions become vectors."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from galton_model.card import Config
from galton_model.passes import Cache, matrix
from galton_model.pieces import BLANK, PADDING

HASH = 1_000_003  # a prime that scatters pairs and triples of characters over their table
SLOWEST_TURN = 1000  # a pair of channels turns by between 1 and 1/this radians per character


class Embedding(nn.Module):
    """Each character's own vector, plus in the faster models two for the characters around it."""

    def __init__(self, config: Config, characters: int) -> None:
        super().__init__()
        self.masked = config.masked
        self.table = matrix(characters, config.width)
        self.grams = matrix(config.grams, config.width // 2) if config.grams else None
        self.blank = None if config.masked else matrix(1, config.width)

    def forward(self, ids: Tensor, cache: Cache | None) -> Tensor:  # (b, t) -> (b, t, w)
        if self.blank is None:
            x = F.embedding(ids, self.table)
        else:
            x = torch.where(ids[..., None] == BLANK, self.blank, F.embedding(ids.clamp(min=0), self.table))
        if self.grams is None:
            return x
        return x + F.embedding(self._hashes(ids, cache) % self.grams.size(0), self.grams).flatten(2)

    def _hashes(self, ids: Tensor, cache: Cache | None) -> Tensor:
        """Of the pair and the triple that end at each character; unmasked, of the triples on either side."""
        before = cache.memory[self] if cache and cache.length else ids.new_full((len(ids), 2), PADDING)
        recent = torch.cat([before, ids] if self.masked else [before, ids, before], 1)
        if cache:
            cache.memory[self] = recent[:, -2:]
        first, second, third = recent.unfold(1, 3, 1).unbind(-1)
        pairs = third.add(second + 2, alpha=HASH)
        triples = first.add(pairs, alpha=HASH)
        return torch.stack([pairs, triples] if self.masked else [triples[:, :-2], -triples[:, 2:]], -1)


class Positions(nn.Module):
    """Three ways to tell where a character stands.

    `learned` and `sinusoidal` add a vector for each place. `rotary` turns queries and keys by an angle for each
    place, so that their dot product depends on how far apart they are.
    """

    cos: Tensor
    sin: Tensor
    places: Tensor

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.rotary = config.positions == "rotary"
        channels = config.width // config.heads if self.rotary else config.width
        angles = torch.outer(torch.arange(config.context), SLOWEST_TURN ** -torch.linspace(0, 1, channels // 2))
        if self.rotary:
            self.register_buffer("cos", torch.cat([angles.cos(), angles.cos()], -1), persistent=False)
            self.register_buffer("sin", torch.cat([-angles.sin(), angles.sin()], -1), persistent=False)
        elif config.positions == "sinusoidal":
            self.register_buffer("places", torch.cat([angles.sin(), angles.cos()], -1), persistent=False)
        else:
            self.places = matrix(config.context, config.width)

    def forward(self, x: Tensor, start: int) -> tuple[Tensor, tuple[Tensor, Tensor] | None]:
        """The vectors, and how far to turn their queries and keys."""
        here = slice(start, start + x.size(1))
        return (x, (self.cos[here], self.sin[here])) if self.rotary else (x + self.places[here], None)


def rotate(x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
    """Turn each channel of the first half, together with its partner in the second."""
    return torch.addcmul(x * cos, x.roll(x.size(-1) // 2, -1), sin)
