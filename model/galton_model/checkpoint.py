"""Galton's own kind of model: a card and the weights of a transformer, in one safetensors file."""

import hashlib
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from galton_model import files
from galton_model.card import Card, read_card, reporting_damage
from galton_model.network.parameters import parameters
from galton_model.network.predictor import Predictor
from galton_model.network.transformer import Transformer
from galton_model.text.cleaning import tidy
lazy from galton_model.traits import DECLARED, Traits

_EXPONENT = 0x7C00  # a float16 with all of these bits set is infinite or NaN; numpy's own test is far slower


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A character model that Galton trained: a GPT, a filler or a translator."""

    card: Card
    weights: dict[str, NDArray[np.float16]]  # exactly as they are saved
    path: Path | None = None  # that it was loaded from
    file_fingerprint: str = ""

    @classmethod
    def load(cls, path: Path) -> Checkpoint:
        card = read_card(path)
        with reporting_damage(path):
            # Not mapped into memory: on Windows a mapped file can't be replaced, renamed or deleted.
            data = path.read_bytes()
            tensors = safetensors.numpy.load(data)
            weights = {name: tensors[name] for name in sorted(tensors) if name not in card.tensors()}
            declared = {p.name: (p.shape, np.dtype(np.float16)) for p in parameters(card.config, len(card.alphabet))}
            if {name: (array.shape, array.dtype) for name, array in weights.items()} != declared:
                raise ValueError("the weights don't match the config")
            model = cls(card, weights, path, fingerprint(data))
            if not model.finite:
                raise ValueError("weights out of range")
        return model

    def __repr__(self) -> str:
        card = self.card
        size = f"{card.parameters:,} parameters, {len(card.alphabet):,} characters, {card.steps:,} steps of training"
        return f"<Model that {card.task.does}: {size}>"

    def __bytes__(self) -> bytes:
        return safetensors.numpy.save({**self.weights, **self.card.tensors()}, self.card.metadata())

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without the full-precision copy of its weights."""
        return Checkpoint, (self.card, self.weights, self.path, self.file_fingerprint)

    @property
    def name(self) -> str:
        return self.path.stem if self.path else ""

    @property
    def finite(self) -> bool:
        return all((weights.view(np.uint16) & _EXPONENT).max() < _EXPONENT for weights in self.weights.values())

    @cached_property
    def fingerprint(self) -> str:
        """The fingerprint of its file, or of the file that it would make."""
        return self.file_fingerprint or fingerprint(bytes(self))

    @property
    def traits(self) -> Traits:
        """What is declared of its file. A model that was trained from that file inherits none of it."""
        return DECLARED.get(self.file_fingerprint, Traits())

    @cached_property
    def transformer(self) -> Transformer:
        return Transformer(self.card.config, {name: array.astype(np.float32) for name, array in self.weights.items()})

    def predictor(self, heads_off: Collection[tuple[int, int]] = ()) -> Predictor:
        """Make a predictor with a cache of its own, and with each (layer, head) of `heads_off` switched off."""
        self.card.config.require_heads(heads_off)
        return Predictor(cache(lambda: self.transformer.without_heads(heads_off)), self.card.alphabet)

    def checkpoint(self) -> Self:
        return self

    def save(self, path: Path | str, *, replace: bool = False) -> Path:
        files.check_writable(Path(path), replace=replace)
        return files.save(Path(path), bytes(self), replace=replace)

    def probabilities(self, text: str = "") -> dict[str, float]:
        """The chance of each character coming next after `text`, likeliest first, at a temperature of 1."""
        self.card.task.require("next", self.name)
        alphabet = self.card.alphabet
        text = tidy(text)
        if notice := alphabet.notice(text):
            warnings.warn(notice, stacklevel=2)
        (probs,) = self.predictor()([self.card.in_view("\n" + alphabet.nearest(text))])
        return dict(sorted(zip(alphabet.characters, probs.tolist(), strict=True), key=lambda pair: -pair[1]))


def fingerprint(data: bytes) -> str:
    """Hash a checkpoint's bytes. A poster knows its model by this."""
    return hashlib.sha256(data).hexdigest()[:16]
