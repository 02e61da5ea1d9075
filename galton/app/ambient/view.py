"""Draws the programme: the page beside the board, or over it on an upright screen; or a print."""

import pygame
from pygame import FRect

from galton.app.ambient.programme import Programme
from galton.app.state import AppState
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.flights import paint_flights
from galton.draw.page import PageView
from galton.draw.renderer import SceneRenderer
from galton.draw.text_layout import TextLayout
from galton.scene.frame import flying_tiles
from galton.scene.page import Page

SHORT_SIDE = 730.0  # points, however many pixels it has
PAGE_SHARE = 0.36  # of the longer side
TYPE = 26.0
CAPTION_TYPE = 17.0
MARGIN = 40.0


class AmbientView:
    def __init__(self, state: AppState, programme: Programme) -> None:
        self._state = state
        self._programme = programme
        self._renderer: SceneRenderer | None = None
        self._page: Page | None = None  # that `_view` is scrolled for
        self._view = PageView()

    def draw(self, surface: pygame.Surface, dt: float) -> None:
        canvas = Canvas(surface, self._state.theme, min(surface.size) / SHORT_SIDE)
        surface.fill(canvas.theme.background)
        if picture := self._programme.picture:
            surface.fill(picture.get_at((0, 0)))  # its paper, in case it is a little smaller than the screen
            surface.blit(picture, picture.get_rect(center=surface.get_rect().center))
        else:
            page, board = _divide(canvas.area)
            self._draw_board(canvas, board)
            self._draw_page(canvas.themed(canvas.theme.on_page), page, dt)
        if veil := self._programme.veil:
            canvas.veil(veil)

    def _draw_page(self, canvas: Canvas, box: FRect, dt: float) -> None:
        scene = self._state.scene
        if scene.page is not self._page:
            self._page = scene.page
            self._view = PageView()
        canvas.box(box, canvas.theme.panel)
        layout = TextLayout(scene.page.text, box.inflate(-2 * MARGIN, -2 * MARGIN), TYPE)
        self._view.update(layout, scene.page.caret, dt, room_below=2 * TYPE)
        flying = flying_tiles(scene, self._renderer.layout) if self._renderer else ()
        self._view.paint(canvas, scene, self._state.active.card.speakers or (), flying=flying)
        paint_flights(canvas, flying, self._view, self._state.theme)

    def _draw_board(self, canvas: Canvas, box: FRect) -> None:
        state = self._state
        area = FRect(box.left, box.top + MARGIN / 2, box.width, box.height - 1.75 * MARGIN)
        if not (self._renderer and self._renderer.suits(canvas, area, state.scene, with_page=False)):
            self._renderer = SceneRenderer(canvas, area, state.scene, with_page=False)
        self._renderer.paint(canvas, state.scene)
        caption = canvas.shorten(self._caption(), box.width - MARGIN, CAPTION_TYPE)
        canvas.text(caption, box.centerx, (area.bottom + box.bottom) / 2, canvas.theme.muted, CAPTION_TYPE, at=CENTRE)

    def _caption(self) -> str:
        state = self._state
        if message := state.messages.current:
            return message.text
        return state.opening.caption if state.opening else ""


def _divide(area: FRect) -> tuple[FRect, FRect]:
    """The page's part of the screen, and the board's."""
    if area.width >= area.height:
        page = FRect(0, 0, PAGE_SHARE * area.width, area.height)
        return page, FRect(page.right, 0, area.width - page.width, area.height)
    page = FRect(0, 0, area.width, max(PAGE_SHARE * area.height, area.height - area.width))
    return page, FRect(0, page.bottom, area.width, area.height - page.height)
