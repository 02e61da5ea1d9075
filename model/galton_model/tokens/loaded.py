"""The one token model that a process holds in memory, and the questions that it answers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from galton_model.errors import Mistake, is_out_of_memory
from galton_model.text.alphabet import Alphabet
from galton_model.tokens import hub
from galton_model.tokens.context import AdapterShape, TokenContext, Tuning
lazy from galton_model.tokens import adapters
lazy from galton_model.tokens.config import require_runnable, special_ids
lazy from galton_model.tokens.linear import PackedLinear, replace_linear_layers
lazy from galton_model.tokens.network import Network
lazy from galton_model.tokens.odds import CharacterOdds
lazy from galton_model.tokens.steering import Steering
lazy from galton_model.tokens.vocabulary import Vocabulary

LONGEST_CAUSE = 160  # characters of a library's error that are shown

lock = threading.RLock()  # whoever uses the loaded model holds it
_loaded: Loaded | None = None


class Loaded:
    """A model's tokenizer and weights. Adapters of one shape can take turns on it, without loading it again."""

    def __init__(self, folder: Path, characters: str) -> None:
        require_runnable(folder)
        self.folder = folder
        self.vocabulary = Vocabulary(folder / hub.TOKENIZER, Alphabet(characters))
        self.network = Network(folder, special_ids(folder, self.vocabulary.tokenizer))
        self.odds = CharacterOdds(self.vocabulary, self.network)
        self.shape: AdapterShape | None = None
        self.tuning = ""  # the fingerprint of the adapters that it has
        self._steering: Steering | None = None

    def attach(self, shape: AdapterShape, seed: int = 0) -> None:
        adapters.attach(self.network.model, shape, seed)
        self.shape = shape

    def take_on(self, tuning: Tuning) -> None:
        """Put in other adapters, and forget what was worked out with the last."""
        self.tuning = ""
        adapters.set_weights(self.network.model, tuning.weights)
        self.network.forget()
        if not (self._steering and self._steering.suits(tuning.card, tuning.own_ids)):  # as it does all through a run
            self._steering = Steering(self.vocabulary, tuning.card, tuning.own_ids)
        self.odds = CharacterOdds(self.vocabulary, self.network, self._steering)
        self.tuning = tuning.fingerprint


def for_writing(name: str, folder: Path, characters: str, tuning: Tuning | None = None) -> Loaded:
    """The model in a folder, with some adapters or none. It takes the place of any other."""
    global _loaded
    shape = tuning.shape if tuning else None
    with _explaining(name):
        if not (_loaded and _loaded.folder == folder and _loaded.shape == shape):
            unload()  # so that the two are never in memory together
            loaded = Loaded(folder, characters)
            if shape:
                loaded.attach(shape)
            replace_linear_layers(loaded.network.model, PackedLinear)
            loaded.odds.branches([TokenContext()])  # fails if the tokenizer has ids that the model doesn't
            _loaded = loaded
        if tuning and tuning.fingerprint != _loaded.tuning:
            _loaded.take_on(tuning)
    return _loaded


def for_training(name: str, folder: Path, characters: str, earlier: Tuning | None, seed: int) -> Loaded:
    """The same, with new adapters or `earlier` ones, and in a form that has gradients.

    The samples along the way are written by this model too, so that there is no second copy in memory.
    """
    global _loaded
    with _explaining(name):
        unload()
        loaded = Loaded(folder, characters)
        loaded.attach(earlier.shape if earlier else adapters.usual_shape(loaded.network.model), seed)
        if earlier:
            loaded.take_on(earlier)
        loaded.odds.branches([TokenContext()])
    _loaded = loaded
    return loaded


def unload() -> None:
    global _loaded
    _loaded = None


def with_tuning(fingerprint: str) -> Loaded | None:
    """The loaded model, if it has these adapters in it."""
    return _loaded if _loaded and _loaded.tuning == fingerprint else None


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers raises a plain Exception, and transformers almost any kind
        if is_out_of_memory(error):
            raise
        raise Mistake(f"{name} can't be used: {_cause(error)}.") from error


def _cause(error: Exception) -> str:
    """Say why a model didn't load: in Galton's words, or the first sentence of a library's, which may run on."""
    if isinstance(error, Mistake):
        return str(error).rstrip(".")
    first_line = str(error).strip().partition("\n")[0]
    sentence = first_line.partition(". ")[0].rstrip(".") or type(error).__name__
    return f"transformers can't run it ({sentence[:LONGEST_CAUSE]})"
