"""A fine-tuned token model: one small file of adapters, which names the base that they belong to."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from galton_model import files
from galton_model.card import Base, Card, read_card, reporting_damage
from galton_model.checkpoint import fingerprint
from galton_model.errors import Mistake
from galton_model.tokens import hub, loaded
from galton_model.tokens.context import Tuning
from galton_model.tokens.model import OpenAlphabet, Runner, TokenModel, fingerprint_of

_OWN_IDS = "text.tokens"


@dataclass(frozen=True, eq=False, repr=False)
class Tuned(TokenModel):
    """Opening one doesn't touch its base. That is looked for when the model is first asked for odds."""

    card: Card
    weights: dict[str, NDArray[np.float16]]  # the adapters, exactly as they are saved
    own_ids: NDArray[np.int32]  # of the tokens that its text has, in rising order
    path: Path | None = None  # that it was loaded from
    file_fingerprint: str = ""
    runner: Runner | None = None

    @classmethod
    def load(cls, path: Path) -> Self:
        card = read_card(path)
        with reporting_damage(path):
            data = path.read_bytes()
            tensors = safetensors.numpy.load(data)
            own_ids = tensors.pop(_OWN_IDS)
            weights = {name: tensors[name] for name in sorted(tensors) if name not in card.tensors()}
            card = replace(card, alphabet=OpenAlphabet(card.alphabet.characters))
            model = cls(card, weights, own_ids, path, fingerprint(data))
            if not (model.finite and model.tuning.shape.layers):
                raise ValueError("not adapters")
        return model

    def __repr__(self) -> str:
        return f"<Token model {self.base.name}, fine-tuned for {self.card.steps:,} steps>"

    def __bytes__(self) -> bytes:
        tensors: dict[str, NDArray[Any]] = {**self.weights, _OWN_IDS: self.own_ids, **self.card.tensors()}
        return safetensors.numpy.save(tensors, self.card.metadata())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.card, self.weights, self.own_ids, self.path, self.file_fingerprint)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else ""

    @property
    def base(self) -> Base:
        assert self.card.base
        return self.card.base

    @property
    def source(self) -> str:
        return self.base.address

    @property
    def finite(self) -> bool:
        return all(np.isfinite(weights).all() for weights in self.weights.values())

    @cached_property
    def fingerprint(self) -> str:
        return self.file_fingerprint or fingerprint(bytes(self))

    @cached_property
    def tuning(self) -> Tuning:
        return Tuning(self.fingerprint, self.card, self.weights, self.own_ids)

    def save(self, path: Path | str, *, replace: bool = False) -> Path:
        files.check_writable(Path(path), replace=replace)
        return files.save(Path(path), bytes(self), replace=replace)

    def base_folder(self) -> Path:
        """Where its base is on this computer. One that is missing or has changed is a `Mistake`."""
        base = self.base
        made_from = f"{self.name or 'This model'} was made from {base.source.removeprefix(hub.PREFIX)}"
        if not base.revision and not Path(base.source.removeprefix(hub.PREFIX)).is_dir():
            raise Mistake(f"{made_from}, and that folder is gone. Put it back, or train the model again.")
        folder = hub.local_folder(base.address)
        if folder is None:
            raise Mistake(
                f"{made_from}, which isn't on this computer. To download it: galton generate -m {base.address}"
            )
        if fingerprint_of(folder) != base.fingerprint:
            raise Mistake(f"{made_from}, whose files have changed since. Put them back, or train the model again.")
        return folder

    def _ask(self, method: str, *arguments: object) -> Any:
        """Ask by the fingerprint first. The adapters are too large to send to a process with each question."""
        answer = self._run(partial(_answer_if_loaded, self.fingerprint, method, arguments))
        return self._run(partial(_answer, self, method, arguments)) if answer is None else answer


def _answer_if_loaded(fingerprint: str, method: str, arguments: tuple[object, ...]) -> object:
    with loaded.lock:
        model = loaded.with_tuning(fingerprint)
        return getattr(model.odds, method)(*arguments) if model else None


def _answer(tuned: Tuned, method: str, arguments: tuple[object, ...]) -> object:
    name = tuned.name or tuned.base.name
    with loaded.lock:
        model = loaded.for_writing(name, tuned.base_folder(), tuned.card.alphabet.characters, tuned.tuning)
        return getattr(model.odds, method)(*arguments)
