"""Dealing real lines and made-up ones, so that only their words tell them apart.

Each made-up line is paired with a real one of the same form, and a coin decides which of the two is dealt.
"""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton.writing.real_lines import RealLine, real_lines
from galton.writing.suggestions import Shortlist, Suggestion, Wish, shortlists
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.text.hashes import words_in

SUGGESTIONS = 24  # from each search
SPEAKERS_AT_ONCE = 3  # of a chat, in one search
DRY_SEARCHES = 3  # in a row without a pair, after which no more are expected
LENGTH_SLACK = 0.12  # of a made-up line's length, by which its real one's may differ
MOST_ODD_MARKS = 2  # capitals, digits and marks, by which the two may differ

_MARK_KINDS = (",،、，", ".!?…。！？", "'’", '"“”«»「」‘', ";:", "-–—")
_OPENING = re.compile(r"\W*")
_ENDING = re.compile(r"\W*\Z")


@dataclass(frozen=True)
class Dealing:
    """How far the dealer is."""

    written: int  # lines in all, by the model
    line: RealLine | Suggestion | None = None  # that has just been dealt


class _Form(NamedTuple):
    """What the two lines of a pair have exactly in common."""

    speaker: str
    opening: str  # any marks before the first letter
    first_letter: str  # its Unicode category
    ending: str  # any marks after the last


def deal(writer: Writer, text: str) -> Iterator[Dealing]:
    """Deal lines until no more can be paired. It yields after every ball too, so that it can be left at any time."""
    chance = random.Random(writer.options.seed)
    lines = real_lines(writer.card, text, chance)
    if not lines:
        return
    longest = round(np.percentile([len(line.text) for line in lines], 90))  # a longer one would seldom find its match
    matcher = Matcher(lines, writer.card.speakers or ())
    all_words = f" {' '.join(words_in(text))} "
    seen: set[str] = set()
    written = 0
    dry_searches = 0
    for search in count():
        if dry_searches >= DRY_SEARCHES:
            return
        dry_searches += 1
        written_before = written
        for shortlist in _search(writer, _beginnings(writer.card, chance), longest, seen, search):
            written = written_before + shortlist.written
            yield Dealing(written)
            for made_up in [each for each in shortlist.best if each.text not in seen]:
                seen.add(made_up.text)
                _, message = matcher.split(made_up.text)
                is_copy = f" {' '.join(words_in(message))} " in all_words  # of part of a line, or another speaker's
                if not is_copy and (real := matcher.take_match(made_up.text)):
                    dry_searches = 0
                    yield Dealing(written, real if chance.random() < 0.5 else made_up)


def _search(writer: Writer, beginnings: list[str], longest: int, seen: set[str], round: int) -> Iterator[Shortlist]:
    """Search for suggestions with each beginning, and offer the best once all are written.

    A fine-tuned model is slow and seldom writes nonsense, so its lines are offered as they come.
    """
    found: dict[str, Suggestion] = {}  # all that were ever among the best, since a short text matches few
    written = 0
    for beginning in beginnings:
        wish = Wish(count=SUGGESTIONS // len(beginnings), longest=max(longest, 2 * len(beginning)))
        for shortlist in shortlists(writer.with_options(prompt=beginning), wish, seen=seen, round=round):
            found |= {each.text: each for each in shortlist.best}
            yield Shortlist(shortlist.best if writer.card.base else (), written + shortlist.written, "")
        written += shortlist.written
    yield Shortlist(tuple(sorted(found.values(), key=lambda each: -each.score)), written, "")


def _beginnings(card: Card, chance: random.Random) -> list[str]:
    """What a search's lines begin with. A character model of a short chat forgets to say who speaks."""
    if card.base or not card.speakers:
        return [""]
    names = chance.sample(card.speakers, min(len(card.speakers), SPEAKERS_AT_ONCE))
    return [f"{name}:" for name in names]


class Matcher:
    """Finds real lines that look like made-up ones, and uses each once.

    A short text has few exact matches, so a pair may differ by a comma or a few characters. Those differences are
    summed, and the sum is held as small as one pair's may be, so that neither kind has more of anything in the end.
    """

    def __init__(self, lines: Sequence[RealLine], speakers: Sequence[str]) -> None:
        self._speakers = speakers
        self._unused: defaultdict[_Form, list[RealLine]] = defaultdict(list)
        for line in lines:
            self._unused[self._form(line.text)].append(line)
        self._counts = {line.text: _counts(line.text) for line in lines}
        self._drift = _counts("")  # the real lines' counts so far, less the made-up ones'

    def split(self, line: str) -> tuple[str, str]:
        """A line's speaker, if it has one, and the rest."""
        name, _, message = line.partition(": ")
        return (name, message) if name in self._speakers else ("", line)

    def take_match(self, made_up: str) -> RealLine | None:
        candidates = self._unused[self._form(made_up)]
        if not candidates:
            return None
        wanted = _counts(made_up)
        slack = np.ones(len(wanted))
        slack[:2] = np.maximum(1, LENGTH_SLACK * wanted[:2] + 0.5)
        differences = np.array([self._counts[line.text] for line in candidates]) - wanted  # (candidates, counts)
        drifts = abs(self._drift + differences)
        fits = (
            (abs(differences) <= slack).all(1)
            & (abs(differences[:, 2:]).sum(1) <= MOST_ODD_MARKS)
            & (drifts <= np.maximum(slack, abs(self._drift))).all(1)
        )
        if not fits.any():
            return None
        costs = ((abs(differences) + drifts) / slack).sum(1)
        best = int(np.where(fits, costs, np.inf).argmin())
        self._drift += differences[best]
        return candidates.pop(best)

    def _form(self, line: str) -> _Form:
        speaker, message = self.split(line)
        opening = _OPENING.findall(message)[0]
        first_letter = message[len(opening) :][:1] or " "
        return _Form(speaker, opening, unicodedata.category(first_letter), _ENDING.findall(message)[0])


def _counts(line: str) -> NDArray[np.int64]:
    """A line's characters and words; then its capitals, its digits, its marks of each kind, and its other signs."""
    kinds = Counter(unicodedata.category(character) for character in line)
    marks = [sum(map(line.count, kind)) for kind in _MARK_KINDS]
    signs = sum(number for kind, number in kinds.items() if kind[0] in "PS")
    return np.array([len(line), len(line.split()), kinds["Lu"], kinds["Nd"], *marks, signs - sum(marks)])
