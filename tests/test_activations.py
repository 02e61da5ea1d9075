"""What the views show is what the model computes, for the default GPT and for the lesson's."""

from pathlib import Path

import numpy as np
import pytest

import galton
from galton_model.activations import Inspection, inspect
from galton_model.training.step import demonstrate

SEEN = "\nLamp lit"[:8]


@pytest.fixture(scope="module")
def lesson(prose):
    return galton.train(prose, preset="lesson", steps=400)


@pytest.fixture(params=["model", "lesson"])
def either(request):
    return request.getfixturevalue(request.param)


def softmax(scores):
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def test_the_displayed_attention_on_the_displayed_values_gives_the_real_output(either):
    config = either.card.config
    for layer in range(config.layers):
        inspected = [inspect(either, Inspection(SEEN, head=(layer, head))) for head in range(config.heads)]
        for head in (activations.head for activations in inspected):
            scores = np.where(np.tri(len(SEEN)), head.queries @ head.keys.T * head.scale, -np.inf)
            assert softmax(scores) == pytest.approx(head.pattern, abs=1e-5)
            assert head.pattern @ head.values == pytest.approx(head.output, abs=1e-5)
        joined = np.concatenate([activations.head.output[-1] for activations in inspected])
        merge = either.weights[f"blocks.{layer}.attention.merge"].astype(float)
        assert merge @ joined == pytest.approx(inspected[0].stream["attention_out"][layer], abs=1e-3)


def test_the_displayed_vectors_add_up_to_the_real_prediction(either):
    activations = inspect(either, Inspection(SEEN))
    stream = activations.stream
    assert stream["block_in"] + stream["attention_out"] + stream["mlp_out"] == pytest.approx(
        stream["block_out"], abs=1e-3
    )
    assert stream["block_out"][:-1] == pytest.approx(stream["block_in"][1:])
    assert activations.output_rows @ activations.last + activations.biases == pytest.approx(
        activations.logits, abs=1e-4
    )
    assert activations.probs == pytest.approx(either.predictor()([SEEN])[0], abs=1e-6)


def test_switching_off_a_head_or_swapping_characters_changes_the_prediction(either):
    whole, without = (inspect(either, Inspection(SEEN, ablated=off, swap=True)) for off in ((), ((0, 0),)))
    assert without.probs == pytest.approx(either.predictor([(0, 0)])([SEEN])[0], abs=1e-6)
    assert without.intact == pytest.approx(whole.probs)
    assert np.abs(whole.probs - without.probs).max() > 1e-4
    assert sorted(whole.swapped[0]) == sorted(SEEN) != list(whole.swapped[0])
    assert np.abs(whole.probs - whole.swapped[1]).max() > 1e-3


def test_a_training_step_raises_the_right_odds_on_a_copy_only(either):
    before = either.probabilities("Wind")
    step = demonstrate(either, ("the hen w", "Lamp lit ", "a seal ca", "gull did "))
    assert (step.inputs[1], "".join(step.targets[1])) == ("Lamp lit", "amp lit ")
    assert step.before[1, 3] == pytest.approx(
        either.predictor()(["Lamp"])[0][either.card.alphabet.token_of[" "]], rel=1e-3
    )
    assert np.log(step.after).mean() > np.log(step.before).mean()
    assert either.probabilities("Wind") == before


def test_the_lesson_is_the_textbook_gpt_and_learns(cli, lesson):
    lesson.save("lesson.safetensors")
    (facts,) = cli("info --json lesson.safetensors").records
    assert [facts[key] for key in ("alphabet", "width", "heads", "context", "positions")] == [128, 32, 4, 8, "learned"]
    assert lesson.card.alphabet.token_of["A"] == 65
    assert facts["losses"]["gpt"] < facts["losses"]["letters"] - 0.3
    assert "\x1b" in galton.write(lesson, 400, mode="random", bins="all", seed=1)
    assert "\x1b" not in cli("generate -m lesson.safetensors --mode random --bins all --length 400 --seed 1").out


@pytest.mark.parametrize("variant", [{"positions": "sinusoidal"}, {"tied": True}, {"optimiser": "sgd"}])
def test_each_variant_of_the_lesson_learns(prose, variant):
    model = galton.train(prose, preset="lesson", steps=400, **variant)
    assert model.card.loss < model.card.held_out.loss(model.card.counts.anywhere) - 0.15
    assert ("output" in model.weights) != ("tied" in variant)


def test_the_lesson_says_what_it_dropped(cli, refused, prose):
    Path("cafe.txt").write_text(prose[:500] + "Café ½", encoding="utf-8")
    Path("russian.txt").write_text("Съешь" * 99, encoding="utf-8")
    assert "dropped, in 2 places: é ½" in cli("train cafe.txt --preset lesson --steps 1").err
    assert "ASCII" in refused("train russian.txt --preset lesson")
