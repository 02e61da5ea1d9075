"""The board's screen as a whole, with the panel that is open over it."""

from functools import partial
from pathlib import Path
from typing import override

from pygame import Event, FRect

from galton.app.board import geometry
from galton.app.board.geometry import TOP
from galton.app.board.hints import Hints
from galton.app.board.pages import Pages
from galton.app.board.pointer import BoardPointer
from galton.app.board.top_bar import TopBar
from galton.app.board.tour_card import TourCard
from galton.app.gallery import Gallery
from galton.app.navigation import Navigation, Panel, Regions, Screen
from galton.app.panels.inside import InsidePanel
from galton.app.state import AppState
from galton.draw.boxes import take
from galton.draw.renderer import SceneRenderer
from galton.export.jobs import Pixels, save_screenshot
from galton.scene.scene import Scene
from galton.ui.controls import Control
from galton.ui.widgets import Widgets


class BoardScreen(Screen):
    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        regions: Regions,
        gallery: Gallery,
        *,
        pages: Pages,
        top_bar: TopBar,
        hints: Hints,
        tour_card: TourCard,
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._regions = regions
        self._gallery = gallery
        self.pages = pages
        self.top_bar = top_bar
        self._hints = hints
        self._tour_card = tour_card
        self._pointer = BoardPointer(widgets, state, navigation)
        self.renderer: SceneRenderer | None = None
        self._wants_screenshot = False

    @property
    def scene(self) -> Scene:
        """The scene on the board, which may be a panel's own."""
        return self._navigation.panel_scene or self._state.scene

    @property
    @override
    def busy(self) -> bool:
        panel = self._navigation.panel
        return self._state.busy or self.scene.settling or self.pages.busy or (panel is not None and panel.busy)

    @override
    def handle(self, event: Event) -> bool:
        """Give the page what no control wanted, so that typing comes there from anywhere."""
        if self._navigation.popup or self._navigation.panel_scene:
            return False
        return self.pages.column.handle(event)

    @override
    def receive_files(self, paths: list[Path]) -> bool:
        return False

    @override
    def receive_text(self, text: str) -> bool:
        return self.pages.column.receive_text(text)

    @override
    def caret_box(self) -> FRect | None:
        return self.pages.column.caret_box()

    def request_screenshot(self) -> None:
        self._wants_screenshot = True

    @override
    def update(self) -> None:
        self._lay_out()
        self._pointer.update()
        self._state.slow = False  # unless the panel says otherwise
        if self._navigation.panel:
            self._navigation.panel.update()

    @override
    def advance(self, dt: float) -> None:
        self._lay_out()  # a panel may have come or gone
        if scene := self._navigation.panel_scene:
            scene.advance(dt)
        panel = self._navigation.panel
        with self._state.messages.reporting_mistakes():  # so that the board goes on if an answer has failed
            self._state.chat.update(dt, has_room=panel is None or panel.side == "right")
        self.pages.chat.autosave()
        self._state.advance(dt)

    @override
    def draw(self, dt: float) -> None:
        renderer = self._fitted_renderer()
        self.pages.column.update(renderer.layout, dt)
        if self._wants_screenshot:
            self._take_screenshot(renderer)
        self._draw_board_and_panel(renderer)
        self._tour_card.draw(self._regions.area)
        self._hints.draw(self._regions)
        if not self._navigation.popup:
            self._pointer.draw_tip(renderer.layout)

    def _lay_out(self) -> None:
        regions = self._regions
        panel = self._navigation.panel
        regions.area = self._widgets.canvas.area
        regions.area.height -= self._tour_card.height()
        regions.column = geometry.page_column(regions.area, panel, folded=self._state.settings["folded"])
        regions.board = geometry.board_room(regions.area, regions.column, panel)

    def _fitted_renderer(self) -> SceneRenderer:
        canvas = self._widgets.canvas
        area = self._regions.board
        with_page = self._regions.column is None
        if not (self.renderer and self.renderer.suits(canvas, area, self.scene, with_page=with_page)):
            self.renderer = SceneRenderer(canvas, area, self.scene, with_page=with_page)
        return self.renderer

    def _draw_board_and_panel(self, renderer: SceneRenderer, *, for_screenshot: bool = False) -> None:
        canvas = self._widgets.canvas
        column = self._regions.column
        panel = self._navigation.panel
        page_theme = geometry.page_theme(self._regions, canvas.theme)
        canvas.surface.fill(canvas.theme.background)
        if column:
            self._draw_column(column)
        self._widgets.controls.begin_frame()
        self.top_bar.draw()
        covered = False
        if panel:
            with self._widgets.themed(page_theme if panel.side == "left" else canvas.theme):
                self._draw_panel(panel)
            covered = not for_screenshot and panel.cover(self._regions.board)
        if not covered:
            self._pointer.add_control(renderer)
            renderer.paint(canvas, self.scene, exact=self._state.settings["exact"])
            if panel:
                panel.draw_over(column, renderer.layout)
        page_is_seen = column is not None or not covered  # when folded away, it stands over the board
        if page_is_seen and not self._navigation.panel_scene:
            with self._widgets.themed(page_theme if column else canvas.theme.on_plate):
                self.pages.column.draw(with_controls=not for_screenshot)

    def _draw_column(self, column: FRect) -> None:
        """Draw the column's ground. A wide one begins below the bar, since the modes would stand across its edge."""
        canvas = self._widgets.canvas
        if column.width > geometry.column_width(self._regions.area) + 0.01:
            canvas.box(FRect(-12, TOP + 6, column.width + 12, column.height - TOP + 6), canvas.theme.panel, 12)
        else:
            canvas.box(column, canvas.theme.on_page.panel)

    def _draw_panel(self, panel: Panel) -> None:
        """Draw a panel in its frame, unless it has no width and only covers the board."""
        widgets = self._widgets
        canvas = widgets.canvas
        area = self._regions.area
        column = self._regions.column
        if panel.side == "left" and column:
            top = TOP + 6 + panel.page_height
            box = FRect(8, top, column.width - 8, area.height - top)
        elif width := geometry.right_panel_width(area, panel):
            box = FRect(area.right - width - geometry.PANEL_MARGIN, TOP + 6, width, area.height - TOP - 20)
            canvas.box(box, canvas.theme.panel, 12)
        else:
            return
        widgets.add(Control("", box))
        if not panel.title:  # it lays out all of its box
            panel.draw(box.inflate(-40, -20))
            return
        with canvas.clipped(box):
            inside = box.inflate(-40, -28)
            head = take(inside, 30, 10)
            canvas.text(panel.title, head.left, head.centery, canvas.theme.ink, 17)
            panel.draw(inside)
            corner = FRect(head.right - 28, head.top + 1, 28, 28)
            widgets.button(corner, "×", self._navigation.close_panel, name="close")

    def _take_screenshot(self, renderer: SceneRenderer) -> None:
        """Save the page and the board, without the controls. The insides, if they are open, belong in the picture."""
        self._wants_screenshot = False
        self._draw_board_and_panel(renderer, for_screenshot=True)
        canvas = self._widgets.canvas
        board = self._regions.board
        panel = self._navigation.panel
        if isinstance(panel, InsidePanel):
            name = panel.view
            area = FRect(0, board.top, canvas.area.width, self._regions.area.height - board.top)
        else:
            name = "board"
            area = FRect(0, board.top, board.right, board.height)
        picture = canvas.surface.subsurface(canvas.pixels(area).clip(canvas.surface.get_rect()))
        self._gallery.save(partial(save_screenshot, Pixels.of(picture), self._gallery.path_for(f"{name}.png")))
