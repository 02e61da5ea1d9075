"""How far a step moves each group of weights."""

import numpy as np
import pytest
import torch

from galton_model.network.config import Config
from galton_model.network.parameters import init_weights
from galton_model.training.hyperparameters import Hyperparameters
from galton_model.training.optimiser import Optimiser
from galton_model.training.torch_ops import TorchOps

CONFIG = Config(layers=1, heads=2, width=16, context=8, grams=31)
ADAM_RATES = {"embedding": 0.1, "ngram": 0.1, "norm": 0.008, "output": 0.004, "bias": 0.02}
GROUPS = ["matrix", *ADAM_RATES]


def new_optimiser(finetune=True, **settings):
    random = np.random.default_rng(0)
    weights = init_weights(CONFIG, 11, random, zero_residuals=False)
    weights["embedding.grams"] += 1  # so that decay has something to pull on
    hyper = Hyperparameters(config=CONFIG, finetune=finetune, batch=8, passes=1, **settings)
    return Optimiser(weights, hyper, TorchOps())


def moves(optimiser, schedule=1.0, gradient=1.0):
    """Take a step on gradients of ±`gradient`, and give the root mean square of each group's change."""
    random = np.random.default_rng(0)
    for params in optimiser.groups:
        for leaf in params.leaves.values():
            leaf.backward(torch.tensor(random.choice([-gradient, gradient], leaf.shape), dtype=leaf.dtype))
    before = [params.master.clone() for params in optimiser.groups]
    optimiser.step(schedule)
    changes = {group: [] for group in GROUPS}
    for params, old in zip(optimiser.groups, before, strict=True):
        changes[params.group].append((params.master - old).ravel())
    return {group: torch.cat(parts).square().mean().sqrt().item() for group, parts in changes.items()}


def test_each_group_has_a_rate_of_its_own():
    """Adam's first step is as long as its rate. Muon's is about its rate times an orthogonal matrix."""
    found = moves(new_optimiser())
    assert found.pop("matrix") == pytest.approx(0.025 / CONFIG.width**0.5, rel=0.3)
    assert found == pytest.approx(ADAM_RATES, rel=1e-3)


@pytest.mark.parametrize("group", GROUPS)
def test_a_groups_multiple_changes_that_group_and_no_other(group):
    usual = moves(new_optimiser())
    found = moves(new_optimiser(group_rates={group: 3}))
    assert found == pytest.approx(usual | {group: 3 * usual[group]}, rel=1e-3)


@pytest.mark.parametrize("optimiser", ["muon", "adamw", "sgd"])
def test_the_schedule_and_the_learning_rate_scale_every_group(optimiser):
    usual = moves(new_optimiser(optimiser=optimiser))
    found = moves(new_optimiser(optimiser=optimiser, learning_rate=0.5), schedule=0.4)
    assert found == pytest.approx({group: 0.2 * move for group, move in usual.items()}, rel=1e-3)


@pytest.mark.parametrize(("optimiser", "rate"), [("adamw", 0.005), ("sgd", 0.3)])
def test_the_textbooks_optimisers_treat_all_groups_alike(optimiser, rate):
    assert moves(new_optimiser(optimiser=optimiser)) == pytest.approx(dict.fromkeys(GROUPS, rate), rel=0.02)


def test_the_matrices_can_wait_for_every_second_step():
    optimiser = new_optimiser(matrices_every=2)
    first = moves(optimiser)
    assert first["matrix"] == 0 < first["bias"]
    assert moves(optimiser, gradient=0)["matrix"] > 0  # on the gradient of the first step


def test_decay_pulls_a_new_model_to_zero_and_a_trained_one_to_where_it_began():
    new = moves(new_optimiser(finetune=False, weight_decay=0.1, ngram_decay=0.3), schedule=0.5, gradient=0)
    assert {group for group, move in new.items() if move} == {"matrix", "ngram"}
    assert new["ngram"] == pytest.approx(0.15)
    assert not any(moves(new_optimiser(weight_decay=0.1, ngram_decay=0.3), gradient=0).values())
