"""Asking a transformer for its odds, without reading the same text twice."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from galton_model.card import Card
from galton_model.counts import Floats
from galton_model.passes import Cache, Trace
from galton_model.pieces import BLANK
from galton_model.transformer import Transformer


class Reader:
    """Call it with some texts, and it gives the chance of each next character for each."""

    def __init__(self, transformer: Transformer, card: Card) -> None:
        self.transformer, self.card = transformer, card
        self.texts: list[str] = []
        self.cache = Cache()

    def __call__(self, texts: Sequence[str]) -> Floats:
        with torch.inference_mode():
            return _chances(self._abreast(texts) if len({*map(len, texts)}) == 1 else self._along(texts))

    def filling(self, views: Sequence[tuple[str, int]]) -> Floats:
        """A filler's chances at one place in each of some texts of one length. Equal texts are read once."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(text for text, _ in views))}
        logits = self.transformer.forward(_ids(self.card, list(rows)))
        return _chances(logits[[rows[text] for text, _ in views], [place for _, place in views]])

    def translating(self, text: str) -> tuple[Floats, Floats]:
        """For a source, a tab and the translation so far: what comes next, and where in the source it looks."""
        (ids, source), trace = inputs_of(self.card, [text]), Trace()
        logits = self.transformer.forward(ids, trace=trace, source=source)
        return _chances(logits[0, -1]), torch.stack(trace.seen["across"])[:, :, -1].mean((0, 1)).double().numpy()

    def _abreast(self, texts: Sequence[str]) -> Tensor:
        """When every text is the previous call's and one more character, only that character is read."""
        if [text[:-1] for text in texts] != self.texts:
            self.cache = Cache()
        self.texts = list(texts)
        unread = _ids(self.card, [text[self.cache.length :] for text in texts])
        return self.transformer.forward(unread, self.cache)[:, -1]

    def _along(self, texts: Sequence[str]) -> Tensor:
        """One pass over a text answers for all of its beginnings."""
        breaks = [place for place, (text, longer) in enumerate(pairwise(texts), 1) if longer[:-1] != text]
        runs = pairwise([0, *breaks, len(texts)])
        return torch.cat(
            [self.transformer.forward(_ids(self.card, [texts[end - 1]]))[0, start - end :] for start, end in runs]
        )


def inputs_of(card: Card, texts: list[str]) -> tuple[Tensor, Tensor | None]:
    """The numbers for the transformer to read, and for a translator those of the source."""
    if card.config.task != "translate":
        return _ids(card, texts), None
    tabs = [text.index("\t") for text in texts]
    sources, written = zip(*((text[: tab + 1], text[tab:]) for text, tab in zip(texts, tabs, strict=True)), strict=True)
    return _ids(card, written), _ids(card, sources)


def _ids(card: Card, texts: Sequence[str]) -> Tensor:
    numbers = card.alphabet.numbers
    return torch.from_numpy(np.array([[numbers.get(character, BLANK) for character in text] for text in texts]))


def _chances(logits: Tensor) -> Floats:
    chances: Floats = logits.softmax(-1, torch.float64).numpy()
    return chances
