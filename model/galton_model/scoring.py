"""How surprised a transformer is by a text, and how often it is right."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from galton_model.alphabet import Ids
from galton_model.pieces import BLANK, NO_TARGET, PADDING, Pieces, Places
from galton_model.tasks import TASKS, Batch
from galton_model.transformer import Transformer

CHARACTERS_AT_ONCE = 4096


@dataclass(frozen=True)
class Marks:
    loss: float  # mean nats for each target
    targets: int
    accuracy: float  # the share of rows in which every target was the likeliest character


def batch_loss(transformer: Transformer, batch: Batch, dropout: float = 0.0) -> Tensor:
    """The mean of -log(the chance given to each target), in nats."""
    logits, targets = _run(transformer, batch, dropout)
    return F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_TARGET)


def chances_of_targets(transformer: Transformer, batch: Batch) -> Tensor:
    logits, targets = _run(transformer, batch)
    return logits.softmax(-1).gather(-1, targets.clamp(min=0)[..., None])[..., 0]


def score(transformer: Transformer, pieces: Pieces) -> Marks:
    """Over any number of pieces. Long ones are read as they are written: forgetting half at a time."""
    context, task = transformer.config.context, TASKS[transformer.config.task]
    pieces = pieces.within(context, overlap=context - context // 2)
    pieces = pieces[np.argsort(-pieces.lengths, kind="stable")]  # like with like, so that little is padding
    random = np.random.default_rng(0)
    return _marks(transformer, (task.batch(part, random) for part in _parts(pieces)))


def score_single(transformer: Transformer, ids: Ids, places: Places) -> Marks:
    """One character at a time is to be guessed: by a filler from both sides, and by a GPT from the left."""
    context = transformer.config.context

    def batch(part: Pieces) -> Batch:
        if transformer.config.masked:
            return TASKS["next"].batch(part, np.random.default_rng(0))
        text = part.rows(part.starts, part.ends, PADDING)
        hidden = part.starts[:, None] + np.arange(text.shape[1]) == part.firsts[:, None]
        return Batch(np.where(hidden, BLANK, text), np.where(hidden, text, NO_TARGET))

    right = 0 if transformer.config.masked else context // 2
    reach = min(context, 64) if transformer.config.masked else context - right - 1
    windows = Pieces(ids, (places - reach).clip(min=0), places, (places + 1 + right).clip(max=len(ids)))
    return _marks(transformer, map(batch, _parts(windows)))


def _parts(pieces: Pieces) -> Iterator[Pieces]:
    start = 0
    while start < len(pieces):
        yield (
            part := pieces[start : start + max(1, CHARACTERS_AT_ONCE // int(pieces[start : start + 99].lengths.max()))]
        )
        start += len(part)


@torch.no_grad()
def _marks(transformer: Transformer, batches: Iterator[Batch]) -> Marks:
    nats, count, right, rows = 0.0, 0, 0, 0
    for batch in batches:
        logits, targets = _run(transformer, batch)
        nats += F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_TARGET, reduction="sum").item()
        right += int(((logits.argmax(-1) == targets) | (targets == NO_TARGET)).all(1).sum())
        count, rows = count + int((targets != NO_TARGET).sum()), rows + len(targets)
    return Marks(nats / count, count, right / rows)


def _run(transformer: Transformer, batch: Batch, dropout: float = 0.0) -> tuple[Tensor, Tensor]:
    device = transformer.bias.device
    source = None if batch.source is None else torch.from_numpy(batch.source).to(device)
    logits = transformer.forward(torch.from_numpy(batch.inputs).to(device), dropout=dropout, source=source)
    return logits.float(), torch.from_numpy(batch.targets).to(device)
