"""Saving pictures and films, in another process, to the folder that the user has chosen."""

from collections.abc import Callable
from pathlib import Path

import platformdirs

from galton.app.messages import Messages
from galton.app.settings import Settings
from galton.jobs.child import Context
from galton.jobs.queue import Job, JobQueue
from galton_model.errors import Mistake


class Gallery:
    def __init__(self, settings: Settings, messages: Messages) -> None:
        self._settings = settings
        self._messages = messages
        self.queue = JobQueue()
        self.saving: list[Job[str]] = []  # oldest first. Each gives a message

    @property
    def folder(self) -> Path:
        for place in (Path(self._settings["gallery"]), platformdirs.user_pictures_path()):
            if place.is_absolute() and place.is_dir():
                return place
        return Path.cwd()

    def set_folder(self, path: Path) -> None:
        """Save to a folder from now on, or to the folder that a file is in."""
        self._settings.remember(gallery=str(path if path.is_dir() else path.parent))

    def path_for(self, name: str) -> Path:
        return self.folder / f"galton-{name}"

    def save(self, work: Callable[[Context], str]) -> None:
        self.saving.append(self.queue.submit("Saving", work))

    def update(self) -> None:
        """Tell of a job that has ended. Good news doesn't push a complaint aside."""
        if not (self.saving and self.saving[0].done):
            return
        outcome = self.saving.pop(0).outcome()
        showing = self._messages.current
        if isinstance(outcome, Mistake):
            self._messages.complain(outcome)
        elif not (showing and showing.trouble):
            self._messages.say(outcome)

    def close(self) -> Mistake | None:
        """Wait for all that is being saved, and tell if something couldn't be."""
        self.queue.finish()
        outcomes = [job.outcome() for job in self.saving]
        self.saving = []
        return next((outcome for outcome in outcomes if isinstance(outcome, Mistake)), None)
