"""A token model as the rest of Galton sees it: a card, a folder, and a way to ask for its odds."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar, NoReturn

import numpy as np

from galton_model.card import Card
from galton_model.checkpoint import fingerprint
from galton_model.errors import Mistake, is_out_of_memory
from galton_model.text.alphabet import Alphabet
from galton_model.text.cleaning import tidy
from galton_model.text.counts import Counts, Floats
from galton_model.tokens import hub
from galton_model.tokens.context import OTHER, Branch, Piece, TokenContext
lazy from galton_model.tokens.config import require_runnable, special_ids
lazy from galton_model.tokens.network import Network
lazy from galton_model.tokens.odds import CharacterOdds
lazy from galton_model.tokens.vocabulary import Vocabulary

GIVEN_CONTEXT = 1024  # characters of a prompt that it reads
FINGERPRINTED = 2**20  # bytes at each end of each file, since hashing all of them would take seconds
LONGEST_CAUSE = 160  # characters of a library's error that are shown
# ASCII, accented Latin, Greek and Cyrillic
_RANGES = (0x20, 0x7E), (0xA1, 0xAC), (0xAE, 0x17F), (0x391, 0x3A1), (0x3A3, 0x3A9), (0x3AC, 0x3CE), (0x401, 0x45F)
_MARKS = "\t–—‘’“”„•…€™→"

type Runner = Callable[[Callable[[], Any]], Any]  # calls a function that can be pickled, here or in another process
_lock = threading.Lock()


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
    return Mistake(f"{name} is a token model. It can write, but Galton can't train it, score it or look inside it.")


@dataclass(frozen=True, eq=False, repr=False)
class TokenModel:
    """A handle on a token model. Its weights are loaded on first use, in the process that `runner` runs things in."""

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
        return Path(self.source.removeprefix(hub.PREFIX)).name

    @cached_property
    def fingerprint(self) -> str:
        ends = []
        for path in (self.folder / hub.CONFIG, self.folder / hub.TOKENIZER, *hub.weight_files(self.folder)):
            with path.open("rb") as file:
                ends.append(file.read(FINGERPRINTED))
                file.seek(max(0, path.stat().st_size - FINGERPRINTED))
                ends.append(file.read())
        return fingerprint(b"".join(ends))

    def checkpoint(self) -> NoReturn:
        raise refusal(self.name)

    def probabilities(self, text: str = "") -> dict[str, float]:
        (branches,) = self.branches([TokenContext(given=self.card.in_view(tidy(text)))])
        pairs = zip(self.card.alphabet.characters, summed(branches).tolist(), strict=True)
        return dict(sorted(pairs, key=lambda pair: -pair[1]))

    def branches(self, contexts: list[TokenContext]) -> list[tuple[Branch, ...]]:
        found: list[tuple[Branch, ...]] = self._ask("branches", contexts)
        return found

    def pieces(self, tokens: tuple[int, ...], pending: bytes) -> list[Piece]:
        found: list[Piece] = self._ask("pieces", tokens, pending)
        return found

    def likeliest_tokens(self, tokens: tuple[int, ...], count: int) -> list[tuple[str, float]]:
        found: list[tuple[str, float]] = self._ask("likeliest", tokens, count)
        return found

    def _ask(self, method: str, *arguments: object) -> Any:
        question = partial(_answer, self.name, self.folder, self.card.alphabet.characters, method, arguments)
        return self.runner(question) if self.runner else question()


def summed(branches: tuple[Branch, ...]) -> Floats:
    """The probability of each character."""
    probs: Floats = np.sum([branch.probs for branch in branches], 0, np.float64)
    probs /= probs.sum()
    return probs


def _answer(name: str, folder: Path, characters: str, method: str, arguments: tuple[object, ...]) -> object:
    with _lock:
        return getattr(_load(name, folder, characters), method)(*arguments)


@lru_cache(maxsize=1)
def _load(name: str, folder: Path, characters: str) -> CharacterOdds:
    """Load a model's tokenizer and weights. A process holds one model at a time."""
    try:
        require_runnable(folder)
        vocabulary = Vocabulary(folder / hub.TOKENIZER, Alphabet(characters))
        network = Network(folder, special_ids(folder, vocabulary.tokenizer))
        odds = CharacterOdds(vocabulary, network)
        odds.branches([TokenContext()])  # fails if the tokenizer has ids that the model doesn't
    except Exception as error:  # tokenizers raises a plain Exception, and transformers almost any kind
        if is_out_of_memory(error):
            raise
        raise Mistake(f"{name} can't be used: {_cause(error)}.") from error
    return odds


def _cause(error: Exception) -> str:
    """Say why a model didn't load: in Galton's words, or the first sentence of a library's, which may run on."""
    if isinstance(error, Mistake):
        return str(error).rstrip(".")
    first_line = str(error).strip().partition("\n")[0]
    sentence = first_line.partition(". ")[0].rstrip(".") or type(error).__name__
    return f"transformers can't run it ({sentence[:LONGEST_CAUSE]})"
