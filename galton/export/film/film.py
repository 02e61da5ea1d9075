"""A film: the board writes a text in large type, and then gives way to a print of it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, BinaryIO

import pygame
from pygame import FRect

from galton.draw.canvas import Canvas
from galton.draw.corner import paint_corner
from galton.draw.fonts import Face
from galton.draw.renderer import SceneRenderer
from galton.draw.theme import Theme, mix
from galton.export import Report
from galton.export.film.layout import CAPTION_SIZE, SHORT_SIDE, FilmLayout
from galton.export.film.text import BalancedLayout, FilmText
from galton.export.poster.artwork import Artwork, plan
from galton.export.poster.colours import theme_for
from galton.export.poster.design import Design
from galton.export.poster.styles import style_of
from galton.export.vector.sizes import parse_size
from galton.scene.chimes import SoundEvents
from galton.scene.film_scripts import READING_RATE, FilmScript, Playback
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.model import Model, require_task
from galton_model.text.cleaning import tidy

DEFAULT_SIZES = {".mp4": "landscape", ".gif": "800x500"}
DEFAULT_SECONDS, LONGEST_SECONDS = 12.0, 3600.0
SHORT_LINE = 40  # characters
SHORTEST_WITH_PRINT = 5.0  # seconds
# The end, in seconds: the whole text stands, the board fades, the print settles, and it is held.
STANDING, FADING, SETTLING, HELD = 0.6, 0.3, 0.6, 1.3
ENDING = STANDING + FADING + SETTLING + HELD
SETTLING_DEPTH = 14.0  # points through which the print comes down


def writing_seconds(seconds: float) -> float:
    """How much of a film is for the balls."""
    return seconds - ENDING if seconds >= SHORTEST_WITH_PRINT else 0.85 * seconds


def reading_seconds(words: str) -> int:
    """The length of a film in which they come no faster than most people read."""
    return round(max(SHORTEST_WITH_PRINT + 2, len(words) / READING_RATE + ENDING))


def style_for(words: str) -> str:
    """Of the print at the end, if none is chosen."""
    if len(words) <= SHORT_LINE and "\n" not in words.strip():
        return "tree"
    return "meadow" if len(words) <= style_of("meadow").longest else "wreath"


def film_writer(model: Model, options: Options) -> Writer:
    require_task(model, "next")
    writer = writer_for(model, options)
    writer.require_readable_words()
    return writer


@dataclass(frozen=True)
class Film:
    script: FilmScript
    seconds: float
    design: Design
    colours: dict[str, Any]  # a theme's entries, before the design's single colours are put in
    statistics: bool = False
    sound: bool = False

    @property
    def pixels(self) -> tuple[int, int]:
        return parse_size(self.design.size, "film").pixels

    @property
    def theme(self) -> Theme:
        return theme_for(self.colours, self.design)

    @property
    def notice(self) -> str:
        """A sentence, if the given words don't suit the film's length or its model."""
        words, count = self.script.options.words, self.script.count
        if 0 < count < len(words):
            return f"A film of {self.seconds:g} seconds holds {count:,} characters, so it shows the start of the text."
        if count > 2 * READING_RATE * self.script.seconds and words:
            return f"The words come faster than most people read. {reading_seconds(words)} seconds would suit them."
        model = self.script.model
        return writer_for(model, self.script.options).notice

    def ending(self) -> Artwork | None:
        """The print, which has all that is on the page at the end. A very short film has none, nor one of no words."""
        script, design = self.script, self.design
        words = (tidy(script.options.prompt) + script.words).strip()
        if self.seconds < SHORTEST_WITH_PRINT or not any(map(str.isalnum, words)):
            return None
        width, height = self.pixels
        share = FilmLayout.of(FRect(0, 0, width, height)).print
        caption = design.caption or (None if design.small_print else "")
        design = replace(design, size=f"{share.width:.0f}x{share.height:.0f}", caption=caption, theme="", photo="")
        options = replace(script.options, prompt="", words=words)
        (artwork := plan(script.model, options, design, with_words=True)).check()
        return replace(artwork, theme=self.colours)

    def record(self, file: BinaryIO, suffix: str, report: Report) -> None:
        from galton.export.film.encoders import Gif, Mp4  # av is slow to import, and the window only plays its films
        from galton.export.poster.poster import Poster

        ending, sounds, gif = self.ending(), SoundEvents(), suffix == ".gif"
        with (
            ThreadPoolExecutor(1) as thread,  # the model reads for the print while the first frames are drawn
            Gif(file, self.pixels, self.theme) if gif else Mp4(file, self.pixels, self.seconds, self.sound) as encoder,
        ):
            poster = thread.submit(Poster.make, ending, self.script.model) if ending else None
            frames = FilmFrames(self, self.pixels, (lambda: poster.result().preview(self.pixels)) if poster else None)
            count = max(1, round(self.seconds * encoder.rate))
            for number in range(count):
                frames.advance(1 / encoder.rate)
                encoder.add(frames.surface, sounds.since_last_frame(frames.playback.scene), count - 1 - number)
                encoder.file.check()
                report((number + 1) / count)


class FilmFrames:
    """Draws a film at any size of its shape, for a file or for the window's preview."""

    def __init__(self, film: Film, pixels: tuple[int, int], ending: Callable[[], pygame.Surface] | None) -> None:
        """`ending` gives the print's picture. It is called when that is first shown."""
        self.film, self.playback, self.time = film, Playback(film.script), 0.0
        self.surface = pygame.Surface(pixels, depth=32)
        self._canvas = canvas = Canvas(self.surface, film.theme, min(pixels) / SHORT_SIDE)
        wordless = not (film.script.count or self.playback.text or film.design.caption)
        captioned = bool(self.playback.caption)
        self._layout = layout = FilmLayout.of(canvas.area, captioned=captioned, odds=film.statistics, wordless=wordless)
        self._renderer = SceneRenderer(canvas, layout.board, self.playback.scene, with_page=False)
        face = film.design.face
        self._text = FilmText(self.playback, layout.words, film.design.caption or "", face, centred=layout.centred)
        self._face: Face = "italic" if face == "serif" else face
        self._ending = cache(lambda: _fitted(ending(), canvas.pixels(layout.print).size)) if ending else None

    def advance(self, dt: float) -> None:
        """Move on, and draw the frame on `surface`."""
        self.time += dt
        canvas, since = self._canvas, self.time - self.film.seconds + FADING + SETTLING + HELD
        canvas.surface.fill(canvas.theme.background)
        if self._ending and since > FADING:
            settled = 1 - max(0.0, 1 - (since - FADING) / SETTLING) ** 3
            place = canvas.pixels(self._layout.print.move(0, SETTLING_DEPTH * (settled - 1))).center
            canvas.surface.blit(self._ending(), self._ending().get_rect(center=place))
            if settled < 1:
                canvas.veil(1 - settled)
            return
        self.playback.advance(dt)
        self._text.update(dt)
        self._renderer.paint(canvas, scene := self.playback.scene, corner=False, percentages=self.film.statistics)
        if self.film.statistics:
            paint_corner(canvas, replace(self._renderer.layout, corner=self._layout.odds), scene, exact=True)
        self._text.paint(canvas)
        self._paint_caption()
        if self._ending and since > 0:
            canvas.veil(since / FADING)

    def _paint_caption(self) -> None:
        canvas, box = self._canvas, self._layout.caption
        colour = mix(canvas.theme.muted, canvas.theme.ink, 0.4)
        rows = [*BalancedLayout(self.playback.caption, box, CAPTION_SIZE, self._face).rows()]
        for row in rows:
            left = box.centerx - row.box.width / 2 if self._layout.centred else box.left
            baseline = row.baseline + box.bottom - rows[-1].box.bottom
            canvas.line(row.line, left, baseline, (colour,) * (row.end - row.start), row.size)


def _fitted(picture: pygame.Surface, room: tuple[int, int]) -> pygame.Surface:
    size = picture.get_rect().fit((0, 0), room).size
    opaque = pygame.Surface(picture.size, depth=32)
    opaque.blit(picture)
    return opaque if abs(size[0] - picture.width) < 3 else pygame.transform.smoothscale(opaque, size)
