"""Words that typesetting divided. The rest of the document is the dictionary that shows how to put them together."""

import re
import unicodedata
from collections import Counter

from galton_model.text.readers.pdf.characters import HYPHEN, NOTHING
from galton_model.text.readers.pdf.lines import INITIAL

ONE_LETTER_WORDS = {"a", "i"}  # which even a short document may start with
TELLING_WORDS = 1000  # a shorter document is too poor a dictionary to show whether it is hyphenated
CHANCE_BREAKS = 0.25  # of an author's hyphens, the most that fall at the end of a line by chance
SHORTEST_HALF = 3  # letters in each half of a compound that the document doesn't show whole
_HYPHENATED = re.compile(rf"\b(\w+){HYPHEN} ?(\w+)")
_DROP_CAPITAL = re.compile(rf"(\w){INITIAL}(\w+)")
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdef\ufe70-\ufefc]")  # ligatures, and Arabic's joined shapes


def close_seams(text: str) -> str:
    """Join what a hyphen at a line's end or a drop capital divides, and spell out ligatures."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # PDFium gives an emoji in halves
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    text = unicodedata.normalize("NFC", text.replace(NOTHING, ""))
    undivided = _DROP_CAPITAL.sub(" ", _HYPHENATED.sub(" ", text)).lower()
    words = Counter(word[0] for word in re.finditer(r"\w+(?:['’]\w+)?", undivided))
    compounds = set(re.findall(r"\b(?=(\w+-\w+))", undivided))
    if _divides_words(text, words):
        text = _HYPHENATED.sub(lambda halves: _join_halves(halves[1], halves[2], words, compounds), text)
    text = _DROP_CAPITAL.sub(lambda parts: _join_capital(parts[1], parts[2], words), text)
    return re.sub(f"{HYPHEN} ?", "-", text).replace(INITIAL, "")


def _divides_words(text: str, words: Counter[str]) -> bool:
    """Whether the typesetter hyphenates. Most word processors break a line only at the author's own hyphens."""
    if words.total() < TELLING_WORDS:
        return True
    halves = _HYPHENATED.findall(text.lower())
    # A word that was divided may be whole elsewhere, and its halves are seldom words.
    divided = sum(first + second in words or not (first in words or second in words) for first, second in halves)
    is_common = len(halves) > CHANCE_BREAKS * len(re.findall(r"\w-\w", text))
    return 2 * divided >= len(halves) and (is_common or any(first + second in words for first, second in halves))


def _join_halves(first: str, second: str, words: Counter[str], compounds: set[str]) -> str:
    """Keep the hyphen if the document has it elsewhere, or has both halves as words and never the whole."""
    hyphenated = f"{first}-{second}"
    if hyphenated.lower() in compounds or second.istitle():
        return hyphenated
    are_words = all(len(half) >= SHORTEST_HALF and half.lower() in words for half in (first, second))
    return hyphenated if are_words and (first + second).lower() not in words else first + second


def _join_capital(capital: str, rest: str, words: Counter[str]) -> str:
    """Tell "A" and "fter" from "A" and "man", by which reading the document has more often."""
    can_stand_alone = capital.lower() in ONE_LETTER_WORDS or capital.lower() in words
    if can_stand_alone and words[rest.lower()] > words[(capital + rest).lower()]:
        return f"{capital} {rest}"
    return capital + rest
