"""Picking a model, and renaming, copying or deleting it."""

from functools import partial
from pathlib import Path

from pygame import FRect

from galton import shelf
from galton.app.boxes import take
from galton.app.desk import Desk
from galton.app.panels.chooser import Chooser
from galton.app.seat import Seat
from galton_model import files
from galton_model.card import SUFFIX

BUNDLED, OWN = "bundled", "yours"


class ModelsPanel:
    title = "Models"

    def __init__(self) -> None:
        self.models: dict[Path, str] = {}  # each file, and whose it is
        self.listed_for: object = None
        self.asking = ""  # "rename" or "delete"

    def draw(self, desk: Desk, box: FRect) -> None:
        toy, widgets, path = desk.toy, desk.widgets, desk.toy.seat.path
        if self.listed_for != (path, desk.tutor.busy):
            self.listed_for, self.asking = (path, desk.tutor.busy), ""
            own = [file for name, file in shelf.own().items() if not (desk.tutor.busy and shelf.DRAFT in name)]
            self.models = dict.fromkeys(shelf.bundled().values(), BUNDLED) | dict.fromkeys(own, OWN)
        listing, models = take(box, min(box.height - 200, 34 * max(3, len(self.models))), 14), list(self.models)
        for number, row in widgets.rows(listing, "model", len(models), 34):
            file = models[number]
            widgets.row(row, f"model:{number}", file.stem, self.models[file], partial(toy.open, file), on=file == path)

        card = toy.seat.card
        size = f"{card.parameters:,} parameters in {card.config.layers} layer{'s' if card.config.layers > 1 else ''}"
        known = f"{len(card.alphabet):,} characters, and sees {card.config.context} at once"
        widgets.words(box, f"{toy.seat.name} has {size}. It knows {known}.")
        self._draw_actions(desk, box, path)

    def _draw_actions(self, desk: Desk, box: FRect, path: Path | None) -> None:
        widgets, ask = desk.widgets, partial(self._ask, desk)
        if path and self.asking == "rename":
            rename = partial(self._rename, desk, path)
            entry = widgets.field(take(box, 32), "new name", path.stem, rename)
            widgets.buttons(take(box, 32), {"Cancel": partial(ask, ""), "Rename": lambda: rename(entry.text)})
        elif path and self.asking == "delete":
            widgets.words(box, f"Delete {path.stem} for good?", widgets.canvas.theme.warning)
            delete = partial(self._delete, desk, path)
            widgets.buttons(take(box, 32), {"Keep it": partial(ask, ""), "Yes, delete": delete})
        else:
            own = path and self.models.get(path) == OWN and not desk.tutor.busy
            changes = {"Rename…": partial(ask, "rename"), "Delete…": partial(ask, "delete")}
            widgets.buttons(take(box, 32), changes if own else dict.fromkeys(changes))
            save = partial(self._save_a_copy, desk, path) if path else None
            widgets.buttons(take(box, 32), {"Save a copy…": save, "Open a file…": partial(self._choose, desk)})

    def _choose(self, desk: Desk) -> None:
        desk.show(Chooser(desk, "Open a model", desk.toy.open))

    def _ask(self, desk: Desk, question: str) -> None:
        self.asking = question
        desk.widgets.controls.focus = {"rename": "new name", "delete": "Keep it"}.get(question, "")

    def _rename(self, desk: Desk, path: Path, name: str) -> None:
        self.asking = ""
        if name.strip() not in ("", path.stem):
            seat = Seat.of(files.move(path, shelf.place_for(name)))
            desk.toy.update(seat)
            desk.toy.choose(seat)

    def _delete(self, desk: Desk, path: Path) -> None:
        path.unlink(missing_ok=True)
        desk.toy.open(shelf.find(shelf.DEFAULT))
        desk.toy.say(f"Deleted {path.stem}.")

    def _save_a_copy(self, desk: Desk, path: Path) -> None:
        def save(copy: Path) -> None:
            desk.toy.say(f"Saved {files.save(copy, path.read_bytes())}")

        desk.show(Chooser(desk, "Save a copy", save, save_as=path.stem + SUFFIX))
