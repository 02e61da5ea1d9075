"""What the window can have made in the background. Each is pickled, and carried out in a job queue's process."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pygame

from galton.draw.canvas import as_png
from galton.draw.theme import Theme
from galton.export.film.film import Film
from galton.export.poster.artwork import Artwork
from galton.export.poster.colours import theme_for
from galton.export.poster.private_words import keep_words
from galton.export.requests import ClipRequest, PrintRequest
from galton.jobs.child import Context
from galton_model import files
from galton_model.activations import TrainingStep
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.reading import Reading, read_files
lazy from galton.export.poster.poster import Poster
lazy from galton.export.vector.raster import Part
lazy from galton_model.training.step import demonstrate  # and with it torch

LONGEST_TEXT = 2_000_000
KEPT_POSTERS = 10
CANCEL_AFTER_SECONDS = 0.3  # a quicker poster is finished even if it is overtaken, so that typing shows something
SQUARE = 12  # pixels


class Pixels(NamedTuple):
    """A surface, in a form that can go down a pipe."""

    rgb: bytes
    size: tuple[int, int]

    @classmethod
    def of(cls, surface: pygame.Surface) -> Pixels:
        return cls(pygame.image.tobytes(surface, "RGB"), surface.size)

    def surface(self) -> pygame.Surface:
        return pygame.image.frombytes(self.rgb, self.size, "RGB")


class PrintPreview(NamedTuple):
    pixels: Pixels
    colours: dict[str, Any]  # a theme's entries, before the design's single colours are put in
    reader: str  # the model's name
    notice: str


class ClipPreview(NamedTuple):
    film: Film
    ending: Pixels | None
    colours: dict[str, Any]
    reader: str
    notice: str


def preview_print(request: PrintRequest, room: tuple[int, int], part: Part, context: Context) -> PrintPreview:
    artwork = request.artwork()
    model = request.reader
    picture = _poster(artwork, model, context).preview(room, part)
    notice = artwork.notice(model)
    longest = artwork.style.longest
    if len(request.options.words.strip()) > longest:
        notice = f"This style holds {longest:,} characters, so it shows the start of the text."
    if artwork.design.transparent:
        picture = _on_squares(picture, theme_for(artwork.theme, artwork.design))
    return PrintPreview(Pixels.of(picture), artwork.theme, model.name, notice)


def preview_clip(request: ClipRequest, room: tuple[int, int], context: Context) -> ClipPreview:
    film = request.film()
    ending = film.ending()
    model = film.script.model
    picture = Pixels.of(_poster(ending, model, context).preview(room)) if ending else None
    return ClipPreview(film, picture, film.colours, model.name, film.notice)


def save_poster(request: PrintRequest, path: Path, context: Context) -> str:
    """Save a print. Words that it doesn't carry may exist nowhere else, so they are kept in the user's folder."""
    poster = _poster(request.artwork(), request.reader, context)
    path = files.save(path, poster.file(path.suffix))
    if not poster.artwork.left_out:
        return f"Saved {path}"
    try:
        keep_words(poster.artwork)
    except Mistake as mistake:
        raise Mistake(f"Saved {path}, but not its words, which drawing it again needs. {mistake}") from mistake
    return f"Saved {path}. The file doesn't carry your words: Galton keeps them on this computer, to draw it again."


def save_film(request: ClipRequest, path: Path, context: Context) -> str:
    film = request.film()
    saved = files.save(path, lambda file: film.record(file, path.suffix, context.progress))
    return f"Saved {saved}"


def read_words(paths: list[Path], context: Context) -> Reading:
    reading = read_files(paths)
    if not reading.text:
        raise Mistake(f"{paths[0].name} is empty.")
    if len(reading.text) <= LONGEST_TEXT:
        return reading
    notice = f"{reading.notice} Only the first {LONGEST_TEXT:,} characters are taken.".strip()
    return replace(reading, text=reading.text[:LONGEST_TEXT], notice=notice)


def save_screenshot(pixels: Pixels, path: Path, context: Context) -> str:
    return f"Saved {files.save(path, as_png(pixels.surface()))}"


def take_training_step(model: Model, rows: tuple[str, ...], context: Context | None = None) -> TrainingStep:
    return demonstrate(model.checkpoint(), rows)


def _on_squares(picture: pygame.Surface, theme: Theme) -> pygame.Surface:
    """Lay a transparent picture on a chequerboard, in tones on which its ink can be read."""
    tones = np.array([theme.background, theme.faded(theme.ink, 0.12)], np.uint8)
    columns, rows = np.indices(picture.size) // SQUARE
    squares = pygame.surfarray.make_surface(tones[(columns + rows) % 2])
    squares.blit(picture)
    return squares


_kept: dict[object, Poster] = {}  # the one last used is last


def _poster(artwork: Artwork, model: Model, context: Context) -> Poster:
    """Make a poster, or restyle one of the latest: other colours or another size need no new balls."""
    began = time.monotonic()

    def report(share: float) -> None:
        context.progress(share)
        was_sent = context.share == share
        if was_sent and time.monotonic() - began > CANCEL_AFTER_SECONDS and context.cancelled():
            raise Mistake("It was no longer wanted.")

    key = artwork.subject
    poster = _kept.pop(key, None) or Poster.make(artwork, model, report)
    _kept[key] = poster
    if len(_kept) > KEPT_POSTERS:
        del _kept[next(iter(_kept))]
    return replace(poster, artwork=replace(artwork, text_hash=poster.artwork.text_hash))
