"""What the window can have made in the background. Each travels to the studio's process, and is carried out there."""

import io
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pygame

from galton.draw.canvas import as_png
from galton.export import Report
from galton.export.artwork import USUAL_SIZE, Artwork
from galton.export.film import Film
from galton.writing.author import Author
from galton_model import files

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
    model: Path
    room: tuple[int, int]

    def __call__(self, report: Report) -> Pixels:
        return Pixels.of(pygame.image.load(io.BytesIO(_poster(self.artwork, self.model, report).png(self.room))))


def save_poster(artwork: Artwork, model: Path, path: Path, words: str, report: Report) -> str:
    """Any `words` go in a file beside it."""
    path = files.save(path, _poster(artwork, model, report).file(path.suffix))
    if not words:
        return f"Saved {path}"
    beside = files.save(path.with_name(f"{path.name}.txt"), words.encode())
    return f"Saved {path}. It doesn't carry its words, so they are beside it, in {beside.name}."


def save_film(film: Film, path: Path, report: Report) -> str:
    return f"Saved {files.save(path, lambda file: film.record(file, path.suffix, report))}"


def save_screenshot(pixels: Pixels, path: Path, report: Report) -> str:
    return f"Saved {files.save(path, as_png(pixels.surface()))}"


def _poster(artwork: Artwork, model: Path, report: Report) -> "Poster":
    """Another theme, size or caption needs no new balls."""
    poster = _fallen(replace(artwork, theme={}, size=USUAL_SIZE, caption=None), model, report)
    return replace(poster, artwork=replace(artwork, seal=poster.artwork.seal))


@lru_cache(maxsize=1)
def _fallen(artwork: Artwork, model: Path, report: Report) -> "Poster":
    from galton.export.poster import Poster

    return Poster.make(artwork, Author(model, one_thread=True), report)
