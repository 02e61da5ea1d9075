from itertools import product
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

import galton
from galton import model_store
from galton.app import tour
from galton.app.settings import Settings
from galton.app.state import AppState
from galton.draw.views import VIEWS
from galton.writing.options import Options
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
        inspected = [inspect(either, Inspection(SEEN, layer=layer, head=head)) for head in range(config.heads)]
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
    whole, without = (inspect(either, Inspection(SEEN, ablated=off, swap=True)) for off in (frozenset(), {(0, 0)}))
    assert not without.head.output.any()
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
    window.key("ctrl+i")
    for view in [*VIEWS][:-1]:
        window.click(view)
        window.until(lambda: showing(window))
    window.click("attention")
    window.until(lambda: len(window.text) > 5)
    window.click("head")
    window.until(lambda: window.state.scene.preview and window.state.scene.focus is window.state.scene.preview)
    assert not np.allclose(window.state.scene.focus.odds, window.state.player.page.waiting.odds)
    window.key("ctrl+p")
    window.until(lambda: len(window.text) > 12)
    assert window.text == galton.write(model, len(window.text), seed=7)


def test_every_view_and_tour_step_draws_with_every_bundled_model(open_window):
    window = open_window(mode="gpt", size=(900, 600))
    for path, view in product(model_store.bundled().values(), VIEWS):
        if window.state.active.path != path:
            window.state.open(path)
            window.until(lambda: window.state.player.page.written > 1, fps=4)
        window.ui.show(tour.InsidePanel(view))
        window.until(lambda: showing(window))
        window.play(0.1)
        panel = pygame.surfarray.array3d(window.window.native.get_surface())[450:870, 210:570].max(-1).astype(int)
        assert (abs(panel - max(window.state.theme.panel)) > 20).mean() > 0.01, (path, view)
    for path, number in product(model_store.bundled().values(), range(len(tour.steps()))):
        tour.go_to(window.ui, number)
        if window.state.active.path != path:
            window.state.open(path)
        window.play(0.5, fps=4)
        assert window.box("next").colliderect(window.ui.widgets.canvas.area)
        assert not (window.state.message and window.state.message.trouble)


def test_the_tour_is_offered_once_and_can_be_entered_at_any_step(open_window):
    window = open_window()
    window.click("How does it work?")
    assert (window.state.player.mode, window.state.pace) == ("bell", "pour")
    steps = window.box("steps")
    window.click((steps.left + 6.5 * steps.width / len(tour.steps()), steps.centery))
    assert window.ui.panel.view == "embeddings"
    window.click("leave the tour")
    window.key("escape")
    assert window.ui.tour is None
    assert "How does it work?" not in [control.name for control in window.ui.widgets.controls.all]


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_is_saved_as_a_picture_without_a_window(cli, model_file, view):
    assert cli(f"render --view {view} --size 900x650 -o view.png -m", model_file).status == 0
    with Image.open("view.png") as picture:
        assert picture.size == (900, 650)
        below_the_heading = np.asarray(picture.convert("L"), int)[120:]
    assert (abs(below_the_heading - below_the_heading[0, 0]) > 20).mean() > 0.02


def test_the_board_takes_up_a_text_that_was_dropped_while_the_tour_showed_another_model(open_window, text_file):
    window = open_window()
    tour.go_to(window.ui, next(number for number, step in enumerate(tour.steps()) if step.model))
    window.drop(text_file)
    window.click("next")
    window.until(lambda: not window.training.busy)
    window.click("leave the tour")
    assert window.state.active.name == "diary"


def test_a_clicker_turns_the_tour(open_window):
    window = open_window()
    window.key("ctrl+t", "page down", "page down", "page up")
    assert window.ui.tour == 1


def test_the_step_about_temperature_waits_at_an_open_choice(open_window):
    window = open_window(model_store.find("shakespeare"))
    window.play(2)
    tour.go_to(window.ui, next(number for number, step in enumerate(tour.steps()) if step.prompt))
    window.until(lambda: showing(window) and window.ui.panel.activations.text.endswith("my "))
    window.play(2)
    assert window.state.scene.resting
    assert window.text.endswith("give my ")
    assert window.ui.panel.activations.probs.max() < 0.5


def test_the_tour_leaves_the_page_and_its_undo_history_alone(open_window):
    window = open_window()
    window.play(3)
    first = window.text
    window.key("left", "left", "left", "ctrl+shift+r")
    window.play(3)
    forked = window.text
    window.key("ctrl+t", *["page down"] * (len(tour.steps()) - 1), "ctrl+t")
    assert (window.text, window.state.active.name) == (forked, "small")
    window.key("ctrl+z")
    assert window.text == first


def test_a_tour_begun_during_the_opening_leaves_the_gpt_writing(model):
    state = AppState(model, Options(seed=1), Settings(), opening=True)
    state.enter_tour()
    state.slide("temperature", 2)
    state.leave_tour()
    state.close()
    assert (state.player.mode, Settings()["temperature"]) == ("gpt", Options.temperature)


def test_the_tours_lesson_leaves_the_users_model_on_their_board(open_window):
    window = open_window()
    tour.go_to(window.ui, next(number for number, step in enumerate(tour.steps()) if step.lesson))
    window.play(0.1)
    window.click("Train it")
    window.until(lambda: window.state.active.name == "lesson")
    window.click("leave the tour")
    assert (window.state.active.name, window.ui.panel) == ("small", None)
