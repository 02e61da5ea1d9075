"""A board for a game, which gives nothing away."""

from dataclasses import replace

import numpy as np

from galton.board.pegs import peg_number
from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton.writing.writer import Writer


def level_scene(writer: Writer) -> Scene:
    """A paused scene in which each of a writer's bins is as likely as the next. The model isn't asked."""
    level = Writer(writer.model, Options(mode="random", seed=0), writer.bins)
    place = Place("random", seed=0, passage=0, prompt="", seen="\n")
    scene = Scene(writer.bins, Page(place), Writer)
    scene.paused = True
    scene.preview = next(level.drops(place))
    return scene


def levelled(drop: Drop) -> Drop:
    """A word's drop with its bins, but with even odds and without its path."""
    count = len(drop.odds)
    odds = np.full(count, 1 / count)
    leftmost = tuple(map(peg_number, range(count)))
    return replace(drop, model_probs=odds, sampling_probs=odds, odds=odds, path=leftmost, token=0, character="")
