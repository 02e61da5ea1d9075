"""Paints the board, its piles and its figures into a part of a canvas."""

from typing import NamedTuple

import pygame
from pygame import FRect

from galton.draw.board import BoardPainter
from galton.draw.cabinet import cabinet
from galton.draw.canvas import Canvas
from galton.draw.close_up import paint_close_up
from galton.draw.corner import paint_corner
from galton.draw.layout import Layout
from galton.draw.piles import PilePainter
from galton.draw.tiles import TilePainter
from galton.scene.frame import Frame
from galton.scene.scene import Scene

NARROWEST_CORNER = 110.0
CHANGE_SECONDS = 0.26  # in which one board gives way to another


class Painters:
    """All that paints a board with a certain number of bins."""

    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        on_plate = canvas.themed(canvas.theme.on_plate)
        self.layout = layout
        self._board = BoardPainter(on_plate, layout)
        self._piles = PilePainter(on_plate, layout)
        self._tiles = TilePainter(canvas, layout)
        self._backdrop: pygame.Surface | None = None  # what never moves

    def paint(self, canvas: Canvas, frame: Frame, *, percentages: bool) -> None:
        layout = self.layout
        on_plate = canvas.themed(canvas.theme.on_plate)
        strengths = dict(zip(frame.flashes.bins.tolist(), frame.flashes.strengths.tolist(), strict=True))
        self._paint_backdrop(canvas)
        with canvas.clipped(FRect(layout.plate)):
            for bin, strength in strengths.items():
                self._piles.paint_flash(on_plate, bin, strength)
            self._board.paint_pegs(on_plate, frame.pegs)
            self._piles.paint_marbles(on_plate, frame.heaps.marbles)
            self._board.paint_beads(on_plate, frame)
            self._piles.paint_marks(on_plate, frame.heaps)
            if percentages:
                self._piles.paint_percentages(on_plate, frame.heaps)
            self._board.paint_balls(on_plate, frame)
        self._piles.paint_floor(on_plate, frame.heaps.floor)
        self._tiles.paint(canvas, frame.heaps, strengths)

    def _paint_backdrop(self, canvas: Canvas) -> None:
        layout = self.layout
        place = canvas.pixels(FRect(layout.frame))
        if self._backdrop is None:
            whole = pygame.Surface((max(1, place.right), max(1, place.bottom)), depth=32)
            whole.blit(cabinet(layout.frame, layout.plate, canvas.theme, canvas.scale), place)
            on_plate = Canvas(whole, canvas.theme.on_plate, canvas.scale)
            with on_plate.clipped(FRect(layout.plate)):
                self._piles.paint_walls(on_plate)
                self._board.paint_hopper(on_plate)
            self._backdrop = whole
        canvas.surface.blit(self._backdrop, place, place)


class Change(NamedTuple):
    """A board that is giving way to another."""

    picture: pygame.Surface  # of its frame's pixels
    time: float  # of the scene, when it began to


class SceneRenderer:
    """Paints scenes at one size and in one theme.

    Making one takes a few hundredths of a second, so keep it for as long as it `suits`.
    """

    def __init__(self, canvas: Canvas, area: FRect, scene: Scene, *, with_page: bool) -> None:
        self._made_for = (canvas.scale, canvas.theme, area, scene.bins, with_page)
        self._area = area
        self._with_page = with_page
        self._boards: dict[int, Painters] = {}  # by their number of bins. With bins of words, two take turns
        self._painters = self._painters_for(canvas, len(scene.labels))
        self._frame: Frame | None = None  # the last that was painted
        self._change: Change | None = None

    @property
    def layout(self) -> Layout:
        return self._painters.layout

    def suits(self, canvas: Canvas, area: FRect, scene: Scene, *, with_page: bool) -> bool:
        return self._made_for == (canvas.scale, canvas.theme, area, scene.bins, with_page)

    def paint(
        self, canvas: Canvas, scene: Scene, *, exact: bool = False, corner: bool = True, percentages: bool = True
    ) -> None:
        """Paint the scene as it is now. With `exact`, the corner has the figures and their technical names."""
        if len(scene.labels) != self.layout.bins:
            self._change_board(canvas, scene)
        elif self._frame is None and scene.shows_words:  # so that the first word to be spelt doesn't wait for them
            self._painters_for(canvas, len(scene.bins))
        layout = self.layout
        self._frame = Frame.of(scene, layout)
        self._painters.paint(canvas, self._frame, percentages=percentages)
        self._paint_change(canvas, scene.time)
        on_plate = canvas.themed(canvas.theme.on_plate)
        paint_close_up(on_plate, layout.close_up, self._frame, captioned=corner)
        if corner and layout.corner.width > NARROWEST_CORNER:
            paint_corner(on_plate, layout, scene, exact=exact)

    def _painters_for(self, canvas: Canvas, bins: int) -> Painters:
        if bins not in self._boards:
            self._boards[bins] = Painters(canvas, Layout.of(self._area, bins, with_page=self._with_page))
        return self._boards[bins]

    def _change_board(self, canvas: Canvas, scene: Scene) -> None:
        if self._frame and not scene.calm:
            self._painters.paint(canvas, self._frame, percentages=False)
            place = canvas.pixels(FRect(self.layout.frame)).clip(canvas.surface.get_rect())
            self._change = Change(canvas.surface.subsurface(place).copy(), scene.time)
        self._painters = self._painters_for(canvas, len(scene.labels))

    def _paint_change(self, canvas: Canvas, time: float) -> None:
        """Draw a bar down the board, with the old pegs and tiles below it and the new ones above."""
        if self._change is None:
            return
        progress = (time - self._change.time) / CHANGE_SECONDS
        if not 0 <= progress < 1:
            self._change = None
            return
        plate = FRect(self.layout.plate)
        frame = FRect(self.layout.frame)
        y = plate.top + (frame.bottom - plate.top) * progress * (2 - progress)
        with canvas.clipped(FRect(frame.left, y, frame.width, frame.bottom - y)):
            canvas.surface.blit(self._change.picture, canvas.pixels(frame))
        theme = canvas.theme.on_plate
        if y < plate.bottom:
            canvas.rule(plate.left, y - 2, plate.width, 5, theme.faded(theme.peg, 0.6))
            canvas.rule(plate.left, y - 2, plate.width, 2.5, theme.peg)
