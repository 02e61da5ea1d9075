"""galton eval"""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from galton import model_store
from galton.cli import output, shared
from galton.cli.flags import Flags
from galton.keywords import WritingKeywords
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.errors import Mistake
from galton_model.network.predictor import Predictor
from galton_model.text.pieces import Pieces
from galton_model.text.reading import ReadOptions


class _Score(NamedTuple):
    loss: float
    characters: int
    figures: Mapping[str, float] = frozendict()  # that only some tasks have
    remark: str = ""  # the same, in words


def evaluate(
    *,
    file: Annotated[Path, Argument(help="The text to score.")],
    window: Annotated[
        int | None, Option(min=1, max=10**9, help="Score pieces of N characters, each with no earlier context.")
    ] = None,
    reading_flags: shared.Reading,
    model: shared.ModelName = None,
    writing: Annotated[WritingKeywords, Flags(Options, "Writing", only=("mode", "bins"))],
    json: shared.Json = False,
) -> None:
    """Measure how surprised a model is by a text."""
    options = Options(**writing)
    loaded = model_store.load_checkpoint(model or model_store.DEFAULT)
    card = loaded.card
    if window and not card.task.writes_freely:
        raise Mistake("--window applies only to a GPT.")
    reading = card.task.read_test(file, ReadOptions(**reading_flags), card.alphabet, card.config)
    text = reading.text
    tokens = card.alphabet.encode(text)  # which begins with a newline
    if (tokens == tokens[0]).all():
        raise Mistake(f"{file} has no characters that this model knows." if text else f"{file} is empty.")
    output.notice(reading.notice)

    pieces = card.task.examples(tokens, card.alphabet) if card.lines else Pieces.consecutive(tokens, len(tokens))
    if loss_of_counts := MODES[options.mode].loss:
        loss = loss_of_counts(Writer(loaded, options).mode_inputs, pieces.counts(len(card.alphabet)))
        score = _Score(loss, pieces.characters)
    else:
        found = card.task.evaluate(loaded.predictor(), text, pieces.within(window or len(tokens)), _baseline)
        score = _Score(found.metrics.loss, found.metrics.targets, found.figures, found.in_words)
    _print(score, unknown=len(text) + 1 - len(tokens), json=json)


def _print(score: _Score, *, unknown: int, json: bool) -> None:
    bits = score.loss / math.log(2)
    if json:
        output.record(loss=score.loss, characters=score.characters, **score.figures, bits=bits, unknown=unknown)
        return
    summary = f"{score.loss:.4f} nats ({bits:.4f} bits) a character, over {score.characters:,} characters"
    if unknown:
        summary += f"; {unknown:,} unknown to the model were skipped"
    output.result(f"{summary}\n{score.remark}".strip())


def _baseline() -> Predictor:
    return model_store.load_bundled(model_store.BASELINE).predictor()
