"""A model's file: saving it, loading it, and what it may hold."""

import json

import numpy as np
import pytest
import safetensors.torch
import torch

import galton
from galton import model_store
from galton_model.network.transformer import forward
from quick_training import quick_training  # noqa: F401


def test_a_saved_model_gives_the_same_logits_when_loaded(model, model_file):
    ids = np.random.default_rng(0).integers(len(model.card.alphabet), size=(3, 32))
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


@pytest.mark.parametrize("name", ["numbers", "copycat"], ids=["format 1", "format 2"])
def test_a_copy_has_the_fingerprint_by_which_posters_know_the_model(name):
    model = galton.load(name)
    assert galton.load(model.save("copy.safetensors")).fingerprint == model.fingerprint
