"""Which model is on the board: in the user's session, and in the tour's while that runs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from galton import model_store
from galton.app.messages import Messages
from galton.app.session import ActiveModel, Session
from galton.app.settings import Settings
from galton.app.token_models import TokenModels, TokenProcess
from galton.draw.fonts import notice as font_notice
from galton.keywords import WritingKeywords
from galton.scene.player import Player
from galton.writing.options import Options
from galton.writing.writers import writer_class_for
from galton_model.errors import Mistake
from galton_model.model import Model


class Sessions:
    """The sessions, and the threads and the process that their models run on."""

    def __init__(
        self, model: Model, options: Options, settings: Settings, messages: Messages, *, opening: bool
    ) -> None:
        self._settings = settings
        self._messages = messages
        self.inference = ThreadPoolExecutor(1)  # the one thread that runs the model, so that no frame waits for it
        self.background = ThreadPoolExecutor(1)  # and one for slower searches, so that no key waits for those
        self.token_models = TokenModels()
        prompt = options.prompt or writer_class_for(model).example
        active = ActiveModel.of(self.token_models.served(model))
        opening = opening and not options.prompt
        self.own = Session(active, replace(options, prompt=prompt), self.inference, opening=opening)
        self.shown = self.own  # during the tour, it is the tour's
        self.report_unknown_characters()

    @property
    def all(self) -> set[Session]:
        return {self.own, self.shown}

    @property
    def touring(self) -> bool:
        return self.shown is not self.own

    @property
    def active(self) -> ActiveModel:
        """The model on show."""
        return self.shown.active

    @property
    def player(self) -> Player:
        """The player on show."""
        return self.shown.player

    def open(self, path: Path) -> None:
        """Put a model on the board: a checkpoint; or a token model, by its folder or any file in that."""
        self.token_models.cancel()
        folder = next(filter(model_store.is_token_model, (path, path.parent)), None)
        model = model_store.load(folder) if folder else model_store.load_file(path)
        self.set_model(ActiveModel.of(model))

    def set_model(
        self, active: ActiveModel, in_place_of: ActiveModel | None = None, **changes: Unpack[WritingKeywords]
    ) -> None:
        """Give the user's session, and the tour's, another model; or only those that have `in_place_of`."""
        player_before = self.player
        served = self.token_models.served(active.model)
        if served is not active.model:
            active = replace(active, model=served)
        for session in self.all:
            concerned = in_place_of is None or session.active.id == in_place_of.id
            if concerned and session.active is not active:
                session.set_model(active, **changes)
        if self.own.active is active:
            self._remember_model()
        if self.player is not player_before:
            self.report_unknown_characters()
            if notice := font_notice(active.card.alphabet.characters):
                self._messages.say(notice)

    def show_example(self, model: Model, options: Options) -> None:
        """Put a session of the tour's on show. The user's waits as it is."""
        self.shown = Session(ActiveModel.of(model), options, self.inference)

    def show_own(self) -> None:
        self.shown = self.own

    def report_unknown_characters(self) -> None:
        """Say if the prompt has characters that the model doesn't know."""
        if notice := self.player.writer.notice:
            self._messages.complain(notice)

    def update(self) -> None:
        """Put a token model that was fetched on the board, and follow one that is loading."""
        self.token_models.release(unless_among=(self.own.active.model, self.active.model))
        if model := self.token_models.fetched():
            self.set_model(ActiveModel.of(model))
        process = self.token_models.process
        if process and not process.loaded:
            self._follow_loading(process)

    def close(self) -> None:
        self.token_models.close()
        self.inference.shutdown(cancel_futures=True)
        self.background.shutdown(cancel_futures=True)

    def _remember_model(self) -> None:
        if address := model_store.address_of(self.own.active.model):
            self._settings.remember(model=address)

    def _follow_loading(self, process: TokenProcess) -> None:
        """Say that a token model is loading, and take it off the board if that fails."""
        loading = f"Loading {process.model.name}…"
        message = self._messages.current
        if not process.loading.done:
            if message is None and self.player.mode == "gpt":
                self._messages.say(loading)
            return
        process.loaded = True
        if message and message.text == loading:
            self._messages.clear()
        outcome = process.loading.outcome()
        if isinstance(outcome, Mistake):
            failed = next(each.active for each in (self.own, self.shown) if process.runs(each.active.model))
            self.set_model(ActiveModel.of(model_store.load()), in_place_of=failed)
            raise outcome
