"""A model's marks on a whole text, as suits its task."""

from dataclasses import replace

import numpy as np

from galton_model.model import Model
from galton_model.pieces import Pieces, Places
from galton_model.scoring import Marks, score, score_blanks, score_guesses

MOST_BLANKS = 5000  # each takes a pass of its own


def mark_translations(model: Model, pairs: str, pieces: Pieces) -> Marks:
    """If each character is the likeliest after the right ones before it, greedy writing gives the line exactly."""
    targets = (line.partition("\t")[2] for line in pairs.split("\n")[:-1])
    writable = np.array([not model.card.alphabet.unknown(target) for target in targets])
    marks = score(model.transformer, pieces[writable] if writable.any() else pieces)
    return replace(marks, exact=marks.exact * float(writable.mean()))


def mark_blanks(filler: Model, gpt: Model, pieces: Pieces) -> tuple[Marks, float]:
    """The filler's marks on single blanks, and the share of the same ones that a GPT guesses from the left."""
    ids, count = pieces.ids, len(pieces.ids) - 1
    places: Places = np.random.default_rng(0).choice(count, min(count, MOST_BLANKS), replace=False).astype(np.int32) + 1
    places.sort()
    theirs = np.array([gpt.card.alphabet.numbers.get(c, -1) for c in filler.card.alphabet.characters], np.int16)[ids]
    guessable = places[theirs[places] >= 0]
    guessed = score_guesses(gpt.transformer, theirs.clip(min=0), guessable).accuracy if len(guessable) else 0
    return score_blanks(filler.transformer, ids, places), guessed * len(guessable) / len(places)
