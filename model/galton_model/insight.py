"""What there is to see inside a model, as plain arrays that a process without torch can draw."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from galton_model.counts import Floats

Singles = NDArray[np.float32]


@dataclass(frozen=True)
class Question:
    """Which moment to look at, and which part of it closely."""

    seen: str
    slot: int = -1  # the character whose vector makes the prediction: the last, or a blank
    layer: int = 0
    head: int = 0
    silenced: frozenset[tuple[int, int]] = frozenset()
    character: int | None = None  # whose row of the table to show; by default the one at `slot`
    swap: bool = False  # also read the same characters in another order
    rows: tuple[str, ...] = ()  # a batch to take a training step on


@dataclass(frozen=True, eq=False)
class Head:
    """One head's work on the whole text."""

    queries: Singles  # (t, d)
    keys: Singles
    values: Singles
    scale: float
    weights: Singles  # (t, t)
    heard: Singles  # (t, d): its output


@dataclass(frozen=True, eq=False)
class Table:
    """The embeddings of the commonest characters, and of the one that was asked about."""

    numbers: list[int]
    rows: Singles
    map: Singles  # (characters, 2)
    chosen: int  # its place in `numbers`
    neighbours: list[tuple[int, float]]  # of the chosen one, with the cosine of the angle between them


@dataclass(frozen=True, eq=False)
class Step:
    """One step of the optimiser, on a copy of the model."""

    inputs: list[str]
    targets: list[list[str]]  # empty where there is none
    before: Singles  # the chance of each target
    after: Singles


@dataclass(frozen=True, eq=False)
class Insight:
    """All of it is read from one real forward pass, except that `whole`, `swapped` and `step` take their own."""

    question: Question
    text: str  # as the transformer read it
    slot: int
    table: Table
    places: Singles  # (context, channels)
    head: Head
    gazes: Singles  # (layers, heads, t): where each head looks from `slot`
    stream: dict[str, Singles]  # each (layers, channels): the vector at `slot`, at each stage of each block
    lens: Floats  # (layers + 1, characters): the prediction if the blocks stopped there
    whole: Floats  # the prediction with no head switched off
    last: Singles  # the vector that the output reads
    likeliest: list[int]
    output_rows: Singles  # of the likeliest characters
    biases: Singles
    logits: Singles
    swapped: tuple[str, Floats]  # the same characters in another order, and the prediction for that
    step: Step | None

    @property
    def belief(self) -> Floats:
        belief: Floats = self.lens[-1]
        return belief


def flatten(vectors: Singles) -> Singles:
    """Each vector's place along the two directions in which they differ most."""
    centred = vectors - vectors.mean(0)
    directions = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :2]
    places: Singles = centred @ directions
    return places * np.where((places**3).sum(0) < 0, -1, 1).astype(np.float32)  # so that it doesn't flip as it changes
