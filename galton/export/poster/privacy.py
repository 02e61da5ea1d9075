"""What an abstract style may know of a private text. The text's own balls never reach the drawing.

It gets the length to a round figure, one of four levels of surprise for each long stretch, and the text's slow,
salted hash. The balls are those of a stand-in text, which a bundled model writes with that hash as its seed. The
user's own model can't write it: that could recite the text, and its bins tell which letters the text has.
"""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from galton import model_store
from galton.export import ignore_progress
from galton.export.poster.material import Material, gather_drops
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.text.counts import Floats
from galton_model.training.options import LARGEST_SEED

SHORTEST_STRETCH = 300  # characters
MOST_STRETCHES = 13
LEVELS = 4
STAND_IN_MODEL = "english"


def round_length(length: int) -> int:
    """Round a length up to the next hundred, or in a long text to two digits."""
    unit = max(100, int(10 ** (len(str(length)) - 2)))
    return math.ceil(length / unit) * unit


def surprise_levels(surprise: Floats) -> tuple[int, ...]:
    """Grade a few equal stretches by how surprising each is beside the others. A short text gives nothing."""
    stretches = np.array_split(surprise, np.clip(len(surprise) // SHORTEST_STRETCH, 1, MOST_STRETCHES))
    means = np.array([stretch.mean() for stretch in stretches])
    if np.ptp(means) < 1e-6:
        return ()
    levels = (means - means.min()) / np.ptp(means) * (LEVELS - 1)
    return tuple(levels.round().astype(int).tolist())


@lru_cache(maxsize=2)
def stand_in(text_hash: str, length: int, levels: tuple[int, ...], options: Options) -> Material:
    """Write the text that is drawn in place of a private one. It uses only the options that the file shows anyway."""
    mode = "pairs" if options.mode == "gpt" else options.mode  # its balls look the same, and are far quicker
    drawn = replace(options, mode=mode, prompt="", words="", seed=int(text_hash, 16) & LARGEST_SEED)
    writer = Writer(model_store.load_bundled(STAND_IN_MODEL), drawn)
    (drops,) = gather_drops(writer, length, ignore_progress).drops
    profile = tuple(level / (LEVELS - 1) for level in levels)
    return Material(drops.text, options.seed, [replace(drops, profile=profile)])
