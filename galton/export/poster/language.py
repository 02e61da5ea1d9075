"""Which model reads a text, when the user names none."""

from galton import model_store
from galton.writing.counted import CountedPairs
from galton.writing.writer import can_read
from galton_model.model import Model
from galton_model.training.finetune import relative_loss

SAMPLE = 400  # characters that the models are compared on


def model_for(text: str) -> Model:
    """The bundled base that is least surprised by it. If none knows its letters, the text's own counts."""
    middle = text[max(0, len(text) - SAMPLE) // 2 :][:SAMPLE]
    able = [model for model in map(model_store.load_bundled, model_store.BASES) if can_read(model.card.alphabet, text)]
    if not able:
        return CountedPairs.of(text)
    return (
        able[0] if len(able) == 1 or not middle.strip() else min(able, key=lambda model: relative_loss(model, middle))
    )
