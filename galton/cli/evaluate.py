"""galton eval"""

import math
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Context, Option

from galton import shelf
from galton.cli import output, shared
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.card import Card, read_card
from galton_model.mistakes import Mistake
from galton_model.pieces import Pieces
from galton_model.tables import as_lines, columns
from galton_model.text import read_as_written, read_text

MOST_BLANKS = 5000  # each takes a pass of its own


def evaluate(
    context: Context,
    file: Annotated[Path, Argument(help="The text to score.")],
    window: Annotated[
        int | None, Option(min=1, max=10**9, help="Score pieces of N characters, each with no earlier context.")
    ] = None,
    model: shared.Model = None,
    mode: shared.Mode = None,
    bins: shared.Bins = None,
    json: shared.Json = False,
) -> None:
    """Measure how surprised a model is by a text."""
    options = Options(**shared.writing_options(context.params))
    path = shelf.find(model or shelf.DEFAULT)
    card = read_card(path)
    if window and card.config.task != "next":
        raise Mistake("--window applies only to a GPT.")
    pairs = card.config.task == "translate"
    text = _known_pairs(card, file) if pairs else read_text([file])
    ids = card.alphabet.encode(text)
    if (ids == ids[0]).all():
        raise Mistake(f"{file} has no characters that this model knows." if text else f"{file} is empty.")
    if pairs:
        pieces = Pieces.pairs(ids, card.alphabet.numbers["\t"])
    else:
        pieces = Pieces.lines(ids) if card.lines else Pieces.consecutive(ids, len(ids))
    if loss_of_counts := MODES[options.mode].loss:
        counts = pieces.counts(len(card.alphabet))
        facts = {"loss": loss_of_counts(Writer(card, options).known, counts), "characters": pieces.characters}
    else:
        facts = _marks(path, text, pieces, window)
    facts |= {"bits": facts["loss"] / math.log(2), "unknown": len(text) + 1 - len(ids)}
    if json:
        output.record(**facts)
        return
    skipped = f"; {facts['unknown']:,} unknown to the model were skipped" * (facts["unknown"] > 0)
    output.result(
        "{loss:.4f} nats ({bits:.4f} bits) a character, over {characters:,} characters".format(**facts) + skipped
    )
    if "gpt_accuracy" in facts:
        output.result(
            "{accuracy:.1%} of single blanks right; from the left alone, a GPT gets {gpt_accuracy:.1%}".format(**facts)
        )
    elif "accuracy" in facts:
        output.result("{accuracy:.2%} of lines exactly right".format(**facts))


def _known_pairs(card: Card, file: Path) -> str:
    rows = [(card.alphabet.nearest(source), target) for source, target in columns(read_as_written(file), str(file))]
    if (longest := max((len(source) + len(target) + 2 for source, target in rows), default=0)) > card.config.context:
        raise Mistake(f"{file} has a pair of {longest} characters, and this model holds {card.config.context}.")
    return as_lines(rows)


def _marks(path: Path, text: str, pieces: Pieces, window: int | None) -> dict[str, float]:
    from galton_model.model import Model
    from galton_model.scoring import score, score_single

    model = Model.load(path)
    alphabet, task = model.card.alphabet, model.card.config.task
    if task == "next":
        marks = score(model.transformer, pieces.within(window or len(pieces.ids)))
        return {"loss": marks.loss, "characters": marks.targets}
    if task == "translate":
        # If each character is the likeliest after the right ones before it, greedy writing gives the line exactly.
        writable = np.array([not alphabet.unknown(line.partition("\t")[2]) for line in text.split("\n")[:-1]])
        marks = score(model.transformer, pieces[writable] if writable.any() else pieces)
        return {"loss": marks.loss, "characters": marks.targets, "accuracy": marks.accuracy * float(writable.mean())}
    rival, count = Model.load(shelf.find(shelf.BASE)), len(pieces.ids) - 1
    places = np.sort(np.random.default_rng(0).choice(count, min(count, MOST_BLANKS), replace=False) + 1).astype(
        np.int32
    )
    marks = score_single(model.transformer, pieces.ids, places)
    theirs = np.array([rival.card.alphabet.numbers.get(character, 0) for character in alphabet.characters], np.int16)
    guessable = places[
        np.array([character in rival.card.alphabet.numbers for character in alphabet.characters])[pieces.ids[places]]
    ]
    guessed = score_single(rival.transformer, theirs[pieces.ids], guessable).accuracy if len(guessable) else 0
    return {
        "loss": marks.loss,
        "characters": marks.targets,
        "accuracy": marks.accuracy,
        "gpt_accuracy": guessed * len(guessable) / len(places),
    }
