from itertools import product
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

import galton
from galton import model_store
from galton.draw.views import VIEWS
from galton.draw.views.painter import Selection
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
    assert "\x1b" not in cli("generate -m lesson.safetensors --mode random --bins all --length 3000").out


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


def showing(window):
    panel = window.ui.panel
    stepped = panel.view != "training" or not panel.busy
    return panel.activations and panel.activations.inspection.swap == (panel.view == "positions") and stepped


def test_the_views_do_not_change_the_text(open_window, model):
    window = open_window(mode="gpt")
    window.key("ctrl+i", "ctrl+p")
    for view in VIEWS:
        window.click(view)
        window.until(lambda: window.ui.panel.activations)
    window.click("overview")
    window.until(lambda: len(window.text) > 3, fps=4)
    window.click("Attention ›")
    window.until(lambda: len(window.text) > 6, fps=4)
    assert window.ui.panel.view == "attention"
    assert window.text == galton.write(model, len(window.text), seed=7)


def test_the_board_writes_with_a_head_switched_off(open_window, model):
    window = open_window(mode="gpt")
    window.key("ctrl+i", "ctrl+n")
    window.click("attention")
    window.until(lambda: showing(window) and window.ui.panel.selection.head)
    window.click("head")
    head = window.ui.panel.selection.head
    window.key("escape", "ctrl+p")
    window.until(lambda: len(window.text) > 9)
    drop = window.state.player.page.drops[5]
    assert drop.model_probs == pytest.approx(model.predictor([head])([drop.place.seen])[0], abs=1e-5)
    assert drop.model_probs != pytest.approx(model.predictor()([drop.place.seen])[0], abs=1e-3)


def test_every_view_draws_with_each_kind_of_model(open_window):
    window = open_window(mode="gpt", size=(900, 600))
    window.key("ctrl+i")
    for path, view in product(map(model_store.find, ("names", "blanks", "numbers")), VIEWS):
        if window.state.active.path != path:
            window.state.open(path)
            window.state.player.go_on()
            window.until(lambda: window.state.player.page.written > 1, fps=4)
        window.ui.panel.selection = Selection(view, arithmetic=path.stem == "names")
        window.play(0.1)
        window.until(lambda: showing(window))
        window.play(0.1)
        panel = pygame.surfarray.array3d(window.window.native.get_surface())[20:540, 210:570].max(-1).astype(int)
        assert (abs(panel - max(window.state.theme.panel)) > 20).mean() > 0.01, (path, view)


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_is_saved_as_a_picture_without_a_window(cli, model_file, view):
    assert cli(f"render --view {view} --size 900x650 -o view.png -m", model_file).status == 0
    with Image.open("view.png") as picture:
        assert picture.size == (900, 650)
        below_the_heading = np.asarray(picture.convert("L"), int)[120:]
    assert (abs(below_the_heading - below_the_heading[0, 0]) > 20).mean() > 0.02
