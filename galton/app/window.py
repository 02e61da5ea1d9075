"""The window itself: it turns events into actions and the state into frames."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from galton.app import bars, keys, tour_card
from galton.app.display import open_window, text_input_width
from galton.app.page_column import PageColumn
from galton.app.panels.inside import InsidePanel
from galton.app.panels.train import learn, receive
from galton.app.pointer import BoardPointer
from galton.app.state import AppState
from galton.app.studio.panel import StudioPanel
from galton.app.ui_state import UiState
from galton.draw.canvas import Canvas
from galton.draw.renderer import SceneRenderer
from galton.export.jobs import Pixels, save_screenshot
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake
from galton_model.training.dataset import FEWEST_CHARACTERS


class Window:
    def __init__(self, state: AppState, size: tuple[int, int] | None = None) -> None:
        self.native = open_window(size, state.theme)
        self.ui = UiState(state, Widgets(Canvas.fitted(self.native.get_surface(), state.theme)))
        self.renderer: SceneRenderer | None = None
        self.hidden = False
        self.events: deque[Event] = deque()
        self.page, self._pointer = PageColumn(state), BoardPointer()
        self._held: set[int] = set()
        self._full_screen = False
        self._input_rect: list[int] = []
        self._dropped_lines: list[str] = []

    def frame(self, dt: float) -> None:
        """All the work of one frame."""
        self.events += pygame.event.get()
        while self.events:
            event = self.events.popleft()
            with self.reporting_mistakes():
                self._handle(event)
            clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT  # not the wheel
            if clicked or event.type in (pygame.KEYDOWN, pygame.DROPFILE):
                break  # it may have changed the controls, which the next event must meet as they are drawn
        self._autosave()
        self._lay_out()
        self._pointer.update(self.ui)
        with self.reporting_mistakes():
            self.ui.update()
        if studio := self._studio:
            self._studio_frame(studio, dt)
            return
        if self.ui.scene is not self.ui.state.scene:
            self.ui.scene.advance(dt)
        self._lay_out()  # a panel may have come or gone
        with self.reporting_mistakes():
            self.ui.state.advance(0 if self.hidden else dt)
        if not self.hidden:
            renderer = self._fitted_renderer()
            self.page.update(self.ui, renderer.layout, dt)
            if self.ui.wants_screenshot:
                self._screenshot(renderer)
            self._draw_board_and_panel(renderer)
            self._draw_overlays(renderer)
            self.native.flip()
        self._follow_ui()

    def _autosave(self) -> None:
        state = self.ui.state
        state.autosave()
        if isinstance(self.ui.studio, StudioPanel):
            state.studio_autosave.follow_text(self.ui.studio.draft.area.own_words)

    @property
    def _studio(self) -> StudioPanel | None:
        """While it is open, it has the window and the keys to itself, and the board stands still."""
        return self.ui.panel if isinstance(self.ui.panel, StudioPanel) else None

    def _studio_frame(self, studio: StudioPanel, dt: float) -> None:
        ui, canvas = self.ui, self.ui.widgets.canvas
        ui.state.age_message(dt)
        with self.reporting_mistakes():
            studio.advance(ui, 0 if self.hidden else dt)
        if not self.hidden:
            ui.widgets.controls.begin_frame()
            studio.draw(ui, canvas.area)
            bars.draw_bottom(ui, studio.stage)
            if ui.popup:
                ui.popup(ui)
            self.native.flip()
        self._follow_ui()

    @property
    def busy(self) -> bool:
        """Whether a next frame would differ without the user's doing."""
        return self.ui.busy or (self.page.busy and not self._studio) or self.ui.widgets.controls.held is not None

    def close(self) -> None:
        self._autosave()
        self.native.destroy()
        unsaved = self.ui.close()
        pygame.mixer.quit()
        pygame.display.quit()
        if unsaved:
            raise unsaved

    @contextmanager
    def reporting_mistakes(self) -> Iterator[None]:
        """What the user can put right becomes a message, and the board goes on."""
        try:
            yield
        except (Mistake, OSError) as trouble:
            self.ui.state.complain(trouble)

    def _handle(self, event: Event) -> None:
        ui, controls = self.ui, self.ui.widgets.controls
        # A window that opens under the mouse gets a motion of no distance, which shouldn't raise a tooltip.
        if "pos" in event.dict and event.dict.get("rel") != (0, 0):
            # On a high-density screen, the mouse counts in larger units than pixels.
            points = ui.widgets.canvas.area.width / self.native.size[0]
            controls.mouse = event.pos[0] * points, event.pos[1] * points
        repeated = event.type == pygame.KEYDOWN and event.key in self._held
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                ui.quit()
            case pygame.WINDOWMINIMIZED | pygame.WINDOWRESTORED | pygame.WINDOWMAXIMIZED:
                self.hidden = event.type == pygame.WINDOWMINIMIZED
            case pygame.WINDOWLEAVE:
                controls.mouse = (-1, -1)
            case pygame.DROPFILE:
                files = [event, *(other for other in self.events if other.type == pygame.DROPFILE)]
                self.events = deque(other for other in self.events if other.type != pygame.DROPFILE)
                paths = [Path(dropped.file) for dropped in files]
                if not (self._studio and self._studio.receive(ui, paths)):
                    receive(ui, paths)
            case pygame.DROPTEXT:  # on X11, one line at a time
                self._dropped_lines.append(event.text)
            case pygame.DROPCOMPLETE if self._dropped_lines:
                text, self._dropped_lines = "\n".join(self._dropped_lines), []
                if self._studio:
                    self._studio.draft.area.insert(text)
                elif len(text) <= FEWEST_CHARACTERS and ui.state.endless:  # too little to learn
                    ui.state.type(text)
                else:
                    learn(ui, "dropped", text)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.KEYDOWN:
                self._held.add(event.key)
                if not (controls.handle(event) or (self._studio or self.page).handle(ui, event)):
                    keys.press(ui, event, repeated=repeated)
            case pygame.TEXTINPUT | pygame.TEXTEDITING:
                if not controls.handle(event):
                    (self._studio or self.page).handle(ui, event)
            case _:
                controls.handle(event)

    def _lay_out(self) -> None:
        ui = self.ui
        ui.widgets.canvas = Canvas.fitted(self.native.get_surface(), ui.state.theme, large=ui.full_screen)
        ui.area = ui.widgets.canvas.area
        ui.area.height -= 0 if ui.tour is None else tour_card.height(ui.widgets.canvas)
        ui.column = bars.page_column(ui)
        ui.board_area = bars.board_room(ui)

    def _fitted_renderer(self) -> SceneRenderer:
        ui, fit = self.ui, (self.ui.widgets.canvas, self.ui.board_area, self.ui.scene)
        if not (self.renderer and self.renderer.suits(*fit, with_page=ui.column is None)):
            self.renderer = SceneRenderer(*fit, with_page=ui.column is None)
        return self.renderer

    def _draw_board_and_panel(self, renderer: SceneRenderer, *, coverable: bool = True) -> None:
        ui, canvas = self.ui, self.ui.widgets.canvas
        canvas.surface.fill(canvas.theme.background)
        if ui.column:
            bars.draw_column(ui, ui.column)
        ui.widgets.controls.begin_frame()
        bars.draw_top(ui)
        if ui.panel:
            bars.draw_panel(ui, ui.panel)
        if not (covered := coverable and ui.panel and ui.panel.cover(ui, ui.board_area)):
            self._pointer.offer(ui, renderer)
            renderer.paint(canvas, ui.scene, exact=ui.state.settings["exact"])
            if ui.panel:
                ui.panel.draw_over(ui, renderer.layout)
        if ui.scene is ui.state.scene and (ui.column or not covered):
            self.page.draw(ui)

    def _draw_overlays(self, renderer: SceneRenderer) -> None:
        ui = self.ui
        if ui.tour is not None:
            tour_card.draw(ui, ui.tour)
        bars.draw_bottom(ui, ui.board_area)
        if ui.popup:
            ui.popup(ui)
        else:
            self._pointer.draw_tip(ui, renderer)

    def _screenshot(self, renderer: SceneRenderer) -> None:
        """The page and the board, without the controls; but the insides, if they are open, belong in the picture."""
        ui, canvas, board = self.ui, self.ui.widgets.canvas, self.ui.board_area
        board = FRect(0, board.top, board.right, board.height)
        with self.page.without_controls():
            self._draw_board_and_panel(renderer, coverable=False)
        whole = FRect(board.topleft, (canvas.area.width, ui.area.height - board.top))
        area, name = (whole, ui.panel.view) if isinstance(ui.panel, InsidePanel) else (board, "board")
        picture = canvas.surface.subsurface(canvas.pixels(area).clip(canvas.surface.get_rect()))
        ui.export(partial(save_screenshot, Pixels.of(picture), ui.in_gallery(f"{name}.png")))
        ui.wants_screenshot = False

    def _follow_ui(self) -> None:
        """Tell the system where an input method should show its candidates, and whether to fill the screen."""
        field = self.ui.widgets.controls.focused
        units = text_input_width(self.native) / self.ui.widgets.canvas.area.width
        box = field.box if field and field.types else self.page.view.caret_box(self.ui.state.scene.page.caret)
        if box and (rect := [round(length * units) for length in box]) != self._input_rect:
            self._input_rect = rect
            pygame.key.set_text_input_rect(rect)
        if self.ui.full_screen and not self._full_screen:
            self.native.set_fullscreen(desktop=True)
        elif self._full_screen and not self.ui.full_screen:
            self.native.set_windowed()
        if self._full_screen != self.ui.full_screen:  # a projector should stay on
            pygame.display.set_allow_screensaver(not self.ui.full_screen)
        self._full_screen = self.ui.full_screen
