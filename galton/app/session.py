"""Which model is on the board. `Session.set_model` is the only thing that changes it."""

from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from galton.scene.page import Page
from galton.scene.player import Player
from galton.writing.options import Options
from galton.writing.writer import bins_for
from galton.writing.writers import writer_class_for, writer_for
from galton_model.card import Card
from galton_model.model import Model


@dataclass(frozen=True, eq=False)
class ActiveModel:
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
        """None while it is in training."""
        return self.model.path


class Session:
    """A model, and the player that writes with it. The user has one, and the tour has its own."""

    def __init__(self, active: ActiveModel, options: Options, inference: Executor) -> None:
        self.active, self._inference = active, inference
        self.player = Player(writer_for(active.model, options), inference)
        self._prose: Player | None = None  # its page waits here while a filler or a translator is on the board

    @property
    def prose(self) -> Page | None:
        """The page that can be written on, whether or not it is on show."""
        player = self.player if self.player.writer.endless else self._prose
        return player.page if player else None

    def set_model(self, active: ActiveModel, **changes: Any) -> None:
        """Later weights of the same model keep the board. Otherwise a new one is built, and the text stays on it."""
        before, later_weights = self.player, active.id == self.active.id and not changes
        if later_weights and _same_bins(active, before):
            before.refresh(active.model)
        else:
            self._prose = before if before.writer.endless else self._prose
            writer_class, options = writer_class_for(active.model), replace(before.options, mode="gpt", words="")
            if writer_class is not type(before.writer) or writer_class.endless:
                written = before.place.seen if before.writer.endless and before.mode == "gpt" else ""
                options = replace(options, prompt=writer_class.first_prompt(written))
            if active.id != self.active.id:  # these were meant for the other model
                options = replace(options, ban="", scales=(), heads_off=())
            self.player = Player(writer_class(active.model, replace(options, **changes)), self._inference)
            if self._prose and writer_class.endless:
                self.player.take_over(self._prose, afresh="seed" in changes, new_passage=active.id != self.active.id)
        self.active, self.player.training_text = active, active.text


def _same_bins(active: ActiveModel, player: Player) -> bool:
    new, old = bins_for(active.card, player.options.bins), player.writer.bins
    return (new.characters, new.groups) == (old.characters, old.groups)
