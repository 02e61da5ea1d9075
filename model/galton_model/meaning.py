"""What an encoder's vectors know: of whole lines, and of one character in different words."""

from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F

from galton_model.alphabet import Alphabet
from galton_model.insight import Singles
from galton_model.pieces import PADDING, Pieces
from galton_model.transformer import Transformer

AT_ONCE = 64
FOLDS = 5
STIFFNESS = 0.1  # of the classifier: its penalty on large weights, for each line


@torch.no_grad()
def line_vectors(transformer: Transformer, alphabet: Alphabet, lines: list[str]) -> Singles:
    """For each line, the mean of its characters' last vectors."""
    whole = Pieces.lines(alphabet.encode("".join(f"{alphabet.known(line) or ' '}\n" for line in lines)))
    pieces = whole.within(transformer.config.context)
    owners = torch.from_numpy(np.searchsorted(whole.starts, pieces.starts, side="right") - 1)
    sums = torch.zeros(len(whole), transformer.config.width)
    for start in range(0, len(pieces), AT_ONCE):
        part = pieces[start : start + AT_ONCE]
        ids = torch.from_numpy(part.rows(part.firsts, part.ends, PADDING))
        vectors = transformer.vectors(ids) * (ids != PADDING)[..., None]
        sums.index_add_(0, owners[start : start + AT_ONCE], vectors.sum(1))
    return (sums / torch.from_numpy(whole.lengths)[:, None]).numpy()


@torch.no_grad()
def character_vectors(transformer: Transformer, alphabet: Alphabet, text: str, places: list[int]) -> Singles:
    """The last vector of the character at each of `places` in a text of known characters."""
    ids, half = alphabet.encode(text), transformer.config.context // 2
    at = np.array(places, np.int32) + 1
    starts, ends = (at - half).clip(min=0), (at + half).clip(max=len(ids))
    rows = torch.from_numpy(Pieces(ids, starts, at, ends).rows(starts, ends, PADDING))
    return F.normalize(transformer.vectors(rows)[range(len(at)), (at - starts).tolist()]).numpy()


def untrained(trained: Transformer) -> Transformer:
    """A transformer of the same shape that has learned nothing."""
    transformer = Transformer(trained.config, len(trained.bias))
    transformer.scramble(torch.Generator().manual_seed(0), thoroughly=True)
    return transformer


@dataclass(frozen=True)
class Verdict:
    accuracy: float
    majority: float  # of always giving the commonest label


def classify(vectors: Singles, labels: list[str]) -> Verdict:
    """Fit a linear classifier (ridge regression) five times, so that every line is judged once, held out."""
    classes = np.unique(labels, return_inverse=True)[1]
    goals, folds = np.eye(classes.max() + 1)[classes], np.random.default_rng(0).permutation(len(labels)) % FOLDS
    right = 0
    for fold in np.unique(folds):
        known, held = folds != fold, folds == fold
        x = (vectors - vectors[known].mean(0)) / (vectors[known].std(0) + 1e-6)
        shares = goals[known].mean(0)
        penalty = STIFFNESS * known.sum() * np.eye(x.shape[1])
        weights = np.linalg.solve(x[known].T @ x[known] + penalty, x[known].T @ (goals[known] - shares))
        right += int(((x[held] @ weights + shares).argmax(1) == classes[held]).sum())
    return Verdict(right / len(labels), float(goals.mean(0).max()))
