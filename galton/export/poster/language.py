"""Which model reads a text, when the user names none."""

from galton import model_store
from galton.writing.counted import CountedPairs
from galton.writing.writer import can_read
from galton_model.model import Model
from galton_model.training.finetune import relative_loss

SAMPLE = 400  # characters that the models are compared on


def model_for(text: str) -> Model:
    """Pick the bundled base that is least surprised by a text. If none knows its letters, count the text's own."""
    bases = map(model_store.load_bundled, model_store.BASES)
    able = [model for model in bases if can_read(model.card.alphabet, text)]
    if not able:
        return CountedPairs.of(text)
    start = max(0, len(text) - SAMPLE) // 2
    middle = text[start : start + SAMPLE]
    if len(able) == 1 or not middle.strip():
        return able[0]
    return min(able, key=lambda model: relative_loss(model, middle))
