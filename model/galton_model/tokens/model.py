"""A token model as the rest of Galton sees it: a card, a folder, and a way to ask for its odds."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar, NoReturn

import numpy as np

from galton_model.card import Base, Card
from galton_model.checkpoint import fingerprint
from galton_model.errors import Mistake
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import tidy
from galton_model.text.counts import Counts, Floats
from galton_model.tokens import hub, loaded
from galton_model.tokens.context import OTHER, Branch, Piece, TokenContext

GIVEN_CONTEXT = 1024  # characters of a prompt that it reads
FINGERPRINTED = 2**20  # bytes at each end of each file, since hashing all of them would take seconds
# ASCII, accented Latin, Greek and Cyrillic
_RANGES = (0x20, 0x7E), (0xA1, 0xAC), (0xAE, 0x17F), (0x391, 0x3A1), (0x3A3, 0x3A9), (0x3AC, 0x3CE), (0x401, 0x45F)
_MARKS = "\t–—‘’“”„•…€™→"

type Runner = Callable[[Callable[[], Any]], Any]  # calls a function that can be pickled, here or in another process


class OpenAlphabet(Alphabet):
    """A token model's alphabet, in which no character is unknown. One that has no entry counts as `OTHER`."""

    def notice(self, text: str) -> str:
        return ""

    def nearest(self, text: str, otherwise: str = "") -> str:
        return text.translate(dict.fromkeys(map(ord, self.unknown(text)), OTHER))


def card_like(english: Card) -> Card:
    """Make the card that every token model has. Of its config, only the context applies.

    The bins and the simpler modes get their counts from a model of English.
    """
    extra = "".join(chr(point) for first, last in _RANGES for point in range(first, last + 1)) + _MARKS + OTHER
    alphabet = OpenAlphabet(english.alphabet.grown(extra).characters)
    counts = Counts(len(alphabet), english.counts.pairs)
    held_out = Counts(len(alphabet), english.held_out.pairs)
    config = replace(english.config, context=GIVEN_CONTEXT)
    return Card(english.task, config, alphabet, counts, held_out, loss=None, lines=False, steps=0, parameters=0)


def refusal(name: str) -> Mistake:
    return Mistake(f"{name} is a token model. It can write, but Galton can't score it or look inside it.")


class TokenModel(ABC):
    """A handle on a token model. Its weights are loaded on first use, in the process that `runner` runs things in."""

    card: Card
    runner: Runner | None

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def _ask(self, method: str, *arguments: object) -> Any:
        """Call a method of the loaded model's `CharacterOdds`."""

    def checkpoint(self) -> NoReturn:
        raise refusal(self.name or "This model")

    def probabilities(self, text: str = "") -> dict[str, float]:
        (branches,) = self.branches([self.context_of(tidy(text))])
        pairs = zip(self.card.alphabet.characters, summed(branches).tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))

    def context_of(self, text: str) -> TokenContext:
        """The context at the end of a given text. An item of a list is read with nothing before it."""
        recent = self.card.in_view(text)
        return TokenContext(given=recent.removeprefix("\n") if self.card.lines else recent)

    def branches(self, contexts: list[TokenContext], *, steered: bool = True) -> list[tuple[Branch, ...]]:
        found: list[tuple[Branch, ...]] = self._ask("branches", contexts, steered)
        return found

    def has_odds_for(self, contexts: list[TokenContext]) -> list[bool]:
        found: list[bool] = self._ask("has_odds_for", contexts)
        return found

    def pieces(self, tokens: tuple[int, ...], pending: bytes) -> list[Piece]:
        found: list[Piece] = self._ask("pieces", tokens, pending)
        return found

    def likeliest_tokens(self, tokens: tuple[int, ...], count: int) -> list[tuple[str, float]]:
        found: list[tuple[str, float]] = self._ask("likeliest", tokens, count)
        return found

    def log_chances(self, before: str, texts: list[str]) -> Floats:
        found: Floats = self._ask("log_chances", before, texts)
        return found

    def token_counts(self, texts: list[str]) -> list[int]:
        found: list[int] = self._ask("token_counts", texts)
        return found

    def _run(self, question: Callable[[], Any]) -> Any:
        return self.runner(question) if self.runner else question()


@dataclass(frozen=True, eq=False, repr=False)
class Pretrained(TokenModel):
    """A token model as its makers published it."""

    card: Card
    source: str  # hf: and its name on the hub, or its folder
    folder: Path
    runner: Runner | None = None
    path: ClassVar = None

    def __repr__(self) -> str:
        return f"<Token model {self.source}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.card, self.source, self.folder)

    def save(self, path: Path | str, *, replace: bool = False) -> NoReturn:
        raise Mistake(f"{self.name} is a token model, which Galton can't save. Its files are in {self.folder}")

    @property
    def name(self) -> str:
        return Path(self.source.removeprefix(hub.PREFIX)).name.partition("@")[0]

    @property
    def base(self) -> Base:
        """What a model that is fine-tuned from this one knows it by."""
        if Path(self.source.removeprefix(hub.PREFIX)) == self.folder:
            return Base(self.source, "", self.fingerprint)
        return Base(self.source.partition("@")[0], self.folder.name, self.fingerprint)  # as the cache names a commit

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.folder)

    def base_folder(self) -> Path:
        return self.folder

    def _ask(self, method: str, *arguments: object) -> Any:
        return self._run(partial(_answer, self.name, self.folder, self.card.alphabet.characters, method, arguments))


def fingerprint_of(folder: Path) -> str:
    ends = []
    for path in (folder / hub.CONFIG, folder / hub.TOKENIZER, *hub.weight_files(folder)):
        with path.open("rb") as file:
            ends.append(file.read(FINGERPRINTED))
            file.seek(max(0, path.stat().st_size - FINGERPRINTED))
            ends.append(file.read())
    return fingerprint(b"".join(ends))


def summed(branches: tuple[Branch, ...]) -> Floats:
    """The probability of each character."""
    probs: Floats = np.sum([branch.probs for branch in branches], 0, np.float64)
    probs /= probs.sum()
    return probs


def _answer(name: str, folder: Path, characters: str, method: str, arguments: tuple[object, ...]) -> object:
    with loaded.lock:
        return getattr(loaded.for_writing(name, folder, characters).odds, method)(*arguments)
