"""Asking a transformer what comes next, without reading the same text twice."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from galton_model.alphabet import Alphabet
from galton_model.counts import Floats
from galton_model.transformer import Cache, Transformer


class Reader:
    """Call it with some texts, and it gives the chance of each next character for each."""

    def __init__(self, transformer: Transformer, alphabet: Alphabet) -> None:
        self.transformer, self.numbers = transformer, alphabet.numbers
        self.texts: list[str] = []
        self.cache = Cache()

    def __call__(self, texts: Sequence[str]) -> Floats:
        with torch.inference_mode():
            logits = self._abreast(texts) if len({*map(len, texts)}) == 1 else self._along(texts)
            chances: Floats = logits.softmax(-1, torch.float64).numpy()
        return chances

    def _abreast(self, texts: Sequence[str]) -> Tensor:
        """When every text is the previous call's and one more character, only that character is read."""
        if [text[:-1] for text in texts] != self.texts:
            self.cache = Cache()
        self.texts = list(texts)
        return self.transformer.forward(self._ids([text[self.cache.length :] for text in texts]), self.cache)[:, -1]

    def _along(self, texts: Sequence[str]) -> Tensor:
        """One pass over a text answers for all of its beginnings."""
        breaks = [place for place, (text, longer) in enumerate(pairwise(texts), 1) if longer[:-1] != text]
        runs = pairwise([0, *breaks, len(texts)])
        return torch.cat(
            [self.transformer.forward(self._ids([texts[end - 1]]))[0, start - end :] for start, end in runs]
        )

    def _ids(self, texts: list[str]) -> Tensor:
        return torch.from_numpy(np.array([[self.numbers[character] for character in text] for text in texts]))
