"""Linear layers that run on oneDNN, in the builds of torch that have its operators. It is quicker than torch's own."""

from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

DEFAULT_ROWS = 8  # of a pass, which oneDNN lays packed weights out for


def _multiply(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> Any:
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")


class PackedLinear(torch.nn.Module):
    """A linear layer whose weights are laid out for oneDNN once. It has no gradients.

    torch's own kernel repacks them in every call of more than one row, which doubles the time of a pass.
    """

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach().contiguous(), DEFAULT_ROWS)
        self.bias = bias

    def forward(self, x: torch.Tensor) -> Any:
        return _multiply(x, self.weight, self.bias)


class FrozenLinear(torch.nn.Module):
    """A linear layer that passes gradients on to its input, and has none for its weights."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(weight.detach().contiguous(), requires_grad=False)
        self.bias = bias

    def forward(self, x: torch.Tensor) -> Any:
        return _FrozenProduct.apply(x, self.weight, self.bias)


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> Any:
        context.weight = weight
        return _multiply(x, weight, bias)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        return _multiply(gradients[0], context.weight.T, None), None, None


def replace_linear_layers(model: torch.nn.Module, kind: type[PackedLinear | FrozenLinear]) -> None:
    """Replace a model's linear layers, apart from those of its adapters."""
    if not all(hasattr(torch.ops.mkldnn, name) for name in ("_reorder_linear_weight", "_linear_pointwise")):
        return
    # By name, so that each old layer is freed as soon as it is replaced.
    names = [name for name, module in model.named_modules() if type(module) in (torch.nn.Linear, Conv1D)]
    for name in names:
        if ".lora_" not in name:
            layer: Any = model.get_submodule(name)
            weight = layer.weight.T if type(layer) is Conv1D else layer.weight
            model.set_submodule(name, kind(weight, layer.bias))
