"""Which recipe a run gets, and what decides it."""

from dataclasses import replace

import pytest

from galton import model_store
from galton_model.checkpoint import Checkpoint
from galton_model.training.budget import Budget
from galton_model.training.hyperparameters import schedule_at
from galton_model.training.options import TrainOptions
from galton_model.training.recipes import choose


def chosen(characters, start=None, speed=2e10, **options):
    budget = Budget(options=TrainOptions(**options), speed=speed, characters=characters, vocabulary=80, lexicon=8000)
    return choose(budget, start, relative_loss=0.6)


def test_the_bundled_bases_are_declared_and_no_other_model_is():
    declared = {name for name in model_store.bundled() if model_store.load_bundled(name).traits.is_base}
    assert declared == {*model_store.BASES, model_store.BASELINE}


@pytest.mark.parametrize(
    ("base", "learning_rate", "ngram_rate", "dropout"),
    [("prose", 0.24, 0.4, 0.2), ("english", 0.24, 0.4, 0.2), ("europe", 0.3, 3.6, 0.1)],
)
def test_a_base_that_spells_poorly_learns_a_storys_words_harder(base, learning_rate, ngram_rate, dropout):
    hyper = chosen(30_000, model_store.load_bundled(base))
    assert (hyper.learning_rate, hyper.dropout) == pytest.approx((learning_rate, dropout))
    assert hyper.group_rates == pytest.approx({"ngram": ngram_rate, "embedding": 0.15, "norm": 0.2, "output": 0.7})


@pytest.mark.parametrize("loss", [None, 0.5, 1.3, 3.0])
def test_a_users_model_gets_the_same_rates_whatever_its_loss(loss):
    base = model_store.load_bundled("prose")
    own = Checkpoint(replace(base.card, loss=loss), base.weights)
    assert chosen(30_000, own) == chosen(30_000, base)


def test_only_a_short_text_that_is_left_to_galton_is_remixed():
    base = model_store.load_bundled("prose")
    assert chosen(11_999).splicing > 0 == chosen(12_000).splicing
    assert chosen(49_999, base).splicing > 0 == chosen(50_000, base).splicing
    assert chosen(3_000, base).splicing == 1
    for options in ({"steps": 9}, {"lines": True}, {"holdout": 0.1}, {"preset": "lesson"}, {"task": "blank"}):
        assert not chosen(3_000, **options).splicing


def test_a_faster_machine_gets_a_larger_model_unless_the_steps_are_given():
    assert chosen(10**7, speed=1e10).config.width < chosen(10**7, speed=1e13).config.width
    assert chosen(10**7, speed=1e10, steps=500) == chosen(10**7, speed=1e13, steps=500)


@pytest.mark.parametrize("options", [{}, {"steps": 9}, {"preset": "lesson"}])
def test_what_is_asked_for_overrides_every_recipe(options):
    for start in (None, model_store.load_bundled("prose")):
        hyper = chosen(3_000, start, batch=48, optimiser="sgd", **options)
        assert (hyper.batch, hyper.optimiser) == (48, "sgd")


def test_the_learning_rate_holds_and_then_falls_to_zero():
    assert [schedule_at(share) for share in (0, 0.2, 0.6, 1)] == pytest.approx([1, 1, 0.5, 0])
