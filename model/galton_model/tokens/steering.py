"""How a fine-tuned model's odds for tokens are bent as it writes, to keep it in its voice.

Left alone, it recites its text, loops, brings in names from elsewhere, and now and then begins a web page. All that
is done here is to change logits, so the board still gets exact odds, and every character is still a ball's.

A poster is redrawn from its model and its seed, so a change to these numbers needs a new format of model.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from galton_model.card import Card
from galton_model.network.ops import Floats32
from galton_model.text import punctuation
from galton_model.text.counts import Floats
from galton_model.text.hashes import RUN, TextHashes, runs_in, words_in
from galton_model.tokens.vocabulary import Vocabulary

OWN_BONUS = 0.5  # for a token of the text that begins a longer word
LONG_WORD = 4  # letters
MIN_P = 0.03  # a token is cut if it has less than this share of the likeliest one's chance
CUT = 20.0  # what that takes from its logit. It isn't infinite, since a ban may leave nothing else
REPEAT_PENALTY = 2.0  # for each word in a row, past the second, that would repeat the text or what was written
LONGEST_REPEAT = 8  # words that are counted
HABIT_PENALTY = 0.7  # for each time that it has already written a pair of words, or a longer word more than once
RECENT_WORDS = 80  # among which habits are counted
CANDIDATES = 48  # of the likeliest tokens, that are checked for repeats

_ALWAYS_ALLOWED = b" \n.,?!'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_CAPITALISED = re.compile(rb" ?[A-Z]")
_LAYOUT = re.compile(rb"\n.|.\n|  ", re.DOTALL)  # more white space than one space or one newline
_OPENS_SENTENCE = re.compile(rf"(?:\A|[\n:{punctuation.STOPS}])[\s{punctuation.CLOSERS}“‘(]*\Z")

type Tokens = tuple[int, ...]


class Steering:
    """Bends the logits over a vocabulary, which have the end of the text as their last entry."""

    def __init__(self, vocabulary: Vocabulary, card: Card, own_ids: NDArray[np.int32]) -> None:
        """`own_ids` are the model's numbers for the tokens that the text has."""
        self._vocabulary = vocabulary
        self._facts = _facts(card, own_ids)
        self._hashes = None if card.lines else card.hashes  # the items of a list are meant to share their phrases
        spellings = vocabulary.spellings
        own = np.isin(vocabulary.ids, own_ids)
        own_spellings = [spellings[token] for token in np.flatnonzero(own)]
        allowed = _ALWAYS_ALLOWED + bytes(set(b"".join(own_spellings)))

        is_foreign = [bool(each.translate(None, allowed) or _LAYOUT.search(each)) for each in spellings]
        is_long_word = [len(each) > LONG_WORD and each.startswith(b" ") for each in spellings]
        bias = np.where(own, OWN_BONUS * np.array(is_long_word), -CUT * np.array(is_foreign))
        self._bias = np.append(bias, -CUT).astype(np.float32)  # a page never ends

        # A capital that the text lacks may begin a sentence, if the word is also found in lower case.
        capitals = [] if card.lines else [token for token, each in enumerate(spellings) if _CAPITALISED.match(each)]
        self._strange = np.setdiff1d(capitals, np.flatnonzero(own)).astype(np.intp)
        self._names = self._strange[[not self._is_ordinary(spellings[token]) for token in self._strange]]

    def suits(self, card: Card, own_ids: NDArray[np.int32]) -> bool:
        return self._facts == _facts(card, own_ids)

    def __call__(self, tokens: Tokens, logits: Floats32) -> Floats32:
        """The logits with which the model writes, after `tokens`."""
        written = self._vocabulary.spell(tokens).decode(errors="ignore")
        logits = logits + self._bias
        strangers = self._names if _OPENS_SENTENCE.search(written[-8:]) else self._strange
        logits[strangers[~np.isin(strangers, tokens)]] -= CUT  # a name that it was told is no stranger
        if self._hashes and written:
            words = words_in(written)
            candidates = self._first_words(written, logits)  # only these, so that misspelling is never a way out
            following = list(candidates.values())
            penalties = _for_runs(words, following, self._hashes) + _for_habits(words, following)
            logits[list(candidates)] -= _shared_by_stem(following, penalties)
        logits[logits < logits.max() + np.log(MIN_P)] -= CUT
        return logits

    def _is_ordinary(self, spelling: bytes) -> bool:
        word = spelling.strip().lower()
        return len(word) > 2 and b" " + word in self._vocabulary.token_of

    def _first_words(self, written: str, logits: Floats32) -> dict[int, str]:
        """Of the likeliest tokens, those that would begin a word, with its letters."""
        found = {}
        count = min(CANDIDATES, len(self._vocabulary) - 1)
        for token in np.argpartition(-logits[:-1], count)[:count].tolist():
            spelling = self._vocabulary.spellings[token].decode(errors="ignore")
            words = words_in(spelling)
            if words and (spelling.startswith(" ") or written[-1].isspace()):
                found[token] = words[0]
        return found


def _for_runs(words: list[str], following: list[str], hashes: TextHashes) -> Floats:
    """The penalty for each word that could follow, if it would go on with a run from the text or from `words`."""
    if len(words) < RUN - 1:
        return np.zeros(len(following))
    earlier = [tuple(run) for run in runs_in(words)]
    runs = [(*words[1 - RUN :], word) for word in following]
    repeats = hashes.has_runs(runs) | np.array([run in earlier for run in runs], bool)
    length = RUN
    while length < LONGEST_REPEAT and earlier:
        last = earlier.pop()
        if last not in earlier and not hashes.has_runs([last])[0]:
            break
        length += 1
    return np.where(repeats, REPEAT_PENALTY * (length - 2), 0.0)


def _for_habits(words: list[str], following: list[str]) -> Floats:
    """The penalty for each word that could follow, if it has been coming back."""
    recent = words[-RECENT_WORDS:]
    after_the_last = Counter(word for before, word in pairwise(recent) if before == recent[-1])
    long_words = Counter(word for word in recent if len(word) >= LONG_WORD)
    after_the_last_two = Counter(recent[at] for at in range(2, len(recent)) if recent[at - 2 : at] == recent[-2:])
    times = [after_the_last[word] + 2 * after_the_last_two[word] + max(0, long_words[word] - 1) for word in following]
    return HABIT_PENALTY * np.array(times)


def _shared_by_stem(following: list[str], penalties: Floats) -> Floats:
    """Give words that begin alike the highest of their penalties, or "radiob" would be a way round "radiator"."""
    highest: dict[str, float] = defaultdict(float)
    for word, penalty in zip(following, penalties.tolist(), strict=True):
        highest[word[:LONG_WORD]] = max(highest[word[:LONG_WORD]], penalty)
    return np.array([highest[word[:LONG_WORD]] for word in following])


def _facts(card: Card, own_ids: NDArray[np.int32]) -> object:
    """All that steering depends on."""
    return card.lines, card.hashes and card.hashes.bits.tobytes(), own_ids.tobytes()
