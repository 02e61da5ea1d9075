"""What is open around the board, and the actions that need the window as well as the toy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import pygame
from pygame import FRect

from galton.app.toy import Toy
from galton.app.widgets import Widgets


class Panel(Protocol):
    """Something that opens beside the board."""

    @property
    def title(self) -> str: ...

    def draw(self, desk: "Desk", box: FRect) -> None: ...


@dataclass
class Desk:
    toy: Toy
    widgets: Widgets
    panel: Panel | None = None
    popup: Callable[["Desk"], None] | None = None
    full_screen: bool = False
    closing: bool = False
    folder: Path = field(default_factory=Path.cwd)  # where the file chooser last was

    def show(self, panel: Panel | None, focus: str = "") -> None:
        self.panel, self.popup, self.widgets.controls.focus = panel, None, focus

    def toggle(self, kind: Callable[[], Panel]) -> None:
        self.show(None if type(self.panel) is kind else kind())

    def pop(self, popup: Callable[["Desk"], None] | None) -> None:
        self.popup = None if self.popup is popup else popup

    def escape(self) -> None:
        """Back out of whatever is on top."""
        if self.popup:
            self.popup = None
        elif self.panel or self.widgets.controls.focus:
            self.show(None)
        else:
            self.full_screen = False

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen

    def quit(self) -> None:
        self.closing = True

    def copy(self) -> None:
        text = self.toy.player.page.text
        pygame.scrap.put_text(text)
        self.toy.say(f"Copied {len(text):,} characters.")
