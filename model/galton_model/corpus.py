"""A text made ready to learn from: numbered, split in two, and served in batches."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from galton_model.alphabet import Alphabet
from galton_model.mistakes import Mistake
from galton_model.pieces import Pieces

FEWEST_CHARACTERS = 100
HELD_OUT_SHARE = 0.04
FEWEST_HELD_OUT, MOST_HELD_OUT = 400, 24_000  # characters: fewer are mostly noise; more cost time and say no more
LEAD = 64  # a held-out block is read from this many characters earlier, so that it is scored in context


@dataclass(frozen=True, eq=False)
class Corpus:
    alphabet: Alphabet
    lines: bool
    training: Pieces
    held_out: Pieces

    @classmethod
    def of(cls, text: str, alphabet: Alphabet, *, lines: bool, pairs: bool = False, holdout: float | None) -> "Corpus":
        """`holdout` is a share to keep from the end. By default a little is kept from all over."""
        ids = alphabet.encode(text)
        if lines:
            items = Pieces.pairs(ids, alphabet.numbers["\t"]) if pairs else Pieces.lines(ids)
            held = _held(len(items), items.characters, holdout)
            return cls(alphabet, lines, items[~held], items[held])
        block = int(np.clip(len(ids) // 250, 16, 192))
        blocks = Pieces.consecutive(ids, block)
        blocks = blocks[_held(len(blocks), len(ids), holdout)]
        rest = ids[~blocks.scored()]
        held_out = replace(blocks, starts=np.maximum(0, blocks.starts - LEAD))
        return cls(alphabet, lines, Pieces.consecutive(rest, len(rest)), held_out)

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


def _held(count: int, characters: int, holdout: float | None) -> NDArray[np.bool]:
    """Which of `count` blocks or lines to hold out. The choice is fixed, so that further training never sees them."""
    usual = np.clip(HELD_OUT_SHARE * characters, min(FEWEST_HELD_OUT, characters / 10), MOST_HELD_OUT) / characters
    share = usual if holdout is None else holdout
    wanted = min(count - 1, max(1, round(count * share))) if share else 0
    held = np.zeros(count, bool)
    if holdout is None:
        scattered = (np.arange(wanted) + np.random.default_rng(0).random(wanted)) / max(1, wanted)
        held[(scattered * count).astype(int)] = True
    else:
        held[count - wanted :] = True
    return held
