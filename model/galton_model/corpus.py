"""A text made ready to learn from: numbered, split in two, and served in batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from galton_model.alphabet import Alphabet
from galton_model.holdout import split_lines, split_prose
from galton_model.mistakes import Mistake
from galton_model.pieces import Pieces

FEWEST_CHARACTERS = 100


@dataclass(frozen=True, eq=False)
class Corpus:
    alphabet: Alphabet
    lines: bool
    training: Pieces
    held_out: Pieces
    unseen: float

    @classmethod
    def of(
        cls,
        text: str,
        alphabet: Alphabet,
        *,
        lines: bool,
        pairs: bool = False,
        holdout: float | None,
        unseen: float = 1,
    ) -> "Corpus":
        """`holdout` is a share to keep from the end. By default a little is kept from all over."""
        ids = alphabet.encode(text)
        if lines:
            items = Pieces.pairs(ids, alphabet.numbers["\t"]) if pairs else Pieces.lines(ids)
            split = split_lines(items, holdout, unseen, pairs=pairs)
        else:
            split = split_prose(ids, holdout, unseen)
        return cls(alphabet, lines, split.training, split.held_out, split.unseen)

    @property
    def longest(self) -> int:
        return int(max(pieces.lengths.max(initial=0) for pieces in (self.training, self.held_out)))

    @property
    def padding(self) -> float:
        """About how many places a batch has for each of its characters: it is as wide as its longest line."""
        if not self.lines:
            return 1.0
        lengths = self.training.lengths[:: 1 + len(self.training) // 10_000].clip(max=256)
        return float(np.percentile(lengths, 99) / (self.training.characters / len(self.training)))

    def batches(self, context: int, characters: int, random: np.random.Generator) -> Iterator[Pieces]:
        """Batches of about so many characters, without end. Each pass over the text is cut anew and shuffled."""
        while True:
            if self.lines:
                pieces = self.training.within(context)
            else:
                pieces = Pieces.consecutive(self.training.ids, context, int(random.integers(context)))
            order = random.permutation(len(pieces))
            size = max(1, round(characters * len(pieces) / pieces.characters))
            count = max(1, round(len(pieces) / size))
            for batch in range(count):
                yield pieces[order[batch::count]]


def require_enough(text: str, of: str = "characters") -> None:
    if len(text) <= FEWEST_CHARACTERS:
        length = len(text.removesuffix("\n"))
        raise Mistake(f"The text has {length} {of}, and training needs at least {FEWEST_CHARACTERS}.")
