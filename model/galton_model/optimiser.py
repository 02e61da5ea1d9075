"""How a gradient becomes a step: Muon for the blocks' matrices, and AdamW for everything else.

The optimiser keeps the true weights, in full precision, and copies them to the transformer after each step. So the
transformer can work in bfloat16 without a word about it in its own code.
"""

from collections import defaultdict

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from galton_model.recipe import Recipe
from galton_model.transformer import Transformer

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # a polynomial that pushes every singular value towards 1
# Each kind of weight's learning rate, at a recipe's rate of 1.
MATRIX_RATE = 0.025
OTHER_RATES = {"table": 0.1, "grams": 0.1, "share": 0.008, "output": 0.004, "bias": 0.02}
OTHER_RATES |= {"blank": 0.1, "places": 0.1, "gain": 0.008, "offset": 0.008}
ADAMW_RATE, ADAMW_DECAY, SGD_RATE = 0.005, 0.01, 0.3  # the textbook's two, which treat all weights alike


def orthogonalise(x: Tensor) -> Tensor:
    """Keep the directions of each matrix in a stack, and make them about equally strong."""
    if x.shape[1] > x.shape[2]:
        return orthogonalise(x.mT).mT
    a, b, c = NEWTON_SCHULZ
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for step in range(3):
        gram = x @ x.mT
        if step == 0:  # a tighter bound on the largest singular value, which saves two steps
            bound = gram.norm(dim=(1, 2), keepdim=True) + 1e-7
            gram, x = gram / bound, x * bound.rsqrt()
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Kind:
    """The same weight of every block, stepped as one."""

    def __init__(self, parameters: list[nn.Parameter], warm: bool) -> None:
        self.parameters = parameters
        self.weights = torch.stack(list(parameters)).detach()
        self.origin = self.weights.clone() if warm else self.weights.new_zeros(())  # what the weights decay towards
        self.momentum = torch.zeros_like(self.weights)
        self.spread = torch.zeros_like(self.weights)
        self.steps = self.weights.new_zeros(())

    def muon(self, gradient: Tensor, rate: float) -> None:
        ahead = gradient.lerp_(self.momentum.lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
        tallness = max(1, ahead.shape[1] / ahead.shape[2]) ** 0.5
        update = orthogonalise(ahead.to(self.parameters[0].dtype))
        self.weights.sub_(update, alpha=rate * tallness)

    def adam(self, gradient: Tensor, rate: float, decay: float = 0.0) -> None:
        """torch's own step, called as a function: its optimiser classes take most of a second to import."""
        adamw(
            [self.weights], [gradient], [self.momentum], [self.spread], [], [self.steps],
            lr=rate, beta1=MOMENTUM, beta2=0.98, eps=1e-10, weight_decay=decay,
            fused=True, amsgrad=False, maximize=False,
        )  # fmt: skip


class Optimiser:
    def __init__(self, transformer: Transformer, recipe: Recipe) -> None:
        self.recipe = recipe
        self.names: dict[str, list[str]] = defaultdict(list)
        for name, _ in transformer.named_parameters():
            self.names[name.rpartition(".")[2]].append(name)
        self.kinds = {
            kind: Kind(list(map(transformer.get_parameter, names)), recipe.warm) for kind, names in self.names.items()
        }

    @torch.no_grad()
    def step(self, schedule: float) -> None:
        """Follow the gradients that the last backward pass left, and clear them."""
        rate = schedule * self.recipe.rate
        for name, kind in self.kinds.items():
            gradient = torch.stack([p.grad for p in kind.parameters if p.grad is not None]).float()
            if self.recipe.optimiser == "sgd":
                kind.weights.sub_(gradient, alpha=rate * SGD_RATE)
            elif self.recipe.optimiser == "adamw":
                kind.adam(gradient, rate * ADAMW_RATE, ADAMW_DECAY)
            elif name in OTHER_RATES:
                kind.adam(gradient, rate * OTHER_RATES[name])
            else:
                kind.muon(gradient, rate * MATRIX_RATE)
            if name == "grams" or name not in OTHER_RATES:
                decay = self.recipe.gram_decay if name == "grams" else self.recipe.decay
                kind.weights.lerp_(kind.origin, schedule * decay)
            for parameter, weights in zip(kind.parameters, kind.weights, strict=True):
                parameter.copy_(weights)
                parameter.grad = None

    def weights(self) -> dict[str, Tensor]:
        """A copy of the weights by name, rounded as a model file holds them.

        Copy first and cast afterwards: on MPS, torch 2.13 reads the wrong memory if a slice does both at once.
        """
        return {
            name: weights.half()
            for kind, names in self.names.items()
            for name, weights in zip(names, self.kinds[kind].weights.cpu(), strict=True)
        }
