"""Which parts of a text are kept out of training, to measure the model on.

The choice goes by content, not by place. Every line, or every block of 32 characters, has a hash between 0 and 1, and
those with the lowest hashes are held out. So all copies of a passage fall on the same side, and they stay there when
the file grows. A model records the lowest hash that it was ever trained on, its `unseen`, and a later run holds out
only what lies below that.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton_model.text.alphabet import Tokens
from galton_model.text.cleaning import CHUNK
from galton_model.text.counts import Floats
from galton_model.text.pieces import Indices, Pieces

HELD_OUT_SHARE = 0.04
FEWEST_HELD_OUT = 400  # characters: fewer are mostly noise
MOST_HELD_OUT = 16_000  # more cost time and say no more
TINY_TEXT_PARTS = 18  # a text that can't spare the fewest gives one part in so many
BLOCK = 32  # characters
CANDIDATES = 8  # blocks that are looked at, for each that is wanted
REFRAIN_PARTS = 3  # the copies of one block may be one part in so many of what is held out
LEAD = 64  # a held-out block is read from this many characters earlier, so that it is scored in context
REPEAT = 24  # a block isn't scored if it begins or ends with so many characters that are also in the training text

_MULTIPLIERS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1)  # odd, with well-mixed bits
_LINE_MULTIPLIER = 0x9E3779B97F4A7C15
_LINES_AT_ONCE = 4096
_TOKENS_AT_ONCE = CHUNK // 16
_HASHES = 2**32  # that a block can have
_TOP_BITS = 20

type Hashes = NDArray[np.uint32]


class Split(NamedTuple):
    training: Pieces
    held_out: Pieces
    unseen: float  # no block or line with a lower hash is in the training part
    gaps: Indices  # of prose: where the blocks start that were cut out of the training part


def split_prose(tokens: Tokens, holdout: float | None, unseen: float) -> Split:
    """Hold out some blocks of a text: those with the lowest hashes, or else the share `holdout` of its end.

    `unseen` is that of the model that training starts from.
    """
    if holdout is None:
        gaps = _lowest_blocks(tokens, _usual_characters(len(tokens)), unseen)
    elif unseen < 1 or not holdout:  # the model may have read any of the end
        gaps = np.empty(0, np.int32)
    else:
        count = min(len(tokens) // BLOCK - 1, max(1, round(holdout * len(tokens) / BLOCK)))
        gaps = np.arange(len(tokens) - count * BLOCK, len(tokens), BLOCK, dtype=np.int32)
    rest = tokens[~in_blocks(tokens, gaps)]

    starts = gaps[~_repeated_in(rest, tokens, gaps)]
    # Blocks overlap where a passage repeats with a short period, and each character is scored once.
    firsts = starts.copy()
    firsts[1:] = np.maximum(starts[1:], starts[:-1] + BLOCK)
    held_out = Pieces(tokens, (firsts - LEAD).clip(min=0), firsts, starts + BLOCK)

    lowest = min((int(hashes.min()) for _, hashes in _chunks(rest, BLOCK)), default=0) / _HASHES
    training = Pieces.consecutive(rest, len(rest))
    return Split(training, held_out, min(unseen, _round_down(lowest)), gaps)


def split_lines(lines: Pieces, keys: Pieces | None, holdout: float | None, unseen: float) -> Split:
    """Hold out some lines of a list, as `split_prose` does blocks.

    Repeated lines count once. Given `keys`, a part of each line, they are kept, and that part decides the side.
    """
    hashes = _line_hashes(lines if keys is None else keys)
    if keys is None:
        kept = np.sort(np.unique_all(hashes).indices)
        lines = lines[kept]
        hashes = hashes[kept]
    share = _usual_characters(lines.characters) / lines.characters if holdout is None else holdout
    count = min(len(lines) - 1, max(1, round(len(lines) * share))) if share else 0
    if holdout is None:
        held = hashes < np.partition(hashes, count)[count]
    else:
        held = np.arange(len(lines)) >= len(lines) - count
        if keys is not None:
            held &= ~np.isin(hashes, hashes[~held])
    held &= hashes < unseen
    lowest = float(hashes[~held].min())
    return Split(lines[~held], lines[held], min(unseen, _round_down(lowest)), gaps=np.empty(0, np.int32))


def in_blocks(tokens: Tokens, starts: Indices) -> NDArray[np.bool]:
    """Which of the tokens lie in the blocks that begin at `starts`."""
    return Pieces(tokens, starts, starts, starts + BLOCK).scored()


def _repeated_in(training: Tokens, tokens: Tokens, starts: Indices) -> NDArray[np.bool]:
    """For each block of `tokens`, whether its first or its last `REPEAT` characters are also in `training`."""
    blocks = tokens[starts[:, None] + np.arange(BLOCK)]
    ends = _hashes(blocks.T, REPEAT)[[0, -1]]  # (2, blocks)
    repeated: NDArray[np.bool] = np.isin(ends, _found_in(training, ends.ravel())).any(0)
    return repeated


def _usual_characters(length: int) -> float:
    """How much to hold out of a text of this length."""
    fewest = min(FEWEST_HELD_OUT, length / TINY_TEXT_PARTS)
    return float(np.clip(HELD_OUT_SHARE * length, fewest, MOST_HELD_OUT))


def _round_down(lowest: float) -> float:
    """Round a hash down to two digits, since a model file must not hold an exact hash of anything in its text."""
    unit = 10 ** np.floor(np.log10(lowest) - 1) if lowest else 1
    return float(f"{lowest // unit * unit:.2g}")


def _lowest_blocks(tokens: Tokens, characters: float, unseen: float) -> Indices:
    """Where every copy of the blocks with the lowest hashes starts. A refrain is too much of the text to hold out."""
    wanted = round(characters / BLOCK)
    limit = int(min(unseen, CANDIDATES * wanted / len(tokens)) * (_HASHES - 1))
    low_places = []
    low_hashes = []
    for start, hashes in _chunks(tokens, BLOCK):
        low = np.flatnonzero(hashes < limit)
        low_places.append(start + low)
        low_hashes.append(hashes[low])
    places = np.concatenate(low_places)
    hashes = np.concatenate(low_hashes)
    distinct, copies = np.unique_counts(hashes)
    rare = copies <= max(1, wanted // REFRAIN_PARTS)
    chosen = distinct[rare][copies[rare].cumsum() <= wanted]
    return places[np.isin(hashes, chosen)].astype(np.int32)


def _found_in(tokens: Tokens, hashes: Hashes) -> Hashes:
    """Those of `hashes` that belong to some stretch of `REPEAT` characters in `tokens`."""
    shift = 32 - _TOP_BITS
    likely = np.zeros(2**_TOP_BITS, bool)  # a table of their top bits, which spares nearly all of the searching
    likely[hashes >> shift] = True
    found = [np.intersect1d(part[likely[part >> shift]], hashes) for _, part in _chunks(tokens, REPEAT)]
    return np.concatenate([hashes[:0], *found])


def _chunks(tokens: Tokens, length: int) -> Iterator[tuple[int, Hashes]]:
    """For one chunk of `tokens` after another: where it starts, and the hash of every stretch of `length` in it."""
    for start in range(1, len(tokens) - length + 1, _TOKENS_AT_ONCE):
        yield start, _hashes(tokens[start : start + _TOKENS_AT_ONCE + length - 1], length)


def _hashes(tokens: Tokens, length: int) -> Hashes:
    """Hash every stretch of 17 to 32 tokens along the first axis. Each round joins two stretches of the last."""
    hashes = tokens.astype(np.uint32) + 1
    for step, multiplier in zip((1, 2, 4, 8, length - 16), _MULTIPLIERS, strict=True):
        hashes = hashes[:-step] * np.uint32(multiplier) + hashes[step:]
    return hashes * np.uint32(_MULTIPLIERS[0])


def _line_hashes(lines: Pieces) -> Floats:
    """Hash each line to between 0 and 1, as a polynomial in its tokens, modulo 2**64."""
    hashes = []
    powers = np.cumprod(np.full(int(lines.lengths.max()), _LINE_MULTIPLIER, np.uint64))
    for first in range(0, len(lines), _LINES_AT_ONCE):
        part = lines[first : first + _LINES_AT_ONCE]
        offsets = part.lengths.cumsum() - part.lengths
        within = np.arange(part.lengths.sum()) - np.repeat(offsets, part.lengths)
        tokens = part.tokens[np.repeat(part.starts + 1, part.lengths) + within].astype(np.uint64) + 1
        hashes.append(np.add.reduceat(tokens * powers[within], offsets))
    return np.concatenate(hashes).astype(np.float64) * 2.0**-64
