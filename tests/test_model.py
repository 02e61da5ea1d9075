import json
from itertools import product

import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton import model_store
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


def test_a_saved_model_gives_the_same_logits_when_loaded(model, model_file, ids):
    assert np.array_equal(forward(galton.load(model_file).transformer, ids), forward(model.transformer, ids))


def test_saving_overwrites_nothing_unasked(model, text_file):
    with pytest.raises(galton.Mistake, match="already exists"):
        model.save(text_file)
    assert text_file.read_text(encoding="utf-8").startswith("The Log")


def test_a_model_file_holds_no_path_and_no_copy_of_the_text(cli, text_file, tmp_path):
    cli("train --steps 2 --from scratch -o m.safetensors", text_file)
    data = (tmp_path / "m.safetensors").read_bytes()
    assert not any(secret in data for secret in (b"diary", tmp_path.name.encode(), b"Tern Rock"))


def test_the_bundled_models_fit_their_allowance():
    assert sum(path.stat().st_size for path in model_store.bundled().values()) <= 36_000_000


@given(st.integers(2, 300), st.integers(2, 40), st.integers(2, 40), st.data())
def test_however_a_text_is_cut_each_character_is_a_target_once(size, length, context, data):
    offset, overlap = data.draw(st.integers(0, length - 1)), data.draw(st.integers(0, context - 1))
    pieces = Pieces.consecutive(np.arange(size, dtype=np.int16), length, offset).within(context, overlap)
    inputs, targets, _ = TASKS["next"].batch(pieces, None)
    assert inputs.shape[1] <= context
    assert targets[targets != NO_TARGET].tolist() == list(range(1, size))
    assert (inputs + 1 == targets)[targets != NO_TARGET].all()


def rewritten(source, path, header=(), **tensors):
    with safetensors.safe_open(source, "pt") as file:
        metadata = {"galton": json.dumps(json.loads(file.metadata()["galton"]) | dict(header))}
    safetensors.torch.save_file(safetensors.torch.load_file(source) | tensors, path, metadata)


BROKEN = {
    "cut short": lambda source, path: path.write_bytes(source.read_bytes()[:-999]),
    "isn't a Galton model": lambda source, path: path.write_text("Dear diary, " * 9, encoding="utf-8"),
    "other program's": lambda source, path: safetensors.torch.save_file({"weight": torch.ones(2)}, path),
    "newer format": lambda source, path: rewritten(source, path, {"format": 99}),
    "damaged": lambda source, path: rewritten(source, path, output=torch.ones(3, 3)),
    "or damaged": lambda source, path: rewritten(source, path, {"alphabet": "\n\x1b"}),
    "short or damaged": lambda source, path: rewritten(source, path, {"config": {"layers": 10**9}}),
    "no model called": lambda source, path: None,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_model_file_gets_one_line_that_says_which(refused, model_file, tmp_path, cause):
    BROKEN[cause](model_file, tmp_path / "broken.safetensors")
    assert cause in refused("generate -m broken.safetensors")
