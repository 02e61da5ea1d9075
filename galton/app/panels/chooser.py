"""Choosing a file to open, or a place to save one: in the system's dialog where there is one, and otherwise here."""

import mimetypes
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, override

import platformdirs
from pygame import FRect

from galton.app.navigation import Navigation, Panel
from galton.draw.boxes import take
from galton.jobs.queue import Job, JobQueue
from galton.ui import dialog
from galton.ui.controls import Action
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake
from galton_model.text.cleaning import tidy


@dataclass(frozen=True)
class FileRequest:
    title: str
    choose: Callable[[Path], object]  # it takes the answer
    save_as: str = ""  # the name to suggest, if the file is to be a new one
    suffixes: tuple[str, ...] = ()  # if only such files are listed
    wants_folder: bool = False


class Entry(NamedTuple):
    name: str
    is_folder: bool


class Choosers:
    """Opens choosers, each in the folder where the last one was."""

    def __init__(self, widgets: Widgets, navigation: Navigation) -> None:
        self.widgets = widgets
        self._navigation = navigation
        self.folder = Path.cwd()

    def show(self, title: str, choose: Callable[[Path], object], save_as: str = "") -> None:
        """Show a chooser in the panel's place. That panel comes back, unless the choice has opened something else."""
        navigation = self._navigation
        before = navigation.panel

        def leave() -> None:
            if navigation.panel is chooser:
                navigation.show(before)

        chooser = Chooser(self, FileRequest(title, choose, save_as), leave)
        navigation.show(chooser)


class Chooser(Panel):
    def __init__(self, choosers: Choosers, request: FileRequest, leave: Action) -> None:
        self._choosers = choosers
        self._widgets = choosers.widgets
        self.request = request
        self.title = request.title
        self.leave = leave
        self._name = request.save_as  # of the file to save
        self._entries: list[Entry] = []
        with suppress(Mistake):
            self._enter(choosers.folder)
        self._dialogs = JobQueue()
        self._dialog: Job[Path | None] | None = None
        if dialog.is_native():
            ask = partial(dialog.ask, request.title, choosers.folder, request.save_as, request.wants_folder)
            self._dialog = self._dialogs.submit("The file dialog", ask)

    @override
    def update(self) -> None:
        """Take the system dialog's answer. If that dialog fails, this one takes over."""
        if self._dialog and self._dialog.done:
            chosen = self._dialog.outcome()
            self._dialog = None
            if isinstance(chosen, Path):
                self._choosers.folder = chosen.parent
                self._enter(chosen.parent)
                self._finish(chosen)
            elif chosen is None:
                self.leave()
        self.busy = self._dialog is not None

    @override
    def close(self) -> None:
        self._dialogs.abort()

    @override
    def draw(self, box: FRect) -> None:
        widgets = self._widgets
        if self._dialog:
            widgets.words(box, "Choose in the window that opens, or drop a file or a folder here.")
            return
        folder = self._choosers.folder
        places = {"↑ Up": folder.parent, "Home": Path.home(), "Documents": platformdirs.user_documents_path()}
        shortcuts = {name: partial(self._enter, path) if path.is_dir() else None for name, path in places.items()}
        widgets.buttons(take(box, 30), shortcuts)
        widgets.field(take(box, 32, 8), "folder", str(folder), lambda typed: self._pick(folder / _typed_path(typed)))
        below = 78 if self._name else 40
        self._draw_entries(take(box, box.height - below, 8), folder)
        actions: dict[str, Action] = {"Cancel": self.leave}
        if self._name:
            field = widgets.field(take(box, 32), "file name", self._name, lambda name: self._finish(folder / name))
            actions["Save here"] = lambda: self._finish(folder / field.text)
        elif not self.request.suffixes:
            actions["Use this folder"] = partial(self._finish, folder)
        widgets.buttons(take(box, 32), actions)

    def _draw_entries(self, box: FRect, folder: Path) -> None:
        widgets = self._widgets
        for number, row in widgets.rows(box, f"in {folder}", len(self._entries), 29):
            entry = self._entries[number]
            note = "folder ›" if entry.is_folder else ""
            widgets.row(row, f"in {folder}:{number}", entry.name, note, partial(self._pick, folder / entry.name))
        if not self._entries:
            widgets.words(box, "Nothing here.")

    def _pick(self, path: Path) -> None:
        if path.is_dir():
            self._enter(path)
        elif self._name:
            self._name = path.name
        else:
            self._finish(path)

    def _finish(self, path: Path) -> None:
        if self._name and path.exists():
            raise Mistake(f"{path.name} is already there. Choose another name.")
        self.request.choose(path)
        self.leave()

    def _enter(self, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                entries = [Entry(entry.name, entry.is_dir()) for entry in found if self._is_listed(entry)]
        except OSError as error:
            raise Mistake(f"Can't open {folder}: {error.strerror}.") from error
        self._entries = sorted(entries, key=lambda entry: (not entry.is_folder, entry.name.casefold()))
        self._choosers.folder = folder.resolve()
        controls = self._widgets.controls
        if controls.focus:
            controls.focus = f"in {self._choosers.folder}:0"

    def _is_listed(self, entry: os.DirEntry[str]) -> bool:
        if entry.name.startswith("."):
            return False
        if self.request.suffixes:
            return entry.is_dir() or entry.name.lower().endswith(self.request.suffixes)
        media_type = mimetypes.guess_type(entry.name)[0] or ""
        return not media_type.startswith(("image", "audio", "video"))


def _typed_path(typed: str) -> str:
    """The path that was typed, without the quotation marks that Windows copies one with."""
    return os.path.expanduser(tidy(typed).strip('"'))  # noqa: PTH111 (pathlib raises on an unknown ~name)
