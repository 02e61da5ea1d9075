"""galton eval"""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from galton import shelf
from galton.cli import output, shared
from galton.writing.author import Author
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.mistakes import Mistake
from galton_model.pieces import Pieces
from galton_model.tables import as_lines, columns
from galton_model.text import read_as_written, read_text

if TYPE_CHECKING:
    from galton_model.model import Model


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
    author = shared.author(model, one_thread=False)
    card = author.card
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
        facts = _marks(author.model, text, pieces, window)
    facts |= {"bits": facts["loss"] / math.log(2), "unknown": len(text) + 1 - len(ids)}
    if json:
        output.record(**facts)
    else:
        output.result(_in_words(facts))


def _known_pairs(card: Card, file: Path) -> str:
    rows = [(card.alphabet.nearest(source), target) for source, target in columns(read_as_written(file), str(file))]
    if (longest := max((len(source) + len(target) + 2 for source, target in rows), default=0)) > card.config.context:
        raise Mistake(f"{file} has a pair of {longest} characters, and this model holds {card.config.context}.")
    return as_lines(rows)


def _marks(model: "Model", text: str, pieces: Pieces, window: int | None) -> dict[str, float]:
    from galton_model.evaluation import mark_blanks, mark_translations
    from galton_model.scoring import score

    match model.card.config.task:
        case "blank":
            marks, guessed = mark_blanks(model, Author(shelf.find(shelf.BASE)).model, pieces)
            more = {"accuracy": marks.accuracy, "gpt_accuracy": guessed}
        case "translate":
            marks = mark_translations(model, text, pieces)
            more = {"accuracy": marks.exact}
        case _:
            marks, more = score(model.transformer, pieces.within(window or len(pieces.ids))), {}
    return {"loss": marks.loss, "characters": marks.targets, **more}


def _in_words(facts: dict[str, float]) -> str:
    words = "{loss:.4f} nats ({bits:.4f} bits) a character, over {characters:,} characters"
    if facts["unknown"]:
        words += "; {unknown:,} unknown to the model were skipped"
    if "gpt_accuracy" in facts:
        words += "\n{accuracy:.1%} of single blanks right; from the left alone, a GPT gets {gpt_accuracy:.1%}"
    elif "accuracy" in facts:
        words += "\n{accuracy:.2%} of lines exactly right"
    return words.format(**facts)
