"""What a poster is drawn from: the drops of a text, side by side in arrays."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from galton.board.bins import Bins
from galton.board.pegs import Floats, Paths, bins_of
from galton.writing.drop import Drop
from galton_model.text.punctuation import SENTENCE_END

SHORTEST_STRETCH = 30  # characters


@dataclass(frozen=True, eq=False)
class DropArrays:
    bins: Bins
    mode: str
    text: str
    odds: Floats  # (characters, bins)
    paths: Paths
    surprise: Floats  # in bits, before temperature
    profile: tuple[float, ...] | None = None  # only of a stand-in: how surprising the private text is along its length

    @classmethod
    def of(cls, drops: Iterable[Drop], bins: Bins, mode: str) -> DropArrays:
        kept = [(drop.character, drop.odds, drop.path, drop.model_probs[drop.token]) for drop in drops]
        text, odds, paths, probs = zip(*kept, strict=True)
        surprise = -np.log2(np.maximum(probs, 1e-12))
        return cls(bins, mode, "".join(text), np.array(odds), np.array(paths, np.int16).T, surprise)

    def __len__(self) -> int:
        return len(self.text)

    @property
    def landed(self) -> NDArray[np.int16]:
        """The bin of each ball."""
        return bins_of(self.paths)

    @property
    def entropy(self) -> Floats:
        """How open each fall was, in bits."""
        entropy: Floats = -(self.odds * np.log2(self.odds.clip(1e-12))).sum(1)
        return entropy

    def generator(self, seed: int, place: int) -> np.random.Generator:
        """For the beads, so that another text gets other beads."""
        return np.random.default_rng([seed, place, *hashlib.sha256(self.text.encode()).digest()])

    def stretches(self, about: int) -> list[slice]:
        """The text in about so many parts, cut before its most surprising characters."""
        shortest, cuts = max(SHORTEST_STRETCH, len(self) // (3 * about)), [0, len(self)]
        for place in np.argsort(-self.surprise.round(3), kind="stable").tolist():
            if len(cuts) > about:
                break
            if all(abs(place - cut) >= shortest for cut in cuts):
                cuts.append(place)
        return [slice(*ends) for ends in pairwise(sorted(cuts))]

    def lines(self, most: int) -> list[slice]:
        """Its lines, or in prose its sentences, or else its words. If there are too many, each part has several."""
        for pattern in (r"\n\s*", rf"{SENTENCE_END}\s*", r"[,;:、]\s*", r"\s+"):
            cuts = [
                found.end() for found in re.finditer(pattern, self.text.rstrip()) if self.text[: found.start()].strip()
            ]
            cuts = [cut for cut in cuts if cut < len(self.text.rstrip())]
            if 2 <= len(cuts) < most:
                break
            if len(cuts) >= most:
                sentences = [found.end() for found in re.finditer(rf"{SENTENCE_END}\s*(?=\S)", self.text)]
                among = np.array(sentences if len(sentences) >= most else cuts)
                cuts = [int(among[np.abs(among - len(self) * part / most).argmin()]) for part in range(1, most)]
                break
        return [slice(*ends) for ends in pairwise(sorted({0, *cuts, len(self)}))]

    def relative_surprise(self, stretches: list[slice]) -> Floats:
        """How surprising each stretch is, from 0 for the least to 1 for the most."""
        means = np.array([self.surprise[stretch].mean() for stretch in stretches])
        own: Floats = (means - means.min()) / np.ptp(means) if np.ptp(means) > 1e-6 else np.ones(len(means))
        if not self.profile:
            return own
        middles = [(stretch.start + stretch.stop) / 2 / len(self) * len(self.profile) - 0.5 for stretch in stretches]
        blend: Floats = 0.3 * own + 0.7 * np.interp(middles, range(len(self.profile)), self.profile)
        return blend
