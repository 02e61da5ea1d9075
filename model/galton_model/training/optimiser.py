"""How a gradient becomes a step: Muon for the blocks' matrices, and AdamW for everything else.

The optimiser keeps the true weights in full precision, and lends the transformer a copy in the device's own.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.optim.adamw import adamw

from galton_model.network.parameters import Group, parameters
from galton_model.network.transformer import Transformer
from galton_model.training.hyperparameters import Hyperparameters
from galton_model.training.torch_ops import TorchOps

MOMENTUM = 0.9
VARIANCE_MOMENTUM = 0.98  # Adam's second beta
ADAM_EPSILON = 1e-10
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # a polynomial that pushes every singular value towards 1
NEWTON_SCHULZ_STEPS = 3
NORM_EPSILON = 1e-7
RATES: Mapping[Group, float] = frozendict(
    {"matrix": 0.025, "embedding": 0.1, "ngram": 0.1, "norm": 0.008, "output": 0.004, "bias": 0.02}
)
# The textbook's two optimisers treat all weights alike.
ADAMW_RATE = 0.005
ADAMW_DECAY = 0.01
SGD_RATE = 0.3


def orthogonalise(x: Tensor) -> Tensor:
    """Keep the directions of each matrix in a stack, and make them about equally strong."""
    if x.shape[1] > x.shape[2]:
        return orthogonalise(x.mT).mT
    a, b, c = NEWTON_SCHULZ
    x = x / (x.norm(dim=(1, 2), keepdim=True) + NORM_EPSILON)
    for step in range(NEWTON_SCHULZ_STEPS):
        gram = x @ x.mT
        if step == 0:  # a tighter bound on the largest singular value, which saves two steps
            bound = gram.norm(dim=(1, 2), keepdim=True) + NORM_EPSILON
            gram = gram / bound
            x = x * bound.rsqrt()
        polynomial = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)  # b G + c G²
        x = torch.baddbmm(x, polynomial, x, beta=a)  # a x + (b G + c G²) x
    return x


class ParamGroup:
    """Weights of one group and one shape, stacked so that they are stepped as one."""

    def __init__(self, group: Group, weights: dict[str, Tensor], ops: TorchOps, *, finetune: bool) -> None:
        self.group = group
        self.precision = ops.precision
        self.master = torch.stack(list(weights.values())).float().to(ops.device)
        self.origin = self.master.clone() if finetune else self.master.new_zeros(())  # what weight decay pulls towards
        self.momentum = torch.zeros_like(self.master)
        self.variance = torch.zeros_like(self.master)
        self.adam_steps = self.master.new_zeros(())  # torch counts them, to correct the bias of the two averages
        self.working = self.master.to(ops.precision)  # in full precision, this is `master` itself
        self.leaves = {name: rows.detach().requires_grad_() for name, rows in zip(weights, self.working, strict=True)}

    def take_gradient(self) -> Tensor:
        """Stack the gradients that the weights have gathered, and clear them."""
        gradients = [leaf.grad for leaf in self.leaves.values() if leaf.grad is not None]
        for leaf in self.leaves.values():
            leaf.grad = None
        stacked = torch.stack(gradients) if len(gradients) > 1 else gradients[0][None]  # which spares a copy
        return stacked.float()

    def muon(self, gradient: Tensor, rate: float) -> None:
        """Step along the momentum, with all of its directions made about equally strong."""
        self.momentum.lerp_(gradient, 1 - MOMENTUM)
        nesterov = gradient.lerp_(self.momentum, MOMENTUM)
        tallness = max(1, nesterov.shape[1] / nesterov.shape[2]) ** 0.5
        self.master.sub_(orthogonalise(nesterov.to(self.precision)), alpha=rate * tallness)

    def adam(self, gradient: Tensor, rate: float, decay: float = 0.0) -> None:
        """Take torch's AdamW step. It is called as a function, since the classes take most of a second to import."""
        adamw(
            [self.master], [gradient], [self.momentum], [self.variance], [], [self.adam_steps],
            lr=rate, beta1=MOMENTUM, beta2=VARIANCE_MOMENTUM, eps=ADAM_EPSILON, weight_decay=decay,
            fused=True, amsgrad=False, maximize=False,
        )  # fmt: skip


class Optimiser:
    """A transformer in torch, and the means to improve it: call `backpropagate` on it, and then `step`."""

    def __init__(self, weights: Mapping[str, NDArray[np.floating]], hyper: Hyperparameters, ops: TorchOps) -> None:
        self.hyper = hyper
        self.steps = 0
        alike: dict[tuple[Group, tuple[int, ...]], dict[str, Tensor]] = defaultdict(dict)
        for parameter in parameters(hyper.config, len(weights["bias"])):
            alike[parameter.group, parameter.shape][parameter.name] = torch.tensor(weights[parameter.name])
        self.groups = [ParamGroup(group, named, ops, finetune=hyper.finetune) for (group, _), named in alike.items()]
        leaves = {name: leaf for group in self.groups for name, leaf in group.leaves.items()}
        self.transformer = Transformer(hyper.config, leaves, ops)  # whose gradients `step` follows

    @torch.no_grad()
    def step(self, schedule: float) -> None:
        """Follow the gradients and clear them. On a step that the matrices skip, theirs go on adding up."""
        hyper = self.hyper
        self.steps += 1
        decays = {"matrix": hyper.weight_decay, "ngram": hyper.ngram_decay}
        for params in self.groups:
            if params.group == "matrix" and self.steps % hyper.matrices_every:
                continue
            gradient = params.take_gradient()
            rate = schedule * hyper.learning_rate * hyper.group_rates.get(params.group, 1)
            if hyper.optimiser == "sgd":
                params.master.sub_(gradient, alpha=rate * SGD_RATE)
            elif hyper.optimiser == "adamw":
                params.adam(gradient, rate * ADAMW_RATE, ADAMW_DECAY)
            elif params.group == "matrix":
                params.muon(gradient, rate * RATES["matrix"])
            else:
                params.adam(gradient, rate * RATES[params.group])
            if decay := decays.get(params.group):
                params.master.lerp_(params.origin, schedule * decay)
            if params.working is not params.master:
                params.working.copy_(params.master)

    def weights(self) -> dict[str, NDArray[np.float16]]:
        """A copy of the weights by name, rounded as a checkpoint holds them.

        Copy first and cast afterwards: on MPS, torch 2.13 reads the wrong memory if a slice does both at once.
        """
        weights: dict[str, NDArray[np.float16]] = {}
        for params in self.groups:
            stack = params.master.cpu().half().numpy()
            weights.update(zip(params.leaves, stack, strict=True))
        return weights
