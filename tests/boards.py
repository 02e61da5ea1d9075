"""A scene with a text ready to fall. It needs neither a trained model nor pygame."""

from itertools import islice

from galton import model_store
from galton.scene.layout import Box, arrange
from galton.scene.paces import pace_of
from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.writing.options import Options
from galton.writing.writer import Writer

AREA = Box(0, 0, 1000, 700)


def new_board(pace, *, beads=None, bins="folded"):
    """A scene, and a layout for it."""
    writer = Writer(model_store.load(), Options(seed=3, mode="pairs", bins=bins))
    drops = list(islice(writer.drops(writer.start()), 200))
    scene = Scene(writer.bins, Page(drops[0].place), Writer)
    scene.page.extend(drops, writer.following(drops[-1]))
    scene.pace = pace_of(pace, beads)
    return scene, arrange(AREA, len(scene.bins), with_page=False).board


def play(scene, seconds):
    for _ in range(round(seconds * 30)):
        scene.advance(1 / 30)
