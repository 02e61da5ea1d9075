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
FEWEST_HELD_OUT, MOST_HELD_OUT = 400, 16_000  # characters: fewer are mostly noise; more cost time and say no more
BLOCK = 32
LEAD = 64  # a held-out block is read from this many characters earlier, so that it is scored in context
REPEAT = 24  # a block isn't scored if it begins or ends with so many characters that are also in the training text

_MULTIPLIERS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1)  # odd, with well-mixed bits
_LINE_MULTIPLIER = 0x9E3779B97F4A7C15
_LINES_AT_ONCE = 4096


class Split(NamedTuple):
    training: Pieces
    held_out: Pieces
    unseen: float  # no block or line with a lower hash is in the training part
    gaps: Indices  # of prose: where the blocks start that were cut out of the training part


def split_prose(tokens: Tokens, holdout: float | None, unseen: float) -> Split:
    """`holdout` is a share of the end. `unseen` is that of the model that training starts from."""
    if holdout is None:
        starts = _lowest_blocks(tokens, _usual_characters(len(tokens)), unseen)
    elif unseen < 1:  # the model may have read any of it
        starts = np.empty(0, np.int32)
    else:
        count = min(len(tokens) // BLOCK - 1, max(1, round(holdout * len(tokens) / BLOCK))) if holdout else 0
        starts = np.arange(len(tokens) - count * BLOCK, len(tokens), BLOCK, dtype=np.int32)
    gaps, rest = starts, tokens[~Pieces(tokens, starts, starts, starts + BLOCK).scored()]
    ends = np.array([_hashes(tokens[starts[:, None] + np.arange(BLOCK)].T, REPEAT)[end] for end in (0, -1)])
    starts = starts[~np.isin(ends, _found_in(rest, ends.ravel())).any(0)]
    # Blocks overlap where a passage repeats with a short period, and each character is scored once.
    firsts = np.maximum(starts, np.append(np.int32(0), starts[:-1] + BLOCK)[: len(starts)])
    held_out = Pieces(tokens, (firsts - LEAD).clip(min=0), firsts, starts + BLOCK)
    lowest = min((int(hashes.min()) for _, hashes in _chunks(rest, BLOCK)), default=0) / 2**32
    return Split(Pieces.consecutive(rest, len(rest)), held_out, min(unseen, _rounded_down(lowest)), gaps)


def split_lines(lines: Pieces, keys: Pieces | None, holdout: float | None, unseen: float) -> Split:
    """Repeated lines count once. Given `keys`, a part of each line, they are kept, and that part decides the side."""
    hashes = _line_hashes(lines if keys is None else keys)
    if keys is None:
        kept = np.sort(np.unique(hashes, return_index=True)[1])
        lines, hashes = lines[kept], hashes[kept]
    share = _usual_characters(lines.characters) / lines.characters if holdout is None else holdout
    count = min(len(lines) - 1, max(1, round(len(lines) * share))) if share else 0
    if holdout is None:
        held = hashes < np.partition(hashes, count)[count]
    else:
        held = np.arange(len(lines)) >= len(lines) - count
        held &= ~np.isin(hashes, hashes[~held]) if keys is not None else True
    held &= hashes < unseen
    return Split(lines[~held], lines[held], min(unseen, _rounded_down(float(hashes[~held].min()))), lines.starts[:0])


def _usual_characters(length: int) -> float:
    return float(np.clip(HELD_OUT_SHARE * length, min(FEWEST_HELD_OUT, length / 18), MOST_HELD_OUT))


def _rounded_down(lowest: float) -> float:
    """To two digits, since a model file must not hold an exact hash of anything in its text."""
    unit = 10 ** np.floor(np.log10(lowest) - 1) if lowest else 1
    return float(f"{lowest // unit * unit:.2g}")


def _lowest_blocks(tokens: Tokens, characters: float, unseen: float) -> Indices:
    """Where every copy of the blocks with the lowest hashes starts. A refrain is too much of the text to hold out."""
    wanted = round(characters / BLOCK)
    limit = min(unseen, 8 * wanted / len(tokens)) * (2**32 - 1)
    found = [
        (start + (low := np.flatnonzero(hashes < int(limit))), hashes[low]) for start, hashes in _chunks(tokens, BLOCK)
    ]
    places, hashes = map(np.concatenate, zip(*found, strict=True))
    distinct, copies = np.unique_counts(hashes)
    rare = copies <= max(1, wanted // 3)
    chosen = distinct[rare][copies[rare].cumsum() <= wanted]
    return places[np.isin(hashes, chosen)].astype(np.int32)


def _found_in(tokens: Tokens, hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Those of `hashes` that belong to some stretch of `REPEAT` characters in `tokens`."""
    likely = np.zeros(2**20, bool)  # a table of their top bits, which spares nearly all of the searching
    likely[hashes >> 12] = True
    found = [np.intersect1d(part[likely[part >> 12]], hashes) for _, part in _chunks(tokens, REPEAT)]
    return np.concatenate([hashes[:0], *found])


def _chunks(tokens: Tokens, length: int) -> Iterator[tuple[int, NDArray[np.uint32]]]:
    """For one chunk of `tokens` after another: where it starts, and the hash of every stretch of `length` in it."""
    for start in range(1, len(tokens) - length + 1, CHUNK // 16):
        yield start, _hashes(tokens[start : start + CHUNK // 16 + length - 1], length)


def _hashes(tokens: Tokens, length: int) -> NDArray[np.uint32]:
    """Of every stretch of 17 to 32 ids along the first axis. Each round joins two stretches of the round before."""
    hashes = tokens.astype(np.uint32) + 1
    for step, multiplier in zip((1, 2, 4, 8, length - 16), _MULTIPLIERS, strict=True):
        hashes = hashes[:-step] * np.uint32(multiplier) + hashes[step:]
    return hashes * np.uint32(_MULTIPLIERS[0])


def _line_hashes(lines: Pieces) -> Floats:
    """Each line as a polynomial in its ids, modulo 2**64."""
    hashes, powers = [], np.cumprod(np.full(int(lines.lengths.max()), _LINE_MULTIPLIER, np.uint64))
    for first in range(0, len(lines), _LINES_AT_ONCE):
        part = lines[first : first + _LINES_AT_ONCE]
        offsets = part.lengths.cumsum() - part.lengths
        within = np.arange(part.lengths.sum()) - np.repeat(offsets, part.lengths)
        tokens = part.tokens[np.repeat(part.starts + 1, part.lengths) + within].astype(np.uint64) + 1
        hashes.append(np.add.reduceat(tokens * powers[within], offsets))
    return np.concatenate(hashes).astype(np.float64) * 2.0**-64
