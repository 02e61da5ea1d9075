"""The window of an unattended board. A visitor can type and rub out, and that is all."""

import math
import time

import pygame
from pygame import Event

from galton.app.ambient.programme import Act, Programme
from galton.app.ambient.view import AmbientView
from galton.app.display import open_display, open_window
from galton.app.loop import FRAME, LONGEST_STEP, Timings
from galton.app.state import AppState
from galton.ui.keyboard import label, name_of

STILL_FRAME = 0.1  # seconds, while a print stands


class AmbientWindow:
    def __init__(self, state: AppState, size: tuple[int, int] | None = None) -> None:
        """Fill the screen that the pointer is on; or with a `size`, open a window."""
        self.state = state
        self.programme = Programme(state)
        self.view = AmbientView(state, self.programme)
        open_display()
        desktop = pygame.display.get_desktop_sizes()[0]  # a kiosk may have no window manager to enlarge it
        self.native = open_window(size or desktop, state.theme)
        self.closing = False
        if size is None:
            self._fill_screen()
        pygame.mouse.set_visible(False)
        pygame.display.set_allow_screensaver(False)
        state.messages.say(label("Ctrl Q quits."))

    def run(self, seconds: float | None = None) -> Timings:
        """Draw frames until the owner quits, or for so many seconds. The last frame has no visitor's words."""
        self.frame(0)
        timings = Timings(first_frame=time.perf_counter())
        end = math.inf if seconds is None else timings.first_frame + seconds
        last_frame = timings.first_frame
        while not self.closing and last_frame < end:
            still = self.programme.act is Act.PRINT and not self.programme.veil
            due = last_frame + (STILL_FRAME if still else FRAME)
            time.sleep(max(0.0, due - time.perf_counter()))
            now = time.perf_counter()
            self.frame(min(now - last_frame, LONGEST_STEP))
            last_frame = now
            timings.record(self.state.scene, began=now)
        self.programme.end_visit()
        self.view.draw(self.native.get_surface(), 0)
        return timings

    def frame(self, dt: float, *, drawn: bool = True) -> None:
        """Do all the work of one frame."""
        state = self.state
        for event in pygame.event.get():
            with state.messages.reporting_mistakes():
                self._handle(event)
        surface = self.native.get_surface()
        with state.messages.reporting_mistakes():
            self.programme.advance(dt, surface.size)
        if state.speaker:
            state.speaker.play(state.scene)
        if drawn:
            self.view.draw(surface, dt)
            self.native.flip()

    def quit(self) -> None:
        self.closing = True

    def close(self) -> None:
        """End the work. Not even the settings are saved."""
        pygame.mouse.set_visible(True)
        self.native.destroy()
        self.programme.close()
        self.state.sessions.close()
        pygame.mixer.quit()
        pygame.display.quit()

    def _fill_screen(self) -> None:
        if pygame.display.get_num_displays() > 1 and pygame.display.get_driver() != "wayland":  # which places it itself
            x, y = pygame.mouse.get_pos(desktop=True)
            width, height = self.native.size
            self.native.position = x - width // 2, y - height // 2
        self.native.set_fullscreen(desktop=True)

    def _handle(self, event: Event) -> None:
        key = name_of(event) if event.type == pygame.KEYDOWN else ""
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or key == "ctrl+q":
            self.quit()
        elif event.type == pygame.TEXTINPUT:
            self.programme.type(event.text)
        elif key == "return" and self.programme.act is Act.VISIT:
            self.programme.type("\n")
        elif key == "backspace":
            self.programme.erase()
