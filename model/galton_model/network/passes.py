"""What a caller can hand to a forward pass: a cache to read on from, and a trace to look inside."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from galton_model.network.ops import Array, Floats32


@dataclass
class Cache:
    """The KV cache: what earlier passes worked out, so that the next need read only one more token. numpy only."""

    context: int
    length: int = 0  # tokens read so far
    _buffers: dict[int, Floats32] = field(default_factory=dict)  # by the id of the weights that made their contents
    _latest: dict[int, Array] = field(default_factory=dict)

    def extend(self, owner: object, keys: Floats32, values: Floats32) -> tuple[Floats32, Floats32]:
        """Add keys and values, each (n, t, d), and return all of them so far."""
        rows, count, width = keys.shape
        if not self.length:
            self._buffers[id(owner)] = np.empty((2, rows, self.context, width), np.float32)
        buffer, end = self._buffers[id(owner)], self.length + count
        buffer[0, :, self.length : end], buffer[1, :, self.length : end] = keys, values
        return buffer[0, :, :end], buffer[1, :, :end]

    def swap(self, owner: object, latest: Array) -> Array | None:
        """Keep something about the latest tokens, and return what the previous pass kept."""
        before, self._latest[id(owner)] = self._latest.get(id(owner)), latest
        return before


@dataclass
class Trace:
    """The activations of a pass by name, with one entry for each block. It can also switch heads off."""

    ablated: frozenset[tuple[int, int]] = frozenset()  # (layer, head)
    activations: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))

    def record(self, **activations: Array) -> None:
        for name, activation in activations.items():
            self.activations[name].append(activation)
