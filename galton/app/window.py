"""The window itself: it turns events into actions, and has the screen on show draw each frame."""

from collections import deque
from pathlib import Path

import pygame
from pygame import Event

from galton.app import keys
from galton.app.display import open_window, text_input_width
from galton.app.state import AppState
from galton.app.ui import Ui
from galton.draw.canvas import Canvas
from galton.ui.widgets import Widgets


class Window:
    def __init__(self, state: AppState, size: tuple[int, int] | None = None) -> None:
        self.native = open_window(size, state.theme)
        canvas = Canvas.fitted(self.native.get_surface(), state.theme)
        self.ui = Ui(state, Widgets(canvas), keys.draw_key_list)
        self.hidden = False
        self.events: deque[Event] = deque()
        self._held_keys: set[int] = set()
        self._full_screen = False
        self._input_rect: list[int] = []
        self._dropped_lines: list[str] = []

    @property
    def busy(self) -> bool:
        """Whether a next frame would differ without the user's doing."""
        return self.ui.busy or self.ui.widgets.controls.held is not None

    def frame(self, dt: float) -> None:
        """Do all the work of one frame."""
        ui = self.ui
        reporting_mistakes = ui.state.messages.reporting_mistakes
        self._handle_events()
        ui.autosave()
        self._fit_canvas()
        with reporting_mistakes():
            ui.update()
        self._fit_canvas()  # a poster that was reopened may have brought its theme
        with reporting_mistakes():
            ui.screen.advance(0 if self.hidden else dt)
        if not self.hidden:
            ui.screen.draw(dt)
            if ui.navigation.popup:
                ui.navigation.popup()
            self.native.flip()
        self._place_input_method()
        self._follow_full_screen()

    def close(self) -> None:
        self.native.destroy()
        unsaved = self.ui.close()
        pygame.mixer.quit()
        pygame.display.quit()
        if unsaved:
            raise unsaved

    def _handle_events(self) -> None:
        self.events += pygame.event.get()
        while self.events:
            event = self.events.popleft()
            with self.ui.state.messages.reporting_mistakes():
                self._handle(event)
            clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT  # not the wheel
            if clicked or event.type in (pygame.KEYDOWN, pygame.DROPFILE):
                break  # it may have changed the controls, which the next event must meet as they are drawn

    def _handle(self, event: Event) -> None:
        ui = self.ui
        controls = ui.widgets.controls
        self._follow_mouse(event)
        match event.type:
            case pygame.QUIT | pygame.WINDOWCLOSE:
                ui.navigation.quit()
            case pygame.WINDOWMINIMIZED | pygame.WINDOWRESTORED | pygame.WINDOWMAXIMIZED:
                self.hidden = event.type == pygame.WINDOWMINIMIZED
            case pygame.WINDOWLEAVE:
                controls.mouse = (-1, -1)
            case pygame.DROPFILE:
                self._receive_files(event)
            case pygame.DROPTEXT:  # on X11, one line at a time
                self._dropped_lines.append(event.text)
            case pygame.DROPCOMPLETE if self._dropped_lines:
                self._receive_text()
            case pygame.KEYUP:
                self._held_keys.discard(event.key)
            case pygame.KEYDOWN:
                repeated = event.key in self._held_keys
                self._held_keys.add(event.key)
                if not (controls.handle(event) or ui.screen.handle(event)):
                    keys.press(ui, event, repeated=repeated)
            case pygame.TEXTINPUT | pygame.TEXTEDITING:
                if not controls.handle(event):
                    ui.screen.handle(event)
            case _:
                controls.handle(event)

    def _follow_mouse(self, event: Event) -> None:
        # A window that opens under the mouse gets a motion of no distance, which shouldn't raise a tooltip.
        if "pos" not in event.dict or event.dict.get("rel") == (0, 0):
            return
        widgets = self.ui.widgets
        # On a high-density screen, the mouse counts in larger units than pixels.
        points_per_unit = widgets.canvas.area.width / self.native.size[0]
        x, y = event.pos
        widgets.controls.mouse = x * points_per_unit, y * points_per_unit

    def _receive_files(self, first: Event) -> None:
        """Hand on a dropped file, together with those that were dropped with it."""
        others = [event for event in self.events if event.type == pygame.DROPFILE]
        self.events = deque(event for event in self.events if event.type != pygame.DROPFILE)
        paths = [Path(event.file) for event in (first, *others)]
        if not self.ui.screen.receive_files(paths):
            self.ui.intake.receive(paths)

    def _receive_text(self) -> None:
        text = "\n".join(self._dropped_lines)
        self._dropped_lines = []
        if not self.ui.screen.receive_text(text):
            self.ui.intake.learn("dropped", text)

    def _fit_canvas(self) -> None:
        ui = self.ui
        ui.widgets.canvas = Canvas.fitted(self.native.get_surface(), ui.state.theme, large=ui.navigation.full_screen)

    def _place_input_method(self) -> None:
        """Tell the system where an input method should show its candidates."""
        widgets = self.ui.widgets
        field = widgets.controls.focused
        box = field.box if field and field.types else self.ui.screen.caret_box()
        if not box:
            return
        units_per_point = text_input_width(self.native) / widgets.canvas.area.width
        rect = [round(length * units_per_point) for length in box]
        if rect != self._input_rect:
            self._input_rect = rect
            pygame.key.set_text_input_rect(rect)

    def _follow_full_screen(self) -> None:
        wanted = self.ui.navigation.full_screen
        if wanted == self._full_screen:
            return
        if wanted:
            self.native.set_fullscreen(desktop=True)
        else:
            self.native.set_windowed()
        pygame.display.set_allow_screensaver(not wanted)  # a projector should stay on
        self._full_screen = wanted
