"""One step of training: a forward pass, the loss, and its gradients."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from galton_model.activations import TrainingStep
from galton_model.checkpoint import Checkpoint
from galton_model.network.ops import Floats32
from galton_model.network.scoring import Batch, log_probs
from galton_model.network.transformer import Transformer, forward
from galton_model.text.cleaning import BLANK_SIGN
from galton_model.text.pieces import BLANK, NO_TARGET, PADDING
from galton_model.training.optimiser import Optimiser
from galton_model.training.recipes import one_step
from galton_model.training.torch_ops import TorchOps


@dataclass(frozen=True)
class Dropout:
    """A share of the channels is zeroed at random, so that the model can't lean on any one."""

    share: float = 0.0
    generator: torch.Generator | None = None

    def __call__(self, x: Tensor) -> Tensor:
        """Drop some of `x`. Random numbers are slow on a CPU, so the rows of a batch share one mask."""
        if not self.share:
            return x
        kept = 1 - self.share
        mask = x.new_empty(x.shape[1:]).bernoulli_(kept, generator=self.generator)
        return x * mask.div_(kept)


NO_DROPOUT = Dropout()


def backpropagate(transformer: Transformer, batch: Batch, dropout: Dropout = NO_DROPOUT) -> Tensor:
    """Leave the gradients on the weights, and return the loss: the mean of -log(each target's probability)."""
    logits = forward(transformer, batch.inputs, batch.source, dropout=dropout).float()
    targets = torch.from_numpy(batch.targets).to(logits.device)
    loss = F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_TARGET)
    torch.autograd.backward(loss)
    return loss.detach()


def demonstrate(model: Checkpoint, rows: tuple[str, ...]) -> TrainingStep:
    """Take one step on a copy of the model, to show what it does."""
    card = model.card
    optimiser = Optimiser(model.weights, one_step(card.config), TorchOps())
    net = optimiser.transformer
    batch = card.task.batch_of_rows(rows, card.alphabet)

    def target_probs() -> Floats32:
        logits = net.ops.to_numpy(forward(net, batch.inputs, batch.source))
        return np.exp(log_probs(logits, batch.targets))

    before = target_probs()
    backpropagate(net, batch)
    optimiser.step(1)
    signs = dict(enumerate(card.alphabet.characters)) | {BLANK: BLANK_SIGN, PADDING: "", NO_TARGET: ""}
    inputs = ["".join(signs[token] for token in row) for row in batch.inputs.tolist()]
    targets = [[signs[token] for token in row] for row in batch.targets.tolist()]
    return TrainingStep(inputs, targets, before, target_probs())
