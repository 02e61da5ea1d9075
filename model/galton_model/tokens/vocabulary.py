"""The bytes of each token of a byte-level BPE tokenizer, sorted, so that the tokens with a given start are a slice."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from galton_model.errors import Mistake
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import NOT_TEXT
from galton_model.tokens.context import OTHER

_CONTINUATION = bytes(range(0x80, 0xC0))  # in UTF-8, every byte of a character but its first
_FIRST_BYTES = (0xC0, 0xE0, 0xF0)  # the lowest that begin a character of two, three and four bytes
_UNFINISHED = re.compile(rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z")
_PROBE = "It's 2 o'clock,\n  café 日本"


class Vocabulary:
    """The tokens that a model can write. Here a token is its index in `spellings`, and `ids` has the model's number.

    Special tokens are left out, and so are those that can't be part of a text: control characters, and broken UTF-8.
    """

    def __init__(self, file: Path, alphabet: Alphabet) -> None:
        self.alphabet = alphabet
        self.tokenizer = Tokenizer.from_file(str(file))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # a typed "<|endoftext|>" is only text
        by_spelling = {spelling: id for id, spelling in _spellings(self.tokenizer).items() if _writable(spelling)}
        self.spellings = sorted(by_spelling)
        self.ids = np.array([by_spelling[spelling] for spelling in self.spellings], np.int64)
        self.token_of = {spelling: token for token, spelling in enumerate(self.spellings)}
        self._token_of_id = {id: token for token, id in enumerate(self.ids.tolist())}
        self.encode = lru_cache(256)(self._encode)
        self.next_characters = lru_cache(4096)(self._next_characters)
        if self.spell(self.encode(_PROBE.encode())) != _PROBE.encode():
            raise Mistake("its tokenizer isn't a byte-level BPE, as GPT-2's and SmolLM's are")
        # For each token, the end of the slice of those that start with it.
        self.stops = np.array([self.starting_with(spelling).stop for spelling in self.spellings])
        # A token fits if it begins with just the continuation bytes that are owed, or has fewer and nothing else.
        leading = np.array([len(spelling) - len(spelling.lstrip(_CONTINUATION)) for spelling in self.spellings])
        only_leading = leading == [len(spelling) for spelling in self.spellings]
        self._fitting: list[NDArray[np.bool]] = [
            (leading == owed) | (only_leading & (leading < owed)) for owed in range(4)
        ]

    def __len__(self) -> int:
        return len(self.spellings)

    def spell(self, tokens: tuple[int, ...]) -> bytes:
        return b"".join(map(self.spellings.__getitem__, tokens))

    def starting_with(self, start: bytes) -> slice:
        """The tokens that begin with `start`. The one that is exactly `start`, if there is one, comes first."""
        return slice(bisect_left(self.spellings, start), bisect_left(self.spellings, start + b"\xff"))

    def can_grow(self, start: bytes) -> bool:
        """Whether some longer token begins with `start`."""
        span = self.starting_with(start)
        exact = 1 if start in self.token_of else 0
        return bool(span.stop - span.start > exact)

    def owed(self, tokens: tuple[int, ...]) -> int:
        """How many bytes their last character still lacks."""
        unfinished = _UNFINISHED.search(self.spell(tokens[-3:]))
        return character_size(unfinished[0][0]) - len(unfinished[0]) if unfinished else 0

    def fitting(self, tokens: tuple[int, ...]) -> NDArray[np.bool]:
        """Which tokens can follow these in UTF-8."""
        return self._fitting[self.owed(tokens)]

    def _encode(self, text: bytes) -> tuple[int, ...]:
        """Encode as the tokenizer does. It takes only whole characters, so an earlier one's end goes byte by byte."""
        whole = text.lstrip(_CONTINUATION)
        ids = self.tokenizer.encode(whole.decode(), add_special_tokens=False).ids
        tokens = [self.token_of.get(bytes([byte])) for byte in text[: len(text) - len(whole)]]
        return tuple(token for token in (*tokens, *map(self._token_of_id.get, ids)) if token is not None)

    def _next_characters(self, start: bytes) -> NDArray[np.intp]:
        """For each token that starts so, the alphabet's entry for its next character; or if it has none, one more."""
        entry_of = self.alphabet.token_of
        other = entry_of[OTHER]
        rests = (spelling[len(start) : len(start) + 4] for spelling in self.spellings[self.starting_with(start)])
        entries = [entry_of.get(rest.decode(errors="replace")[0], other) if rest else len(entry_of) for rest in rests]
        return np.array(entries, np.intp)


def character_size(first_byte: int) -> int:
    """How many bytes a character has in UTF-8."""
    return 1 + bisect_right(_FIRST_BYTES, first_byte)


def _spellings(tokenizer: Tokenizer) -> dict[int, bytes]:
    """The bytes of each id, which are none for a special token.

    A byte-level vocabulary writes the printable bytes of Latin-1 as themselves, and the others from U+0100 up.
    """
    hidden = [byte for byte in range(256) if chr(byte) == " " or not chr(byte).isprintable()]
    to_latin1 = dict(enumerate(hidden, 0x100))
    plain = tokenizer.get_vocab(with_added_tokens=False)
    spellings = {id: token.translate(to_latin1).encode("latin-1", "ignore") for token, id in plain.items()}
    added = tokenizer.get_added_tokens_decoder().items()
    return spellings | {id: b"" if token.special else token.content.encode() for id, token in added}


def _writable(spelling: bytes) -> bool:
    """Whether a token can be part of a text. Bytes that aren't UTF-8 decode to surrogates, which are not text."""
    middle = _UNFINISHED.sub(b"", spelling.lstrip(_CONTINUATION))
    return bool(spelling) and not NOT_TEXT.search(middle.decode(errors="surrogateescape"))
