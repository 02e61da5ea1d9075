"""The words that could have been written at many places of one text, for a picture of all of them.

Unlike `next_words`, which makes sure of the best few at one place, this follows every beginning that is likely enough.
The chances are the model's own, at a temperature of 1.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from galton.board.pegs import Floats
from galton.writing.drop import Place
from galton.writing.modes import MODES
from galton.writing.next_words import LONGEST, is_wide, word_characters
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.network.ops import softmax
from galton_model.network.tree import NO_PARENT, Nodes, Tree

type Grow = Callable[[Nodes, Nodes], tuple[Nodes, Floats]]  # parents and tokens, to new nodes and their next odds

NODES_AT_ONCE = 450  # more places to a pass make its matrix products quicker, and its attention slower
TOKEN_MODEL_COST = 3  # by which its effort is divided, since each character takes it far longer
NODES_PER_EFFORT = 3  # the room in the tree, for each place
FOLLOWED = 0.55  # divided by the effort, the least chance of a prefix that is followed
FINISHING = 1 / 4  # of that least chance: enough for a prefix's best next letter, so that words get finished
FAINTEST = 1 / 6  # of that least chance: enough to be listed
FIRST_LETTER_RANGE = 30  # a first letter is listed too if the likeliest is no more than this many times as likely


class Alternative(NamedTuple):
    letters: str  # from the place on
    chance: float
    whole: bool  # or only the beginning of words that were too unlikely to follow


def alternatives_at(writer: Writer, text: str, places: list[int], effort: int) -> Iterator[list[Alternative]]:
    """The alternatives at each of some indices of `text`, likeliest first.

    `effort` is about how many characters are read for each.
    """
    search = _by_places if writer.keeps_own_cache else _by_tree
    return search(writer, text, places, effort)


def _by_places(writer: Writer, text: str, places: list[int], effort: int) -> Iterator[list[Alternative]]:
    """Search through `probs_at`, for a model that keeps its own KV cache."""
    writer = writer.with_options(temperature=1, top_k=0, top_p=1, ban="", scales=())
    prompt = writer.start().prompt
    characters = writer.bins.characters
    nodes: list[Place] = []

    def grow(parents: Nodes, tokens: Nodes) -> tuple[Nodes, Floats]:
        new = [writer.after(nodes[parent], characters[token]) for parent, token in zip(parents, tokens, strict=True)]
        nodes.extend(new)
        return np.arange(len(nodes) - len(new), len(nodes)), writer.probs_at(new)

    for place in places:
        nodes[:] = [writer.continuing(prompt + text[:place])]
        yield from _search(characters, grow, np.arange(1), writer.probs_at(nodes), math.ceil(effort / TOKEN_MODEL_COST))


def _by_tree(writer: Writer, text: str, places: list[int], effort: int) -> Iterator[list[Alternative]]:
    """Search in a tree of keys and values, whose trunk is a window of the text that serves several places."""
    alphabet = writer.card.alphabet
    read = "\n" + writer.start().prompt + writer.readable(text)
    tokens = np.array([alphabet.token_of[character] for character in read])
    ends = np.array(places) + (len(read) - len(text))  # the same places, as indices of `read`
    at_once = max(1, NODES_AT_ONCE // effort)
    for first, window in _windows(writer.card, read, ends):
        trunk = tokens[first : window[-1]]
        tree = None
        if writer.options.mode == "gpt":
            tree = Tree(writer.predictor.transformer, len(trunk) + NODES_PER_EFFORT * effort * at_once)
        grow = _grower(writer, tree)
        _, probs = grow(np.arange(len(trunk)) + NO_PARENT, trunk)
        for group in np.array_split(window - first - 1, math.ceil(len(window) / at_once)):
            yield from _search(alphabet.characters, grow, group, probs[group], effort)
            if tree:
                tree.prune(len(trunk))


def _windows(card: Card, text: str, places: Nodes) -> Iterator[tuple[int, Nodes]]:
    """Split some places into runs that one context can hold, each with the index at which that context starts."""
    span = max(1, card.config.context - LONGEST // 2)  # which leaves room for a word
    while len(places):
        place = int(places[0])
        first = max(0, place - max(1, span // 2))
        line_end = -1
        if card.lines:  # each item of a list stands alone
            first = max(first, text.rfind("\n", 0, place))
            line_end = text.find("\n", place)
        reach = min(first + span, line_end if line_end >= 0 else len(text))
        count = max(1, int(np.count_nonzero(places <= reach)))
        yield first, places[:count]
        places = places[count:]


def _grower(writer: Writer, tree: Tree | None) -> Grow:
    def grow(parents: Nodes, tokens: Nodes) -> tuple[Nodes, Floats]:
        if tree:
            return tree.length + np.arange(len(tokens)), softmax(tree.grow(parents, tokens))
        latest = [writer.bins.characters[token] for token in tokens.tolist()]  # the other modes look no further back
        return parents, MODES[writer.options.mode].predict(writer.mode_inputs, latest)

    return grow


def _search(characters: str, grow: Grow, nodes: Nodes, chances: Floats, effort: int) -> list[list[Alternative]]:
    """Follow every likely beginning of a word, from several nodes at once, a letter at a time.

    `chances` has a row for each prefix, with the chance of that prefix and then each token.
    """
    begins_word, in_word = word_characters(characters)
    least = FOLLOWED / effort
    room = NODES_PER_EFFORT * effort * len(nodes)
    found: list[list[Alternative]] = [[] for _ in nodes]
    prefixes = [(place, "") for place in range(len(nodes))]
    for depth in range(LONGEST):
        if depth:
            endings = chances[:, ~in_word].sum(1).tolist()
            for (place, prefix), chance in zip(prefixes, endings, strict=True):
                if chance > least * FAINTEST / 2:
                    found[place].append(Alternative(prefix, chance, whole=True))
        chances = np.where(in_word if depth else begins_word, chances, 0)
        best = chances.max(1, keepdims=True)
        to_follow = np.where(chances == best, least * FINISHING, least)
        to_list = least * FAINTEST if depth else np.minimum(least * FAINTEST, best / FIRST_LETTER_RANGE)
        rows, tokens = np.nonzero(chances > to_list)

        longer: list[tuple[int, str]] = []
        followed = []
        for index, (row, token) in enumerate(zip(rows.tolist(), tokens.tolist(), strict=True)):
            place, prefix = prefixes[row]
            character = characters[token]
            chance = chances.item(row, token)
            ends_word = depth and is_wide(character)  # where there are no spaces, two characters count as a word
            if chance > to_follow.item(row, token) and len(longer) < room and not ends_word:
                longer.append((place, prefix + character))
                followed.append(index)
            else:
                found[place].append(Alternative(prefix + character, chance, whole=is_wide(character)))
        if not longer:
            break

        prefixes = longer
        room -= len(longer)
        rows, tokens = rows[followed], tokens[followed]
        nodes, probs = grow(nodes[rows], tokens)
        chances = chances[rows, tokens, None] * probs
    return [sorted(alternatives, key=lambda alternative: -alternative.chance) for alternatives in found]
