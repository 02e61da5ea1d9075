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

MOST_ZOOM = 12.0
ZOOM_STEP = 1.5
PAN_STEP = 0.15  # of the view, for an arrow key
WHOLE = 0.0, 0.0, 1.0, 1.0  # a part of the page: its left, top, width and height, in shares
FIT = -99  # steps of zoom, which is enough to show the whole page
ZOOM_KEYS = frozendict({"ctrl++": 1, "ctrl+=": 1, "ctrl+-": -1, "ctrl+0": FIT})
LEAST_ZOOM = 1.01  # any less counts as none
SLACK = 5  # pixels. Smooth scaling by less would only blur a picture


class PrintView:
    """Shows the whole page, drawn to fit. A zoom enlarges that, until the part in view has been drawn."""

    def __init__(self) -> None:
        self.previews: Previews[PrintPreview] = Previews()
        self.zoom = 1.0
        self.centre = Vector2(0.5, 0.5)  # the point of the page that is in the middle, in shares
        self.picture: pygame.Surface | None = None  # of what is in view
        self._pictures: dict[object, pygame.Surface] = {}
        self._pictured: object = None  # what `picture` was made from
        self._room = FRect()
        self._page = FRect()  # where all of it would lie in the window
        self._grip: Vector2 | None = None  # where the mouse was, while it drags

    @property
    def result(self) -> PrintPreview | Mistake | None:
        return self.previews.results.get("whole")

    def update(self, canvas: Canvas, room: FRect, request: PrintRequest) -> None:
        self._room = room
        wanted: dict[Hashable, Wanted] = {"whole": Wanted(preview_print, request, (canvas.pixels(room).size, WHOLE))}
        if self.zoom > 1 and "whole" in self._pictures:
            self._place_page()
            wanted = {"part": Wanted(preview_print, request, (canvas.pixels(self._seen).size, self._part)), **wanted}
        if slot := self.previews.update(wanted):
            result = self.previews.results[slot]
            if isinstance(result, PrintPreview):
                self._pictures[slot] = result.pixels.surface()
        if "whole" in self._pictures:
            self._place_page()
            self._fit_picture(canvas.pixels(self._seen).size)

    def draw(self, widgets: Widgets) -> None:
        canvas = widgets.canvas
        if self.picture is None:
            return
        zoom = partial(self._wheel, widgets)
        release = partial(setattr, self, "_grip", None)
        control = Control(
            "preview", self._seen, point=self._drag, drags=True, release=release, key=self._key, scroll=zoom
        )
        widgets.add(control)
        canvas.surface.fill(canvas.theme.faded(canvas.theme.muted, 0.45), canvas.pixels(self._seen).inflate(2, 2))
        canvas.surface.blit(self.picture, canvas.pixels(self._seen))

    def draw_controls(self, widgets: Widgets, row: FRect) -> None:
        row = FRect(0, 0, 140, row.height).move_to(center=row.center)
        widgets.button(take_left(row, 32), "−", partial(self.zoom_by, -1), name="zoom out")
        title = "Fit" if self.zoom == 1 else f"{self.zoom:.0%}"
        widgets.button(take_left(row, 64), title, partial(self.zoom_by, FIT), name="fit")
        widgets.button(take_left(row, 32), "+", partial(self.zoom_by, 1), name="zoom in")

    def zoom_by(self, steps: float, at: Point | None = None) -> None:
        """Zoom in or out. The point of the page that is `at` a place in the window stays there."""
        before = self.zoom
        self.zoom = min(self.zoom * ZOOM_STEP**steps, MOST_ZOOM)
        if self.zoom < LEAST_ZOOM:
            self.zoom = 1.0
        if at and self._page:
            self.centre += self._in_shares(Vector2(at) - self._room.center) * (1 - before / self.zoom)

    def close(self) -> None:
        self.previews.close()
        self._pictures = {}
        self.picture = None
        self._pictured = None

    @property
    def _seen(self) -> FRect:
        return self._page.clip(self._room)

    @property
    def _part(self) -> tuple[float, float, float, float]:
        """The part of the page that is in view."""
        corner = self._in_shares(Vector2(self._seen.topleft) - self._page.topleft)
        size = self._in_shares(Vector2(self._seen.size))
        return round(corner.x, 5), round(corner.y, 5), round(size.x, 5), round(size.y, 5)

    def _in_shares(self, points: Vector2) -> Vector2:
        return points.elementwise() / Vector2(self._page.size)

    def _place_page(self) -> None:
        """Place the page around its centre, which is moved if an edge would otherwise come inside the room."""
        fitted = FRect(self._pictures["whole"].get_rect()).fit(self._room)
        size = Vector2(fitted.size) * self.zoom
        for axis in (0, 1):
            half = min(0.5, self._room.size[axis] / size[axis] / 2)
            self.centre[axis] = min(max(self.centre[axis], half), 1 - half)
        self._page = FRect(self._room.center - self.centre.elementwise() * size, size)

    def _fit_picture(self, size: tuple[int, int]) -> None:
        """Make the picture of what is in view: from its own drawing if that is ready, or else from the whole."""
        source = self._pictures["whole"]
        part = self._part
        drawn = self.previews.drawn.get("part")
        if self.zoom > 1 and drawn and drawn.arguments[1] == part and "part" in self._pictures:
            source = self._pictures["part"]
            part = WHOLE
        if self._pictured == (source, part, size):
            return
        self._pictured = source, part, size
        sides = source.width, source.height, source.width, source.height
        cut = pygame.Rect([round(share * side) for share, side in zip(part, sides, strict=True)])
        cut = cut.clip(source.get_rect())
        nearly_fits = abs(cut.width - size[0]) + abs(cut.height - size[1]) < SLACK
        scale = pygame.transform.scale if nearly_fits else pygame.transform.smoothscale
        self.picture = scale(source.subsurface(cut), size)

    def _wheel(self, widgets: Widgets, notches: float) -> None:
        self.zoom_by(-notches / 2, widgets.controls.mouse)

    def _drag(self, to: Point) -> None:
        if self._grip is not None:
            self.centre -= self._in_shares(Vector2(to) - self._grip)
        self._grip = Vector2(to)

    def _key(self, event: Event) -> bool:
        if event.type != pygame.KEYDOWN or event.key not in ARROWS or self.zoom == 1 or "ctrl" in name_of(event):
            return False
        down, across = ARROWS[event.key]
        self.centre += self._in_shares(Vector2(across, down) * PAN_STEP * self._room.height)
        return True
