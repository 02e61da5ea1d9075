"""The words that could have been written at many places of one text, for a picture of all of them.

Unlike `next_words`, which makes sure of the best few at one place, this follows every beginning that is likely enough.
The chances are the model's own, at a temperature of 1.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from galton.board.pegs import Floats
from galton.writing.drop import Place
from galton.writing.modes import MODES
from galton.writing.next_words import LONGEST, is_wide, kinds
from galton.writing.writer import Writer
from galton_model.network.ops import softmax
from galton_model.network.tree import NO_PARENT, Nodes, Tree

Grow = Callable[[Nodes, Nodes], tuple[Nodes, Floats]]  # parents and tokens, to the new nodes and what may follow each

NODES_AT_ONCE = 450  # more places to a pass make its matrix products quicker, and its attention slower
TOKEN_MODEL_COST = 3  # by which its effort is divided, since each character takes it far longer
FINISHING, FAINTEST = 1 / 4, 1 / 6  # shares of the least chance: for a prefix's best next letter; for being listed


class Alternative(NamedTuple):
    letters: str  # from the place on
    chance: float
    whole: bool  # or only the beginning of words that were too unlikely to follow


def alternatives_at(writer: Writer, text: str, places: list[int], effort: int) -> Iterator[list[Alternative]]:
    """For each index of `text`, in order, likeliest first. `effort` is about how many characters are read for each."""
    search = _by_places if writer.keeps_own_cache else _by_tree
    return search(writer, text, places, effort)


def _by_places(writer: Writer, text: str, places: list[int], effort: int) -> Iterator[list[Alternative]]:
    """A token model keeps its own KV cache, so the search goes through `probs_at`."""
    writer = writer.with_options(temperature=1, top_k=0, top_p=1, ban="", scales=())
    prompt, characters, nodes = writer.start().prompt, writer.bins.characters, list[Place]()

    def grow(parents: Nodes, tokens: Nodes) -> tuple[Nodes, Floats]:
        new = [writer.after(nodes[parent], characters[token]) for parent, token in zip(parents, tokens, strict=True)]
        nodes.extend(new)
        return np.arange(len(nodes) - len(new), len(nodes)), writer.probs_at(new)

    for place in places:
        nodes[:] = [writer.continuing(prompt + text[:place])]
        yield from _search(characters, grow, np.arange(1), writer.probs_at(nodes), -(-effort // TOKEN_MODEL_COST))


def _by_tree(writer: Writer, text: str, places: list[int], effort: int) -> Iterator[list[Alternative]]:
    alphabet, context = writer.card.alphabet, writer.card.config.context
    read = "\n" + writer.start().prompt + writer.readable(text)
    tokens, ahead = np.array([alphabet.token_of[character] for character in read]), len(read) - len(text)
    span, at_once, ends = max(1, context - LONGEST // 2), max(1, NODES_AT_ONCE // effort), np.array(places) + ahead
    while len(ends):
        first = max(0, int(ends[0]) - max(1, span // 2), read.rfind("\n", 0, ends[0]) * writer.card.lines)
        last = read.find("\n", ends[0]) if writer.card.lines else -1
        reach = min(first + span, last if last >= 0 else len(read))
        count = max(1, int(np.count_nonzero(ends <= reach)))
        window, ends = ends[:count], ends[count:]
        trunk = tokens[first : window[-1]]
        tree = (
            Tree(writer.predictor.transformer, len(trunk) + 3 * effort * at_once)
            if writer.options.mode == "gpt"
            else None
        )
        grow = _grower(writer, tree)
        _, probs = grow(np.arange(len(trunk)) + NO_PARENT, trunk)
        for group in np.array_split(window - first - 1, -(-count // at_once)):
            yield from _search(alphabet.characters, grow, group, probs[group], effort)
            if tree:
                tree.prune(len(trunk))


def _grower(writer: Writer, tree: Tree | None) -> Grow:
    def grow(parents: Nodes, tokens: Nodes) -> tuple[Nodes, Floats]:
        if tree:
            return tree.length + np.arange(len(tokens)), softmax(tree.grow(parents, tokens))
        latest = [writer.bins.characters[token] for token in tokens.tolist()]  # the other modes look no further back
        return parents, MODES[writer.options.mode].predict(writer.mode_inputs, latest)

    return grow


def _search(characters: str, grow: Grow, nodes: Nodes, chances: Floats, effort: int) -> list[list[Alternative]]:
    """From several nodes at once. `chances` are those of each prefix and then each token."""
    (letters, in_word), least, room = kinds(characters), 0.55 / effort, 3 * effort * len(nodes)
    found: list[list[Alternative]] = [[] for _ in nodes]
    prefixes = [(place, "") for place in range(len(nodes))]
    for depth in range(LONGEST):
        if depth:
            for (place, prefix), chance in zip(prefixes, chances[:, ~in_word].sum(1).tolist(), strict=True):
                if chance > least * FAINTEST / 2:
                    found[place].append(Alternative(prefix, chance, True))
        chances = chances * (in_word if depth else letters)
        bars = np.where(chances == chances.max(1, keepdims=True), least * FINISHING, least)
        listed = least * FAINTEST if depth else np.minimum(least * FAINTEST, chances.max(1, keepdims=True) / 30)
        rows, tokens = np.nonzero(chances > listed)
        longer: list[tuple[int, str]] = []
        followed = []
        for index, (row, token) in enumerate(zip(rows.tolist(), tokens.tolist(), strict=True)):
            (place, prefix), character, chance = prefixes[row], characters[token], chances.item(row, token)
            if chance > bars.item(row, token) and len(longer) < room and not (depth and is_wide(character)):
                longer.append((place, prefix + character))
                followed.append(index)
            else:  # where there are no spaces to end a word, two characters count as one
                found[place].append(Alternative(prefix + character, chance, is_wide(character)))
        if not longer:
            break
        rows, tokens, prefixes, room = rows[followed], tokens[followed], longer, room - len(longer)
        nodes, probs = grow(nodes[rows], tokens)
        chances = chances[rows, tokens, None] * probs
    return [sorted(alternatives, key=lambda alternative: -alternative.chance) for alternatives in found]
