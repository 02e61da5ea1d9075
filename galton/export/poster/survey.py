"""What a model makes of a whole book, from as many excerpts as it can read in a few seconds."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats
from galton.export import Report
from galton.writing.modes import MODES
from galton.writing.next_words import is_wide
from galton.writing.writer import Writer
from galton_model.network.scoring import TOKENS_AT_ONCE, log_probs
from galton_model.network.transformer import forward

PASSAGES, EXCERPT, RUN_UP = 900, 24, 8  # of each passage, so many characters are scored, after so many are read
CANDIDATES, KEYWORDS, LONGEST_WORD = 500, 56, 15
MOST_PARTS, DEFAULT_PARTS = 150, 18
_HAN, _KANA = "\u3400-\u9fff", "\u3041-\u30ff"
_LETTER = rf"(?:[^\W\d_{_HAN}{_KANA}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0e4e])"
_WORD = re.compile(rf"{_LETTER}+(?:['’]{_LETTER}+)*|[\u30a1-\u30fc]{{2,}}|[{_HAN}]{{1,2}}")
_CLITICS = re.compile(r"^\w['’](?=\w{3})|['’]s$")
_HEADING = re.compile(
    r"^ *(?:(?:chapter|chapitre|kapitel|cap[ií]t[uo]lo|глава|act|canto|book|stave)\s+\w.{0,80}|第.{1,6}[章回].{0,40}"
    r"|(?-i:[IVXLC]{1,8})\.?)$",
    re.IGNORECASE | re.MULTILINE,
)


class Keyword(NamedTuple):
    word: str
    weight: float  # the bits that the model would save on this book by knowing how common the word is in it
    places: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Survey:
    length: int
    starts: NDArray[np.intp]  # of the passages
    surprise: Floats  # (passages, characters of each excerpt), in bits
    parts: list[int]  # where each chapter, stanza or line starts
    keywords: list[Keyword]  # heaviest first

    @classmethod
    def of(cls, writer: Writer, text: str, report: Report) -> Survey:
        count = min(PASSAGES, len(text))
        length, starts = min(EXCERPT, len(text) // count), np.arange(count) * len(text) // count
        padded = "\n" * RUN_UP + text
        excerpts = [writer.readable(padded[start : start + RUN_UP + length]) for start in starts.tolist()]
        surprise = _bits(writer, excerpts, lambda share: report(0.8 * share))[:, -length:]
        return cls(len(text), starts, surprise, _parts(text), _keywords(writer, text))


def _bits(writer: Writer, rows: list[str], report: Report = lambda share: None) -> Floats:
    """The surprise at each character but the first, in texts of one length."""
    tokens, context = writer.predictor.tokens(rows), writer.card.config.context
    parts: list[NDArray[np.floating]] = []
    for part in np.array_split(tokens, min(len(rows), -(-tokens.size // TOKENS_AT_ONCE))):
        report(len(parts) * len(part) / len(rows))
        if writer.options.mode == "gpt":
            inputs = np.split(part[:, :-1], range(context, part.shape[1] - 1, context), axis=1)
            logits = np.concatenate([forward(writer.predictor.transformer, piece) for piece in inputs], axis=1)
            parts.append(log_probs(logits, part[:, 1:]))
        else:
            distinct, which = np.unique(part[:, :-1], return_inverse=True)  # the other modes look one character back
            latest = [writer.bins.characters[token] for token in distinct.tolist()]
            probs = MODES[writer.options.mode].predict(writer.mode_inputs, latest)
            parts.append(np.log(probs[which, part[:, 1:]].clip(1e-12)))
    bits: Floats = -np.concatenate(parts).astype(np.float64) / np.log(2)
    return bits


def _parts(text: str) -> list[int]:
    """The first of chapters, paragraphs and lines of which there is a number to draw; or else equal parts."""
    for pattern in (_HEADING, re.compile(r"(?<=\n\n)\S"), re.compile(r"(?<=\n)\S"), re.compile(r"(?<=[.!?] |.。)\S")):
        starts = [0]
        for found in pattern.finditer(text):
            if min(found.start() - starts[-1], len(text) - found.start()) > len(text) / 400:  # not a table of contents
                starts.append(found.start())
        if 3 <= len(starts) <= (MOST_PARTS if pattern is _HEADING else 2 * DEFAULT_PARTS):
            return starts
    count = int(np.clip(len(text) // 12, 1, DEFAULT_PARTS))
    return [part * len(text) // count for part in range(count)]


def _keywords(writer: Writer, text: str) -> list[Keyword]:
    """The words that are far commoner here than the model expects, when it knows only that a word begins."""
    places, spellings = defaultdict(list), Counter[str]()
    total = 0
    for found in _WORD.finditer(_HEADING.sub(lambda heading: " " * len(heading[0]), text)):
        total += 1
        word = found[0] if found[0].isalpha() else _CLITICS.sub("", found[0])
        too_short = len(word) < 3 and not is_wide(word[0])
        if len(word) <= LONGEST_WORD and not (too_short or "'" in word or "’" in word):
            places[word.casefold()].append(found.start())
            spellings[word] += 1
    usual = {word.casefold(): word for word, _ in reversed(spellings.most_common())}
    common = sorted(places, key=lambda word: -len(places[word]))[:CANDIDATES]
    # A capital that only begins a sentence would make a common word seem rare.
    asked = {word: usual[word].lower() if usual[word].lower() in spellings else usual[word] for word in common}
    keywords = []
    for length in {len(asked[word]) for word in common}:
        words = [word for word in common if len(asked[word]) == length]
        bits = _bits(writer, [writer.readable(f" {asked[word]}") for word in words]).sum(1)
        for word, expected in zip(words, bits.tolist(), strict=True):
            excess = expected + np.log2(len(places[word]) / total) - 3  # an eightfold excess may be the model's error
            if excess > 0:
                keywords.append(Keyword(usual[word], len(places[word]) * min(excess, 9), np.array(places[word])))
    return sorted(keywords, key=lambda keyword: (-keyword.weight, keyword.word))[:KEYWORDS]
