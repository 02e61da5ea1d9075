"""The transformer gives the same logits however it is run, and never sees the future."""

from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from galton_model.network.config import POSITIONS, Config
from galton_model.network.parameters import init_weights
from galton_model.network.passes import Cache
from galton_model.network.transformer import Transformer, forward
from galton_model.tasks import TASKS
from galton_model.text.pieces import BLANK, NO_TARGET, PADDING, Pieces
from galton_model.training.torch_ops import TorchOps


@pytest.fixture(scope="module")
def ids(model):
    return np.random.default_rng(0).integers(len(model.card.alphabet), size=(3, 32))


@given(place=st.integers(1, 31))
def test_the_future_cannot_change_the_pasts_logits(model, ids, place):
    other = ids.copy()
    other[:, place:] = (other[:, place:] + 1) % len(model.card.alphabet)
    before, after = forward(model.transformer, ids), forward(model.transformer, other)
    assert np.array_equal(before[:, :place], after[:, :place])
    assert not np.allclose(before[:, place], after[:, place])


def random_weights(config):
    """None of them zero, so that every part of the transformer shows in its logits."""
    random = np.random.default_rng(0)
    weights = init_weights(config, 11, random, zero_residuals=False)
    return {name: array + random.normal(0, 0.1, array.shape).astype(np.float32) for name, array in weights.items()}


SHAPES = [
    {
        "layers": 2,
        "heads": 2,
        "width": 16,
        "context": 12,
        "grams": grams,
        "positions": positions,
        "plain": plain,
        "tied": tied,
    }
    for grams, positions, plain, tied in product((0, 31), POSITIONS, (False, True), (False, True))
]


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_numpy_and_torch_agree_for_every_configuration(task):
    tokens, source = np.random.default_rng(0).integers(11, size=(2, 3, 9))
    source[1, 6:] = PADDING
    if task.architecture == "encoder":
        tokens[0, 4], tokens[1, 7:] = BLANK, PADDING
    for shape in SHAPES:
        weights = random_weights(config := Config(**shape, architecture=task.architecture))
        in_torch = Transformer(config, {name: torch.tensor(array) for name, array in weights.items()}, TorchOps())
        expected = forward(in_torch, tokens, source).numpy()
        assert forward(Transformer(config, weights), tokens, source) == pytest.approx(expected, abs=1e-4), shape


@pytest.mark.parametrize(("texts", "first"), [(1, 1), (3, 2), (1, 7)])
def test_cached_logits_equal_uncached_ones(texts, first):
    tokens = np.random.default_rng(0).integers(11, size=(texts, 12))
    for shape in SHAPES:
        net, cache = Transformer(Config(**shape), random_weights(Config(**shape))), Cache(12)
        parts = [forward(net, part, cache=cache) for part in np.split(tokens, range(first, 12), axis=1)]
        assert np.concatenate(parts, 1) == pytest.approx(forward(net, tokens), abs=1e-4), shape


@given(st.integers(2, 300), st.integers(2, 40), st.integers(2, 40), st.data())
def test_however_a_text_is_cut_each_character_is_a_target_once(size, length, context, data):
    offset, overlap = data.draw(st.integers(0, length - 1)), data.draw(st.integers(0, context - 1))
    pieces = Pieces.consecutive(np.arange(size, dtype=np.int16), length, offset).within(context, overlap)
    inputs, targets, _ = TASKS["next"].batch(pieces, None)
    assert inputs.shape[1] <= context
    assert targets[targets != NO_TARGET].tolist() == list(range(1, size))
    assert (inputs + 1 == targets)[targets != NO_TARGET].all()
