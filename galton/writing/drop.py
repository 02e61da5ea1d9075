"""The one value that flows from the writer to the terminal, the window and the pictures."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from galton.board.pegs import Floats, peg_number
from galton_model.tokens.context import Branch, TokenContext


@dataclass(frozen=True, eq=False)
class Spelling:
    """How much is spelt of a word that had no bin, and how the odds must change to leave out those that had one."""

    written: str = ""
    factors: dict[int, float] = field(default_factory=dict)  # for the chances of some tokens
    ending: float = 1.0  # the factor for all that would end the word here
    onward: dict[tuple[int, TokenContext], tuple[float, Spelling]] = field(default_factory=dict)  # each with a factor


class WordBins(Protocol):
    """What the bins stand for, when a ball chooses a word."""

    @property
    def labels(self) -> tuple[str, ...]: ...

    @property
    def scales(self) -> tuple[float, ...]:
        """The factor by which the user has changed each bin's odds."""


class Place(NamedTuple):
    """Where a character is about to be written."""

    mode: str
    seed: int
    passage: int  # counted within the mode
    prompt: str
    seen: str  # the text so far, as far back as the model looks
    position: int = 0
    attempt: int = 0  # how often the ball has been dropped again
    slot: int = -1  # in a line with blanks, the one that is being filled
    context: TokenContext = TokenContext()  # the text so far as a token model has it
    # With bins of words:
    word_ended: bool = False  # a ball chose a whole word, so no letter can come next
    spelling: Spelling | None = None  # a ball landed among the rest

    def onward(self, seen: str) -> Place:
        """The place one character later."""
        return Place(self.mode, self.seed, self.passage, self.prompt, seen, self.position + 1)


@dataclass(frozen=True, eq=False, slots=True)
class Drop:
    """One ball's fall, and the character that it wrote."""

    place: Place
    model_probs: Floats  # the mode's probability for each token
    sampling_probs: Floats  # the same after temperature, top-k and top-p
    odds: Floats  # the same summed into bins: what the pegs were set to
    path: tuple[int, ...]  # the peg met in each row, and then the bin, numbered as in `galton.board.pegs`
    token: int
    character: str  # of the user's words, as they typed it; `token` is then the nearest that the model knows
    forced: bool = False  # a person chose the bin, and the path was drawn to fit
    source_attention: Floats | None = None  # a translator's, to each character of its source
    left_only_probs: Floats | None = None  # at a filler's blank, a GPT's prediction from the left side alone
    # Of a token model:
    branches: tuple[Branch, ...] = ()  # the ways in which its tokens could have spelt each character
    token_starts: tuple[int, ...] = ()  # where tokens turned out to begin: 0 is this character, -1 the one before
    context_after: TokenContext | None = None
    # With bins of words:
    words: WordBins | None = None  # if it chose among them. `token` is then its bin, and `character` all that it wrote
    place_after: Place | None = None

    def __repr__(self) -> str:
        return f"<Drop {self.character!r} in bin {self.bin}, with a chance of {self.probability:.3f}>"

    @property
    def bin(self) -> int:
        return self.path[-1] - peg_number(len(self.path) - 1)

    @property
    def probability(self) -> float:
        """The chance that the board gave to the character."""
        return float(self.sampling_probs[self.token])

    @property
    def entropy(self) -> float:
        """How open the fall was: the entropy of its odds, in bits."""
        return float(-self.odds @ np.log2(self.odds.clip(1e-12)))

    @property
    def surprise(self) -> float:
        """How unlikely the character was, in bits."""
        return -math.log2(max(self.probability, 1e-12))


def coins(places: Sequence[Place], count: int) -> Floats:
    """`count` uniform numbers in [0, 1) for each place.

    They are a hash of the place, so they depend on nothing else: not on the frame rate, the order of the work or the
    version of a library.
    """
    keys = (f"{place.seed} {place.passage} {place.position} {place.attempt}".encode() for place in places)
    bits = np.frombuffer(b"".join([hashlib.shake_128(key).digest(8 * count) for key in keys]), "<u8")
    uniform: Floats = (bits >> 11).reshape(-1, count) * 2.0**-53  # the top 53 bits, which a float holds exactly
    return uniform
