"""Posters, films and screenshots, made in another process while the board goes on."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import pygame

from galton.app.link import Line, Link
from galton.board.bins import Bins
from galton.draw.theme import Theme
from galton.export import Report
from galton.export.artwork import USUAL_SIZE, Artwork
from galton.scene.paces import Pace
from galton.scene.page import Page
from galton_model.files import write_atomically
from galton_model.mistakes import Mistake

if TYPE_CHECKING:
    from galton.export.poster import Poster


class Commission(Protocol):
    @property
    def goal(self) -> object: ...

    def carry_out(self, report: Report) -> Path | tuple[bytes, tuple[int, int]]:
        """The file that was written, or the pixels of a preview and their size."""


@dataclass(frozen=True)
class PosterJob:
    artwork: Artwork
    model: Path
    goal: Path | tuple[int, int]  # a file, or the room for a preview

    def carry_out(self, report: Report) -> Path | tuple[bytes, tuple[int, int]]:
        # Another theme, size or caption needs no new balls.
        plain = replace(self.artwork, theme={}, size=USUAL_SIZE, caption=None)
        poster = _fallen(plain, self.model, report)
        poster = replace(poster, artwork=replace(self.artwork, seal=poster.artwork.seal))
        if isinstance(self.goal, Path):
            poster.save(self.goal)
            return self.goal
        picture = pygame.image.load(io.BytesIO(poster.png(within=self.goal)))
        return pygame.image.tobytes(picture, "RGB"), picture.size


@dataclass(frozen=True)
class FilmJob:
    page: Page
    bins: Bins
    task: str
    pace: Pace
    theme: Theme
    pixels: tuple[int, int]
    sound: bool
    goal: Path

    def carry_out(self, report: Report) -> Path:
        from galton.export.film import Film

        Film(self.pixels, self.theme, sound=self.sound).of_page(
            self.goal, self.page, self.bins, self.task, self.pace, report
        )
        return self.goal


@dataclass(frozen=True)
class ScreenshotJob:
    rgb: bytes
    pixels: tuple[int, int]
    goal: Path

    def carry_out(self, report: Report) -> Path:
        pygame.image.save(pygame.image.frombytes(self.rgb, self.pixels, "RGB"), png := io.BytesIO(), "png")
        write_atomically(self.goal, png.getvalue())
        return self.goal


class Studio:
    """The window's end. Commissions are carried out in the order given."""

    def __init__(self) -> None:
        self.waiting: list[Commission] = []
        self.share = 0.0  # of the first of them
        self._link: Link | None = None

    def order(self, commission: Commission) -> None:
        if self._link is None or (self._link.over and not self.waiting):
            self._link = Link(_serve)
        self._link.send(commission)
        self.waiting.append(commission)

    def poll(self) -> Path | tuple[bytes, tuple[int, int]] | Mistake | None:
        """The result of one commission, if there is one."""
        for news in self._link.received() if self._link else ():
            self.share = news if isinstance(news, float) else 0.0
            if not isinstance(news, float):
                self.waiting.pop(0)
                result: Path | tuple[bytes, tuple[int, int]] | Mistake = news
                return result
        if self._link and self._link.over and self.waiting:
            self.close(finish=False)
            return Mistake("The picture wasn't made: its process ended without a word. Is memory short?")
        return None

    def close(self, *, finish: bool) -> None:
        if self._link:
            self._link.send(None)
            self._link.close(None if finish and self.waiting else 0)
        self._link, self.waiting = None, []


@lru_cache(maxsize=1)
def _fallen(artwork: Artwork, model: Path, report: Report) -> "Poster":
    from galton.export.poster import Poster

    return Poster.make(artwork, model, report)


def _serve(line: Line) -> None:
    told = 0.0

    def report(share: float) -> None:
        nonlocal told
        if abs(share - told) > 0.02:
            with suppress(OSError):  # what was ordered is saved even if the window is gone
                line.send(told := float(share))

    while commission := line.recv():
        try:
            line.send(commission.carry_out(report))
        except Mistake as mistake:
            line.send(mistake)
