"""Galton from Python."""

import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from galton import shelf
from galton.teaching import begin
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.corpus import FEWEST_CHARACTERS
from galton_model.mistakes import Mistake
from galton_model.model import Model
from galton_model.order import Order
from galton_model.tables import as_lines, columns, read_pairs
from galton_model.text import clean, read_text, tidy

__all__ = ["Mistake", "drops", "load", "train", "write"]


def load(model: str | Path | Model = shelf.DEFAULT) -> Model:
    """Open a model by its name or its path."""
    return model if isinstance(model, Model) else Model.load(shelf.find(str(model)))


def train(text: str | Path, start: str | Path | Model | None = None, **order: Any) -> Model:
    """Learn a string, or the file or folder at a `Path`.

    `start` is a model to carry on from, or "scratch". `order` takes the fields of `galton_model.order.Order`.
    """
    if not isinstance(text, str | Path) or (
        isinstance(text, str) and len(text) < FEWEST_CHARACTERS and text.endswith(".txt")
    ):
        raise Mistake("Give the text itself as a str, or its file as a pathlib.Path.")
    if order.get("task") == "translate":
        text = as_lines(columns(tidy(text))) if isinstance(text, str) else read_pairs([text])
    training = begin(clean(text) if isinstance(text, str) else read_text([text]), Order(**order), start)
    for _ in training.run():
        pass
    return training.best


def drops(model: str | Path | Model, **options: Any) -> Iterator[Drop]:
    """Ball after ball: from a GPT, without end. `options` takes the fields of `galton.writing.options.Options`."""
    model = load(model)
    writer = writer_for(model.card, Options(**options), model.reader())
    if writer.notice:
        warnings.warn(writer.notice, stacklevel=2)
    return writer.drops(writer.start())


def write(model: str | Path | Model, length: int = 500, **options: Any) -> str:
    """The next `length` characters, without the prompt; or the prompt with its blanks filled, or translated."""
    model = load(model)
    return writer_for(model.card, Options(**options)).text_of(list(islice(drops(model, **options), length)))
