"""What an encoder's vectors know: of whole lines, and of one character in different words."""

from dataclasses import dataclass

import numpy as np

from galton_model.network.ops import Floats32
from galton_model.network.parameters import init_weights
from galton_model.network.transformer import Transformer, encode
from galton_model.text.alphabet import Alphabet
from galton_model.text.pieces import PADDING, Pieces

AT_ONCE = 16  # pieces
FOLDS = 5
RIDGE = 0.1  # the classifier's penalty on large weights, for each line


def line_vectors(transformer: Transformer, alphabet: Alphabet, lines: list[str]) -> Floats32:
    """For each line, the mean of its characters' last vectors."""
    whole = Pieces.lines(alphabet.encode("".join(f"{alphabet.known(line) or ' '}\n" for line in lines)))
    pieces = whole.within(transformer.config.context)
    owners = np.searchsorted(whole.starts, pieces.starts, side="right") - 1
    sums = np.zeros((len(whole), transformer.config.width), np.float32)
    for start in range(0, len(pieces), AT_ONCE):
        part = pieces[start : start + AT_ONCE]
        tokens = part.rows(part.firsts, part.ends, PADDING)
        vectors = encode(transformer, tokens)
        vectors[tokens == PADDING] = 0
        np.add.at(sums, owners[start : start + AT_ONCE], vectors.sum(1))
    sums /= whole.lengths[:, None]
    return sums


def character_vectors(transformer: Transformer, alphabet: Alphabet, text: str, indices: list[int]) -> Floats32:
    """The last vector of the character at each of `indices` in a text of known characters, scaled to a length of 1."""
    tokens = alphabet.encode(text)
    half = transformer.config.context // 2
    at = np.array(indices, np.int32) + 1  # the tokens open with a newline
    starts = (at - half).clip(min=0)
    ends = (at + half).clip(max=len(tokens))
    encoded = encode(transformer, Pieces(tokens, starts, at, ends).rows(starts, ends, PADDING))
    vectors: Floats32 = encoded[np.arange(len(at)), at - starts]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def untrained(trained: Transformer) -> Transformer:
    """A transformer of the same shape that has learned nothing."""
    vocabulary = len(trained.weights.bias)
    weights = init_weights(trained.config, vocabulary, np.random.default_rng(0), zero_residuals=False)
    return Transformer(trained.config, weights)


@dataclass(frozen=True)
class ProbeResult:
    accuracy: float
    majority: float  # of always giving the commonest label


def classify(vectors: Floats32, labels: list[str]) -> ProbeResult:
    """Fit a linear classifier (ridge regression) five times, so that every line is judged once, held out."""
    classes = np.unique_inverse(labels).inverse_indices
    goals = np.eye(classes.max() + 1)[classes]  # one-hot
    folds = np.random.default_rng(0).permutation(len(labels)) % FOLDS
    right = 0
    for fold in np.unique(folds):
        held = folds == fold
        known = ~held
        x = (vectors - vectors[known].mean(0)) / (vectors[known].std(0) + 1e-6)
        shares = goals[known].mean(0)
        penalty = RIDGE * known.sum() * np.eye(x.shape[1])
        weights = np.linalg.solve(x[known].T @ x[known] + penalty, x[known].T @ (goals[known] - shares))
        guesses = (x[held] @ weights + shares).argmax(1)
        right += int((guesses == classes[held]).sum())
    return ProbeResult(right / len(labels), float(goals.mean(0).max()))
