"""Many continuations of one text at once. Each token is a node that attends to its ancestors, so none is read twice."""

import numpy as np
from numpy.typing import NDArray

from galton_model.network.ops import Array, Floats32
from galton_model.network.passes import Cache
from galton_model.network.transformer import Pass, Transformer, block, embed, unembed
from galton_model.text.pieces import PADDING

Nodes = NDArray[np.int64]
NO_PARENT = -1  # which indexes the spare last row of each array


class Tree(Cache):
    """A KV cache with room for so many nodes, which are numbered as they are added."""

    def __init__(self, net: Transformer, room: int) -> None:
        super().__init__(room)
        self._net, self._parents = net, np.empty(0, np.int64)
        self._depths = np.full(room + 1, -1)
        self._trigrams = np.full((room + 1, 3), PADDING)
        self._mask = np.full((room + 1, room), -np.inf, np.float32)
        self._inputs: dict[int, Floats32] = {}

    def grow(self, parents: Nodes, tokens: Nodes) -> Floats32:
        """Add a node under each parent, and give the logits after it. A parent may be earlier in the same call."""
        net, config, new = self._net, self._net.config, slice(self.length, self.length + len(tokens))
        nodes = np.arange(new.start, new.stop)
        for step in np.arange(len(nodes))[:, None] if parents.max() >= new.start else [slice(None)]:
            node, parent = nodes[step], parents[step]
            self._depths[node], self._mask[node] = self._depths[parent] + 1, self._mask[parent]
            self._trigrams[node, :2], self._trigrams[node, 2] = self._trigrams[parent, 1:], tokens[step]
            self._mask[node, node] = 0
        self._parents, places = parents, self._depths[new].clip(max=config.context - 1)
        run = Pass(config, net.ops, None, None, lambda x: x, self._mask[new, : new.stop])
        x = embed(net.weights.embedding, self._trigrams[new], run)[None, :, -1]
        if config.positions == "rotary":
            run.rope = net.cos[places], net.sin[places]
        else:
            x = x + (net.weights.positions.places if config.positions == "learned" else net.sinusoids)[places]
        run.cache = self
        for layer in range(config.layers):
            x = block(net.weights.blocks[layer], x, run)
        self.length = new.stop
        logits: Floats32 = unembed(net, net.ops.norm(x))[0]
        return logits

    def preceding(self, owner: object, x: Array) -> Array:
        if id(owner) not in self._inputs:
            self._inputs[id(owner)] = np.zeros((self.context + 1, x.shape[-1]), np.float32)
        inputs = self._inputs[id(owner)]
        inputs[self.length : self.length + x.shape[1]] = x[0]
        return inputs[None, self._parents]

    def prune(self, length: int) -> None:
        """Keep only the first so many nodes."""
        self.length = length
