"""How surprised a transformer is by some batches, and how often it is right."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from galton_model.network.ops import Floats32, TokenRows
from galton_model.network.transformer import Transformer, forward
from galton_model.text.pieces import NO_TARGET, Pieces

TOKENS_AT_ONCE = 1024
MOST_THREADS = 4


class Batch(NamedTuple):
    inputs: TokenRows
    targets: TokenRows  # NO_TARGET where nothing is scored
    source: TokenRows | None = None  # what an encoder reads for the decoder


@dataclass(frozen=True)
class Metrics:
    loss: float  # mean nats for each target
    targets: int
    accuracy: float  # the share of targets that were the likeliest token
    exact: float  # the share of rows in which all of them were


def score(transformer: Transformer, pieces: Pieces, batch_of: Callable[[Pieces], Batch]) -> Metrics:
    """Measure a transformer on any number of pieces that each fit the context."""

    def totals(part: Pieces) -> tuple[float, ...]:
        batch = batch_of(part)
        logits = transformer.ops.to_numpy(forward(transformer, batch.inputs, batch.source))
        scored = batch.targets != NO_TARGET
        misses = scored & (logits.argmax(-1) != batch.targets)
        nats = -log_probs(logits[scored], batch.targets[scored]).sum(dtype=np.float64)
        return float(nats), int(scored.sum()), misses.sum(), len(scored), misses.any(1).sum()

    with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as threads:
        apply = threads.map if transformer.ops.releases_gil else map
        nats, targets, misses, rows, spoiled = np.sum(list(apply(totals, _parts(pieces))), axis=0).tolist()
    return Metrics(nats / targets, int(targets), 1 - misses / targets, 1 - spoiled / rows)


def log_probs(logits: Floats32, targets: TokenRows) -> Floats32:
    """The logarithm of the probability that the logits give to each target."""
    with np.errstate(invalid="ignore"):  # weights that have diverged give NaN, which the caller looks for
        shifted = logits - logits.max(-1, keepdims=True)
    chosen: Floats32 = np.take_along_axis(shifted, targets.clip(min=0)[..., None], -1)[..., 0]
    chosen -= np.log(np.exp(shifted).sum(-1))
    return chosen


def _parts(pieces: Pieces) -> Iterator[Pieces]:
    """Group pieces into batches. They go longest first, so that like goes with like and little is padding."""
    pieces = pieces[np.argsort(-pieces.lengths, kind="stable")]
    lengths = pieces.lengths
    start = 0
    while start < len(pieces):
        rows = max(1, TOKENS_AT_ONCE // int(lengths[start]))
        part = pieces[start : start + rows]
        yield part
        start += len(part)
