"""Many continuations of one text at once. Each token is a node that attends to its ancestors, so none is read twice."""

import numpy as np
from numpy.typing import NDArray

from galton_model.network.ops import Array, Floats32
from galton_model.network.passes import Cache
from galton_model.network.transformer import Pass, Transformer, add_positions, block, embed, unembed
from galton_model.text.pieces import PADDING

type Nodes = NDArray[np.int64]
NO_PARENT = -1  # which indexes the spare last row of each array


class Tree(Cache):
    """A KV cache with room for so many nodes, which are numbered as they are added."""

    def __init__(self, net: Transformer, room: int) -> None:
        super().__init__(room)
        self._net = net
        self._parents = np.empty(0, np.int64)  # of the nodes that are being added
        self._depths = np.full(room + 1, -1)
        self._trigrams = np.full((room + 1, 3), PADDING)
        self._mask = np.full((room + 1, room), -np.inf, np.float32)
        self._inputs: dict[int, Floats32] = {}  # each node's input to each token shift

    def grow(self, parents: Nodes, tokens: Nodes) -> Floats32:
        """Add a node under each parent, and give the logits after it. A parent may be earlier in the same call."""
        net = self._net
        new = slice(self.length, self.length + len(tokens))
        self._link(np.arange(new.start, new.stop), parents, tokens)
        places = self._depths[new].clip(max=net.config.context - 1)

        # Each node is embedded as the last of its own trigram, so that needs no cache.
        run = Pass(net.config, net.ops, mask=self._mask[new, : new.stop])
        x = embed(net.weights.embedding, self._trigrams[new], run)[None, :, -1]  # (1, nodes, w)
        x = add_positions(net, net.weights, x, places, run)
        run.cache = self
        for block_weights in net.weights.blocks:
            x = block(block_weights, x, run)
        self.length = new.stop
        logits: Floats32 = unembed(net, net.ops.norm(x))[0]  # (nodes, v)
        return logits

    def _link(self, nodes: Nodes, parents: Nodes, tokens: Nodes) -> None:
        """Work out each new node's depth, trigram and mask from its parent's."""
        self._parents = parents
        has_new_parent = parents.max() >= nodes[0]
        groups = [slice(index, index + 1) for index in range(len(nodes))] if has_new_parent else [slice(None)]
        for group in groups:
            node = nodes[group]
            parent = parents[group]
            self._depths[node] = self._depths[parent] + 1
            self._trigrams[node, :2] = self._trigrams[parent, 1:]
            self._trigrams[node, 2] = tokens[group]
            self._mask[node] = self._mask[parent]
            self._mask[node, node] = 0

    def preceding(self, owner: object, x: Array) -> Array:
        """The vector of each new node's parent."""
        if id(owner) not in self._inputs:
            self._inputs[id(owner)] = np.zeros((self.context + 1, x.shape[-1]), np.float32)
        inputs = self._inputs[id(owner)]
        inputs[self.length : self.length + x.shape[1]] = x[0]
        return inputs[None, self._parents]

    def prune(self, length: int) -> None:
        """Keep only the first so many nodes."""
        self.length = length
