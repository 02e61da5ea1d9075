"""A model's card: everything in its checkpoint except the weights. docs/formats.md describes the file."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from galton_model.errors import PARSE_ERRORS, Mistake
from galton_model.network.config import Config
from galton_model.tasks import TASKS, Task
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import tidy
from galton_model.text.counts import Counts
from galton_model.text.hashes import TextHashes

FORMAT = 3
SUFFIX = ".safetensors"
_HASHES = "text.hashes"
_FIRST_FORMAT_WITH = frozendict({"unseen": 2, "speakers": 3, "base": 3})  # each key of the header that came later


@dataclass(frozen=True)
class Base:
    """The token model that a file's adapters belong to."""

    source: str  # hf: and its name on the hub, or its folder
    revision: str  # the hub's commit. A folder has none
    fingerprint: str

    @property
    def name(self) -> str:
        return Path(self.source.removeprefix("hf:")).name

    @property
    def address(self) -> str:
        return f"{self.source}@{self.revision}" if self.revision else self.source


@dataclass(frozen=True, eq=False)
class Card:
    """What a model is for, its shape, its alphabet, and what it has learned from."""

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
    speakers: tuple[str, ...] | None = ()  # of the chat that it learned. Before format 3, a file didn't say
    hashes: TextHashes | None = field(default=None, repr=False)  # of the text last trained on
    base: Base | None = None  # of a fine-tuned token model. Of its config, only the context applies
    format: int = FORMAT  # that its file was in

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
        excess = len(text) - self.config.context
        if excess <= 0:
            return text
        half = self.config.context // 2
        return text[math.ceil(excess / half) * half :]

    @property
    def shape(self) -> dict[str, Any]:
        """The config as a file has it, where the task implies the architecture."""
        stored = {name: value for name, value in asdict(self.config).items() if name != "architecture"}
        return stored | {"task": self.task.name}

    def tensors(self) -> dict[str, NDArray[Any]]:
        """The part of the card that a file holds beside the weights."""
        counts = {"counts.training": self.counts.pairs, "counts.held_out": self.held_out.pairs}
        return {**counts, _HASHES: self.hashes.bits} if self.hashes else counts

    def metadata(self) -> dict[str, str]:
        """The rest of the card, as a file holds it."""
        header = {
            "format": self.format,
            "config": self.shape,
            "alphabet": self.alphabet.characters,
            "loss": self.loss,
            "lines": self.lines,
            "steps": self.steps,
            "parameters": self.parameters,
            "unseen": self.unseen,
            "speakers": self.speakers,
            "base": self.base and asdict(self.base),
        }
        return {"galton": json.dumps(_downgrade(header))}


def _upgrade(header: dict[str, Any]) -> dict[str, Any]:
    """Give the header of any earlier release the keys of today's. `Config` has defaults for its own newer fields."""
    config = {"task": "next"} | header["config"]
    return {"unseen": 0.0, "speakers": None, "base": None} | header | {"config": config}


def _downgrade(header: dict[str, Any]) -> dict[str, Any]:
    """Leave out what the header's format doesn't have, so that a copy of an old file has that file's fingerprint."""
    return {key: value for key, value in header.items() if _FIRST_FORMAT_WITH.get(key, 1) <= header["format"]}


def read_card(path: Path) -> Card:
    """Read a model's card, of any format up to today's, without loading its weights."""
    with reporting_damage(path), safe_open(path, "numpy") as file:
        metadata = file.metadata() or {}
        if "galton" not in metadata:
            raise Mistake(f"{path} holds some other program's weights, not a Galton model.")
        header = json.loads(metadata["galton"])
        if header["format"] > FORMAT:
            raise Mistake(f"{path} is in a newer format ({header['format']}). Upgrade Galton to open it.")
        header = _upgrade(header)
        task = TASKS[header["config"].pop("task")]
        try:
            config = Config(**header["config"], architecture=task.architecture)
        except Mistake as error:
            raise ValueError(error) from error
        alphabet = Alphabet(header["alphabet"])
        return Card(
            task=task,
            config=config,
            alphabet=alphabet,
            counts=Counts(len(alphabet), file.get_tensor("counts.training")),
            held_out=Counts(len(alphabet), file.get_tensor("counts.held_out")),
            loss=None if header["loss"] is None else float(header["loss"]),
            lines=bool(header["lines"]),
            steps=int(header["steps"]),
            parameters=int(header["parameters"]),
            unseen=float(header["unseen"]),
            speakers=None if header["speakers"] is None else tuple(map(tidy, header["speakers"])),
            hashes=TextHashes(file.get_tensor(_HASHES)) if _HASHES in file.keys() else None,  # noqa: SIM118
            base=header["base"] and Base(**{key: tidy(value) for key, value in header["base"].items()}),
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
