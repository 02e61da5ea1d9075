"""Making a text make sense: the token models that are offered to fine-tune, and the texts that they suit."""

from itertools import compress
from typing import NamedTuple

from galton import model_store
from galton.bundled_hashes import english_words
from galton_model.text.hashes import words_in

FAMILY = "SmolLM2"
NAME_ENDING = "-sense"
NOT_ENGLISH = f"This doesn't look like English, and {FAMILY} barely knows other languages. Expect little sense."
LEAST_ENGLISH = 0.55  # of a text's letters, in English words. A slangy chat has 0.8, and French 0.4
EXCERPTS, EXCERPT_LENGTH = 8, 1_000  # that are checked, from all over a text


class Offered(NamedTuple):
    """A base that the window offers."""

    title: str
    address: str
    usual_minutes: int  # for a short text, on a laptop that also draws the board
    most_minutes: int  # that a long text gets


OFFERED = (Offered("Quick", model_store.SMALL_BASE, 1, 2), Offered("Best", model_store.LARGE_BASE, 3, 5))


def is_english(text: str) -> bool:
    """Whether most of a text is English words. It counts letters, since the short words of many languages are alike."""
    stride = max(EXCERPT_LENGTH, len(text) // EXCERPTS)
    excerpts = " ".join(text[start : start + EXCERPT_LENGTH] for start in range(0, len(text), stride))
    words = [word for word in words_in(excerpts) if not word.isdigit()]
    english = compress(words, english_words().has_words(words))
    return sum(map(len, english)) >= LEAST_ENGLISH * sum(map(len, words))


def name_for(title: str) -> str:
    """What to call the result, beside the character model of that title."""
    return title[: model_store.LONGEST_NAME - len(NAME_ENDING)] + NAME_ENDING
