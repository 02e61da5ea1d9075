"""How surprised a transformer is by a text, and how often it is right."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from galton_model.alphabet import Ids
from galton_model.passes import NO_DROPOUT, Dropout
from galton_model.pieces import BLANK, NO_TARGET, PADDING, Pieces, Places
from galton_model.tasks import TASKS, Batch
from galton_model.transformer import Transformer

CHARACTERS_AT_ONCE = 4096


@dataclass(frozen=True)
class Marks:
    loss: float  # mean nats for each target
    targets: int
    accuracy: float  # the share of targets that were the likeliest character
    exact: float  # the share of rows in which all of them were


def batch_loss(transformer: Transformer, batch: Batch, dropout: Dropout = NO_DROPOUT) -> Tensor:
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


def score_blanks(filler: Transformer, ids: Ids, places: Places) -> Marks:
    """Each of `places` is hidden on its own, in the middle of the context."""

    def batch(part: Pieces) -> Batch:
        text = part.rows(part.starts, part.ends, PADDING)
        hidden = part.starts[:, None] + np.arange(text.shape[1]) == part.firsts[:, None]
        return Batch(np.where(hidden, BLANK, text), np.where(hidden, text, NO_TARGET))

    context = filler.config.context
    ends = places + 1 + context // 2
    return _marks(filler, map(batch, _parts(Pieces(ids, (ends - context).clip(0), places, ends.clip(max=len(ids))))))


def score_guesses(gpt: Transformer, ids: Ids, places: Places) -> Marks:
    """Each of the sorted `places` is guessed from at least a quarter of a context. Neighbours share a pass."""
    wanted, lead = np.full_like(ids, NO_TARGET), 1 + gpt.config.context // 4
    wanted[places] = ids[places]

    def batch(part: Pieces) -> Batch:
        return Batch(part.rows(part.starts, part.ends - 1, 0), replace(part, ids=wanted).targets())

    groups = np.unique_all(places // (gpt.config.context + 1 - lead))
    firsts, lasts = places[groups.indices], places[groups.indices + groups.counts - 1]
    return _marks(gpt, map(batch, _parts(Pieces(ids, (firsts - lead).clip(0), firsts, lasts + 1))))


def _parts(pieces: Pieces) -> Iterator[Pieces]:
    start = 0
    while start < len(pieces):
        part = pieces[start : start + max(1, CHARACTERS_AT_ONCE // int(pieces[start : start + 99].lengths.max()))]
        yield part
        start += len(part)


@torch.no_grad()
def _marks(transformer: Transformer, batches: Iterator[Batch]) -> Marks:
    nats, count, wrong, rows, spoiled = 0.0, 0, 0, 0, 0
    for batch in batches:
        logits, targets = _run(transformer, batch)
        nats += F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_TARGET, reduction="sum").item()
        scored = targets != NO_TARGET
        misses = scored & (logits.argmax(-1) != targets)
        count, wrong = count + int(scored.sum()), wrong + int(misses.sum())
        rows, spoiled = rows + len(targets), spoiled + int(misses.any(1).sum())
    return Marks(nats / count, count, (count - wrong) / count, (rows - spoiled) / rows)


def _run(transformer: Transformer, batch: Batch, dropout: Dropout = NO_DROPOUT) -> tuple[Tensor, Tensor]:
    device = transformer.bias.device
    source = None if batch.source is None else torch.from_numpy(batch.source).to(device)
    logits = transformer.forward(torch.from_numpy(batch.inputs).to(device), dropout=dropout, source=source)
    return logits.float(), torch.from_numpy(batch.targets).to(device)
