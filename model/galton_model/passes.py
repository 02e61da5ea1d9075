"""What travels through the transformer beside the vectors, in one pass."""

from collections import defaultdict
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn


@dataclass
class Cache:
    """What earlier passes worked out about the text, so that the next need read only one more character."""

    length: int = 0
    memory: dict[nn.Module, Tensor] = field(default_factory=dict)  # each part keeps what it will need


@dataclass
class Trace:
    """What a pass computed on the way, by name, with one entry for each block. It can also switch heads off."""

    silenced: frozenset[tuple[int, int]] = frozenset()  # (layer, head)
    seen: dict[str, list[Tensor]] = field(default_factory=lambda: defaultdict(list))

    def note(self, **tensors: Tensor) -> None:
        for name, tensor in tensors.items():
            self.seen[name].append(tensor)


@dataclass(frozen=True)
class Dropout:
    """In training, a share of the channels is zeroed at random, so that the model can't lean on any one."""

    share: float = 0.0
    generator: torch.Generator | None = None

    def __call__(self, x: Tensor) -> Tensor:
        """Random numbers are dear on a CPU, so the pieces of a batch share theirs."""
        if not self.share:
            return x
        kept = 1 - self.share
        return x * x.new_empty(x.shape[1:]).bernoulli_(kept, generator=self.generator).div_(kept)


NO_DROPOUT = Dropout()


@dataclass(slots=True)
class Pass:
    mask: Tensor  # added to the attention scores: -inf where a character may not look
    turn: tuple[Tensor, Tensor] | None  # for rotary positions
    cache: Cache | None
    trace: Trace | None
    dropout: Dropout
    present: Tensor | None = None  # in an unmasked pass, false where a row is only padding
    source: tuple[Tensor, Tensor] | None = None  # the encoder's vectors and their mask, for cross-attention


def matrix(outputs: int, inputs: int) -> nn.Parameter:
    """Zeros, until weights are loaded or `Transformer.scramble` draws them."""
    return nn.Parameter(torch.zeros(outputs, inputs))
