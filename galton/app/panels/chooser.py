"""Choosing a file to open, or a place to save one: in the system's dialog where there is one, and otherwise here."""

import mimetypes
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs
from pygame import FRect

from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.jobs.queue import JobQueue
from galton.ui import dialog
from galton_model.errors import Mistake
from galton_model.text.cleaning import tidy


class Chooser(Panel):
    def __init__(
        self, ui: UiState, title: str, choose: Callable[[Path], object], save_as: str = "", *, folder: bool = False,
        suffixes: tuple[str, ...] = (), leave: Callable[[], object] | None = None,
    ) -> None:  # fmt: skip
        """With `suffixes`, only such files are listed. `leave` is for a panel that shows it inside itself."""
        self.title, self.choose, self.save_as = title, choose, save_as
        self.suffixes, self._host = suffixes, ui.panel if leave else self
        self.leave = leave or partial(ui.show, ui.panel)
        self.entries: list[tuple[str, bool]] = []  # each name, and whether it is a folder's
        with suppress(Mistake):
            self._enter(ui, ui.folder)
        self._dialogs = JobQueue()
        asking = partial(dialog.ask, title, ui.folder, save_as, folder)
        self._asked = self._dialogs.submit("The file dialog", asking) if dialog.is_native() else None

    def update(self, ui: UiState) -> None:
        if self._asked and self._asked.done:
            chosen, self._asked = self._asked.outcome(), None
            if isinstance(chosen, Path):
                ui.folder = chosen.parent
                self._enter(ui, ui.folder)
                self._finish(ui, chosen)
            elif chosen is None:
                self.leave()
        self.busy = bool(self._asked)

    def close(self) -> None:
        self._dialogs.abort()

    def draw(self, ui: UiState, box: FRect) -> None:
        if self._asked:
            ui.widgets.words(box, "Choose in the window that opens, or drop a file or a folder here.")
            return
        widgets, folder = ui.widgets, ui.folder
        places = {"↑ Up": folder.parent, "Home": Path.home(), "Documents": platformdirs.user_documents_path()}
        ways = {name: partial(self._enter, ui, path) if path.is_dir() else None for name, path in places.items()}
        widgets.buttons(take(box, 30), ways)
        widgets.field(take(box, 32, 8), "folder", str(folder), lambda typed: self._pick(ui, folder / _path(typed)))
        listing = take(box, box.height - (78 if self.save_as else 40), 8)
        for number, row in widgets.rows(listing, f"in {folder}", len(self.entries), 29):
            name, is_folder = self.entries[number]
            pick = partial(self._pick, ui, folder / name)
            widgets.row(row, f"in {folder}:{number}", name, "folder ›" if is_folder else "", pick)
        if not self.entries:
            widgets.words(listing, "Nothing here.")

        def finish(name: str) -> None:
            self._finish(ui, folder / name)

        action = {}
        if self.save_as:
            entry = widgets.field(take(box, 32), "file name", self.save_as, finish)
            action = {"Save here": lambda: finish(entry.text)}
        elif not self.suffixes:
            action = {"Use this folder": lambda: finish("")}
        widgets.buttons(take(box, 32), {"Cancel": self.leave, **action})

    def _pick(self, ui: UiState, path: Path) -> None:
        if path.is_dir():
            self._enter(ui, path)
        elif self.save_as:
            self.save_as = path.name
        else:
            self._finish(ui, path)

    def _finish(self, ui: UiState, path: Path) -> None:
        if self.save_as and path.exists():
            raise Mistake(f"{path.name} is already there. Choose another name.")
        self.choose(path)
        if ui.panel is self._host:
            self.leave()

    def _enter(self, ui: UiState, folder: Path) -> None:
        try:
            with os.scandir(folder) as found:
                entries = [(entry.name, entry.is_dir()) for entry in found if self._lists(entry)]
        except OSError as error:
            raise Mistake(f"Can't open {folder}: {error.strerror}.") from error
        self.entries = sorted(entries, key=lambda entry: (not entry[1], entry[0].casefold()))
        ui.folder = folder.resolve()
        if ui.widgets.controls.focus:
            ui.widgets.controls.focus = f"in {ui.folder}:0"

    def _lists(self, entry: os.DirEntry[str]) -> bool:
        if entry.name.startswith("."):
            return False
        if self.suffixes:
            return entry.is_dir() or entry.name.lower().endswith(self.suffixes)
        return not (mimetypes.guess_type(entry.name)[0] or "").startswith(("image", "audio", "video"))


def _path(typed: str) -> str:
    """Windows copies a path with quotation marks around it."""
    return os.path.expanduser(tidy(typed).strip('"'))  # noqa: PTH111 (pathlib raises on an unknown ~name)
