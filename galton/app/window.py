"""The window itself: it turns events into actions and the state into frames."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from galton.app import bars, keys, tour
from galton.app.display import open_window
from galton.app.panels.inside import InsidePanel
from galton.app.panels.train import learn, receive
from galton.app.pointer import BoardPointer
from galton.app.state import AppState
from galton.app.ui_state import UiState
from galton.draw.canvas import Canvas
from galton.draw.renderer import SceneRenderer
from galton.export.jobs import Pixels, save_screenshot
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake


class Window:
    def __init__(self, state: AppState, size: tuple[int, int] | None = None) -> None:
        self.native = open_window(size, state.theme)
        self.ui = UiState(state, Widgets(Canvas.fitted(self.native.get_surface(), state.theme)))
        self.renderer: SceneRenderer | None = None
        self.hidden = False
        self.events: deque[Event] = deque()
        self._pointer = BoardPointer()
        self._held: set[int] = set()
        self._typing = self._full_screen = False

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
        tour_card = self._lay_out()
        with self.reporting_mistakes():
            self.ui.update()
        with self.reporting_mistakes():
            self.ui.state.advance(0 if self.hidden else dt)
        if not self.hidden:
            if self.ui.wants_screenshot:
                self._screenshot()
            self._draw_overlays(self._draw_board_and_panel(), tour_card)
            self.native.flip()
        self._follow_ui()

    def close(self) -> None:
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
                receive(ui, [Path(dropped.file) for dropped in files])
            case pygame.DROPTEXT:
                learn(ui, "dropped", event.text)
            case pygame.KEYUP:
                self._held.discard(event.key)
            case pygame.KEYDOWN:
                self._held.add(event.key)
                if not controls.handle(event):
                    keys.press(ui, event, repeated=repeated)
            case _:
                controls.handle(event)

    def _lay_out(self) -> FRect | None:
        """Fit the canvas and the board to the window, and return the place of the tour's card."""
        ui = self.ui
        ui.widgets.canvas = Canvas.fitted(self.native.get_surface(), ui.state.theme, large=ui.full_screen)
        room = bars.board_room(ui)
        card = None if ui.tour is None else tour.card_for(ui, room)
        ui.board_area = FRect(room.topleft, (room.width, (card.top - 6 if card else room.bottom) - room.top))
        return card

    def _draw_board_and_panel(self, *, coverable: bool = True) -> SceneRenderer:
        ui, scene, canvas = self.ui, self.ui.state.scene, self.ui.widgets.canvas
        if not (self.renderer and self.renderer.suits(canvas, ui.board_area, scene)):
            self.renderer = SceneRenderer(canvas, ui.board_area, scene)
        canvas.surface.fill(canvas.theme.background)
        ui.widgets.controls.begin_frame()
        bars.draw_top(ui)
        if ui.panel:
            bars.draw_panel(ui, ui.panel)
        if not (coverable and ui.panel and ui.panel.cover(ui, ui.board_area)):
            self._pointer.offer(ui, self.renderer)
            self.renderer.paint(canvas, scene)
        return self.renderer

    def _draw_overlays(self, renderer: SceneRenderer, tour_card: FRect | None) -> None:
        ui, state, canvas = self.ui, self.ui.state, self.ui.widgets.canvas
        if tour_card and ui.tour is not None:
            tour.draw(ui, ui.tour, tour_card)
        bars.draw_bottom(ui, bars.board_room(ui))
        if message := state.message:
            renderer.caption(canvas, message.text, state.theme.warning if message.trouble else state.theme.ink)
        elif state.opening and state.opening.caption:
            renderer.caption(canvas, state.opening.caption, state.theme.ink)
        if ui.popup:
            ui.popup(ui)
        else:
            self._pointer.draw_tip(ui, renderer)

    def _screenshot(self) -> None:
        """Without the controls; but the insides, if they are open, belong in the picture."""
        ui, canvas, board = self.ui, self.ui.widgets.canvas, self.ui.board_area
        self._draw_board_and_panel(coverable=False)
        whole = FRect(board.topleft, (canvas.area.width, canvas.area.height - board.top))
        area, name = (whole, ui.panel.view) if isinstance(ui.panel, InsidePanel) else (board, "board")
        picture = canvas.surface.subsurface(canvas.pixels(area).clip(canvas.surface.get_rect()))
        ui.export(partial(save_screenshot, Pixels.of(picture), ui.in_gallery(f"{name}.png")))
        ui.wants_screenshot = False

    def _follow_ui(self) -> None:
        """Input methods are on only in a field, since elsewhere they would swallow the keys."""
        field = self.ui.widgets.controls.focused
        typing = field is not None and field.types
        if field and typing and not self._typing:
            units = self.native.size[0] / self.ui.widgets.canvas.area.width
            pygame.key.set_text_input_rect([round(length * units) for length in field.box])
            pygame.key.start_text_input()
        elif self._typing and not typing:
            pygame.key.stop_text_input()
        if self.ui.full_screen and not self._full_screen:
            self.native.set_fullscreen(desktop=True)
        elif self._full_screen and not self.ui.full_screen:
            self.native.set_windowed()
        self._typing, self._full_screen = typing, self.ui.full_screen
