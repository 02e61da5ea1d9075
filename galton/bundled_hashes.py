"""The hashes of a model's text, wherever they are kept. model/hash_bundled.py makes those of the bundled models."""

from functools import cache

import safetensors.numpy

from galton import model_store
from galton_model.model import Model
from galton_model.text.hashes import TextHashes

_ENTRY_OF = frozendict({"shakespeare": "shakespeare", "names": "names", "english": "english", "prose": "english"})


def hashes_of(model: Model) -> TextHashes | None:
    """What a model knows of its text. A file in format 1 or 2 knows nothing, unless it is bundled."""
    if model.card.hashes or not model.path:
        return model.card.hashes
    entry = _ENTRY_OF.get(model_store.bundled_name(model.fingerprint))
    return _bundled()[entry] if entry else None


def english_words() -> TextHashes:
    return _bundled()["english"]


@cache
def _bundled() -> dict[str, TextHashes]:
    tensors = safetensors.numpy.load((model_store.ASSETS / "hashes.safetensors").read_bytes())
    return {name: TextHashes(bits) for name, bits in tensors.items()}
