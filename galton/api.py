"""Galton from Python."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np

from galton.export.poster.design import CHOICES, Design
from galton.model_store import load
from galton.writing import next_words as search
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.errors import Mistake, require_choice, require_range
from galton_model.model import Model, require_task
from galton_model.tasks import TASKS, Task
from galton_model.text.reading import Reading, ReadOptions, read_files
from galton_model.training.dataset import FEWEST_CHARACTERS
from galton_model.training.options import TrainOptions
lazy from galton.export.poster.poster import Poster
lazy from galton_model.training.loop import Progress

__all__ = ["Mistake", "drops", "load", "next_words", "poster", "read", "train", "write"]

AnyModel = str | Path | Model  # a name, a file, or the model itself
# A short str that ends in one of these was meant as a file's name.
_SUFFIXES = (".txt", ".md", ".tsv", ".csv", ".docx", ".pdf", ".epub", ".rtf", ".html", ".srt", ".vtt", ".json", ".zip")


def read(*paths: str | Path, column: str | None = None, speaker: str | None = None, raw: bool = False) -> Reading:
    """What `train` would learn from some files or folders: its `text`, and a `notice` of what was made of them."""
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise Mistake("Give one or more files or folders, each as a str or a pathlib.Path.")
    return read_files(map(Path, paths), ReadOptions(column, speaker, raw))


def train(
    text: str | Path,
    start: AnyModel | None = None,
    *,
    watch: Callable[[Progress], object] | None = None,
    column: str | None = None,
    speaker: str | None = None,
    raw: bool = False,
    **options: Any,
) -> Model:
    """Learn a string, or the file or folder at a `Path`, which is read as by `read`.

    `start` is a model to carry on from, or "scratch". `watch` is called after every step. `options` takes seconds,
    steps, holdout, lines, seed, device, layers, heads, width, context, positions, tied, optimiser, batch, preset
    and task.
    """
    from galton.training_run import about_ending, begin  # and with it torch

    chosen = _made(TrainOptions, options)
    training = begin(_text_of(text, TASKS[chosen.task], ReadOptions(column, speaker, raw)), chosen, start)
    _warn(training.plan.notice)
    for progress in training.run():
        if watch:
            watch(progress)
    _warn(about_ending(training) * (training.ending == "diverged" or not (training.finished or chosen.seconds)))
    return training.best


def drops(model: AnyModel, length: int | None = None, **options: Any) -> Iterator[Drop]:
    """Ball after ball: from a GPT, without end unless there is a `length`. The options are those of `write`."""
    _warn((writer := _writer(model, options)).notice)
    return islice(writer.drops(writer.start()), None if length is None else _whole(length))


def write(model: AnyModel, length: int = 500, **options: Any) -> str:
    """The next `length` characters, without the prompt; or the prompt with its blanks filled, or translated.

    `options` takes mode, bins, prompt, seed, temperature, top_k, top_p, bias and ban.
    """
    _warn((writer := _writer(model, options)).notice)
    return writer.text_of(list(islice(writer.drops(writer.start()), _whole(length))))


def next_words(model: AnyModel, text: str = "", count: int = 5, **options: Any) -> list[tuple[str, float]]:
    """The likeliest words to follow `text`, with their chances: at a temperature of 1, unless another is given."""
    model = load(model)
    require_task(model, "next")
    require_range("count", count, 1, search.MOST_WORDS)
    _warn((writer := _writer(model, {"temperature": 1} | options | {"prompt": text})).notice)
    return [(word.word, word.chance) for word in search.next_words(writer, writer.start(), int(count))]


def poster(
    model: AnyModel | None = None,
    style: str = "threads",
    *,
    text: str | Path | None = None,
    length: int | None = None,
    with_words: bool = False,
    column: str | None = None,
    speaker: str | None = None,
    raw: bool = False,
    **options: Any,
) -> Poster:
    """As `galton render` draws it. It shows itself in a notebook, and has `save(path)`.

    Without a model, the one that suits the text is taken.
    `options` takes those of `write`, and the choices of a design: theme, size, caption, font...
    """
    from galton.export.poster.artwork import plan
    from galton.export.poster.language import model_for

    words = _text_of("" if text is None else text, TASKS["next"], ReadOptions(column, speaker, raw)).removesuffix("\n")
    model = load(model) if model else model_for(words) if words else load()
    design = _made(Design, {"style": style} | {name: options.pop(name) for name in CHOICES if name in options})
    writer = _writer(model, options | {"words": words})
    artwork = plan(model, writer.options, design, length and _whole(length), with_words)
    _warn(artwork.notice(model))
    _warn(artwork.warning)
    return Poster.make(artwork, model)


def _writer(model: AnyModel, options: dict[str, Any]) -> Writer:
    return writer_for(load(model), _made(Options, options))


def _made[Choices: (Options, TrainOptions, Design)](kind: type[Choices], given: dict[str, Any]) -> Choices:
    for name in given:
        require_choice("An option", name, [field.name for field in fields(kind)])
    plain: dict[str, Any] = {name: v.item() if isinstance(v, np.generic) else v for name, v in given.items()}
    return kind(**plain)


def _whole(length: int) -> int:
    if not isinstance(length, SupportsIndex) or length < 0:
        raise Mistake(f"length must be a whole number, not {length!r:.40}. Text to carry on from goes in prompt=.")
    return int(length)


def _text_of(text: str | Path, task: Task, options: ReadOptions) -> str:
    if isinstance(text, Path):
        reading = task.read([text], options)
        _warn(reading.notice * bool(reading.skipped or reading.converted))
        return reading.text
    if not isinstance(text, str) or (len(text) < FEWEST_CHARACTERS and text.endswith(_SUFFIXES)):
        raise Mistake("Give the text itself as a str, or its file as a pathlib.Path.")
    if options.column is not None or options.speaker is not None:
        raise Mistake("column and speaker apply to a file. Give it as a pathlib.Path.")
    return task.parse(text)


def _warn(notice: str) -> None:
    if notice:
        warnings.warn(notice, stacklevel=3)
