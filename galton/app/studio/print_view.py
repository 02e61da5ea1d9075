"""The print in the middle of the studio, which can be zoomed and moved."""

from collections.abc import Hashable
from functools import partial

import pygame
from pygame import Event, FRect, Vector2

from galton.app.studio.previews import Previews, Wanted
from galton.draw.boxes import take_left
from galton.draw.canvas import Canvas
from galton.export.jobs import PrintPreview, preview_print
from galton.export.requests import PrintRequest
from galton.ui.controls import Control, Point
from galton.ui.keyboard import name_of
from galton.ui.widgets import ARROWS, Widgets
from galton_model.errors import Mistake

MOST_ZOOM, ZOOM_STEP = 12.0, 1.5
PAN_STEP = 0.15  # of the view, for an arrow key
WHOLE = 0.0, 0.0, 1.0, 1.0
ZOOM_KEYS = {"ctrl++": 1, "ctrl+=": 1, "ctrl+-": -1, "ctrl+0": -99}


class PrintView:
    """The whole page is drawn to fit. When it is zoomed, that is enlarged until the part in view has been drawn."""

    def __init__(self) -> None:
        self.previews: Previews[PrintPreview] = Previews()
        self.zoom, self.centre = 1.0, Vector2(0.5, 0.5)  # the point of the page that is in the middle, in shares
        self.picture: pygame.Surface | None = None  # of what is in view
        self._pictures: dict[object, pygame.Surface] = {}
        self._pictured: object = None
        self._room, self._page = FRect(), FRect()
        self._grip: Vector2 | None = None

    @property
    def result(self) -> PrintPreview | Mistake | None:
        return self.previews.results.get("whole")

    def update(self, canvas: Canvas, room: FRect, request: PrintRequest) -> None:
        self._room = room
        wanted: dict[Hashable, Wanted] = {"whole": Wanted(preview_print, request, (canvas.pixels(room).size, WHOLE))}
        if self.zoom > 1 and "whole" in self._pictures:
            self._place_page()
            wanted = {"part": Wanted(preview_print, request, (canvas.pixels(self._seen).size, self._part)), **wanted}
        if (slot := self.previews.update(wanted)) and isinstance(new := self.previews.results[slot], PrintPreview):
            self._pictures[slot] = new.pixels.surface()
        if "whole" in self._pictures:
            self._place_page()
            self._fit_picture(canvas.pixels(self._seen).size)

    def draw(self, widgets: Widgets) -> None:
        canvas = widgets.canvas
        if self.picture is None:
            return
        zoom = partial(self._wheel, widgets)
        release = partial(setattr, self, "_grip", None)
        widgets.add(Control("preview", self._seen, None, self._drag, True, release, self._key, zoom))
        canvas.surface.fill(canvas.theme.faded(canvas.theme.muted, 0.45), canvas.pixels(self._seen).inflate(2, 2))
        canvas.surface.blit(self.picture, canvas.pixels(self._seen))

    def draw_controls(self, widgets: Widgets, row: FRect) -> None:
        row = FRect(0, 0, 140, row.height).move_to(center=row.center)
        out, into = partial(self.zoom_by, -1), partial(self.zoom_by, 1)
        widgets.button(take_left(row, 32), "−", out, name="zoom out")
        title = "Fit" if self.zoom == 1 else f"{self.zoom:.0%}"
        widgets.button(take_left(row, 64), title, partial(self.zoom_by, -99), name="fit")
        widgets.button(take_left(row, 32), "+", into, name="zoom in")

    def zoom_by(self, steps: float, at: Point | None = None) -> None:
        """The point of the page that is `at` a place in the window stays there."""
        before, self.zoom = self.zoom, min(max(self.zoom * ZOOM_STEP**steps, 1.0), MOST_ZOOM)
        self.zoom = 1.0 if self.zoom < 1.01 else self.zoom
        if at and self._page:
            self.centre += self._in_shares(Vector2(at) - self._room.center) * (1 - before / self.zoom)

    def close(self) -> None:
        self.previews.close()
        self._pictures, self.picture, self._pictured = {}, None, None

    @property
    def _seen(self) -> FRect:
        return self._page.clip(self._room)

    @property
    def _part(self) -> tuple[float, float, float, float]:
        corner, size = Vector2(self._seen.topleft) - self._page.topleft, Vector2(self._seen.size)
        left, top, width, height = (round(share, 5) for share in (*self._in_shares(corner), *self._in_shares(size)))
        return left, top, width, height

    def _in_shares(self, points: Vector2) -> Vector2:
        return points.elementwise() / Vector2(self._page.size)

    def _place_page(self) -> None:
        size = Vector2(FRect(self._pictures["whole"].get_rect()).fit(self._room).size) * self.zoom
        for axis in (0, 1):
            half = min(0.5, self._room.size[axis] / size[axis] / 2)
            self.centre[axis] = min(max(self.centre[axis], half), 1 - half)
        self._page = FRect(self._room.center - self.centre.elementwise() * size, size)

    def _fit_picture(self, size: tuple[int, int]) -> None:
        drawn, source = self.previews.drawn.get("part"), self._pictures["whole"]
        if self.zoom > 1 and drawn and drawn.arguments[1] == self._part and "part" in self._pictures:
            source, part = self._pictures["part"], WHOLE
        else:
            part = self._part
        if self._pictured != (pictured := (source, part, size)):
            cut = pygame.Rect([round(share * side) for share, side in zip(part, source.size * 2, strict=True)])
            cut = cut.clip(source.get_rect())
            if abs(cut.width - size[0]) + abs(cut.height - size[1]) < 5:  # scaling it by a pixel would only blur it
                self.picture = pygame.transform.scale(source.subsurface(cut), size)
            else:
                self.picture = pygame.transform.smoothscale(source.subsurface(cut), size)
            self._pictured = pictured

    def _wheel(self, widgets: Widgets, notches: float) -> None:
        self.zoom_by(-notches / 2, widgets.controls.mouse)

    def _drag(self, to: Point) -> None:
        if self._grip is not None:
            self.centre -= self._in_shares(Vector2(to) - self._grip)
        self._grip = Vector2(to)

    def _key(self, event: Event) -> bool:
        if event.type != pygame.KEYDOWN or event.key not in ARROWS or self.zoom == 1 or "ctrl" in name_of(event):
            return False
        self.centre += self._in_shares(Vector2(ARROWS[event.key][::-1]) * PAN_STEP * self._room.height)
        return True
