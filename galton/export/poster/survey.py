"""What a model makes of a whole book, from as many excerpts as it can read in a few seconds."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton.board.pegs import Floats
from galton.export import Report, ignore_progress, part_of
from galton.writing.modes import MODES
from galton.writing.next_words import is_wide
from galton.writing.writer import Writer
from galton_model.network.scoring import TOKENS_AT_ONCE, log_probs
from galton_model.network.transformer import forward

PASSAGES = 900
EXCERPT = 24  # characters that are scored of each passage
RUN_UP = 8  # and that are read before those
PASSAGES_SHARE = 0.8  # of the work. The rest is for the keywords

CANDIDATES = 500  # the commonest words, among which the keywords are found
KEYWORDS = 56
SHORTEST_WORD = 3  # characters, unless they are wide ones
LONGEST_WORD = 15
MODEL_ERROR = 3  # bits: an eightfold excess of a word may be only the model's error
MOST_EXCESS = 9  # bits

FEWEST_PARTS = 3
DEFAULT_PARTS = 18
MOST_CHAPTERS = 150
MOST_IN_TEXT = 400  # parts that are shorter than one in so many are lines of a table of contents
SHORTEST_EQUAL_PART = 12  # characters

_HAN = "\u3400-\u9fff"
_KANA = "\u3041-\u30ff"
_LETTER = rf"(?:[^\W\d_{_HAN}{_KANA}]|[\u0300-\u036f\u0900-\u0963\u0981-\u0e4e])"
_WORD = re.compile(rf"{_LETTER}+(?:['’]{_LETTER}+)*|[\u30a1-\u30fc]{{2,}}|[{_HAN}]{{1,2}}")
_CLITICS = re.compile(r"^\w['’](?=\w{3})|['’]s$")
_HEADING = re.compile(
    r"^ *(?:(?:chapter|chapitre|kapitel|cap[ií]t[uo]lo|глава|act|canto|book|stave)\s+\w.{0,80}|第.{1,6}[章回].{0,40}"
    r"|(?-i:[IVXLC]{1,8})\.?)$",
    re.IGNORECASE | re.MULTILINE,
)
_PART_STARTS = (  # from the best to the last resort, each with the most parts that it may make
    (_HEADING, MOST_CHAPTERS),
    (re.compile(r"(?<=\n\n)\S"), 2 * DEFAULT_PARTS),
    (re.compile(r"(?<=\n)\S"), 2 * DEFAULT_PARTS),
    (re.compile(r"(?<=[.!?] |.。)\S"), 2 * DEFAULT_PARTS),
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
        length = min(EXCERPT, len(text) // count)
        starts = np.arange(count) * len(text) // count
        padded = "\n" * RUN_UP + text
        excerpts = [writer.readable(padded[start : start + RUN_UP + length]) for start in starts.tolist()]
        surprise = _bits(writer, excerpts, part_of(report, 0, PASSAGES_SHARE))[:, -length:]
        return cls(len(text), starts, surprise, parts=_parts(text), keywords=_keywords(writer, text))


def _bits(writer: Writer, rows: list[str], report: Report = ignore_progress) -> Floats:
    """The surprise at each character but the first, in texts of one length."""
    tokens = writer.predictor.tokens(rows)
    context = writer.card.config.context
    batches = min(len(rows), math.ceil(tokens.size / TOKENS_AT_ONCE))
    parts: list[NDArray[np.floating]] = []
    for part in np.array_split(tokens, batches):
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
    """Find where the chapters start. If there aren't a number to draw, try paragraphs, lines and sentences."""
    shortest = len(text) / MOST_IN_TEXT
    for pattern, most in _PART_STARTS:
        starts = [0]
        for found in pattern.finditer(text):
            if found.start() - starts[-1] > shortest and len(text) - found.start() > shortest:
                starts.append(found.start())
        if FEWEST_PARTS <= len(starts) <= most:
            return starts
    count = int(np.clip(len(text) // SHORTEST_EQUAL_PART, 1, DEFAULT_PARTS))
    return [part * len(text) // count for part in range(count)]


def _keywords(writer: Writer, text: str) -> list[Keyword]:
    """Find the words that are far commoner here than the model expects, when it knows only that a word begins."""
    without_headings = _HEADING.sub(lambda heading: " " * len(heading[0]), text)
    places = defaultdict(list)
    spellings = Counter[str]()
    total = 0
    for found in _WORD.finditer(without_headings):
        total += 1
        word = found[0] if found[0].isalpha() else _CLITICS.sub("", found[0])
        if _may_be_keyword(word):
            places[word.casefold()].append(found.start())
            spellings[word] += 1
    usual = {word.casefold(): word for word, _ in reversed(spellings.most_common())}  # the commonest spelling wins

    asked = {}
    for word in sorted(places, key=lambda word: -len(places[word]))[:CANDIDATES]:
        lower = usual[word].lower()  # a capital that only begins a sentence would make a common word seem rare
        asked[word] = lower if lower in spellings else usual[word]
    keywords = []
    for length in {len(spelling) for spelling in asked.values()}:
        words = [word for word, spelling in asked.items() if len(spelling) == length]
        bits = _bits(writer, [writer.readable(f" {asked[word]}") for word in words]).sum(1)
        for word, expected in zip(words, bits.tolist(), strict=True):
            uses = len(places[word])
            excess = expected + np.log2(uses / total) - MODEL_ERROR
            if excess > 0:
                keywords.append(Keyword(usual[word], uses * min(excess, MOST_EXCESS), np.array(places[word])))
    return sorted(keywords, key=lambda keyword: (-keyword.weight, keyword.word))[:KEYWORDS]


def _may_be_keyword(word: str) -> bool:
    too_short = len(word) < SHORTEST_WORD and not is_wide(word[0])
    is_contraction = "'" in word or "’" in word
    return len(word) <= LONGEST_WORD and not (too_short or is_contraction)
