"""A model is a card and the weights of a transformer, kept together in one safetensors file."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from galton_model import files
from galton_model.card import Card, fingerprint, read_card, reading
from galton_model.reader import Reader
from galton_model.tasks import TASKS
from galton_model.text import tidy
from galton_model.transformer import Transformer


@dataclass(frozen=True, eq=False)
class Model:
    card: Card
    weights: dict[str, Tensor]  # at half precision, exactly as they are saved
    loaded_as: str = ""  # the fingerprint of its file, if it came from one

    @classmethod
    def load(cls, path: Path) -> "Model":
        card = read_card(path)
        with reading(path):
            # Not mapped into memory: on Windows a mapped file can't be replaced, renamed or deleted.
            weights = safetensors.torch.load(data := path.read_bytes())
            counts = card.tensors()
            model = cls(
                card, {name: weights[name] for name in sorted(weights) if name not in counts}, fingerprint(data)
            )
            config = card.config
            least = config.width * (12 * config.layers * config.width + config.grams // 2 + len(card.alphabet))
            if least > sum(tensor.numel() for tensor in weights.values()):  # found before the memory is taken
                raise ValueError("too few weights for its size")
            if not (model.transformer and model.sound):  # building it checks each name and shape
                raise ValueError("weights out of range")
        return model

    def __repr__(self) -> str:
        card = self.card
        size = f"{card.parameters:,} parameters, {len(card.alphabet):,} characters, {card.steps:,} steps of training"
        return f"<Model that {TASKS[card.config.task].does}: {size}>"

    @property
    def sound(self) -> bool:
        return all(weights.half().isfinite().all() for weights in self.weights.values())

    def __bytes__(self) -> bytes:
        counts = {name: torch.from_numpy(pairs) for name, pairs in self.card.tensors().items()}
        return safetensors.torch.save(self.weights | counts, self.card.metadata())

    def save(self, path: Path | str, *, replace: bool = False) -> Path:
        if not replace:
            files.require_free(Path(path))
        return files.save(Path(path), bytes(self), replace=replace)

    @cached_property
    def transformer(self) -> Transformer:
        transformer = Transformer(self.card.config, len(self.card.alphabet))
        transformer.load_state_dict(self.weights)
        for part in transformer.modules():  # torch finds these by a slow fallback, fifty times for each character
            vars(part).update([*part.named_children(), *part.named_parameters(recurse=False)])
        return transformer.requires_grad_(False)

    def reader(self) -> Reader:
        return Reader(self.transformer, self.card)

    def probabilities(self, text: str = "") -> dict[str, float]:
        """The chance of each character coming next after `text`, likeliest first, at a temperature of 1."""
        self.card.require_task("next", "This")
        alphabet = self.card.alphabet
        if unknown := alphabet.unknown(tidy(text)):
            warnings.warn(f"This model never saw {unknown[:12]!r}, so it reads the nearest, or nothing.", stacklevel=2)
        (chances,) = self.reader()([self.card.in_view("\n" + alphabet.nearest(tidy(text)))])
        return dict(sorted(zip(alphabet.characters, chances.tolist(), strict=True), key=lambda pair: -pair[1]))
