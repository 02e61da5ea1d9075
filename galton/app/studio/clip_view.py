"""The clip in the middle of the studio, playing round and round."""

from functools import partial

import pygame
from pygame import FRect

from galton.app.studio.previews import Previews, Wanted
from galton.draw.boxes import take_left
from galton.draw.canvas import RIGHT, SMALL, Canvas
from galton.export.film.film import FilmFrames
from galton.export.jobs import ClipPreview, preview_clip
from galton.export.requests import ClipRequest
from galton.export.vector.sizes import parse_size
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake


class ClipView:
    """Plays the clip. A job works out its drops and its print, and the code that draws a file's frames draws them."""

    def __init__(self) -> None:
        self.previews: Previews[ClipPreview] = Previews()
        self.frames: FilmFrames | None = None
        self.paused = False
        self._room = FRect()

    @property
    def result(self) -> ClipPreview | Mistake | None:
        return self.previews.results.get("clip")

    @property
    def playing(self) -> bool:
        return self.frames is not None and not self.paused

    def update(self, canvas: Canvas, room: FRect, request: ClipRequest, dt: float) -> None:
        self._room = room
        film = pygame.Rect((0, 0), parse_size(request.design.size, "film").pixels)
        size = film.fit(canvas.pixels(room)).size
        frames = self.frames
        if self.previews.update({"clip": Wanted(preview_clip, request, (size,))}):
            rests_at_end = self.paused and frames is not None and frames.time >= frames.film.seconds
            self._start(at_end=rests_at_end)
        elif frames and not self.paused:
            if frames.time > frames.film.seconds:
                self._start(at_end=False)
            else:
                frames.advance(dt)

    def draw(self, widgets: Widgets) -> None:
        canvas = widgets.canvas
        if self.frames:
            place = self.frames.surface.get_rect(center=canvas.pixels(self._room).center)
            with canvas.clipped(self._room.inflate(4, 4)):
                canvas.surface.fill(canvas.theme.faded(canvas.theme.muted, 0.45), place.inflate(2, 2))
                canvas.surface.blit(self.frames.surface, place)

    def draw_controls(self, widgets: Widgets, row: FRect) -> None:
        frames = self.frames
        if frames is None:
            return
        row = FRect(0, 0, min(row.width, 460), row.height).move_to(center=row.center)
        pause = partial(setattr, self, "paused", not self.paused)
        widgets.button(take_left(row, 64), "Play" if self.paused else "Pause", pause, name="play")
        widgets.button(take_left(row, 64), "Again", partial(self._start, at_end=False))
        widgets.button(take_left(row, 76, 14), "The end", partial(self._start, at_end=True))
        seconds = frames.film.seconds
        canvas = widgets.canvas
        canvas.text(f"{seconds:g} s", row.right, row.centery, canvas.theme.muted, SMALL, at=RIGHT)
        widgets.meter(take_left(row, row.width - 40).inflate(0, 4 - row.height), min(1.0, frames.time / seconds))

    def close(self) -> None:
        self.previews.close()
        self.frames = None

    def _start(self, *, at_end: bool) -> None:
        """Play from the start; or rest on the print at the end, also through changes, so that it can be designed."""
        self.frames = None
        self.paused = at_end
        clip = self.result
        if isinstance(clip, ClipPreview):
            (size,) = self.previews.drawn["clip"].arguments
            self.frames = FilmFrames(clip.film, size, clip.ending.surface if clip.ending else None)
            self.frames.advance(clip.film.seconds if at_end and clip.ending else 0)
