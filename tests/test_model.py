import json

import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton import shelf
from galton_model.passes import Cache
from galton_model.pieces import NO_TARGET, Pieces
from galton_model.tasks import guess_next


@pytest.fixture(scope="module")
def ids(model):
    return torch.randint(len(model.card.alphabet), (3, 32), generator=torch.Generator().manual_seed(0))


@given(place=st.integers(1, 31))
def test_the_future_cannot_change_the_pasts_logits(model, ids, place):
    other = ids.clone()
    other[:, place:] = (other[:, place:] + 1) % len(model.card.alphabet)
    before, after = model.transformer(ids), model.transformer(other)
    assert torch.equal(before[:, :place], after[:, :place])
    assert not torch.allclose(before[:, place], after[:, place])


@pytest.mark.parametrize("first", [1, 2, 17])
def test_cached_logits_equal_uncached_ones(model, ids, first):
    cache = Cache()
    parts = [model.transformer(part, cache) for part in (ids[:, :first], *ids[:, first:].split(1, dim=1))]
    torch.testing.assert_close(torch.cat(parts, 1), model.transformer(ids), atol=1e-4, rtol=0)


def test_a_saved_model_gives_the_same_logits_when_loaded(model, model_file, ids):
    assert torch.equal(galton.load(model_file).transformer(ids), model.transformer(ids))


def test_saving_overwrites_nothing_unasked(model, text_file):
    with pytest.raises(galton.Mistake, match="already exists"):
        model.save(text_file)
    assert text_file.read_text(encoding="utf-8").startswith("The Log")


def test_a_model_file_holds_no_path_and_no_copy_of_the_text(cli, text_file, tmp_path):
    cli("train --steps 2 --from scratch -o m.safetensors", text_file)
    data = (tmp_path / "m.safetensors").read_bytes()
    assert not any(secret in data for secret in (b"diary", tmp_path.name.encode(), b"Tern Rock"))


def test_the_bundled_models_fit_their_allowance():
    assert sum(path.stat().st_size for path in shelf.bundled().values()) <= 22_000_000


@given(st.integers(2, 300), st.integers(2, 40), st.integers(2, 40), st.data())
def test_however_a_text_is_cut_each_character_is_a_target_once(size, length, context, data):
    offset, overlap = data.draw(st.integers(0, length - 1)), data.draw(st.integers(0, context - 1))
    pieces = Pieces.consecutive(np.arange(size, dtype=np.int16), length, offset).within(context, overlap)
    inputs, targets, _ = guess_next(pieces, None)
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
