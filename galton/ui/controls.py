"""Routes the mouse and the keyboard to whatever was last drawn.

Each frame, a widget that is drawn leaves a `Control` here. There is no tree of widgets to keep in step with the state.
"""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame import Event, FRect

type Action = Callable[[], object]
type Point = tuple[float, float]


@dataclass(frozen=True)
class Control:
    """A part of the screen, and what it does with each kind of input."""

    name: str  # the same from frame to frame; without one, Tab passes it by
    box: FRect
    press: Action | None = None  # on a click, or Enter or Space
    point: Callable[[Point], object] | None = None  # on a click, with its place
    drags: bool = False  # `point` goes on while the button is held
    release: Action | None = None  # when the button that dragged is let go
    key: Callable[[Event], bool] | None = None  # while it has the focus; true if it used the event
    scroll: Callable[[float], object] | None = None  # by notches of the wheel, downwards
    types: bool = False  # a click gives it the focus, and it wants text


class Controls:
    """The controls of the last frame, and which of them have the focus and the mouse."""

    def __init__(self) -> None:
        self.all: list[Control] = []  # from back to front
        self.focus = ""
        self.mouse: Point = (-1, -1)
        self.held: Control | None = None
        self.hovered: Control | None = None

    def begin_frame(self) -> None:
        self.hovered = self.held or self._under_mouse()
        self.all = []

    @property
    def focused(self) -> Control | None:
        return next((control for control in self.all if control.name and control.name == self.focus), None)

    def hovers(self, name: str) -> bool:
        return self.hovered is not None and self.hovered.name == name

    def handle(self, event: Event) -> bool:
        """Pass an event to its control, and say whether it was used."""
        match event.type:
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                self._click()
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT:
                self._release()
            case pygame.MOUSEMOTION if self.held and self.held.point:
                self.held.point(self.mouse)
            case pygame.MOUSEWHEEL:
                self._scroll(-event.dict.get("precise_y", event.y))
            case pygame.KEYDOWN if event.key == pygame.K_TAB:
                self.move_focus(-1 if event.mod & pygame.KMOD_SHIFT else 1)
            case pygame.KEYDOWN | pygame.TEXTINPUT | pygame.TEXTEDITING:
                return self._key(event)
            case _:
                return False
        return True

    def move_focus(self, by: int) -> None:
        names = [control.name for control in self.all if control.name]
        if self.focus in names:
            self.focus = names[(names.index(self.focus) + by) % len(names)]
        elif names:
            self.focus = names[0] if by > 0 else names[-1]

    def _under_mouse(self) -> Control | None:
        return next((control for control in reversed(self.all) if control.box.collidepoint(self.mouse)), None)

    def _click(self) -> None:
        control = self._under_mouse()
        self.focus = control.name if control and control.types else ""
        self.held = control if control and control.drags else None
        if control and control.point:
            control.point(self.mouse)
        elif control and control.press:
            control.press()

    def _release(self) -> None:
        held = self.held
        self.held = None
        if held and held.release:
            held.release()

    def _scroll(self, notches: float) -> None:
        for control in self.all:
            if control.scroll and control.box.collidepoint(self.mouse):
                control.scroll(notches)
                return

    def _key(self, event: Event) -> bool:
        control = self.focused
        if control is None:
            return False
        if control.key and control.key(event):
            return True
        if event.type == pygame.TEXTINPUT and event.text == " " and control.press:  # it has pressed the control
            return True
        if event.type != pygame.KEYDOWN or event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            return False
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE) and control.press:
            control.press()
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self.move_focus(1 if event.key == pygame.K_DOWN else -1)
        else:
            return False
        return True
