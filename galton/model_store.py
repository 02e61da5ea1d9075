"""Where models live: the bundled ones, and the user's own."""

import os
import re
import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import overload

import platformdirs

from galton_model.card import SUFFIX, Card, read_card
from galton_model.checkpoint import Checkpoint, fingerprint
from galton_model.errors import Mistake
from galton_model.files import unused
from galton_model.model import Model
from galton_model.text.cleaning import tidy
from galton_model.tokens import hub
from galton_model.tokens.model import Pretrained, card_like, refusal
from galton_model.tokens.tuned import Tuned

DEFAULT = "shakespeare"
BASES = ("prose", "europe")  # what a small text can start from
BASELINE = "english"  # the GPT that a filler is compared with, since they read the same books
FILLER = "blanks"
TRANSLATOR = "numbers"
PROPS = ("copycat", FILLER, TRANSLATOR)  # of the lesson
SMALL_BASE = "hf:HuggingFaceTB/SmolLM2-135M"
LARGE_BASE = "hf:HuggingFaceTB/SmolLM2-360M"
TOKEN_MODELS = {SMALL_BASE: 271, LARGE_BASE: 726, "hf:openai-community/gpt2": 549}  # on offer, and their megabytes
SCRATCH = "scratch"
DRAFT = "-unfinished"  # in the name of a model that is saved before its run has ended
ASSETS = Path(str(files("galton.assets")))
SAMPLE = ASSETS / "sample.txt"
LONGEST_NAME = 60
_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # on Windows, no file can have such a name, whatever follows a dot


def home() -> Path:
    """The folder of the user's models and settings."""
    return Path(os.environ.get("GALTON_HOME") or platformdirs.user_data_path("galton", appauthor=False))


def bundled() -> dict[str, Path]:
    return _models_in(ASSETS / "models")


def own() -> dict[str, Path]:
    return _models_in(home() / "models")


def listed() -> list[Path]:
    """Every model's file, in the order for a list: the user's own first, and the lesson's props last."""
    models = bundled()
    props = [models.pop(name) for name in PROPS]
    return [*own().values(), *models.values(), *props]


def find(model: str | Path) -> Path:
    """The file for a name or a path. A `Path` that exists is that file, even if a model has the same name."""
    named = bundled() | own()
    if str(model) in named and not (isinstance(model, Path) and model.is_file()):
        return named[str(model)]
    if hub.is_token_model(model):
        raise refusal(str(model))
    if not Path(model).exists():
        raise Mistake(f"There is no model called {model}. Give a file, or one of: {', '.join(named)}.")
    return Path(model)


@overload
def load(model: str | Path = ..., report: hub.Report = ...) -> Checkpoint | Tuned | Pretrained: ...
@overload
def load[M: Model](model: M, report: hub.Report = ...) -> M: ...
def load(model: str | Path | Model = DEFAULT, report: hub.Report = lambda done, total: None) -> Model:
    """Open a model by its name or its path. A token model is downloaded if need be, and tells `report` how far."""
    if isinstance(model, Model):
        return model
    if is_token_model(model):
        source = str(model)
        return find_token_model(source) or _token_model(source, hub.download(source, report))
    return load_file(find(model))


def load_file(path: Path) -> Checkpoint | Tuned:
    """Open one of Galton's own files: a character model, or the adapters of a token model."""
    return Tuned.load(path) if read_card(path).base else Checkpoint.load(path)


def load_checkpoint(model: str | Path | Model) -> Checkpoint:
    """Open a model for work on its weights. A token model is refused before it is downloaded."""
    return (model if isinstance(model, Model) else load_file(find(model))).checkpoint()


def is_token_model(model: str | Path) -> bool:
    return hub.is_token_model(model) and (isinstance(model, Path) or model not in bundled() | own())


def find_token_model(address: str) -> Pretrained | None:
    """Open a token model, if it is on this computer."""
    folder = hub.local_folder(address)
    return _token_model(address, folder) if folder else None


def name_in(address: str) -> str:
    """What people call the token model at an address on the hub."""
    return address.removeprefix(hub.PREFIX).partition("@")[0].rpartition("/")[2]


def megabytes_of(address: str) -> int | None:
    """The size of a token model's download, if it is one of those on offer."""
    return TOKEN_MODELS.get(address.partition("@")[0])


@cache
def token_card() -> Card:
    return card_like(read_card(bundled()[BASELINE]))


def _token_model(address: str, folder: Path) -> Pretrained:
    is_folder = Path(address.removeprefix(hub.PREFIX)).expanduser().is_dir()
    return Pretrained(token_card(), source=f"{hub.PREFIX}{folder}" if is_folder else address, folder=folder)


@cache
def load_bundled(name: str) -> Checkpoint:
    """Open a bundled model, even if one of the user's own has its name."""
    return Checkpoint.load(bundled()[name])


@cache
def bundled_name(wanted: str) -> str:
    """The name of the bundled model with this fingerprint, or an empty string."""
    return next((name for name, path in bundled().items() if fingerprint(path.read_bytes()) == wanted), "")


def with_fingerprint(wanted: str) -> Checkpoint | Tuned | None:
    paths = (*bundled().values(), *own().values())
    return next((load_file(path) for path in paths if fingerprint(path.read_bytes()) == wanted), None)


def address(path: Path) -> str:
    """The shortest thing that `find` turns back into `path`."""
    named = bundled() | own()
    if named.get(path.stem) == path:
        return path.stem
    return f".{os.sep}{path}" if str(path) in (*named, SCRATCH) else str(path)


def address_of(model: Model) -> str:
    """What `load` opens a model by. It is empty if the model has never been saved."""
    if isinstance(model, Pretrained):
        return model.source
    return address(model.path.absolute()) if model.path else ""


def place_for(title: str) -> Path:
    """A free place among the user's models, named after `title` as far as every file system allows."""
    words = "".join(character if _suits_a_file_name(character) else " " for character in tidy(title)).split()
    name = "-".join(words).strip("-.")[:LONGEST_NAME] or "text"
    name = re.sub(rf"(?i)^({_DEVICES})\.", r"\1-", name)
    taken = name.casefold() in {SCRATCH, *bundled()} or re.fullmatch(_DEVICES, name, re.IGNORECASE)
    return unused(home() / "models" / (name + SUFFIX), first=2 if taken else 1)


def _suits_a_file_name(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in "_."


def _models_in(folder: Path) -> dict[str, Path]:
    """A folder's models by name, without the hidden twins that macOS leaves on a foreign disk."""
    return {path.stem: path for path in sorted(folder.glob("*" + SUFFIX)) if not path.name.startswith("._")}
