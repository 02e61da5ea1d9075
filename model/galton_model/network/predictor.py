"""Asking a transformer for its probabilities, without reading the same text twice."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from galton_model.network.ops import Floats32, TokenRows, softmax
from galton_model.network.passes import Cache
from galton_model.network.transformer import Transformer, forward
from galton_model.prefix import shared_length
from galton_model.text.alphabet import Alphabet
from galton_model.text.counts import Floats
from galton_model.text.pieces import BLANK


class Predictor:
    """Call it with some texts, and it gives the probability of each next character for each. Not for two threads."""

    def __init__(self, load: Callable[[], Transformer], alphabet: Alphabet) -> None:
        """The weights are loaded on first use, which the modes other than the GPT never come to."""
        self._load = load
        self.alphabet = alphabet
        self._texts: list[str] = []  # that the cache holds
        self._cache = Cache(0)

    @property
    def transformer(self) -> Transformer:
        return self._load()

    def __call__(self, texts: Sequence[str]) -> Floats:
        one_length = len(set(map(len, texts))) == 1
        logits = self._read_batch(texts) if one_length else self._read_prefixes(texts)
        return softmax(logits)  # (texts, v)

    def tokens(self, texts: Sequence[str]) -> TokenRows:
        """Encode texts of one length. A character that isn't in the alphabet is a blank."""
        token_of = self.alphabet.token_of
        return np.array([[token_of.get(character, BLANK) for character in text] for text in texts], np.int64)

    def _read_batch(self, texts: Sequence[str]) -> Floats32:
        """The logits after texts of one length. If each adds a character to a cached text, only that one is read."""
        stems = [text[:-1] for text in texts]
        if stems != self._texts and not self._cache_up_to(stems):
            self._cache = Cache(self.transformer.config.context)
        self._texts = list(texts)
        unread = self.tokens([text[self._cache.length :] for text in texts])
        logits: Floats32 = forward(self.transformer, unread, cache=self._cache)[:, -1]
        return logits

    def _cache_up_to(self, stems: list[str]) -> bool:
        """Make the cache hold exactly `stems`, where that is quicker than reading them afresh."""
        if len(stems) == len(self._texts) == 1:
            return self._texts[0].startswith(stems[0]) and self._cache.rewind(len(stems[0]))
        if not set(stems) <= set(self._texts):
            if len(stems) == 1 or 2 * shared_length(stems) <= len(stems[0]):
                return False
            self._read_batch(list(dict.fromkeys(stems)))  # which reads their common beginning only once
        parents = [self._texts.index(stem) for stem in stems]
        self._cache.branch(parents, len(self._texts), shared_length(self._texts))
        return True

    def _read_prefixes(self, texts: Sequence[str]) -> Floats32:
        """The logits after texts of any lengths. One pass answers for a run in which each text adds a character."""
        breaks = [index for index, (text, longer) in enumerate(pairwise(texts), 1) if longer[:-1] != text]
        logits = []
        for start, end in pairwise([0, *breaks, len(texts)]):
            longest = self.tokens([texts[end - 1]])
            count = end - start
            logits.append(forward(self.transformer, longest)[0, -count:])
        return np.concatenate(logits)
