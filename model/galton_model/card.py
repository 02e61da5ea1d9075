"""Everything in a model file except the weights. It loads without torch."""

import hashlib
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from galton_model.alphabet import Alphabet
from galton_model.counts import Counts
from galton_model.mistakes import DAMAGE, Mistake, require_choice, require_range
from galton_model.tasks import TASKS

FORMAT = 2
SUFFIX = ".safetensors"
POSITIONS = ("rotary", "learned", "sinusoidal")
SIZE_LIMITS = {"layers": (1, 24), "heads": (1, 64), "width": (8, 1024), "context": (2, 1024), "grams": (0, 2**17)}


@dataclass(frozen=True)
class Config:
    """The shape of a transformer."""

    layers: int
    heads: int
    width: int
    context: int  # the most characters that it sees at once
    grams: int  # rows in the table of embeddings for pairs and triples of characters
    positions: str = "rotary"
    plain: bool = False  # the textbook's layer norm, attention and feed-forward, without the tricks for speed
    tied: bool = False  # the output reuses the table of embeddings
    task: str = "next"

    @property
    def masked(self) -> bool:
        """Whether a character is kept from seeing those after it."""
        return self.task != "blank"

    def __post_init__(self) -> None:
        for name, limits in SIZE_LIMITS.items():
            if type(getattr(self, name)) is not int:
                raise TypeError(f"{name} is not a whole number")
            require_range(f"--{name}", getattr(self, name), *limits)
        require_choice("--positions", self.positions, POSITIONS)
        require_choice("--task", self.task, TASKS)
        if self.width % (2 * self.heads):
            raise Mistake(f"--width must be a multiple of twice --heads ({2 * self.heads}), not {self.width}.")


@dataclass(frozen=True, eq=False)
class Card:
    config: Config
    alphabet: Alphabet = field(repr=False)
    counts: Counts = field(repr=False)  # of the text last trained on, without its held-out part
    held_out: Counts = field(repr=False)  # of that part: enough to score every mode but the GPT
    loss: float | None  # the GPT's, on the held-out part
    lines: bool  # whether it learned a list, in which each line stands alone
    steps: int  # of training, over its whole life
    parameters: int
    unseen: float = 0.0  # it never trained on text with a lower hash; see `holdout`
    format: int = FORMAT  # of its file

    def __post_init__(self) -> None:
        if not (0 <= (self.loss or 0) < math.inf and 0 <= self.steps < 2**63 and 0 <= self.unseen <= 1):
            raise ValueError("not a card")

    def in_view(self, text: str) -> str:
        """The end of `text` that the model looks at.

        Each time the context overflows, its older half is forgotten, so that the cache is refilled only rarely.
        What a position sees thus depends on the position alone, and rewinding repeats it.
        """
        if self.lines:
            text = text[max(0, text.rfind("\n")) :]
        excess, half = len(text) - self.config.context, self.config.context // 2
        return text if excess <= 0 else text[-(-excess // half) * half :]

    def require_task(self, task: str, name: str) -> None:
        if self.config.task != task:
            own = TASKS[self.config.task]
            raise Mistake(f"{name} is a model that {own.does}. Use it with: galton {own.command}")

    def tensors(self) -> dict[str, NDArray[np.int32]]:
        return {"counts.training": self.counts.pairs, "counts.held_out": self.held_out.pairs}

    def metadata(self) -> dict[str, str]:
        plain = {name: getattr(self, name) for name in ("loss", "lines", "steps", "parameters")}
        plain |= {"unseen": self.unseen} if self.format > 1 else {}
        shape = {"config": asdict(self.config), "alphabet": self.alphabet.characters}
        return {"galton": json.dumps({"format": self.format, **shape, **plain})}


def read_card(path: Path) -> Card:
    with reading(path), safe_open(path, "numpy") as file:
        metadata = file.metadata() or {}
        if "galton" not in metadata:
            raise Mistake(f"{path} holds some other program's weights, not a Galton model.")
        header = json.loads(metadata["galton"])
        if header["format"] > FORMAT:
            raise Mistake(f"{path} is in a newer format ({header['format']}). Upgrade Galton to open it.")
        try:
            config = Config(**header["config"])
        except Mistake as error:
            raise ValueError(error) from error
        alphabet = Alphabet(header["alphabet"])
        return Card(
            config,
            alphabet,
            counts=Counts(len(alphabet), file.get_tensor("counts.training")),
            held_out=Counts(len(alphabet), file.get_tensor("counts.held_out")),
            loss=None if header["loss"] is None else float(header["loss"]),
            lines=bool(header["lines"]),
            steps=int(header["steps"]),
            parameters=int(header["parameters"]),
            unseen=float(header.get("unseen", 0)),
            format=int(header["format"]),
        )


def fingerprint(data: bytes) -> str:
    """Of a model's file. A poster knows its model by this."""
    return hashlib.sha256(data).hexdigest()[:16]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a model file into one line."""
    try:
        with path.open("rb") as file:
            is_safetensors = file.read(9)[8:] == b"{"  # eight bytes of length, then a JSON header
        if not is_safetensors:
            raise Mistake(f"{path} isn't a Galton model. Make one with: galton train FILE")
        yield
    except OSError as error:
        raise Mistake(f"Can't read {path}: {error.strerror or error}.") from error
    except (SafetensorError, *DAMAGE) as error:
        raise Mistake(f"{path} is cut short or damaged. Copy it or train it again.") from error
