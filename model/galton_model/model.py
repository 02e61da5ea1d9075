"""What the board needs of anything that gives odds: a character GPT, a token model, a recording or counted pairs."""

from pathlib import Path
from typing import Protocol, runtime_checkable

from galton_model.card import Card
from galton_model.checkpoint import Checkpoint


@runtime_checkable
class Model(Protocol):
    """Each kind of model has a writer of its own, which asks it for odds in its own way."""

    @property
    def card(self) -> Card:
        """Its task, its alphabet, and the counts that set the simpler modes."""

    @property
    def name(self) -> str:
        """What people call it. It is empty if the model has never been saved."""

    @property
    def path(self) -> Path | None:
        """The Galton file that it was loaded from, if there is one."""

    @property
    def fingerprint(self) -> str:
        """What a poster knows it by."""

    def checkpoint(self) -> Checkpoint:
        """Its transformer, to look inside, score or train further. A model without one raises a `Mistake`."""


def require_task(model: Model, name: str) -> None:
    model.card.task.require(name, model.name)
