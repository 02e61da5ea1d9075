"""A causal language model of transformers, asked about many token sequences that share their beginnings.

The sequences form a tree, and the KV cache has a slot for each node. One forward pass takes any set of new nodes as a
single row, with a mask that lets each attend only to its ancestors. So alternatives cost one pass together, and going
back to an earlier text costs nothing.
"""

import multiprocessing
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from transformers import AutoModelForCausalLM, DynamicCache

from galton_model.errors import Mistake
from galton_model.network.ops import Floats32
from galton_model.tokens.config import SpecialIds

SLOTS = 2048  # of the KV cache, unless one pass needs more
MOST_THREADS = 4
_ROOT = -1


class _Row(NamedTuple):
    """A token that a pass reads."""

    id: int
    path: list[int]  # the slots of a sequence that it is in
    position: int  # in that sequence


class Network:
    """A loaded model and its KV cache."""

    def __init__(self, folder: Path, special: SpecialIds) -> None:
        if multiprocessing.parent_process():  # it works beside a window, which needs a core to itself
            torch.set_num_threads(min(MOST_THREADS, max(1, (os.cpu_count() or 1) // 2)))
        # Weights that were read on other threads stay in those threads' heaps when they are replaced: twice the memory.
        os.environ.setdefault("HF_DEACTIVATE_ASYNC_LOAD", "1")
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.model, loading = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            local_files_only=True,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # they are refused below, in plainer words
        )
        if loading["mismatched_keys"]:
            raise Mistake("its weights don't fit its config.json")
        if loading["missing_keys"]:
            raise Mistake("it lacks some of the weights of a model that writes")
        config = self.model.config.get_text_config()
        limits = (getattr(config, name, None) for name in ("max_position_embeddings", "sliding_window", "window_size"))
        self.context: int = min(filter(None, limits), default=SLOTS)
        self.start_id = special.start
        self.end_ids = special.ends
        self._slots: dict[tuple[int, int], int] = {}  # by the parent's slot and the token's id
        self._cache = _SlotCache()
        self._check()

    def forget(self) -> None:
        """Empty the KV cache, as it must be once any weights have changed."""
        self._slots = {}

    @torch.inference_mode()
    def logits(self, sequences: Sequence[Sequence[int]]) -> Floats32:
        """The logits for the token after each sequence of ids, from one pass."""
        self._make_room(sequences)
        free = iter(sorted(set(range(self._cache.size)) - set(self._slots.values())))
        added: dict[tuple[int, int], int] = {}
        rows: dict[int, _Row] = {}  # by slot
        paths = []
        for ids in sequences:
            path = self._path(ids)[: len(ids) - 1]  # logits aren't kept, so the last token is always read
            for position in range(len(path), len(ids)):
                parent = path[-1] if path else _ROOT
                key = parent, ids[position]
                slot = self._slots.get(key, added.get(key))
                if slot is None:
                    slot = next(free)
                    added[key] = slot
                path.append(slot)
                rows[slot] = _Row(ids[position], path, position)
            paths.append(path)
        logits = self._forward(rows, paths)
        self._slots |= added  # only now, so that an interrupted pass leaves no slot half filled
        return logits

    def _forward(self, rows: dict[int, _Row], paths: list[list[int]]) -> Floats32:
        """Read each row into its slot, and give the logits at the end of each path."""
        visible = torch.zeros(len(rows), self._cache.size, dtype=torch.bool)
        for index, row in enumerate(rows.values()):
            visible.numpy()[index, row.path[: row.position + 1]] = True
        self._cache.written = torch.tensor(list(rows))
        self._cache.read = torch.tensor(sorted({slot for path in paths for slot in path}))
        index_of = {slot: index for index, slot in enumerate(rows)}
        logits: Floats32 = self.model(
            input_ids=torch.tensor([[row.id for row in rows.values()]]),
            position_ids=torch.tensor([[row.position for row in rows.values()]]),
            attention_mask=torch.where(visible[:, self._cache.read], 0.0, -torch.inf)[None, None],
            cache=self._cache,
            use_cache=True,
            logits_to_keep=torch.tensor([index_of[path[-1]] for path in paths]),
        ).logits.numpy()[0]
        return logits

    def _path(self, ids: Sequence[int]) -> list[int]:
        """The slots of as many of the first tokens as are cached."""
        path = []
        slot = _ROOT
        for id in ids:
            slot = self._slots.get((slot, id), _ROOT)
            if slot == _ROOT:
                break
            path.append(slot)
        return path

    def _make_room(self, sequences: Sequence[Sequence[int]]) -> None:
        """Free enough slots for these sequences. A full cache keeps only what they read."""
        nodes: dict[tuple[int, int], int] = {}
        for ids in sequences:
            node = _ROOT
            for id in ids:
                node = nodes.setdefault((node, id), len(nodes))
        kept = {slot for ids in sequences for slot in self._path(ids)}
        if len(self._slots) + len(nodes) - len(kept) > self._cache.size:
            self._slots = {key: slot for key, slot in self._slots.items() if slot in kept}
        if len(nodes) > self._cache.size:
            self._slots = {}
            self._cache = _SlotCache(2 * len(nodes))

    @torch.inference_mode()
    def _check(self) -> None:
        """Refuse an architecture that ignores the mask or the positions, or keeps more than keys and values."""
        first = [self.start_id, 40, 41]  # any ids would do
        second = [self.start_id, 42, 43, 44]
        self.logits([first, second[:2]])
        expected = self.model(input_ids=torch.tensor([second]), use_cache=False).logits[0, -1]
        found = torch.from_numpy(self.logits([first, second])[1])
        if not torch.allclose(found, expected, rtol=1e-3, atol=1e-3):
            raise Mistake("it isn't a plain causal transformer")


class _SlotCache(DynamicCache):  # type: ignore[misc]
    """A KV cache of numbered slots. Each layer hands it the new keys and values, and gets back all that it may read."""

    def __init__(self, size: int = 0) -> None:
        super().__init__()
        self.size = size or SLOTS
        self.written = self.read = torch.tensor([0])  # slots
        self._stores: dict[int, list[torch.Tensor]] = {}

    def update(self, keys: torch.Tensor, values: torch.Tensor, layer: int, *_: Any, **__: Any) -> Any:
        if layer not in self._stores:  # (1, heads, slots, head width)
            self._stores[layer] = [new.new_empty(1, new.shape[1], self.size, new.shape[3]) for new in (keys, values)]
        pairs = zip(self._stores[layer], (keys, values), strict=True)
        return tuple(store.index_copy_(2, self.written, new).index_select(2, self.read) for store, new in pairs)
