"""How surprised a transformer is by a text."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from galton_model.pieces import NO_TARGET, Pieces
from galton_model.transformer import Transformer

CHARACTERS_AT_ONCE = 4096


def batch_loss(transformer: Transformer, pieces: Pieces, dropout: float = 0.0) -> Tensor:
    """The mean of -log(the chance given to the character that really came next), in nats."""
    inputs, targets = (torch.from_numpy(ids).to(transformer.output.device) for ids in pieces.batch())
    logits = transformer(inputs, dropout=dropout)
    return F.cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), ignore_index=NO_TARGET)


@torch.no_grad()
def score(transformer: Transformer, pieces: Pieces) -> float:
    """The loss over any number of pieces. Long ones are read as they are written: forgetting half at a time."""
    context = transformer.config.context
    pieces = pieces.within(context, overlap=context - context // 2)
    pieces = pieces[np.argsort(-pieces.lengths, kind="stable")]  # like with like, so that little is padding
    nats, start = 0.0, 0
    while start < len(pieces):
        batch = pieces[start : start + CHARACTERS_AT_ONCE // int(pieces[start : start + 1].lengths[0])]
        nats += batch_loss(transformer, batch).item() * batch.characters
        start += len(batch)
    return nats / pieces.characters
