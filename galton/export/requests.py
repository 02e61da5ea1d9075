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
        """Pickle a saved model as its path. Its weights would take longer to send than a preview takes to draw."""
        if self.model.path is None:
            return vars(self)
        return vars(self) | {"model": (self.model.path, self.model.fingerprint)}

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
        """What the slow part of the work follows from. Requests with different subjects share none of it."""
        return self.model, self.options, self.design.style

    @property
    def reader(self) -> Model:
        """The model that reads the words. A reopened poster keeps its own."""
        if self.reopened and self.reopened.model == self.model.fingerprint:
            return self.model
        if self.reopened and self.reopened.model == COUNTED and self.reopened.options.words == self.options.words:
            return CountedPairs.of(self.options.words)
        return _reader(self.model, self.options.words)

    def artwork(self) -> Artwork:
        model = self.reader
        if not model.name and model.card.parameters:
            raise Mistake("A print needs a saved model. It will appear here when the training has ended.")
        options = _cleaned(self.options)
        length = self.longest if self.longest and len(options.words) > self.longest else None
        new = plan(model, options, self.design, length, self.with_words)
        if self.reopened and self._asks_again_for(self.reopened, new):
            return replace(self.reopened.redesigned(self.design), with_words=new.with_words, model_name=new.model_name)
        return new

    def _asks_again_for(self, old: Artwork, new: Artwork) -> bool:
        """Whether this request, which is planned as `new`, changes only the looks of `old`."""
        return (
            old.model == new.model
            and old.design.style == new.design.style
            and old.options == self.options
            and old.options.scales == new.options.scales
        )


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
        fitting = min(reading_seconds(words), LONGEST_FITTED) if words else DEFAULT_SECONDS
        seconds = self.seconds or fitting
        script = FilmScript.write(writer, writing_seconds(seconds))
        return Film(
            script, seconds, self.design, base_entries(self.design), statistics=self.statistics, sound=self.sound
        )


@lru_cache(maxsize=1)
def _loaded(path: Path, fingerprint: str) -> Model:
    model = model_store.load_file(path)
    if model.fingerprint != fingerprint:
        raise Mistake(f"{path.name} has changed since it was opened. Open it again.")
    return model


def _reader(model: Model, words: str) -> Model:
    """The user's own model, if that is on the board. A bundled one gives way to the one that suits the words."""
    return _suited(words) if words and model_store.bundled_name(model.fingerprint) else model


@lru_cache(maxsize=1)
def _suited(words: str) -> Model:
    return model_for(clean(words))


def _cleaned(options: Options) -> Options:
    """Clean the words as a file of them would be, so that such a file draws the poster again."""
    return replace(options, words=clean(options.words).removesuffix("\n"))
