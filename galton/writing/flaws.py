"""What keeps a line from being offered: it is a copy of the text, a fragment, or has a word that is none."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise

from galton.bundled_hashes import hashes_of
from galton.writing.lines import Line, is_unbalanced, writes_sentences
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.text import punctuation
from galton_model.text.hashes import runs_in, words_in

MOST_QUOTED = 0.75  # of a line's words, that may lie in runs of the text
FEWEST_WORDS = 3  # in a sentence or a line of verse
FEWEST_CAPITALS = 0.01  # as a share of the characters, in a text that begins its sentences with them
SHORTEST_NAME = 3  # letters
_HEADING = re.compile(r"\[.*\]\Z|[A-Z]{3,} [IVXL\d]+\b")  # a stage direction, or SCENE IV
_DANGLING = re.compile(r"(?i) (?:an?|the|and|or|but|of|with|my|your)\Z")
_HAS_STOP = re.compile(rf"[{punctuation.STOPS}{punctuation.UNSPACED_STOPS}][{punctuation.CLOSERS}]*\Z")


def invents_words(card: Card) -> bool:
    """Whether it learned a list of single words, such as names, so that new words are what it is for."""
    letters = card.counts.letters
    token_of = card.alphabet.token_of
    spaces = letters[token_of[" "]] if " " in token_of else 0
    return card.lines and bool(2 * spaces < letters[token_of["\n"]])


def is_copy(writer: Writer, text: str) -> bool:
    hashes = hashes_of(writer.model)
    return hashes is not None and (hashes.has_line(text) or hashes.quoted_share(text) > MOST_QUOTED)


def is_fragment(card: Card, line: Line) -> bool:
    """Whether a line was cut off, leaves a bracket open, or is only a heading."""
    text = line.text
    words = words_in(text)
    if not line.is_whole or not words or text.endswith(":") or is_unbalanced(text) or _DANGLING.search(text):
        return True
    if card.lines:
        return len(text) < SHORTEST_NAME and text.isascii()
    if writes_sentences(card) and (not _HAS_STOP.search(text) or _begins_midway(card, line)):
        return True
    return len(words) < FEWEST_WORDS or bool(_HEADING.match(text))


def _begins_midway(card: Card, line: Line) -> bool:
    """Whether the balls began a sentence in lower case, though the model's text has capitals."""
    if line.drops[0].place.prompt or not line.text[0].islower():
        return False
    capitals = card.counts.anywhere[[character.isupper() for character in card.alphabet.characters]]
    return bool(capitals.sum() > FEWEST_CAPITALS)


def has_label(message: str, speakers: Sequence[str]) -> bool:
    return any(f"{name}:" in message for name in speakers)


def stammers(card: Card, text: str) -> bool:
    """Whether a line repeats itself. An item of a list has each of its longer words only once."""
    words = words_in(text)
    if card.lines:
        long_words = [word for word in words if len(word) > 3]
        return len(set(long_words)) < len(long_words)
    runs = [tuple(run) for run in runs_in(words)]
    return len(set(runs)) < len(runs) or any(
        word == following and word.isascii() for word, following in pairwise(words)
    )


def has_non_word(writer: Writer, line: Line, given: str = "") -> bool:
    """Whether a line has a word that the model made up, where that isn't its job. `given` words always pass."""
    if hashes_of(writer.model) is None or invents_words(writer.card):
        return False
    allowed = set(words_in(given))
    return bool(unknown_words(writer, [word for word in words_in(line.text) if word not in allowed]))


def unknown_words(writer: Writer, words: Sequence[str]) -> list[str]:
    """Those words that aren't in the model's text, and that it isn't known to spell."""
    if hashes := hashes_of(writer.model):
        words = list(compress(words, ~hashes.has_words(words)))
    return [word for word, is_real in zip(words, writer.can_spell(words), strict=True) if not is_real]
