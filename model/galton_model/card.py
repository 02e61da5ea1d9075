"""A model's card: everything in its checkpoint except the weights. docs/formats.md describes the file."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.network.config import Config
from galton_model.tasks import TASKS, Task
from galton_model.text.alphabet import Alphabet
from galton_model.text.counts import Counts

FORMAT = 2
SUFFIX = ".safetensors"


@dataclass(frozen=True, eq=False)
class Card:
    task: Task = field(repr=False)
    config: Config
    alphabet: Alphabet = field(repr=False)
    counts: Counts = field(repr=False)  # of the text last trained on, without its held-out part
    held_out: Counts = field(repr=False)  # of that part: enough to score every mode but the GPT
    loss: float | None  # the GPT's, on the held-out part
    lines: bool  # whether it learned a list, in which each line stands alone
    steps: int  # of training, over its whole life
    parameters: int
    unseen: float = 0.0  # it never trained on text with a lower hash; see training/holdout.py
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

    @property
    def shape(self) -> dict[str, Any]:
        """The config as a file has it, where the task implies the architecture."""
        stored = {name: value for name, value in asdict(self.config).items() if name != "architecture"}
        return stored | {"task": self.task.name}

    def tensors(self) -> dict[str, NDArray[np.int32]]:
        return {"counts.training": self.counts.pairs, "counts.held_out": self.held_out.pairs}

    def metadata(self) -> dict[str, str]:
        header = {"format": self.format, "config": self.shape, "alphabet": self.alphabet.characters}
        header |= {name: getattr(self, name) for name in ("loss", "lines", "steps", "parameters")}
        return {"galton": json.dumps(header | ({"unseen": self.unseen} if self.format > 1 else {}))}


def read_card(path: Path) -> Card:
    with reporting_damage(path), safe_open(path, "numpy") as file:
        metadata = file.metadata() or {}
        if "galton" not in metadata:
            raise Mistake(f"{path} holds some other program's weights, not a Galton model.")
        header = json.loads(metadata["galton"])
        if header["format"] > FORMAT:
            raise Mistake(f"{path} is in a newer format ({header['format']}). Upgrade Galton to open it.")
        task = TASKS[header["config"].pop("task", "next")]
        try:
            config = Config(**header["config"], architecture=task.architecture)
        except Mistake as error:
            raise ValueError(error) from error
        alphabet = Alphabet(header["alphabet"])
        return Card(
            task,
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


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a model file into one line."""
    try:
        with path.open("rb") as file:
            is_safetensors = file.read(9)[8:] == b"{"  # eight bytes of length, then a JSON header
        if not is_safetensors:
            raise Mistake(f"{path} isn't a Galton model. Make one with: galton train FILE")
        yield
    except OSError as error:
        raise Mistake(f"Can't read {path}: {error.strerror or error}.") from error
    except (SafetensorError, *PARSE_ERRORS) as error:
        raise Mistake(f"{path} is cut short or damaged. Copy it or train it again.") from error
