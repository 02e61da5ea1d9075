"""Asking a transformer what comes next, without reading the same text twice."""

from collections.abc import Sequence

import numpy as np
import torch

from galton_model.alphabet import Alphabet
from galton_model.counts import Floats
from galton_model.transformer import Cache, Transformer


class Reader:
    """Call it with texts of one length, and it gives the chance of each next character for each.

    When every text is the previous one and one more character, it reads only that character.
    """

    def __init__(self, transformer: Transformer, alphabet: Alphabet) -> None:
        self.transformer, self.numbers = transformer, alphabet.numbers
        self.texts: list[str] = []
        self.cache = Cache()

    def __call__(self, texts: Sequence[str]) -> Floats:
        if [text[:-1] for text in texts] != self.texts:
            self.cache = Cache()
        self.texts = list(texts)
        unread = np.array([[self.numbers[character] for character in text[self.cache.length :]] for text in texts])
        with torch.inference_mode():
            logits = self.transformer.forward(torch.from_numpy(unread), self.cache)
            chances: Floats = logits[:, -1].softmax(-1, torch.float64).numpy()
        return chances
