"""Finding a token model's folder. Only `download` uses the network."""

import fnmatch
import json
import logging
import re
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from galton_model.errors import PARSE_ERRORS, Mistake

PREFIX = "hf:"
CONFIG, TOKENIZER, WEIGHTS, INDEX = "config.json", "tokenizer.json", "model.safetensors", "model.safetensors.index.json"
SHARDS = "model-*-of-*.safetensors"
_REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)

Report = Callable[[int, int], None]  # bytes so far, and in all


def is_token_model(address: str | Path) -> bool:
    """Without the prefix, a folder must have both files: many a folder of texts has a config.json."""
    return str(address).startswith(PREFIX) or all(Path(address, name).is_file() for name in (CONFIG, TOKENIZER))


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
    """Its config, tokenizer and safetensors, and nothing else. The size is reported before the first byte."""
    import huggingface_hub as hub
    from huggingface_hub import errors
    from huggingface_hub.utils import tqdm

    name, done = address.removeprefix(PREFIX), 0
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})
            self.update(options.get("initial"))

        def update(self, n: float | None = 1) -> None:
            nonlocal done
            done += int(n or 0)
            report(min(done, total), total)

        def update_transfer(self, n: int) -> None:
            """Without this method, a Xet download would count its bytes twice, in a second bar."""

        def set_transfer_postfix_str(self, *_: object, **__: object) -> None:
            pass

    try:
        files = [file.rfilename for file in hub.model_info(name, timeout=30).siblings or []]
        sharded = WEIGHTS not in files and INDEX in files
        wanted = [CONFIG, TOKENIZER, *([INDEX, *fnmatch.filter(files, SHARDS)] if sharded else [WEIGHTS])]
        if lacking := next((file for file in wanted if file not in files), ""):
            raise _unsuitable(name, lacking)
        plans = [hub.hf_hub_download(name, file, dry_run=True) for file in wanted]  # a mirror's listing has no sizes
        report(0, total := sum(plan.file_size or 0 for plan in plans if plan.will_download))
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
    try:
        return [folder / name for name in sorted({*json.loads((folder / INDEX).read_bytes())["weight_map"].values()})]
    except PARSE_ERRORS as error:
        raise Mistake(f"{folder / INDEX} is damaged.") from error


def _lacking(folder: Path) -> str:
    files = folder / CONFIG, folder / TOKENIZER, *weight_files(folder)
    if any(file.suffix != ".safetensors" for file in files[2:]):  # an index can name pickles, which can run code
        return WEIGHTS
    return next((file.name for file in files if not file.is_file()), "")


def _unsuitable(name: str, lacking: str) -> Mistake:
    return Mistake(f"{name} can't be used: it has no {lacking}.")
