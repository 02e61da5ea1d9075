"""What is open around the board, and the actions that need the window as well as the toy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import platformdirs
from pygame import FRect, Surface

from galton.app import clipboard
from galton.app.commissions import Pixels
from galton.app.toy import Toy
from galton.app.tutor import Tutor
from galton.app.widgets import Widgets
from galton.draw.theme import bundled_themes
from galton.jobs.child import Context
from galton.jobs.queue import Job, JobQueue
from galton_model.mistakes import Mistake
from galton_model.text import tidy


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
    save_panel: Panel | None = None  # kept, with its choices, while it is closed
    popup: Callable[["Desk"], None] | None = None
    tour: int | None = None  # the step that is on show
    full_screen: bool = False
    closing: bool = False
    folder: Path = field(default_factory=Path.cwd)  # where the file chooser last was
    previews: JobQueue = field(default_factory=lambda: JobQueue(keep_alive=True))
    previewing: Job[Pixels] | None = None
    preview: Surface | Mistake | None = None  # the latest of them
    exports: JobQueue = field(default_factory=JobQueue)
    saving: list[Job[str]] = field(default_factory=list)
    wants_screenshot: bool = False

    def __post_init__(self) -> None:
        self.tutor = Tutor(self.toy)

    @property
    def busy(self) -> bool:
        return self.toy.busy or self.tutor.busy or bool(self.previewing or self.saving)

    @property
    def gallery(self) -> Path:
        """Where pictures and films are saved."""
        places = Path(self.toy.settings["gallery"]), platformdirs.user_pictures_path()
        return next((place for place in places if place.is_absolute() and place.is_dir()), Path.cwd())

    def set_gallery(self, folder: Path) -> None:
        self.toy.settings.remember(gallery=str(folder if folder.is_dir() else folder.parent))

    def in_gallery(self, name: str) -> Path:
        return self.gallery / f"galton-{name}"

    def export(self, work: Callable[[Context], str]) -> None:
        self.saving.append(self.exports.submit("Saving", work))

    def screenshot(self) -> None:
        self.wants_screenshot = True

    def theme_choice(self, box: FRect) -> None:
        titles = {name: name.title() for name in bundled_themes()}
        self.widgets.choice(box, titles, self.toy.theme.name, self.toy.set_theme)

    def poll(self) -> None:
        self.tutor.poll()
        if self.previewing and self.previewing.done:
            preview, self.previewing = self.previewing.outcome(), None
            self.preview = preview.surface() if isinstance(preview, Pixels) else preview
        if self.saving and self.saving[0].done:
            if isinstance(news := self.saving.pop(0).outcome(), Mistake):
                self.toy.complain(news)
            elif not (self.toy.message and self.toy.message.trouble):
                self.toy.say(news)

    def close(self) -> Mistake | None:
        """Wait for all that is being saved, and tell if something couldn't be."""
        self.toy.close()
        self.previews.abort()
        model = self.tutor.close()
        self.exports.finish()
        outcomes, self.saving = [job.outcome() for job in self.saving], []
        return model or next((outcome for outcome in outcomes if isinstance(outcome, Mistake)), None)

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
        text = tidy(self.toy.player.text)
        clipboard.write(text)
        self.toy.say(f"Copied {len(text):,} characters.")
