"""Galton from Python."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar

import numpy as np

from galton import shelf
from galton.teaching import about_ending, begin
from galton.writing.author import Author
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.corpus import FEWEST_CHARACTERS
from galton_model.mistakes import Mistake, require_choice
from galton_model.model import Model
from galton_model.order import Order
from galton_model.tables import as_lines, columns, read_pairs
from galton_model.text import Reading, clean, read_files, tidy
from galton_model.training import Progress

if TYPE_CHECKING:
    from galton.export.poster import Poster

__all__ = ["Mistake", "drops", "load", "poster", "train", "write"]

AnyModel = str | Path | Model  # a name, a file, or the model itself
Choices = TypeVar("Choices", Options, Order)


def load(model: AnyModel = shelf.DEFAULT) -> Model:
    """Open a model by its name or its path."""
    return model if isinstance(model, Model) else Model.load(shelf.find(model))


def train(
    text: str | Path, start: AnyModel | None = None, *, watch: Callable[[Progress], object] | None = None, **order: Any
) -> Model:
    """Learn a string, or the file or folder at a `Path`.

    `start` is a model to carry on from, or "scratch". `watch` is called after every step. `order` takes seconds,
    steps, holdout, lines, seed, device, layers, heads, width, context, positions, tied, optimiser, preset and task.
    """
    training = begin(_text_of(text, pairs=order.get("task") == "translate"), _made(Order, order), start)
    _warn(training.notice)
    for progress in training.run():
        if watch:
            watch(progress)
    _warn(about_ending(training) * (training.ending == "diverged" or not (training.finished or training.order.seconds)))
    return training.best


def drops(model: AnyModel, length: int | None = None, **options: Any) -> Iterator[Drop]:
    """Ball after ball: from a GPT, without end unless there is a `length`. The options are those of `write`."""
    _warn((writer := _writer(model, options)).notice)
    return islice(writer.drops(writer.start()), None if length is None else _whole(length))


def write(model: AnyModel, length: int = 500, **options: Any) -> str:
    """The next `length` characters, without the prompt; or the prompt with its blanks filled, or translated.

    `options` takes mode, bins, prompt, seed, temperature, top_k, top_p and bias.
    """
    _warn((writer := _writer(model, options)).notice)
    return writer.text_of(list(islice(writer.drops(writer.start()), _whole(length))))


def poster(
    model: AnyModel,
    style: str = "threads",
    *,
    text: str | Path | None = None,
    theme: str | Path = "night",
    size: str = "A4",
    length: int | None = None,
    caption: str | None = None,
    with_words: bool = False,
    **options: Any,
) -> "Poster":
    """As `galton render` draws it. It shows itself in a notebook, and has `save(path)`."""
    from galton.draw.theme import find_theme
    from galton.export.artwork import plan
    from galton.export.poster import Poster

    author = Author(model if isinstance(model, Model) else shelf.find(model))
    chosen = _made(Options, options | {"words": "" if text is None else _text_of(text).removesuffix("\n")})
    _warn(Writer(author.card, chosen).notice)
    looks = style, find_theme(str(theme)), str(size)
    artwork = plan(author, chosen, *looks, length and _whole(length), caption, with_words)
    _warn(artwork.warning)
    return Poster.make(artwork, author)


def _writer(model: AnyModel, options: dict[str, Any]) -> Writer:
    return Author(load(model)).writer(_made(Options, options))


def _made(kind: type[Choices], given: dict[str, Any]) -> Choices:
    """With mistakes named as Python names the options, not as the command line does."""
    names = [field.name for field in fields(kind)]
    try:
        for name in given:
            require_choice("An option", name, names)
        plain: dict[str, Any] = {name: v.item() if isinstance(v, np.generic) else v for name, v in given.items()}
        return kind(**plain)
    except Mistake as mistake:
        raise Mistake(re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", "_"), str(mistake))) from None


def _whole(length: int) -> int:
    if not isinstance(length, SupportsIndex) or length < 0:
        raise Mistake(f"length must be a whole number, not {length!r:.40}. Text to carry on from goes in prompt=.")
    return int(length)


def _text_of(text: str | Path, *, pairs: bool = False) -> str:
    if isinstance(text, Path):
        reading = Reading(read_pairs([text])) if pairs else read_files([text])
        _warn(reading.notice * bool(reading.skipped))
        return reading.text
    if not isinstance(text, str) or (len(text) < FEWEST_CHARACTERS and text.endswith((".txt", ".md", ".tsv", ".csv"))):
        raise Mistake("Give the text itself as a str, or its file as a pathlib.Path.")
    return as_lines(columns(tidy(text))) if pairs else clean(text)


def _warn(notice: str) -> None:
    if notice:
        warnings.warn(notice, stacklevel=3)
