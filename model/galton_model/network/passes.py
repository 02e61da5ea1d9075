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
    _earlier: dict[int, dict[int, Array]] = field(default_factory=dict)  # `_latest` as it was at each length

    def extend(self, owner: object, keys: Floats32, values: Floats32) -> tuple[Floats32, Floats32]:
        """Add keys and values, each (n, t, d), and return all of them so far."""
        rows, count, width = keys.shape
        if not self.length:
            self._buffers[id(owner)] = np.empty((2, rows, self.context, width), np.float32)
        buffer = self._buffers[id(owner)]
        end = self.length + count
        buffer[0, :, self.length : end] = keys
        buffer[1, :, self.length : end] = values
        return buffer[0, :, :end], buffer[1, :, :end]

    def swap(self, owner: object, latest: Array) -> Array | None:
        """Keep something about the latest tokens, and return what the previous pass kept."""
        before = self._latest.get(id(owner))
        self._latest[id(owner)] = latest
        return before

    def preceding(self, owner: object, x: Array) -> Array | None:
        """The vector of the token before each of `x`, (b, t, w), unless that is the one before it in `x`."""
        return self.swap(owner, x[:, -1:])

    def advance(self, length: int) -> None:
        """Note that a pass has ended, with so many tokens read in all."""
        self.length = length
        self._earlier[length] = self._latest.copy()

    def rewind(self, length: int) -> bool:
        """Forget the tokens after so many, if a pass ended there. Return whether one did."""
        if length > self.length or length not in self._earlier:
            return False
        self.length = length
        self._latest = self._earlier[length].copy()
        return True

    def branch(self, parents: list[int], batch: int, shared: int) -> None:
        """Make each new text go on from one of the `batch` so far. All of them begin with the same `shared` tokens."""
        for owner, buffer in self._buffers.items():
            old = buffer.reshape(2, batch, -1, *buffer.shape[2:])  # (keys and values, b, h, context, d)
            unshared = old[:, parents, :, shared : self.length]  # a copy, so the buffer can be written over
            if len(parents) > batch:
                new = np.empty((2, len(parents), *old.shape[2:]), np.float32)
                new[:, :, :, :shared] = old[:, :1, :, :shared]
            else:
                new = old[:, : len(parents)]
            new[:, :, :, shared : self.length] = unshared
            self._buffers[owner] = new.reshape(2, -1, *buffer.shape[2:])
        self._latest = {owner: latest[parents] for owner, latest in self._latest.items()}
        self._earlier = {}


@dataclass
class Trace:
    """The activations of a pass by name, with one entry for each block."""

    activations: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))

    def record(self, **activations: Array) -> None:
        for name, activation in activations.items():
            self.activations[name].append(activation)
