"""The table of views, and what each needs to ask the model."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from pygame import FRect

from galton import number_words, shelf
from galton.app.inside import attention, blocks, embeddings, family, output, positions, training
from galton.app.inside.look import Look, Picks
from galton.writing.drop import Place
from galton.writing.translator import Translator
from galton.writing.writer import Writer
from galton_model.insight import Question

ROWS, LONGEST_ROW = 4, 24


@dataclass(frozen=True)
class View:
    draw: Callable[[Look, FRect], None]
    about: str


VIEWS = {
    "embeddings": View(
        embeddings.draw,
        "A model can only do arithmetic, so each character becomes a row of numbers. The rows start at random, and "
        "training pulls together the characters that behave alike.",
    ),
    "positions": View(
        positions.draw, "Attention alone would see a bag of characters. Positions tell it which came first."
    ),
    "attention": View(
        attention.draw,
        "Each character asks a question of the others, and gathers from those that answer best. Pick any cell of the "
        "table to see how.",
    ),
    "blocks": View(
        blocks.draw,
        "A block never replaces the vector. It reads a tidied copy, works something out, and adds that on.",
    ),
    "output": View(
        output.draw,
        "The last vector is compared with one row for each character. Softmax turns those scores into chances that "
        "add up to one.",
    ),
    "training": View(
        training.draw,
        "The loss is how surprised the model is by the right answers. One step nudges every weight to make it less. "
        "This step is taken on a copy, so the model on the board stays as it is.",
    ),
    "family": View(
        family.draw, "All three are the same blocks. A lit square lets the character on its left look at the one above."
    ),
}


def question_for(view: str, writer: Writer, place: Place, picks: Picks, batch: tuple[str, ...] = ()) -> Question:
    """`batch` is the latest of the text in training, if there is one."""
    seen, slot = writer.in_view(place)
    config = writer.card.config
    rows: tuple[str, ...] = ()
    if view == "training":
        rows = batch if batch and not picks.batch else _batch(writer, place, picks.batch)
    layer, head = min(picks.layer, config.layers - 1), min(picks.head, config.heads - 1)
    return Question(seen, slot, layer, head, picks.silenced, picks.character, view == "positions", rows)


def _batch(writer: Writer, place: Place, number: int) -> tuple[str, ...]:
    """From the sample text, or for a translator the number words; if the model can't read those, from its own text."""
    card = writer.card
    if isinstance(writer, Translator):
        pairs = ["\t".join(pair) for pair in number_words.pairs(ROWS * (number % 50 + 1), held_out=False)][-ROWS:]
        return tuple(pair for pair in pairs if not card.alphabet.unknown(pair) and len(pair) < card.config.context)
    text = card.alphabet.known(_sample())
    text = text if len(text) > 0.7 * len(_sample()) else card.alphabet.known(place.seen)
    length, chance = min(LONGEST_ROW, card.config.context, len(text) - 1) + 1, random.Random(number)
    starts = [chance.randrange(len(text) - length + 1) for _ in range(ROWS)] if length > 1 else []
    return tuple(text[start : start + length] for start in starts)


@cache
def _sample() -> str:
    return shelf.SAMPLE.read_text(encoding="utf-8")
