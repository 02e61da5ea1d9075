"""The views of a model's insides: one file for each, named as in the transformer."""

from collections.abc import Callable
from dataclasses import dataclass

from pygame import FRect

from galton.draw.views import attention, blocks, embeddings, family, output, positions, training
from galton.draw.views.painter import Selection, ViewPainter
from galton.writing.drop import Place
from galton.writing.writer import Writer
from galton_model.activations import Inspection


@dataclass(frozen=True)
class View:
    draw: Callable[[ViewPainter, FRect], None]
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


def inspection_for(view: str, writer: Writer, place: Place, selection: Selection) -> Inspection:
    (seen, slot), config = writer.in_view(place), writer.card.config
    layer, head = min(selection.layer, config.layers - 1), min(selection.head, config.heads - 1)
    return Inspection(seen, slot, layer, head, selection.ablated, selection.token, swap=view == "positions")
