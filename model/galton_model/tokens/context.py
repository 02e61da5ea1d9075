"""The values that pass between a writer and a token model."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton_model.card import Card
from galton_model.network.ops import Floats32

# In the alphabet, it stands for every character that has no entry, and for any that is split between tokens.
OTHER = "◌"


class TokenContext(NamedTuple):
    """The text so far. Where its tokens end is known for what the model wrote, and not for what it was given."""

    tokens: tuple[int, ...] = ()  # the finished ones
    pending: bytes = b""  # the start of the next token, or all of it
    given: str = ""  # the text after that


class Branch(NamedTuple):
    """One way in which the next character can come about: after certain tokens, in one that starts with `pending`."""

    added: tuple[int, ...]  # to the context's tokens
    dropped: int  # from their front, to stay within the model's context length
    pending: bytes
    probs: Floats32  # of this branch and each character together, so that all branches sum to 1
    starts: tuple[int, ...]  # of tokens in the given text, in characters from its end; and 0 if a token starts there
    ends_text: bool = False  # the end-of-text token, which is written as a newline

    def tokens(self, context: TokenContext) -> tuple[int, ...]:
        """The finished tokens, if the text goes this way."""
        return (context.tokens + self.added)[self.dropped :]

    def after(self, context: TokenContext, character: str) -> TokenContext:
        """The context once a character has been written this way."""
        if self.ends_text:
            return TokenContext()
        return TokenContext(self.tokens(context), self.pending + character.encode())


class Piece(NamedTuple):
    """The bytes that one token can contribute to a character."""

    spelling: bytes
    probability: float
    token: int | None  # if it ends before the character does


class AdapterShape(NamedTuple):
    rank: int
    layers: frozenset[str]  # the names of the linear layers that have adapters


class Tuning(NamedTuple):
    """What a fine-tuned model adds to its base."""

    fingerprint: str
    card: Card
    weights: dict[str, NDArray[np.float16]]  # LAYER.lora_A.weight and LAYER.lora_B.weight, as peft names them
    own_ids: NDArray[np.int32]

    @property
    def shape(self) -> AdapterShape:
        layers = frozenset(name.partition(".lora_")[0] for name in self.weights)
        (rank,) = {len(self.weights[f"{layer}.lora_A.weight"]) for layer in layers}
        return AdapterShape(rank, layers)
