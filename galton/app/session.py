"""A model on the board, with its player. `Session.set_model` is the only thing that changes the model."""

from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Unpack

from galton.keywords import WritingKeywords
from galton.scene.opening import Opening
from galton.scene.player import Player
from galton.scene.players import player_class_for, player_for
from galton.scene.text_player import TextPlayer
from galton.writing.options import Options
from galton.writing.writer import bins_for
from galton.writing.writers import writer_class_for, writer_for
from galton_model.card import Card
from galton_model.model import Model


@dataclass(frozen=True, eq=False)
class ActiveModel:
    """A model as the window knows it."""

    model: Model
    name: str
    text: str = field(default="", repr=False)  # that it was trained on, while that is at hand
    id: int = field(default_factory=count().__next__)  # it stays the same through later weights, and renaming

    @classmethod
    def of(cls, model: Model) -> ActiveModel:
        return cls(model, model.name)

    @property
    def card(self) -> Card:
        return self.model.card

    @property
    def path(self) -> Path | None:
        """Its file, or None while it is in training."""
        return self.model.path


class Session:
    """A model, and the player that writes with it. The user has one, and the tour has its own."""

    def __init__(self, active: ActiveModel, options: Options, inference: Executor, *, opening: bool = False) -> None:
        """Put a model on a board. With `opening`, one that can write on begins in `random`, and then takes over."""
        self.active = active
        self.opening: Opening | None = None
        self.text_player: TextPlayer | None = None  # it waits here while a filler or a translator is on the board
        self._inference = inference
        if opening and player_class_for(writer_class_for(active.model)) is TextPlayer:
            self.opening = Opening()
            options = replace(options, mode="random")
        self._start_player(active.model, options)

    def set_model(self, active: ActiveModel, **changes: Unpack[WritingKeywords]) -> None:
        """Change the model. Later weights of the same one keep the board. Otherwise the text moves to a new board."""
        same_model = active.id == self.active.id
        if same_model and not changes and _has_bins_of(active, self.player):
            self.player.refresh(active.model)
        else:
            earlier = self.text_player
            options = self._options_for(active.model, same_model=same_model)
            self._start_player(active.model, replace(options, **changes))
            self.opening = None
            if earlier and isinstance(self.player, TextPlayer):
                self.player.take_over(earlier, afresh="seed" in changes, new_passage=not same_model)
        self.active = active
        self.player.training_text = active.text

    def _start_player(self, model: Model, options: Options) -> None:
        self.player: Player = player_for(writer_for(model, options), self._inference)
        if isinstance(self.player, TextPlayer):
            self.text_player = self.player

    def _options_for(self, model: Model, *, same_model: bool) -> Options:
        """The present options, as far as they carry over to a new board."""
        player = self.player
        writer_class = writer_class_for(model)
        options = replace(player.options, mode="gpt", words="")
        if player is self.text_player:
            written = player.place.seen if player.mode == "gpt" else ""
            options = replace(options, prompt=writer_class.first_prompt(written))
        elif writer_class is not type(player.writer):  # the line was for another task
            options = replace(options, prompt=writer_class.first_prompt(""))
        if not same_model:  # these were meant for the other model
            options = replace(options, ban="", scales=(), heads_off=())
        return options


def _has_bins_of(active: ActiveModel, player: Player) -> bool:
    new = bins_for(active.card, player.options.bins)
    old = player.writer.bins
    return new.characters == old.characters and new.groups == old.groups
