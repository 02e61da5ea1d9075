"""What the window can have made in the background. Each is pickled, and carried out in a job queue's process."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pygame

from galton.draw.canvas import as_png
from galton.export.artwork import Artwork
from galton.export.film import Film
from galton.jobs.child import Context
from galton_model import files
from galton_model.activations import TrainingStep
from galton_model.model import Model

if TYPE_CHECKING:
    from galton.export.poster import Poster


class Pixels(NamedTuple):
    """A surface, in a form that can go down a pipe."""

    rgb: bytes
    size: tuple[int, int]

    @classmethod
    def of(cls, surface: pygame.Surface) -> "Pixels":
        return cls(pygame.image.tobytes(surface, "RGB"), surface.size)

    def surface(self) -> pygame.Surface:
        return pygame.image.frombytes(self.rgb, self.size, "RGB")


@dataclass(frozen=True)
class Preview:
    artwork: Artwork
    model: Model
    room: tuple[int, int]

    def __call__(self, context: Context) -> Pixels:
        return Pixels.of(_poster(self.artwork, self.model, context).preview(self.room))


def save_poster(artwork: Artwork, model: Model, path: Path, words: str, context: Context) -> str:
    """Any `words` go in a file beside it."""
    path = files.save(path, _poster(artwork, model, context).file(path.suffix))
    if not words:
        return f"Saved {path}"
    beside = files.save(path.with_name(f"{path.name}.txt"), words.encode())
    return f"Saved {path}. It doesn't carry its words, so they are beside it, in {beside.name}."


def save_film(film: Film, path: Path, context: Context) -> str:
    return f"Saved {files.save(path, lambda file: film.record(file, path.suffix, context.progress))}"


def save_screenshot(pixels: Pixels, path: Path, context: Context) -> str:
    return f"Saved {files.save(path, as_png(pixels.surface()))}"


def take_training_step(model: Model, rows: tuple[str, ...], context: Context | None = None) -> TrainingStep:
    from galton_model.training.step import demonstrate  # and with it torch

    return demonstrate(model, rows)


_latest: dict[object, "Poster"] = {}


def _poster(artwork: Artwork, model: Model, context: Context) -> "Poster":
    """Another theme, size or caption needs no new balls, so the latest poster is kept."""
    from galton.export.poster import Poster

    key = artwork.subject
    if key not in _latest:
        _latest.clear()
        _latest[key] = Poster.make(artwork, model, context.progress)
    return replace(_latest[key], artwork=replace(artwork, seal=_latest[key].artwork.seal))
