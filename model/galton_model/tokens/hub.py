"""Finding a token model's folder. Only `download` uses the network."""

import json
import logging
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from galton_model.errors import PARSE_ERRORS, Mistake

PREFIX = "hf:"
CONFIG = "config.json"
GENERATION_CONFIG = "generation_config.json"  # optional
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
INDEX = "model.safetensors.index.json"  # in place of WEIGHTS, it names the shards that hold them
_REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)

Report = Callable[[int, int], None]  # bytes so far, and in all


def is_token_model(address: str | Path) -> bool:
    """Whether it has the prefix, or is a model's folder. Many a folder of texts has a config.json, so that won't do."""
    if str(address).startswith(PREFIX):
        return True
    has_model_file = any(Path(address, name).is_file() for name in (TOKENIZER, WEIGHTS, INDEX))
    return has_model_file and Path(address, CONFIG).is_file()


def _require_extra() -> None:
    if not find_spec("transformers"):
        raise Mistake('A token model needs transformers. In a clone of Galton, run: pip install ".[llm]"')


def local_folder(address: str) -> Path | None:
    """A folder as it was named, or a whole copy in Hugging Face's cache. None means that it needs downloading."""
    _require_extra()
    name = address.removeprefix(PREFIX)
    if name and (folder := Path(name).expanduser()).is_dir():
        if lacking := _lacking(folder):
            raise _unsuitable(name, lacking)
        return folder.absolute()
    if not _REPOSITORY.fullmatch(name) or re.search(r"--|\.\.|[.-](/|$)", name):
        raise Mistake(f"{address} is neither a folder nor a name such as {PREFIX}HuggingFaceTB/SmolLM2-135M.")
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, CONFIG)
    return Path(config).parent if isinstance(config, str) and not _lacking(Path(config).parent) else None


def download(address: str, report: Report) -> Path:
    """Fetch its configs, tokenizer and safetensors, and nothing else. The size is reported before any weights come."""
    import huggingface_hub as hub
    from huggingface_hub import errors
    from huggingface_hub.utils import tqdm

    name = address.removeprefix(PREFIX)
    done = 0
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)

    class Silent(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})
            self.update(options.get("initial") or 0)

        def update_transfer(self, n: int) -> None:
            """Without this method, a Xet download would count its bytes twice, in a second bar."""

        def set_transfer_postfix_str(self, *_: object, **__: object) -> None:
            pass

    class Progress(Silent):
        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)
            report(min(done, total), total)

    try:
        files = [file.rfilename for file in hub.model_info(name, timeout=30).siblings or []]
        weights = [WEIGHTS]
        if WEIGHTS not in files and INDEX in files:
            weights = _shard_names(Path(hub.hf_hub_download(name, INDEX, tqdm_class=Silent)))
        optional = [GENERATION_CONFIG] if GENERATION_CONFIG in files else []
        wanted = [CONFIG, *optional, TOKENIZER, *weights]
        if lacking := next((file for file in wanted if file not in files), ""):
            raise _unsuitable(name, lacking)
        plans = [hub.hf_hub_download(name, file, dry_run=True) for file in wanted]  # a mirror's listing has no sizes
        total = sum(plan.file_size or 0 for plan in plans if plan.will_download)
        report(0, total)
        paths = [hub.hf_hub_download(name, file, tqdm_class=Progress) for file in wanted]
    except errors.GatedRepoError as error:
        raise Mistake(f"{name} is gated. Accept its terms on huggingface.co, and run: hf auth login") from error
    except errors.RepositoryNotFoundError as error:
        raise Mistake(f"There is no folder called {name}, and no such model on huggingface.co.") from error
    except Mistake:
        raise
    except Exception as error:  # the HTTP library's own, and which library that is depends on the version
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "huggingface.co can't be reached"
        status = getattr(getattr(error, "response", None), "status_code", None)
        raise Mistake(f"Can't download {name}: {f'huggingface.co answers {status}' if status else cause}.") from error
    return Path(paths[0]).parent


def weight_files(folder: Path) -> list[Path]:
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
    files = folder / CONFIG, folder / TOKENIZER, *weight_files(folder)
    return next((file.name for file in files if not file.is_file()), "")


def _damaged(file: Path) -> Mistake:
    return Mistake(f"{file} is damaged.")


def _unsuitable(name: str, lacking: str) -> Mistake:
    return Mistake(f"{name} can't be used: it has no {lacking}.")
