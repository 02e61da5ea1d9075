"""What the window shows: a screen, which has all of it; a panel over the board's screen; and a popup over those."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pygame import Event, FRect

from galton.draw.layout import Layout
from galton.scene.scene import Scene
from galton.ui.controls import Controls

type Popup = Callable[[], None]  # it draws itself


class Screen(ABC):
    """The board, or the studio. In each frame, the one on show is updated, advanced and drawn."""

    @property
    @abstractmethod
    def busy(self) -> bool:
        """Whether a next frame would differ without the user's doing."""

    @abstractmethod
    def handle(self, event: Event) -> bool:
        """Take a key or a text that no control wanted. Say whether it is to be kept from the window's own keys."""

    @abstractmethod
    def receive_files(self, paths: list[Path]) -> bool:
        """Take dropped files, and say whether it did. Otherwise they are left to the window."""

    @abstractmethod
    def receive_text(self, text: str) -> bool:
        """Take a dropped text, and say whether it did. Otherwise it is learned."""

    @abstractmethod
    def advance(self, dt: float) -> None:
        """Let time pass."""

    @abstractmethod
    def draw(self, dt: float) -> None:
        """Draw a frame. `dt` is for what moves only while it is seen, such as scrolling."""

    def update(self) -> None:  # noqa: B027 (it is optional)
        """Do whatever may lead to another screen."""

    def caret_box(self) -> FRect | None:
        """Where typing goes while no field has the focus."""
        return None

    def close(self) -> None:  # noqa: B027 (it is optional)
        """End its work. It may be opened again."""


class Panel:
    """Something that opens over the board's screen. Each frame it is updated, and then drawn, which changes nothing."""

    title = ""
    busy = False  # it is waiting for a result
    hint: str | None = None  # for under the board, instead of the board's own
    scene: Scene | None = None  # its own, for the board
    side: Literal["right", "left", "whole"] = "right"  # of the board. On the left, it takes the page's column
    page_height = 0.0  # that it leaves to the page, at the top of that column

    def width(self, room: float) -> float:
        return 340

    def update(self) -> None:
        """Start work, and take in its results."""

    def draw(self, box: FRect) -> None:
        raise NotImplementedError

    def draw_over(self, column: FRect | None, board: Layout) -> None:
        """Draw what reaches from the page's column into the board."""

    def choose_bin(self, bin: int) -> None:
        """Take a click on a bin of its own scene."""

    def cover(self, area: FRect) -> bool:
        """Draw something in the board's place, and say whether it did."""
        return False

    def pause(self) -> None:
        """Stop any boards of its own."""

    def close(self) -> None:
        """End its work. It may be opened again."""


@dataclass
class Regions:
    """How the board's screen is shared out in this frame."""

    area: FRect = field(default_factory=FRect)  # all of the window but the tour's card
    board: FRect = field(default_factory=FRect)
    column: FRect | None = None  # of the page, unless it is folded away


class Navigation:
    """What is open. Opening one screen or panel closes the one before."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._factories: dict[type[Panel], Callable[[], Panel]] = {}
        self.screen: Screen | None = None  # that is on show in the place of the board's
        self.panel: Panel | None = None
        self.home_panel: Panel | None = None  # that a step of the tour is about. Escape leads back to it
        self.popup: Popup | None = None
        self.full_screen = False
        self.closing = False

    @property
    def panel_scene(self) -> Scene | None:
        """The panel's own scene, if it has one on the board in the place of the player's."""
        return self.panel.scene if self.panel else None

    def register[P: Panel](self, kind: type[P], factory: Callable[[], P]) -> None:
        """Say how a kind of panel is made, so that whatever opens one needn't have what it needs."""
        self._factories[kind] = factory

    def make[P: Panel](self, kind: type[P]) -> P:
        panel = self._factories[kind]()
        assert isinstance(panel, kind)
        return panel

    def show(self, panel: Panel | None, focus: str = "") -> None:
        """Show the board's screen, with a panel over it or with none."""
        self._switch(None, panel, focus)

    def show_screen(self, screen: Screen) -> None:
        self._switch(screen, None, "")

    def close_panel(self) -> None:
        self.show(None)

    def is_open(self, kind: type[Panel]) -> bool:
        return isinstance(self.panel, kind)

    def toggle(self, kind: type[Panel]) -> None:
        self.show(None if self.is_open(kind) else self.make(kind))

    def toggle_popup(self, popup: Popup) -> None:
        self.popup = None if self.popup is popup else popup

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen

    def back_out(self) -> bool:
        """Leave whatever is on top, and say whether anything was."""
        if self.popup:
            self.popup = None
        elif self.screen or self.panel is not self.home_panel or self._controls.focus:
            self.show(self.home_panel)
        elif self.full_screen:
            self.full_screen = False
        else:
            return False
        return True

    def quit(self) -> None:
        self.closing = True

    def _switch(self, screen: Screen | None, panel: Panel | None, focus: str) -> None:
        if self.screen and self.screen is not screen:
            self.screen.close()
        if self.panel and self.panel is not panel:
            self.panel.close()
        self.screen = screen
        self.panel = panel
        self.popup = None
        self._controls.focus = focus
