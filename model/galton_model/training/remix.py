"""New passages made from a short text, so that a model meets its words often and its long runs seldom.

A passage is a walk through the text. At the end of a sentence or a line it goes on with any other, and at a word that
also stands elsewhere it may go on from there. Only training reads these passages: held-out text is never remixed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from galton_model.text.alphabet import Alphabet, Tokens
from galton_model.text.pieces import Indices, Pieces
from galton_model.text.punctuation import CLOSERS, STOPS, UNSPACED_STOPS
from galton_model.training.holdout import in_blocks

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Thai to Chinese: no spaces to cut at
_WORD = re.compile(rf"(?:[{_UNSPACED}][^\w\s]*|[^\s{_UNSPACED}]+)\s*")  # with the marks and the space that follow it
_NOT_ABBREVIATED = r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])"
_SENTENCE_END = re.compile(rf"{_NOT_ABBREVIATED}[{STOPS}{UNSPACED_STOPS}]+([{CLOSERS}]*)(\s*)\Z")
FEWEST_CHOICES = 4  # a rarer kind of break, such as the one before a signature, would only lead back to itself
TRIES = 8  # at drawing a place that a passage hasn't been to
WRAPPED = 50  # a line at least this long was only wrapped, if the next begins in lower case


class Remix:
    """A text's words, and the places that a passage may go on from after each."""

    def __init__(self, tokens: Tokens, held_out: Indices, alphabet: Alphabet) -> None:
        """Index a text for remixing, without any word that touches a block that starts at one of `held_out`."""
        self.alphabet = alphabet
        text = alphabet.decode(tokens)
        hidden = in_blocks(tokens, held_out)
        found = [word for word in _WORD.finditer(text) if not hidden[word.start() : word.end()].any()]
        self.words = [word[0] for word in found]
        self.breaks = [_break_after(word, text) for word in found]
        self.keys = [end or _key(word, text) for word, end in zip(found, self.breaks, strict=True)]
        # For each key, the words that follow it in the text.
        self.following: dict[str, list[int]] = defaultdict(list)
        self.cut_short = [True] * len(found)  # what follows it is held out
        for index in range(1, len(found)):
            if found[index].start() == found[index - 1].end():
                self.following[self.keys[index - 1]].append(index)
                self.cut_short[index - 1] = False
        self.openings = self._find_openings()

    def _find_openings(self) -> list[int]:
        """The words that a passage may begin with. Verse and chat begin only with a line."""
        lines = [0]
        sentences = []
        for key in dict.fromkeys(self.breaks):
            if "\n" in key:
                lines += self.following[key]
            elif key:
                sentences += self.following[key]
        return lines + sentences if len(sentences) > len(lines) else lines

    def batches(self, context: int, tokens: int, splicing: float, random: np.random.Generator) -> Iterator[Pieces]:
        """Yield batches without end. Every piece opens as writing does: with a newline, and nothing before it."""
        while True:
            passages = [self.passage(context, splicing, random) for _ in range(max(1, tokens // context))]
            starts = np.arange(len(passages), dtype=np.int32) * (context + 1)
            yield Pieces.between(self.alphabet.encode("\n".join(passages)), starts, starts + context)

    def passage(self, length: int, splicing: float, random: np.random.Generator) -> str:
        """Make a passage. After a word, `splicing` is the chance of going on from another place at which it stands.

        It avoids the places where it has been, since a model that can copy would learn from them to repeat itself.
        """
        text = ""
        index = len(self.words)  # as at the end of the text, so that it draws an opening
        visited: set[int] = set()

        def one_of(places: list[int]) -> int:
            draws: list[int] = [places[at] for at in random.integers(len(places), size=TRIES)]
            return next((place for place in draws if place not in visited), draws[0])

        while len(text) < length:
            if index == len(self.words):
                index = one_of(self.openings)
            text += self.words[index]
            visited.add(index)
            places = self.following[self.keys[index]]
            if self.breaks[index]:
                jumps = len(places) >= FEWEST_CHOICES
            else:
                blocked = self.cut_short[index] or index + 1 in visited
                jumps = bool(places) and (blocked or random.random() < splicing)
            index = one_of(places) if jumps else index + 1
        return text[:length]


def _break_after(word: re.Match[str], text: str) -> str:
    """What kind of end of a sentence or a line follows a word, if any. Ends of one kind can stand for each other."""
    space = word[0].removeprefix(word[0].rstrip())
    goes_on = text[word.end() : word.end() + 1].islower()
    if "\n" in space:
        wrapped = goes_on and "\n" not in text[max(0, word.start() - WRAPPED) : word.start()]
        return "" if wrapped else space
    end = _SENTENCE_END.search(word[0])
    if goes_on or not end:
        return ""
    closers = end[1]
    return f"\0{closers}{space}"  # no word has a \0, so no word has this key


def _key(word: re.Match[str], text: str) -> str:
    """What another place must share with a word, to be spliced to it.

    Without spaces, one character says too little of where the sentence is, so it takes the one before it too.
    """
    if len(word[0]) == 1:
        return text[word.start() - 1 : word.end()]
    return word[0]
