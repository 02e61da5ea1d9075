"""What a model's files say about it: whether Galton can run it, and which tokens start and end a text.

The files are read as written. transformers fills a missing id with its architecture's default, which in another
vocabulary is an ordinary token or none at all.
"""

import math
import os
from pathlib import Path
from typing import Any, NamedTuple

import transformers
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from galton_model.errors import Mistake
from galton_model.tokens import hub

END_TOKENS = ("<|endoftext|>", "<|end_of_text|>", "</s>", "<eos>")  # the usual names, for a model that declares none
BYTES_PER_WEIGHT = 4  # it runs in float32


class SpecialIds(NamedTuple):
    start: int
    ends: list[int]  # may be empty


def require_runnable(folder: Path) -> None:
    """Refuse a model that can't run here, before its weights are loaded."""
    config = hub.read_json(folder / hub.CONFIG)
    kind = config.get("model_type")
    if kind not in transformers.CONFIG_MAPPING:
        if "auto_map" in config:
            raise Mistake("it needs code of its own, which Galton never runs")
        if not kind:
            raise Mistake(f"its {hub.CONFIG} has no model_type")
        raise Mistake(f"transformers {transformers.__version__} doesn't know {kind} models")
    if transformers.CONFIG_MAPPING[kind] not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise Mistake(f"it is a {kind} model, and Galton needs one that continues a text, as GPT-2 does")
    if config.get("quantization_config"):
        raise Mistake("its weights are quantised, and Galton needs the original ones")
    needed = BYTES_PER_WEIGHT * sum(map(_count_weights, hub.weight_files(folder)))
    if needed > physical_memory():
        raise Mistake(f"it needs {needed / 1e9:,.1f} GB of memory, which is more than this computer has")


def physical_memory() -> float:
    """The computer's memory in bytes. Windows doesn't say, but it refuses an allocation where Linux kills."""
    if not hasattr(os, "sysconf"):
        return math.inf
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def special_ids(folder: Path, tokenizer: Tokenizer) -> SpecialIds:
    """Find the tokens that start and end a text. With neither, a text starts after a newline and never ends."""
    config = hub.read_json(folder / hub.CONFIG)
    configs = [config, config.get("text_config") or {}]
    if (folder / hub.GENERATION_CONFIG).is_file():
        configs.append(hub.read_json(folder / hub.GENERATION_CONFIG))
    known = set(tokenizer.get_vocab().values())
    named = [id for id in map(tokenizer.token_to_id, END_TOKENS) if id is not None]
    ends = _declared_ids(configs, "eos_token_id", known) or named[:1]
    newline = tokenizer.encode("\n", add_special_tokens=False).ids
    starts = _declared_ids(configs, "bos_token_id", known) or ends or newline
    return SpecialIds(starts[0], ends)


def _declared_ids(configs: list[dict[str, Any]], key: str, known: set[int]) -> list[int]:
    """The ids under `key` in the first config that has any. A config may give one, a list, null or nonsense."""
    for config in configs:
        value = config.get(key)
        declared = value if isinstance(value, list) else [value]
        ids = [id for id in dict.fromkeys(declared) if id in known]
        if ids:
            return ids
    return []


def _count_weights(file: Path) -> int:
    try:
        with safe_open(file, "numpy") as weights:
            return sum(math.prod(weights.get_slice(name).get_shape()) for name in weights.keys())  # noqa: SIM118
    except SafetensorError as error:
        raise Mistake(f"{file.name} is damaged or cut short") from error
