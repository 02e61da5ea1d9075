"""Picking a model, and renaming, copying or deleting it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from galton import model_store
from galton.app.panels.chooser import Chooser
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton_model import files
from galton_model.card import SUFFIX
from galton_model.model import Model
from galton_model.tokens.hub import PREFIX

OWN, TOKENS = "yours", "token model"
ABOUT = {  # the bundled ones
    "blanks": "fills in blanks",
    "copycat": "repeats a name",
    "english": "novels and speeches",
    "europe": "six languages",
    "names": "invents first names",
    "numbers": "counts in Spanish",
    "prose": "English, with no names",
    "shakespeare": "the plays",
}


class ModelsPanel(Panel):
    title = "Models"

    def __init__(self) -> None:
        self.models: dict[Path, str] = {}  # each file, and whose it is
        self.listed_for: object = None
        self.asking = ""  # "rename" or "delete"

    def update(self, ui: UiState) -> None:
        path = ui.state.active.path
        if self.listed_for != (path, ui.training.busy):
            self.listed_for, self.asking = (path, ui.training.busy), ""
            own = [
                file for name, file in model_store.own().items() if not (ui.training.busy and model_store.DRAFT in name)
            ]
            self.models = {file: ABOUT.get(name, "") for name, file in model_store.bundled().items()} | dict.fromkeys(
                own, OWN
            )

    def draw(self, ui: UiState, box: FRect) -> None:
        state, widgets, path = ui.state, ui.widgets, ui.state.active.path
        tokens, address = state.token_models, model_store.address_of(state.active.model)
        rows = [(file.stem, whose, partial(state.open, file), file == path) for file, whose in self.models.items()]
        rows += [(_name(on), TOKENS, partial(tokens.look_for, on), on == address) for on in model_store.TOKEN_MODELS]
        listing = take(box, min(box.height - 200, 34 * len(rows)), 14)
        for number, row in widgets.rows(listing, "model", len(rows), 34):
            name, note, press, chosen = rows[number]
            widgets.row(row, f"model:{number}", name, note, press, on=chosen)
        if tokens.fetch or tokens.absent:
            _draw_fetching(ui, box)
        else:
            widgets.words(box, _about(state.active.name, state.active.model))
            self._draw_actions(ui, box, path)

    def _draw_actions(self, ui: UiState, box: FRect, path: Path | None) -> None:
        widgets, ask = ui.widgets, partial(self._ask, ui)
        if path and self.asking == "rename":
            rename = partial(self._rename, ui, path)
            entry = widgets.field(take(box, 32), "new name", path.stem, rename)
            widgets.buttons(take(box, 32), {"Cancel": partial(ask, ""), "Rename": lambda: rename(entry.text)})
        elif path and self.asking == "delete":
            widgets.words(box, f"Delete {path.stem} for good?", widgets.canvas.theme.warning)
            delete = partial(self._delete, ui, path)
            widgets.buttons(take(box, 32), {"Keep it": partial(ask, ""), "Yes, delete": delete})
        else:
            own = path and self.models.get(path) == OWN and not ui.training.busy
            changes = {"Rename…": partial(ask, "rename"), "Delete…": partial(ask, "delete")}
            widgets.buttons(take(box, 32), changes if own else dict.fromkeys(changes))
            save = partial(self._save_a_copy, ui, path) if path else None
            widgets.buttons(take(box, 32), {"Save a copy…": save, "Open a file…": partial(self._choose, ui)})

    def _choose(self, ui: UiState) -> None:
        ui.show(Chooser(ui, "Open a model", ui.state.open))

    def _ask(self, ui: UiState, question: str) -> None:
        self.asking = question
        ui.widgets.controls.focus = {"rename": "new name", "delete": "Keep it"}.get(question, "")

    def _rename(self, ui: UiState, path: Path, name: str) -> None:
        self.asking = ""
        if name.strip() not in ("", path.stem):
            active, path = ui.state.active, files.move(path, model_store.place_for(name))
            ui.state.set_model(replace(active, model=replace(active.model.checkpoint(), path=path), name=path.stem))

    def _delete(self, ui: UiState, path: Path) -> None:
        path.unlink(missing_ok=True)
        ui.state.open(model_store.find(model_store.DEFAULT))
        ui.state.say(f"Deleted {path.stem}.")

    def _save_a_copy(self, ui: UiState, path: Path) -> None:
        def save(copy: Path) -> None:
            ui.state.say(f"Saved {files.save(copy, path.read_bytes())}")

        ui.show(Chooser(ui, "Save a copy", save, save_as=path.stem + SUFFIX))


def _name(address: str) -> str:
    return address.removeprefix(PREFIX).rpartition("/")[2]


def _about(name: str, model: Model) -> str:
    if not (card := model.card).parameters:
        return f"{name} writes in tokens, as chatbots do. Galton can't train it or look inside it."
    size = f"{card.parameters:,} parameters in {card.config.layers} layer{'s' if card.config.layers > 1 else ''}"
    return f"{name} has {size}. It knows {len(card.alphabet):,} characters, and sees {card.config.context} at once."


def _draw_fetching(ui: UiState, box: FRect) -> None:
    widgets, tokens = ui.widgets, ui.state.token_models
    address = tokens.fetch.address if tokens.fetch else tokens.absent
    name, megabytes = _name(address), model_store.TOKEN_MODELS[address]
    if not tokens.fetch:
        widgets.words(box, f"{name} is a download of {megabytes} MB from huggingface.co. After that it works offline.")
        download = partial(tokens.look_for, address, download=True)
        widgets.buttons(take(box, 32), {"Not now": tokens.cancel, "Download": download})
    elif tokens.fetch.downloading:
        widgets.words(box, f"Downloading {name}: {tokens.fetch.job.share * megabytes:.0f} of {megabytes} MB")
        widgets.meter(take(box, 5, 12), tokens.fetch.job.share)
        widgets.button(take(box, 32), "Stop", tokens.cancel)
    else:
        widgets.words(box, f"Looking for {name} on this computer…")
