"""Writing many whole lines, items or sentences side by side, for suggestions and replies to choose among."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from galton.writing.drop import Drop, Place
from galton.writing.next_words import is_wide
from galton.writing.writer import Writer
from galton_model.card import Card
from galton_model.text import punctuation

SHORTEST_SENTENCE = 20  # characters. A shorter one is joined by the next
DRAFTS_IN_A_ROUND = 2**20  # at most, so that no two rounds share a passage

_CLOSING = frozendict({"(": ")", "[": "]", "“": "”", "«": "»", "「": "」"})
_ENDS_SENTENCE = re.compile(rf"{punctuation.SENTENCE_END}\s?\Z")
_ENDS_IN_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Mme|Mlle|[A-Z])\. \Z")


@dataclass(frozen=True)
class Line:
    text: str  # with the beginning that was given
    drops: tuple[Drop, ...]  # of the rest
    is_whole: bool  # it came to an end by itself


@dataclass
class Draft:
    """A passage that is being written, and how many more lines are wanted of it."""

    place: Place
    lines_left: int = 1
    insert: str = ""  # a word that its balls are made to write,
    insert_after: int = 0  # once the line has so many words
    within_a_word: bool = False  # or so many letters
    drops: list[Drop] = field(default_factory=list)
    owed: str = ""  # what its next balls must write, such as the rest of that word

    @property
    def text(self) -> str:
        return self.place.prompt + "".join(drop.character for drop in self.drops)


def writes_sentences(card: Card) -> bool:
    """Whether a model's text had paragraphs, and not short lines, as a list, a chat or verse has."""
    newlines = card.counts.anywhere[card.alphabet.token_of["\n"]]
    return not (card.lines or card.speakers) and bool(newlines * punctuation.LONGEST_VERSE < 1)


def first_passage(*asked: object) -> int:
    """A passage number that depends on all that was asked. It is negative, so its coins are not the page's."""
    return -DRAFTS_IN_A_ROUND * (1 + zlib.crc32(ascii(asked).encode()))


def write_lines(writer: Writer, drafts: Sequence[Draft], longest: int, *, sentences: bool) -> Iterator[list[Line]]:
    """Drop balls for many drafts at a time, and yield the lines that each set of them ended, which may be none."""
    while drafts:
        going = [drafts[number] for number in writer.next_to_write([draft.place for draft in drafts])]
        drops = next(writer.batched([draft.place for draft in going]))
        ended = []
        for draft, drop in zip(going, drops, strict=True):
            _add(writer, draft, drop)
            is_whole = _has_ended(draft.text, sentences=sentences)
            if is_whole or len(draft.text) > longest:
                ended.append(Line(draft.text.strip(), tuple(draft.drops), is_whole))
                draft.lines_left = draft.lines_left - 1 if is_whole else 0
                draft.drops = []
        drafts = [draft for draft in drafts if draft.lines_left]
        yield ended


def _add(writer: Writer, draft: Draft, drop: Drop) -> None:
    """Add a ball's character to a draft, or in its place the next one of the word to insert."""
    if draft.insert and not draft.owed and _is_time_to_insert(draft, drop.character):
        word = writer.card.alphabet.nearest(draft.insert)
        draft.owed = word[:1].upper()[:1] + word[1:] if drop.character.isupper() else word
        draft.insert = ""
    if draft.owed:
        token = writer.card.alphabet.token_of.get(draft.owed[0], drop.token)
        drop = writer.forced(drop, token)
        draft.owed = draft.owed[1:]
    draft.drops.append(drop)
    draft.place = writer.following(drop)


def _is_time_to_insert(draft: Draft, character: str) -> bool:
    text = draft.text
    if draft.within_a_word or is_wide(character):
        return len(text) >= draft.insert_after
    starts_word = character.isalnum() and not text[-1:].strip()
    return starts_word and len(text.split()) >= draft.insert_after


def is_unbalanced(text: str) -> bool:
    is_unclosed = any(text.count(opening) != text.count(closing) for opening, closing in _CLOSING.items())
    return is_unclosed or text.count('"') % 2 == 1


def _has_ended(text: str, *, sentences: bool) -> bool:
    if text.endswith("\n"):
        return bool(text.strip())
    if not sentences or len(text) <= SHORTEST_SENTENCE:
        return False
    return bool(_ENDS_SENTENCE.search(text)) and not _ENDS_IN_TITLE.search(text) and not is_unbalanced(text)
