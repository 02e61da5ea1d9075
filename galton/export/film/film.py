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
from galton.draw.renderer import SceneRenderer
from galton.draw.theme import Theme, mix
from galton.export import Report
from galton.export.film.layout import CAPTION_SIZE, SHORT_SIDE, FilmLayout
from galton.export.film.text import BalancedLayout, FilmText
from galton.export.poster.artwork import Artwork, plan
from galton.export.poster.colours import theme_for
from galton.export.poster.design import Design
from galton.export.poster.styles import style_of
from galton.export.vector.canvas import emphasis_of
from galton.export.vector.sizes import parse_size
from galton.scene.chimes import SoundEvents
from galton.scene.film_scripts import READING_RATE, FilmScript, Playback
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.model import Model, require_task
from galton_model.text.cleaning import tidy
lazy from galton.export.film.encoders import Encoder, Gif, Mp4  # av is slow to import, and the window only plays films
lazy from galton.export.poster.poster import Poster

DEFAULT_SIZES = frozendict({".mp4": "landscape", ".gif": "800x500"})
DEFAULT_SECONDS = 12.0
LONGEST_SECONDS = 3600.0
SHORT_LINE = 40  # characters
SHORTEST_WITH_PRINT = 5.0  # seconds
WRITING_SHARE = 0.85  # of a film that is shorter
# The end, in seconds:
STANDING = 0.6  # the whole text stands
FADING = 0.3  # the board fades
SETTLING = 0.6  # the print settles
HELD = 1.3  # and is held
ENDING = STANDING + FADING + SETTLING + HELD
SETTLING_DEPTH = 14.0  # points through which the print comes down


def writing_seconds(seconds: float) -> float:
    """How much of a film is for the balls."""
    return seconds - ENDING if seconds >= SHORTEST_WITH_PRINT else WRITING_SHARE * seconds


def reading_seconds(words: str) -> int:
    """The length of a film in which they come no faster than most people read."""
    return round(max(SHORTEST_WITH_PRINT + 2, len(words) / READING_RATE + ENDING))


def style_for(words: str) -> str:
    """The style of the print at the end, if none is chosen."""
    if len(words) <= SHORT_LINE and "\n" not in words.strip():
        return "tree"
    return "meadow" if len(words) <= style_of("meadow").longest else "wreath"


def film_writer(model: Model, options: Options) -> Writer:
    """The writer for a film, which needs a model that writes on and can read the given words."""
    require_task(model, "next")
    writer = writer_for(model, options)
    writer.require_readable_words()
    return writer


@dataclass(frozen=True)
class Film:
    """All that a film follows from."""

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
        words = self.script.options.words
        count = self.script.count
        if 0 < count < len(words):
            return f"A film of {self.seconds:g} seconds holds {count:,} characters, so it shows the start of the text."
        if count > 2 * READING_RATE * self.script.seconds and words:
            return f"The words come faster than most people read. {reading_seconds(words)} seconds would suit them."
        return writer_for(self.script.model, self.script.options).notice

    def ending(self) -> Artwork | None:
        """The print, which has all that is on the page at the end. A very short film has none, nor one of no words."""
        script = self.script
        design = self.design
        words = (tidy(script.options.prompt) + script.words).strip()
        if self.seconds < SHORTEST_WITH_PRINT or not any(map(str.isalnum, words)):
            return None
        width, height = self.pixels
        room = FilmLayout.of(FRect(0, 0, width, height)).print
        untitled = None if design.small_print else ""  # "" leaves out the small print too
        caption = design.caption or untitled
        design = replace(design, size=f"{room.width:.0f}x{room.height:.0f}", caption=caption, theme="", photo="")
        options = replace(script.options, prompt="", words=words)
        artwork = plan(script.model, options, design, with_words=True)
        artwork.check()
        return replace(artwork, theme=self.colours)

    def record(self, file: BinaryIO, suffix: str, report: Report) -> None:
        """Draw every frame into a file of the kind whose name ends so."""
        ending = self.ending()
        sounds = SoundEvents()
        # The model reads for the print on a thread, while the first frames are drawn.
        with ThreadPoolExecutor(1) as thread, self._encoder(file, suffix) as encoder:
            if ending:
                poster = thread.submit(Poster.make, ending, self.script.model)
                frames = FilmFrames(self, self.pixels, lambda: poster.result().preview(self.pixels))
            else:
                frames = FilmFrames(self, self.pixels, None)
            count = max(1, round(self.seconds * encoder.rate))
            for number in range(1, count + 1):
                frames.advance(1 / encoder.rate)
                chimes = sounds.since_last_frame(frames.playback.scene) if self.sound else []
                encoder.add(frames.surface, chimes, frames_left=count - number)
                encoder.file.check()
                report(number / count)

    def _encoder(self, file: BinaryIO, suffix: str) -> Encoder:
        if suffix == ".gif":
            return Gif(file, self.pixels, self.theme)
        return Mp4(file, self.pixels, self.seconds, self.sound)


class FilmFrames:
    """Draws a film at any size of its shape, for a file or for the window's preview."""

    def __init__(self, film: Film, pixels: tuple[int, int], ending: Callable[[], pygame.Surface] | None) -> None:
        """Set up a film's frames. `ending` gives the print's picture. It is called when that is first shown."""
        self.film = film
        self.playback = Playback(film.script)
        self.time = 0.0
        self.surface = pygame.Surface(pixels, depth=32)
        canvas = Canvas(self.surface, film.theme, min(pixels) / SHORT_SIDE)
        wordless = not (film.script.count or self.playback.text or film.design.caption)
        captioned = bool(self.playback.caption)
        layout = FilmLayout.of(canvas.area, captioned=captioned, odds=film.statistics, wordless=wordless)
        self._canvas = canvas
        self._layout = layout
        self._renderer = SceneRenderer(canvas, layout.board, self.playback.scene, with_page=False)
        face = film.design.face
        self._text = FilmText(self.playback, layout.words, film.design.caption or "", face, centred=layout.centred)
        self._caption_face = emphasis_of(face)
        self._ending = cache(lambda: _fitted(ending(), canvas.pixels(layout.print).size)) if ending else None

    def advance(self, dt: float) -> None:
        """Move on, and draw the frame on `surface`."""
        self.time += dt
        canvas = self._canvas
        since_fade = self.time - self.film.seconds + FADING + SETTLING + HELD
        canvas.surface.fill(canvas.theme.background)
        if self._ending and since_fade > FADING:
            self._paint_print(self._ending(), progress=(since_fade - FADING) / SETTLING)
            return
        self.playback.advance(dt)
        self._text.update(dt)
        self._renderer.paint(canvas, self.playback.scene, corner=False, percentages=self.film.statistics)
        if self.film.statistics:
            layout = replace(self._renderer.layout, corner=self._layout.odds)
            is_on_plate = layout.corner.colliderect(layout.plate)
            ground = canvas.themed(canvas.theme.on_plate) if is_on_plate else canvas
            paint_corner(ground, layout, self.playback.scene, exact=True)
        self._text.paint(canvas)
        self._paint_caption()
        if self._ending and since_fade > 0:
            canvas.veil(since_fade / FADING)

    def _paint_print(self, picture: pygame.Surface, progress: float) -> None:
        """Bring the print down into its place, as it fades in."""
        canvas = self._canvas
        settled = 1 - max(0.0, 1 - progress) ** 3
        place = canvas.pixels(self._layout.print.move(0, SETTLING_DEPTH * (settled - 1))).center
        canvas.surface.blit(picture, picture.get_rect(center=place))
        if settled < 1:
            canvas.veil(1 - settled)

    def _paint_caption(self) -> None:
        canvas = self._canvas
        box = self._layout.caption
        colour = mix(canvas.theme.muted, canvas.theme.ink, 0.4)
        rows = list(BalancedLayout(self.playback.caption, box, CAPTION_SIZE, self._caption_face).rows())
        for row in rows:
            left = box.centerx - row.box.width / 2 if self._layout.centred else box.left
            baseline = row.baseline + box.bottom - rows[-1].box.bottom
            canvas.line(row.line, left, baseline, (colour,) * (row.end - row.start), row.size)


def _fitted(picture: pygame.Surface, room: tuple[int, int]) -> pygame.Surface:
    """Make a picture opaque, and scale it to fit the room unless it nearly does."""
    size = picture.get_rect().fit((0, 0), room).size
    opaque = pygame.Surface(picture.size, depth=32)
    opaque.blit(picture)
    return opaque if abs(size[0] - picture.width) < 3 else pygame.transform.smoothscale(opaque, size)
