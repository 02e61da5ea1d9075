"""Picking a model, and renaming, copying or deleting it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, override

from pygame import FRect

from galton import model_store
from galton.app.messages import Messages
from galton.app.navigation import Panel
from galton.app.panels.chooser import Choosers
from galton.app.session import ActiveModel
from galton.app.sessions import Sessions
from galton.app.token_models import amount_downloaded
from galton.app.training_controller import TrainingController
from galton.draw.boxes import take
from galton.ui.controls import Action
from galton.ui.widgets import Widgets
from galton_model import files
from galton_model.card import SUFFIX, read_card
from galton_model.errors import Mistake
from galton_model.tokens.hub import PREFIX
from galton_model.tokens.tuned import Tuned

ROW = 34
LONGEST_BASE_NAME = 18  # characters that fit in a row
OWN = "yours"
TOKENS = "token model"
ABOUT_BUNDLED = frozendict(
    blanks="fills in blanks",
    copycat="repeats a name",
    english="novels and speeches",
    europe="six languages",
    names="invents first names",
    numbers="counts in Spanish",
    prose="English, with no names",
    shakespeare="the plays",
)
FIRST_CONTROLS = frozendict(rename="new name", delete="Keep it")  # that get the focus, when a question is asked

type Question = Literal["rename", "delete"]


class Listed(NamedTuple):
    name: str
    note: str
    pick: Action
    is_active: bool


class ModelsPanel(Panel):
    title = "Models"

    def __init__(
        self, widgets: Widgets, sessions: Sessions, messages: Messages, training: TrainingController, choosers: Choosers
    ) -> None:
        self._widgets = widgets
        self._sessions = sessions
        self._messages = messages
        self._training = training
        self._choosers = choosers
        self._notes: dict[Path, str] = {}  # for each model's file
        self._own: set[Path] = set()
        self._listed_for: object = None
        self._question: Question | None = None

    @override
    def update(self) -> None:
        """List the files again whenever another model comes, or training begins or ends."""
        training = self._training.busy
        occasion = self._sessions.active.path, training
        if occasion == self._listed_for:
            return
        self._listed_for = occasion
        self._question = None
        self._own = set(model_store.own().values())
        self._notes = {}
        for file in model_store.listed():
            if file not in self._own:
                self._notes[file] = ABOUT_BUNDLED.get(file.stem, "")
            elif not (training and model_store.DRAFT in file.stem):
                self._notes[file] = _about_own(file)

    @override
    def draw(self, box: FRect) -> None:
        widgets = self._widgets
        token_models = self._sessions.token_models
        models = self._models()
        listing = take(box, min(box.height - 200, ROW * len(models)), 14)
        for number, row in widgets.rows(listing, "model", len(models), ROW):
            model = models[number]
            widgets.row(row, f"model:{number}", model.name, model.note, model.pick, on=model.is_active)
        if token_models.fetch or token_models.absent:
            self._draw_fetching(box)
        else:
            widgets.words(box, _about(self._sessions.active))
            self._draw_actions(box, self._sessions.active.path)

    def _models(self) -> list[Listed]:
        sessions = self._sessions
        models: list[Listed] = []
        props: list[Listed] = []
        for file, note in self._notes.items():
            group = props if file not in self._own and file.stem in model_store.PROPS else models
            group.append(Listed(file.stem, note, partial(sessions.open, file), file == sessions.active.path))
        active_address = model_store.address_of(sessions.active.model)
        for address in model_store.TOKEN_MODELS:
            look_for = partial(sessions.token_models.look_for, address)
            models.append(Listed(model_store.name_in(address), TOKENS, look_for, address == active_address))
        return models + props

    def _draw_actions(self, box: FRect, path: Path | None) -> None:
        widgets = self._widgets
        cancel = partial(self._ask, None)
        if path and self._question == "rename":
            rename = partial(self._rename, path)
            field = widgets.field(take(box, 32), "new name", path.stem, rename)
            widgets.buttons(take(box, 32), {"Cancel": cancel, "Rename": lambda: rename(field.text)})
        elif path and self._question == "delete":
            widgets.words(box, f"Delete {path.stem} for good?", widgets.canvas.theme.warning)
            widgets.buttons(take(box, 32), {"Keep it": cancel, "Yes, delete": partial(self._delete, path)})
        else:
            changeable = path in self._own and not self._training.busy
            changes = {"Rename…": partial(self._ask, "rename"), "Delete…": partial(self._ask, "delete")}
            widgets.buttons(take(box, 32), changes if changeable else dict.fromkeys(changes))
            save = partial(self._save_a_copy, path) if path else None
            choose = partial(self._choosers.show, "Open a model", self._sessions.open)
            widgets.buttons(take(box, 32), {"Save a copy…": save, "Open a file…": choose})

    def _draw_fetching(self, box: FRect) -> None:
        widgets = self._widgets
        token_models = self._sessions.token_models
        fetch = token_models.fetch
        address = fetch.address if fetch else token_models.absent
        name = model_store.name_in(address)
        if fetch is None:
            widgets.words(box, _about_download(address, token_models.wanted_by))
            widgets.buttons(take(box, 32), {"Not now": token_models.cancel, "Download": token_models.download})
        elif fetch.downloading:
            widgets.words(box, f"Downloading {name}: {amount_downloaded(address, fetch.job.share)}")
            widgets.meter(take(box, 5, 12), fetch.job.share)
            widgets.button(take(box, 32), "Stop", token_models.cancel)
        else:
            widgets.words(box, f"Looking for {name} on this computer…")

    def _ask(self, question: Question | None) -> None:
        self._question = question
        self._widgets.controls.focus = FIRST_CONTROLS[question] if question else ""

    def _rename(self, path: Path, name: str) -> None:
        self._question = None
        if name.strip() in ("", path.stem):
            return
        active = self._sessions.active
        moved = files.move(path, model_store.place_for(name))
        model = active.model if isinstance(active.model, Tuned) else active.model.checkpoint()
        self._sessions.set_model(replace(active, model=replace(model, path=moved), name=moved.stem))

    def _delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        self._sessions.open(model_store.find(model_store.DEFAULT))
        self._messages.say(f"Deleted {path.stem}.")

    def _save_a_copy(self, path: Path) -> None:
        def save(copy: Path) -> None:
            self._messages.say(f"Saved {files.save(copy, path.read_bytes())}")

        self._choosers.show("Save a copy", save, save_as=path.stem + SUFFIX)


def _about_own(file: Path) -> str:
    with suppress(Mistake):  # a damaged file says so when it is picked
        if base := read_card(file).base:
            return f"from {base.name[:LONGEST_BASE_NAME]}"
    return OWN


def _about_download(address: str, wanted_by: Tuned | None) -> str:
    size = model_store.megabytes_of(address)
    name = model_store.name_in(address) if size else address.removeprefix(PREFIX).partition("@")[0]
    subject = f"{wanted_by.name} needs {name}, which" if wanted_by else name
    download = f"a download of {size} MB" if size else "a download"
    return f"{subject} is {download} from huggingface.co. After that it works offline."


def _about(active: ActiveModel) -> str:
    card = active.card
    if card.base:
        return f"{active.name} is {card.base.name}, fine-tuned on your text. It writes in tokens, as chatbots do."
    if not card.parameters:
        return f"{active.name} writes in tokens, as chatbots do. Galton can't look inside it."
    layers = "1 layer" if card.config.layers == 1 else f"{card.config.layers} layers"
    return (
        f"{active.name} has {card.parameters:,} parameters in {layers}. "
        f"It knows {len(card.alphabet):,} characters, and sees {card.config.context} at once."
    )
