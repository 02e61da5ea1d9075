"""Galton from Python. docs/python.md has an example of each function."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any, SupportsIndex, Unpack
lazy from mimetypes import MimeTypes

import numpy as np

from galton.export.poster.design import Design
from galton.keywords import PosterKeywords, ReadingKeywords, TrainKeywords, WritingKeywords
from galton.model_store import load
from galton.writing import next_words as search
from galton.writing.chat import Message, replies
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.suggestions import Suggestion, Wish, about_shortlist, suggestions
from galton.writing.texts import first_characters
from galton.writing.word_bins import balls, by_words
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.checkpoint import Checkpoint
from galton_model.errors import Mistake, require_choice, require_range
from galton_model.model import Model, require_task
from galton_model.tasks import TASKS, Task
from galton_model.text.reading import Reading, ReadOptions, read_files
from galton_model.tokens.tuned import Tuned
from galton_model.training.dataset import FEWEST_CHARACTERS
from galton_model.training.options import TrainOptions
lazy from galton.export.poster.artwork import plan
lazy from galton.export.poster.language import model_for
lazy from galton.export.poster.poster import Poster
lazy from galton.training_run import about_ending, begin
lazy from galton_model.training.run import Progress

__all__ = ["Mistake", "drops", "load", "next_words", "poster", "read", "reply", "suggest", "train", "write"]

type AnyModel = str | Path | Model  # a name, a file, or the model itself


def read(*paths: str | Path, **options: Unpack[ReadingKeywords]) -> Reading:
    """What `train` would learn from some files or folders: its `text`, and a `notice` of what was made of them."""
    _require_known(options, ReadOptions)
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise Mistake("Give one or more files or folders, each as a str or a pathlib.Path.")
    return read_files(map(Path, paths), _pick(ReadOptions, options))


def train(
    text: str | Path,
    start: AnyModel | None = None,
    *,
    watch: Callable[[Progress], object] | None = None,
    **options: Unpack[TrainKeywords],
) -> Checkpoint | Tuned:
    """Learn a string, or the file or folder at a `Path`, which is read as by `read`.

    `start` is a model to carry on from, such as a token model, or "scratch".
    `watch` is called after every step.
    """
    _require_known(options, TrainOptions, ReadOptions)
    asked = _pick(TrainOptions, options)
    training = begin(_text_of(text, TASKS[asked.task], _pick(ReadOptions, options)), asked, start)
    _warn(training.plan.notice)
    for progress in training.run():
        if watch:
            watch(progress)
    ended_as_expected = training.finished or asked.seconds
    if training.ending == "diverged" or not ended_as_expected:
        _warn(about_ending(training))
    return training.best


def drops(model: AnyModel, length: int | None = None, **options: Unpack[WritingKeywords]) -> Iterator[Drop]:
    """Ball after ball. From a GPT they come without end, unless there is a `length`."""
    writer = _writer(model, options)
    _warn(writer.notice)
    return islice(balls(writer, writer.start()), None if length is None else _whole(length))


def write(model: AnyModel, length: int = 500, **options: Unpack[WritingKeywords]) -> str:
    """The next `length` characters, without the prompt; or the prompt with its blanks filled, or translated."""
    writer = _writer(model, options)
    _warn(writer.notice)
    if by_words(writer, writer.start()):
        return first_characters(writer, _whole(length))
    return writer.text_of(list(islice(writer.drops(writer.start()), _whole(length))))


def next_words(
    model: AnyModel, text: str = "", count: int = 5, **options: Unpack[WritingKeywords]
) -> list[tuple[str, float]]:
    """The likeliest words to follow `text`, with their chances: at a temperature of 1, unless another is given."""
    loaded = load(model)
    require_task(loaded, "next")
    require_range("count", count, 1, search.MOST_WORDS)
    writer = _writer(loaded, {"temperature": 1, **options, "prompt": text})
    _warn(writer.notice)
    return [(word.word, word.chance) for word in search.next_words(writer, writer.start(), int(count))]


def suggest(
    model: AnyModel,
    count: int = Wish.count,
    *,
    like: str | Iterable[str] = (),
    containing: str = "",
    longest: int | None = None,
    **options: Unpack[WritingKeywords],
) -> list[Suggestion]:
    """New lines, items or sentences, the best first. Each has a `score`, and a `text` that begins with the prompt."""
    wish = Wish(count, (like,) if isinstance(like, str) else tuple(like), containing, longest)
    writer = _writer(model, options)
    _warn(writer.notice)
    shortlist = suggestions(writer, wish)
    if len(shortlist.best) < count:
        _warn(f"Only {len(shortlist.best)} were found. {about_shortlist(writer, wish, shortlist)}")
    return list(shortlist.best)


def reply(
    model: AnyModel, message: str, *, speaker: str | None = None, count: int = 1, **options: Unpack[WritingKeywords]
) -> list[Message]:
    """Different answers to a message, from a model of a chat, the best first. Each has its `speaker` and `text`."""
    return replies(_writer(model, options), [Message("", message)], speaker, count)


def poster(
    model: AnyModel | None = None,
    style: str = Design.style,
    *,
    text: str | Path | None = None,
    length: int | None = None,
    with_words: bool = False,
    **options: Unpack[PosterKeywords],
) -> Poster:
    """Draw a poster, as `galton render` does. It shows itself in a notebook, and has `save(path)`.

    Without a model, the one that suits the text is taken.
    """
    _require_known(options, Options, Design, ReadOptions)
    words = _text_of("" if text is None else text, TASKS["next"], _pick(ReadOptions, options)).removesuffix("\n")
    if model:
        loaded: Model = load(model)
    else:
        loaded = model_for(words) if words else load()
    design = _pick(Design, {**options, "style": style})
    writing = _pick(Options, {**options, "words": words})
    artwork = plan(loaded, writing, design, length and _whole(length), with_words)
    _warn(artwork.notice(loaded))
    _warn(artwork.warning)
    return Poster.make(artwork, loaded)


def _writer(model: AnyModel, options: Mapping[str, object]) -> Writer:
    _require_known(options, Options)
    return writer_for(load(model), _pick(Options, options))


def _require_known(options: Mapping[str, object], *kinds: type) -> None:
    known = [field.name for kind in kinds for field in fields(kind)]
    for name in options:
        require_choice("An option", name, known)


def _pick[T: (Options, TrainOptions, ReadOptions, Design)](kind: type[T], options: Mapping[str, object]) -> T:
    """Make one kind of options from the keywords that belong to it."""
    given: dict[str, Any] = {}
    for field in fields(kind):
        if field.name in options:
            value = options[field.name]
            given[field.name] = value.item() if isinstance(value, np.generic) else value
    return kind(**given)


def _whole(length: int) -> int:
    if not isinstance(length, SupportsIndex) or length < 0:
        raise Mistake(f"length must be a whole number, not {length!r:.40}. Text to carry on from goes in prompt=.")
    return int(length)


def _text_of(text: str | Path, task: Task, options: ReadOptions) -> str:
    if isinstance(text, Path):
        reading = task.read([text], options)
        if reading.skipped or reading.converted:
            _warn(reading.notice)
        return reading.text
    if not isinstance(text, str) or _looks_like_a_file(text):
        raise Mistake("Give the text itself as a str, or its file as a pathlib.Path.")
    if options.column is not None or options.speaker is not None:
        raise Mistake("column and speaker apply to a file. Give it as a pathlib.Path.")
    return task.parse(text)


def _looks_like_a_file(text: str) -> bool:
    """Whether a short str was meant as a file's name: it has the suffix of a known kind, or such a file exists."""
    if len(text) >= FEWEST_CHARACTERS or not Path(text).suffix:
        return False
    kind, _ = MimeTypes().guess_file_type(text)
    return kind is not None or Path(text).is_file()


def _warn(notice: str) -> None:
    if notice:
        warnings.warn(notice, stacklevel=3)
