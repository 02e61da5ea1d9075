"""A few still scenes against saved pictures. After a change that is meant, GALTON_NEW_PICTURES=1 saves them anew."""

import os
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from galton import model_store
from galton.app import tour

PICTURES = Path(__file__).with_name("pictures")
SHRINK = 4  # which evens out how systems smooth their edges


def page(window):
    window.until(lambda: window.pages.suggestions.words)


def folded_on_paper(window):
    window.state.set_theme("paper")
    window.key("ctrl+b")


def attention(window):
    window.ui.tour.go_to([step.title for step in tour.steps()].index("Attention looks back"))
    window.until(lambda: window.panel.activations)


@pytest.mark.parametrize("scene", [page, folded_on_paper, attention])
def test_a_scene_looks_as_it_did(open_window, scene):
    window = open_window(model_store.find("shakespeare"), (1280, 800), mode="gpt", prompt="JULIET:\nI would give my ")
    window.key("ctrl+p")
    scene(window)
    window.until(lambda: window.state.player.upcoming)
    window.play(3)
    picture = Image.frombytes("RGB", (1280, 800), pygame.image.tobytes(window.window.native.get_surface(), "RGB"))
    picture, saved = picture.reduce(SHRINK), PICTURES / f"{scene.__name__}.png"
    if os.environ.get("GALTON_NEW_PICTURES"):
        picture.save(saved)
    with Image.open(saved) as expected:
        differing = np.abs(np.asarray(picture, int) - np.asarray(expected)).max(-1) > 24
    assert differing.mean() < 0.002
