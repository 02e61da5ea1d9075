"""Finding a token model's folder. Only `download` uses the network."""

import json
import logging
import re
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy import huggingface_hub
lazy from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

from galton_model.errors import PARSE_ERRORS, Mistake
lazy from galton_model.tokens.progress import SilentBar, reporting_bar

PREFIX = "hf:"
CONFIG = "config.json"
GENERATION_CONFIG = "generation_config.json"  # optional
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"  # in place of WEIGHTS, it names the shards that hold them
_REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*(@[0-9a-f]{40})?", re.ASCII)  # with a commit, or else the latest
_NOT_IN_A_NAME = re.compile(r"--|\.\.|[.-](/|$)")
TIMEOUT = 30  # seconds

type Report = Callable[[int, int], None]  # bytes so far, and in all


def is_token_model(address: str | Path) -> bool:
    """Whether it has the prefix, or is a model's folder. Many a folder of texts has a config.json, so that won't do."""
    if str(address).startswith(PREFIX):
        return True
    has_model_file = any(Path(address, name).is_file() for name in (TOKENIZER, WEIGHTS, INDEX))
    return has_model_file and Path(address, CONFIG).is_file()


def can_run() -> bool:
    """Whether token models can run here. The app is built without their libraries."""
    return find_spec("transformers") is not None


def local_folder(address: str) -> Path | None:
    """A folder as it was named, or a whole copy in Hugging Face's cache. None means that it needs downloading."""
    if not can_run():
        raise Mistake("This app can't run token models. For those, install Galton with Python.")
    name = address.removeprefix(PREFIX)
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        if lacking := _lacking(folder):
            raise _unsuitable(name, lacking)
        return folder.absolute()
    if not _REPOSITORY.fullmatch(name) or _NOT_IN_A_NAME.search(name):
        raise Mistake(f"{address} is neither a folder nor a name such as {PREFIX}HuggingFaceTB/SmolLM2-135M.")
    name, _, revision = name.partition("@")
    config = huggingface_hub.try_to_load_from_cache(name, CONFIG, revision=revision or None)
    if not isinstance(config, str):
        return None
    cached = Path(config).parent
    return None if _lacking(cached) else cached


def download(address: str, report: Report) -> Path:
    """Fetch its configs, tokenizer and safetensors, and nothing else. The size is reported before any weights come."""
    name, _, revision = address.removeprefix(PREFIX).partition("@")
    fetch = partial(huggingface_hub.hf_hub_download, revision=revision or None)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # after the import, which sets a level of its own
    try:
        wanted = _files_to_download(name, revision or None)
        plans = [fetch(name, file, dry_run=True) for file in wanted]  # a mirror's listing has no sizes
        total = sum(plan.file_size or 0 for plan in plans if plan.will_download)
        report(0, total)
        bar = reporting_bar(lambda done: report(min(done, total), total))
        paths = [fetch(name, file, tqdm_class=bar) for file in wanted]
    except GatedRepoError as error:
        raise Mistake(f"{name} is gated. Accept its terms on huggingface.co, and run: hf auth login") from error
    except RepositoryNotFoundError as error:
        raise Mistake(f"There is no folder called {name}, and no such model on huggingface.co.") from error
    except Mistake:
        raise
    except Exception as error:  # the HTTP library's own, and which library that is depends on the version
        raise Mistake(f"Can't download {name}: {_cause_of_failure(error)}.") from error
    return Path(paths[0]).parent


def _files_to_download(name: str, revision: str | None) -> list[str]:
    listing = huggingface_hub.model_info(name, revision=revision, timeout=TIMEOUT).siblings or []
    files = [file.rfilename for file in listing]
    weights = [WEIGHTS]
    if WEIGHTS not in files and INDEX in files:
        index = huggingface_hub.hf_hub_download(name, INDEX, revision=revision, tqdm_class=SilentBar)
        weights = _shard_names(Path(index))
    optional = [GENERATION_CONFIG] if GENERATION_CONFIG in files else []
    wanted = [CONFIG, *optional, TOKENIZER, *weights]
    for file in wanted:
        if file not in files:
            raise _unsuitable(name, file)
    return wanted


def _cause_of_failure(error: Exception) -> str:
    response = getattr(error, "response", None)
    if status := getattr(response, "status_code", None):
        return f"huggingface.co answers {status}"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return "huggingface.co can't be reached"


def weight_files(folder: Path) -> list[Path]:
    """The files that should hold a model's weights: one, or the shards that its index names."""
    if (folder / WEIGHTS).is_file() or not (folder / INDEX).is_file():
        return [folder / WEIGHTS]
    return [folder / name for name in _shard_names(folder / INDEX)]


def read_json(file: Path) -> dict[str, Any]:
    try:
        return {**json.loads(file.read_bytes())}
    except PARSE_ERRORS as error:
        raise _damaged(file) from error


def _shard_names(index: Path) -> list[str]:
    """The files that an index names, which must be in its own folder."""
    try:
        names = sorted(set(read_json(index)["weight_map"].values()))
        if not names or any(Path(name).name != name for name in names):
            raise _damaged(index)
    except PARSE_ERRORS as error:
        raise _damaged(index) from error
    if not all(name.endswith(".safetensors") for name in names):
        return [WEIGHTS]  # pickles can run code, so a model in them counts as lacking its weights
    return names


def _lacking(folder: Path) -> str:
    """The name of the first file that a model's folder needs and doesn't have, if there is one."""
    files = folder / CONFIG, folder / TOKENIZER, *weight_files(folder)
    return next((file.name for file in files if not file.is_file()), "")


def _damaged(file: Path) -> Mistake:
    return Mistake(f"{file} is damaged.")


def _unsuitable(name: str, lacking: str) -> Mistake:
    return Mistake(f"{name} can't be used: it has no {lacking}.")
