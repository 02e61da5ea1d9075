"""What is open around the board, and the actions that need the window as well as the board."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import platformdirs
from pygame import FRect

from galton.app.state import AppState
from galton.app.training_controller import TrainingController
from galton.draw.layout import Layout
from galton.draw.theme import bundled_themes
from galton.jobs.child import Context
from galton.jobs.queue import Job, JobQueue
from galton.scene.scene import Scene
from galton.ui import clipboard
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake
from galton_model.text.cleaning import tidy


class Panel:
    """Something that opens beside the board. Each frame it is updated, and then drawn; drawing changes nothing."""

    title = ""
    busy = False  # it is waiting for a result
    hint: str | None = None  # for under the board, instead of the board's own
    scene: Scene | None = None  # its own, for the board
    side: Literal["right", "left", "whole"] = "right"  # of the board. On the left, it takes the page's column
    page_height = 0.0  # that it leaves to the page, at the top of that column

    def width(self, room: float) -> float:
        return 340

    def update(self, ui: UiState) -> None:
        """Start work, and take in its results."""

    def draw(self, ui: UiState, box: FRect) -> None:
        raise NotImplementedError

    def draw_over(self, ui: UiState, board: Layout) -> None:
        """Draw what reaches from the panel into the board."""

    def choose_bin(self, ui: UiState, bin: int) -> None:
        """A bin of its own scene was clicked."""

    def cover(self, ui: UiState, area: FRect) -> bool:
        """Draw something in the board's place, and say whether it did."""
        return False

    def pause(self) -> None:
        """Stop any boards of its own."""

    def close(self) -> None:
        """End its work. It may be opened again."""


@dataclass
class UiState:
    state: AppState
    widgets: Widgets
    panel: Panel | None = None
    studio: Panel | None = None  # kept, with its choices, while it is closed
    popup: Callable[[UiState], None] | None = None
    tour: int | None = None  # the step that is on show
    tour_panel: Panel | None = None  # that the step is about, which Escape leads back to and doesn't close
    short_tour: bool = True  # it follows the ten-minute path
    full_screen: bool = False
    closing: bool = False
    folder: Path = field(default_factory=Path.cwd)  # where the file chooser last was
    area: FRect = field(default_factory=FRect)  # all of the window but the tour's card
    board_area: FRect = field(default_factory=FRect)
    column: FRect | None = None  # of the page, unless it is folded away
    exports: JobQueue = field(default_factory=JobQueue)
    saving: list[Job[str]] = field(default_factory=list)
    wants_screenshot: bool = False

    def __post_init__(self) -> None:
        self.training = TrainingController(self.state)

    @property
    def busy(self) -> bool:
        in_studio = self.panel is not None and self.panel is self.studio
        board = (self.state.message is not None or self.state.pages.busy) if in_studio else self.state.busy
        return board or self.training.busy or bool(self.saving or (self.panel and self.panel.busy))

    @property
    def scene(self) -> Scene:
        """The one on the board."""
        return (self.panel and self.panel.scene) or self.state.scene

    @property
    def gallery(self) -> Path:
        """Where pictures and films are saved."""
        places = Path(self.state.settings["gallery"]), platformdirs.user_pictures_path()
        return next((place for place in places if place.is_absolute() and place.is_dir()), Path.cwd())

    def set_gallery(self, folder: Path) -> None:
        self.state.settings.remember(gallery=str(folder if folder.is_dir() else folder.parent))

    def in_gallery(self, name: str) -> Path:
        return self.gallery / f"galton-{name}"

    def export(self, work: Callable[[Context], str]) -> None:
        self.saving.append(self.exports.submit("Saving", work))

    def screenshot(self) -> None:
        self.wants_screenshot = True

    def theme_choice(self, box: FRect) -> None:
        titles = {name: name.title() for name in bundled_themes()}
        self.widgets.choice(box, titles, self.state.theme.name, self.state.set_theme)

    def update(self) -> None:
        self.training.update()
        self.state.slow = False  # unless the panel says otherwise
        if self.panel:
            self.panel.update(self)
        if self.saving and self.saving[0].done:
            if isinstance(news := self.saving.pop(0).outcome(), Mistake):
                self.state.complain(news)
            elif not (self.state.message and self.state.message.trouble):
                self.state.say(news)

    def close(self) -> Mistake | None:
        """Wait for all that is being saved, and tell if something couldn't be."""
        self.show(None)
        model = self.training.close()
        words = self.state.close()
        self.exports.finish()
        outcomes, self.saving = [job.outcome() for job in self.saving], []
        return words or model or next((outcome for outcome in outcomes if isinstance(outcome, Mistake)), None)

    def show(self, panel: Panel | None, focus: str = "") -> None:
        if self.panel and self.panel is not panel:
            self.panel.close()
        self.panel, self.popup, self.widgets.controls.focus = panel, None, focus

    def toggle(self, kind: Callable[[], Panel]) -> None:
        self.show(None if type(self.panel) is kind else kind())

    def pop(self, popup: Callable[[UiState], None] | None) -> None:
        self.popup = None if self.popup is popup else popup

    def escape(self) -> None:
        """Back out of whatever is on top."""
        if self.popup:
            self.popup = None
        elif self.panel is not self.tour_panel or self.widgets.controls.focus:
            self.show(self.tour_panel)
        elif self.full_screen:
            self.full_screen = False
        else:
            self.state.player.pause()
            if self.panel:
                self.panel.pause()

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen

    def quit(self) -> None:
        self.closing = True

    def copy(self) -> None:
        """The selection, or else all of the page."""
        player = self.state.player
        self.copy_text(player.page.text[player.page.selection] or player.text)

    def copy_text(self, text: str) -> None:
        clipboard.write(tidy(text))
        self.state.say(f"Copied {len(text):,} characters.")

    def keep(self) -> None:
        """The selection, or else the sentence at the caret."""
        player = self.state.player
        text = (player.page.sentence if self.state.endless else player.text).strip()
        if not text:
            raise Mistake("There is nothing on the page to keep yet.")
        self.state.kept.add(text, self.state.active.name)
        self.state.say(f"Kept “{textwrap.shorten(text, 70, placeholder='…')}”")
