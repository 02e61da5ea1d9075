"""galton eval"""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from galton import shelf
from galton.cli import output, shared
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.card import read_card
from galton_model.mistakes import Mistake
from galton_model.pieces import Pieces
from galton_model.text import read_text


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
    card, text = read_card(path), read_text([file])
    ids = card.alphabet.encode(text)
    if not ids.any():
        raise Mistake(f"{file} has no characters that this model knows." if text else f"{file} is empty.")
    pieces = Pieces.lines(ids) if card.lines else Pieces.consecutive(ids, len(ids))
    if loss_of_counts := MODES[options.mode].loss:
        loss = loss_of_counts(Writer(card, options).known, pieces.counts(len(card.alphabet)))
    else:
        from galton_model.model import Model
        from galton_model.scoring import score

        loss = score(Model.load(path).transformer, pieces.within(window or len(ids)))
    bits, unknown = loss / math.log(2), len(text) + 1 - len(ids)
    if json:
        output.record(loss=loss, bits=bits, characters=pieces.characters, unknown=unknown)
    else:
        skipped = f"; {unknown:,} unknown to the model were skipped" if unknown else ""
        output.result(f"{loss:.4f} nats ({bits:.4f} bits) a character, over {pieces.characters:,} characters{skipped}")
