"""The views of a model's insides: one file for each, named as in the transformer."""

from collections.abc import Callable
from dataclasses import dataclass

from pygame import FRect

from galton.draw.views import attention, blocks, embeddings, family, output, overview, positions, training
from galton.draw.views.painter import Selection, ViewPainter
from galton.writing.drop import Place
from galton.writing.writer import Writer
from galton_model.activations import Inspection


@dataclass(frozen=True)
class View:
    draw: Callable[[ViewPainter, FRect], None]
    about: str


VIEWS = {
    "overview": View(overview.draw, "The whole way from the text to the pegs. Click a part to look closer."),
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
        "To guess what comes next, a head looks back at the characters that help most. Click one to look from there.",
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
    """What must be worked out to draw a view of the model at `place`."""
    head = selection.head if view == "attention" else (0, 0)  # finding the one that matters most takes time
    return Inspection(*writer.in_view(place), head, writer.options.heads_off, selection.token, swap=view == "positions")
