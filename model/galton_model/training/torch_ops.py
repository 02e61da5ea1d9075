"""The transformer's operations in torch, which can take their gradients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

from galton_model.network.ops import EPSILON, Floats32, Ops, TokenRows


@dataclass(frozen=True)
class TorchOps(Ops):
    """Each method does what that of `Ops` does, on one device and at one precision."""

    device: str = "cpu"
    precision: torch.dtype = torch.float32
    releases_gil = False

    def array(self, values: NDArray[Any]) -> Tensor:
        return torch.from_numpy(values).to(self.precision).to(self.device)

    def to_numpy(self, x: Tensor) -> Floats32:
        return x.detach().cpu().float().numpy()

    def lookup(self, table: Tensor, rows: TokenRows) -> Tensor:
        return F.embedding(torch.from_numpy(rows).to(self.device), table)

    def linear(self, x: Tensor, matrix: Tensor) -> Tensor:
        return F.linear(x, matrix)

    def norm(self, x: Tensor) -> Tensor:
        return torch.layer_norm(x, x.shape[-1:], eps=EPSILON)

    def attention_weights(self, queries: Tensor, keys: Tensor, scale: float, mask: Tensor | None) -> Tensor:
        # On a CPU this trains faster than the fused kernel.
        if mask is None:
            mask = keys.new_zeros(())
        scores = torch.baddbmm(mask, queries, keys.mT, alpha=scale)
        return scores.softmax(-1)

    def relu(self, x: Tensor) -> Tensor:
        return x.relu_()

    def lerp(self, start: Tensor, end: Tensor, share: Tensor) -> Tensor:
        return start.lerp(end, share)

    def rotate(self, x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        return torch.addcmul(x * cos, x.roll(x.size(-1) // 2, -1), sin)

    def shift(self, x: Tensor, steps: int) -> Tensor:
        return F.pad(x, (0, 0, steps, -steps))

    def permute(self, x: Tensor, *axes: int) -> Tensor:
        return x.permute(axes)

    def split(self, x: Tensor, count: int) -> Sequence[Tensor]:
        return x.split_with_sizes([count, len(x) - count])
