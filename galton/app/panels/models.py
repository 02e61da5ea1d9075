"""Picking a model, and renaming, copying or deleting it."""

from functools import partial
from pathlib import Path

from pygame import FRect

from galton import shelf
from galton.app.desk import Desk
from galton.app.panels.chooser import Chooser
from galton.app.widgets import take
from galton_model.card import SUFFIX
from galton_model.files import write_atomically


class ModelsPanel:
    title = "Models"

    def __init__(self) -> None:
        self.models: list[tuple[Path, bool]] = []  # each file, and whether it is the user's own
        self.listed_for: object = None
        self.asking = ""  # "rename" or "delete"

    def draw(self, desk: Desk, box: FRect) -> None:
        toy, widgets, path = desk.toy, desk.widgets, desk.toy.path
        if self.listed_for != (path, toy.training):
            self.listed_for, self.asking = (path, toy.training), ""
            self.models = [(file, False) for file in shelf.bundled().values()] + [
                (file, True) for file in shelf.own().values()
            ]
        listing = take(box, min(box.height - 200, 34 * max(3, len(self.models))), 14)
        for number, row in widgets.rows(listing, "model", len(self.models), 34):
            file, own = self.models[number]
            widgets.row(
                row,
                f"model:{number}",
                file.stem,
                "yours" if own else "bundled",
                partial(toy.open, file),
                on=file == path,
            )

        card = toy.player.writer.card
        size = f"{card.parameters:,} parameters in {card.config.layers} layers"
        known = f"{len(card.alphabet):,} characters, and sees {card.config.context} at once"
        widgets.words(box, f"{toy.name} has {size}. It knows {known}.")
        if path and self.asking == "rename":
            entry = widgets.field(take(box, 32), "new name", path.stem, partial(self._rename, desk, path))
            widgets.buttons(
                take(box, 32),
                {"Cancel": partial(self._ask, desk, ""), "Rename": lambda: self._rename(desk, path, entry.text)},
            )
        elif path and self.asking == "delete":
            widgets.words(box, f"Delete {path.stem} for good?", widgets.canvas.theme.warning)
            widgets.buttons(
                take(box, 32),
                {"Keep it": partial(self._ask, desk, ""), "Yes, delete": partial(self._delete, desk, path)},
            )
        else:
            own = (path, True) in self.models and not toy.training
            changes = {"Rename…": partial(self._ask, desk, "rename"), "Delete…": partial(self._ask, desk, "delete")}
            widgets.buttons(take(box, 32), changes if own else dict.fromkeys(changes))
            save = partial(self._save_a_copy, desk, path) if path else None
            widgets.buttons(
                take(box, 32),
                {"Save a copy…": save, "Open a file…": lambda: desk.show(Chooser(desk, "Open a model", toy.open))},
            )

    def _ask(self, desk: Desk, question: str) -> None:
        self.asking = question
        desk.widgets.controls.focus = {"rename": "new name", "delete": "Keep it"}.get(question, "")

    def _rename(self, desk: Desk, path: Path, name: str) -> None:
        self.asking = ""
        if name.strip() not in ("", path.stem):
            desk.toy.adopt(path.rename(shelf.place_for(name)))

    def _delete(self, desk: Desk, path: Path) -> None:
        path.unlink(missing_ok=True)
        desk.toy.open(shelf.find(shelf.DEFAULT))
        desk.toy.say(f"Deleted {path.stem}.")

    def _save_a_copy(self, desk: Desk, path: Path) -> None:
        def save(copy: Path) -> None:
            write_atomically(copy, path.read_bytes())
            desk.toy.say(f"Saved {copy}")

        desk.show(Chooser(desk, "Save a copy", save, save_as=path.stem + SUFFIX))
