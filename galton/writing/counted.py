"""A model with no GPT, for a text whose script no bundled model reads. Its odds are the text's own counts."""

from dataclasses import dataclass, replace
from typing import ClassVar, NoReturn, Self

import numpy as np

from galton.board.bins import Bins
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.errors import Mistake
from galton_model.network.config import Config
from galton_model.tasks import TASKS
from galton_model.text.alphabet import Alphabet
from galton_model.text.counts import Counts

COUNTED = "counted"  # in place of a fingerprint, which would be a quick hash of the text
_CONFIG = Config(layers=1, heads=1, width=8, context=256, grams=0)  # of which only the context applies


@dataclass(frozen=True, eq=False)
class CountedPairs:
    card: Card
    name: ClassVar = ""
    path: ClassVar = None
    fingerprint: ClassVar = COUNTED

    @classmethod
    def of(cls, text: str) -> Self:
        alphabet = Alphabet().grown(text + " ")
        tokens = alphabet.encode(text)
        counts = Counts.of(tokens, np.ones(len(tokens), bool), len(alphabet))
        return cls(
            Card(TASKS["next"], _CONFIG, alphabet, counts, counts, loss=None, lines=False, steps=0, parameters=0)
        )

    def checkpoint(self) -> NoReturn:
        raise Mistake("That needs a GPT that knows this script. Train one on it first: galton train FILE")


class CountedWriter(Writer):
    """The writer for counted pairs. The mode `pairs` stands in for the GPT."""

    has_gpt = False

    def __init__(self, model: CountedPairs, options: Options, bins: Bins | None = None) -> None:
        super().__init__(model, replace(options, mode="pairs") if options.mode == "gpt" else options, bins)

    @property
    def notice(self) -> str:
        return (
            "No bundled model reads this script, so the odds are counted from the text's own pairs of characters. "
            "For a GPT's odds, train one on the language: galton train FILE"
        )
