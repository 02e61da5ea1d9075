"""A print or a clip as the window asks for it. Asking costs nothing: all the work is done in a job."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from galton import model_store
from galton.export.film.film import DEFAULT_SECONDS, Film, film_writer, reading_seconds, writing_seconds
from galton.export.poster.artwork import Artwork, plan
from galton.export.poster.colours import base_entries
from galton.export.poster.design import Design
from galton.export.poster.language import model_for
from galton.scene.film_scripts import FilmScript
from galton.writing.counted import COUNTED, CountedPairs
from galton.writing.options import Options
from galton_model.checkpoint import Checkpoint
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import clean

LONGEST_FITTED = 60  # seconds, of a clip that takes its length from its text


@dataclass(frozen=True)
class Request:
    model: Model
    options: Options  # with the words as they were typed
    design: Design

    def __getstate__(self) -> dict[str, Any]:
        """A saved model goes by its path. Its weights would take longer to send than a preview takes to draw."""
        saved = self.model.path is not None
        return vars(self) | {"model": (self.model.path, self.model.fingerprint) if saved else self.model}

    def __setstate__(self, state: dict[str, Any]) -> None:
        model = state["model"]
        vars(self).update(state, model=model if isinstance(model, Model) else _loaded(*model))


@dataclass(frozen=True)
class PrintRequest(Request):
    with_words: bool = False
    reopened: Artwork | None = None  # it is drawn exactly as it was, for as long as its words and style are kept
    longest: int | None = None  # characters, to make a thumbnail quick

    @property
    def subject(self) -> object:
        """Requests with different subjects share no work."""
        return self.model, self.options, self.design.style

    @property
    def reader(self) -> Model:
        """A reopened poster keeps its model."""
        if self.reopened and self.reopened.model == self.model.fingerprint:
            return self.model
        if self.reopened and self.reopened.model == COUNTED and self.reopened.options.words == self.options.words:
            return CountedPairs.of(self.options.words)
        return _reader(self.model, self.options.words)

    def artwork(self) -> Artwork:
        model = self.reader
        if not model.name and model.card.parameters:
            raise Mistake("A print needs a saved model. It will appear here when the training has ended.")
        old, design, options = self.reopened, self.design, _cleaned(self.options)
        length = self.longest if self.longest and len(options.words) > self.longest else None
        new = plan(model, options, design, length, self.with_words)
        same = old and (old.model, old.options, old.design.style) == (new.model, self.options, design.style)
        if old and same and old.options.scales == new.options.scales:
            return replace(old.redesigned(design), with_words=new.with_words, model_name=new.model_name)
        return new


@dataclass(frozen=True)
class ClipRequest(Request):
    seconds: int  # 0 leaves it to the text
    statistics: bool
    sound: bool

    @property
    def subject(self) -> object:
        return self.model, self.options, self.design.style, self.seconds

    def film(self) -> Film:
        writer = film_writer(_reader(self.model, self.options.words), _cleaned(self.options))
        words = writer.options.words
        seconds = self.seconds or (min(reading_seconds(words), LONGEST_FITTED) if words else DEFAULT_SECONDS)
        script = FilmScript.write(writer, writing_seconds(seconds))
        return Film(script, seconds, self.design, base_entries(self.design), self.statistics, self.sound)


@lru_cache(maxsize=1)
def _loaded(path: Path, fingerprint: str) -> Model:
    if (model := Checkpoint.load(path)).fingerprint != fingerprint:
        raise Mistake(f"{path.name} has changed since it was opened. Open it again.")
    return model


def _reader(model: Model, words: str) -> Model:
    """The user's own model, if that is on the board. A bundled one gives way to the one that suits the words."""
    return _suited(words) if words and model_store.bundled_name(model.fingerprint) else model


@lru_cache(maxsize=1)
def _suited(words: str) -> Model:
    return model_for(clean(words))


def _cleaned(options: Options) -> Options:
    """As a file of the words would be read, so that such a file draws the poster again."""
    return replace(options, words=clean(options.words).removesuffix("\n"))
