"""What the tests of fonts and shaping share: awkward graphemes, a canvas, and a system without fonts."""

import pygame
import pytest

from galton.draw import fonts, shaping
from galton.draw.canvas import Canvas
from galton.draw.shaping import shape

FAMILY = "👨\u200d👩\u200d👧"
THUMB = "👍🏽"
FLAG = "🇵🇹"
WHITE = (255, 255, 255)
RED = (255, 0, 0)


@pytest.fixture(autouse=True)
def system_fonts(monkeypatch, tmp_path):
    """The folder of the system's fonts, which starts empty."""
    caches = (fonts._system_files, fonts._colour_emoji, shaping._style, shaping._word_widths, shape)
    monkeypatch.setattr(fonts, "_system_folders", lambda: [tmp_path])
    for cache in caches:
        cache.cache_clear()
    yield tmp_path
    for cache in caches:
        cache.cache_clear()


def canvas():
    return Canvas(pygame.Surface((300, 60)), None, 1.0)


def pixels(canvas):
    return pygame.surfarray.array3d(canvas.surface)
