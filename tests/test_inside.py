"""The views of the model's insides, in the window and as pictures."""

from itertools import product

import numpy as np
import pygame
import pytest
from PIL import Image

import galton
from galton import model_store
from galton.draw.views import VIEWS
from galton.draw.views.painter import Selection


def showing(window):
    panel = window.panel
    stepped = panel.view != "training" or not panel.busy
    return panel.activations and panel.activations.inspection.swap == (panel.view == "positions") and stepped


def test_the_views_do_not_change_the_text(open_window, model):
    window = open_window(mode="gpt")
    window.key("ctrl+i", "ctrl+p")
    for view in VIEWS:
        window.click(view)
        window.until(lambda: window.panel.activations)
    window.click("overview")
    window.until(lambda: len(window.text) > 3, fps=4)
    window.click("Attention ›")
    window.until(lambda: len(window.text) > 6, fps=4)
    assert window.panel.view == "attention"
    assert window.text == galton.write(model, len(window.text), seed=7)


def test_the_board_writes_with_a_head_switched_off(open_window, model):
    window = open_window(mode="gpt")
    window.key("ctrl+i", "ctrl+n")
    window.click("attention")
    window.until(lambda: showing(window) and window.panel.selection.head)
    window.click("head")
    head = window.panel.selection.head
    window.key("escape", "ctrl+p")
    window.until(lambda: len(window.text) > 9)
    drop = window.state.player.page.drops[5]
    assert drop.model_probs == pytest.approx(model.predictor([head])([drop.place.seen])[0], abs=1e-5)
    assert drop.model_probs != pytest.approx(model.predictor()([drop.place.seen])[0], abs=1e-3)


@pytest.mark.usefixtures("threaded_steps")
def test_every_view_draws_with_each_kind_of_model(open_window):
    window = open_window(mode="gpt", size=(900, 600))
    window.key("ctrl+i")
    for path, view in product(map(model_store.find, ("names", "blanks", "numbers")), VIEWS):
        if window.state.active.path != path:
            window.state.sessions.open(path)
            window.state.player.go_on()
            window.until(lambda: window.state.player.page.written > 1, fps=4)
        window.panel.selection = Selection(view, arithmetic=path.stem == "names")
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
