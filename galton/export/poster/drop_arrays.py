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
# A stand-in's surprise is a blend of its own and the private text's profile.
OWN_WEIGHT = 0.3
PROFILE_WEIGHT = 0.7
_LINE_ENDS = r"\n\s*", rf"{SENTENCE_END}\s*", r"[,;:、]\s*", r"\s+"  # from the best to the last resort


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
        return cls(bins, mode, "".join(text), odds=np.array(odds), paths=np.array(paths, np.int16).T, surprise=surprise)

    def __len__(self) -> int:
        return len(self.text)

    @property
    def landed(self) -> NDArray[np.int16]:
        """The bin of each ball."""
        return bins_of(self.paths)

    @property
    def hues(self) -> Floats:
        """How far across the board each ball landed, from 0 to 1, which gives it its colour."""
        return self.landed / (len(self.bins) - 1)

    @property
    def entropy(self) -> Floats:
        """How open each fall was, in bits."""
        entropy: Floats = -(self.odds * np.log2(self.odds.clip(1e-12))).sum(1)
        return entropy

    def generator(self, seed: int, place: int) -> np.random.Generator:
        """A random generator for beads. It depends on the text, so that another text gets other beads."""
        return np.random.default_rng([seed, place, *hashlib.sha256(self.text.encode()).digest()])

    def excerpt(self, stretch: slice, longest: int) -> str:
        """The start of a stretch of the text, on one line."""
        return " ".join(self.text[stretch][:longest].split())

    def stretches(self, about: int) -> list[slice]:
        """Cut the text into about so many parts, before its most surprising characters."""
        shortest = max(SHORTEST_STRETCH, len(self) // (3 * about))
        cuts = [0, len(self)]
        for place in np.argsort(-self.surprise.round(3), kind="stable").tolist():
            if len(cuts) > about:
                break
            if all(abs(place - cut) >= shortest for cut in cuts):
                cuts.append(place)
        return [slice(*ends) for ends in pairwise(sorted(cuts))]

    def lines(self, most: int) -> list[slice]:
        """Cut the text into its lines, or else its sentences, clauses or words. If there are too many, join some."""
        text = self.text.rstrip()
        for pattern in _LINE_ENDS:
            ends = [found for found in re.finditer(pattern, text) if text[: found.start()].strip()]
            cuts = [found.end() for found in ends if found.end() < len(text)]
            if len(cuts) >= most:
                cuts = self._even_cuts(cuts, most)
                break
            if len(cuts) >= 2:
                break
        return [slice(*ends) for ends in pairwise(sorted({0, *cuts, len(self)}))]

    def _even_cuts(self, cuts: list[int], parts: int) -> list[int]:
        """Pick the cuts that make about equal parts. The ends of sentences are preferred, if there are enough."""
        sentences = [found.end() for found in re.finditer(rf"{SENTENCE_END}\s*(?=\S)", self.text)]
        among = np.array(sentences if len(sentences) >= parts else cuts)
        return [int(among[np.abs(among - len(self) * part / parts).argmin()]) for part in range(1, parts)]

    def relative_surprise(self, stretches: list[slice]) -> Floats:
        """How surprising each stretch is, from 0 for the least to 1 for the most."""
        means = np.array([self.surprise[stretch].mean() for stretch in stretches])
        own: Floats = (means - means.min()) / np.ptp(means) if np.ptp(means) > 1e-6 else np.ones(len(means))
        if not self.profile:
            return own
        middles = [(stretch.start + stretch.stop) / 2 / len(self) * len(self.profile) - 0.5 for stretch in stretches]
        private = np.interp(middles, range(len(self.profile)), self.profile)
        blend: Floats = OWN_WEIGHT * own + PROFILE_WEIGHT * private
        return blend
