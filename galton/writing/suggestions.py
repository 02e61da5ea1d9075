"""Suggestions: the best of many lines, each of which was written by balls."""

import random
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from galton.bundled_hashes import hashes_of
from galton.writing import flaws
from galton.writing.drop import Drop
from galton.writing.lines import Draft, Line, first_passage, write_lines, writes_sentences
from galton.writing.variety import likeness, varied
from galton.writing.writer import Writer
from galton_model.errors import Field, Mistake, require_range
from galton_model.model import require_task
from galton_model.text.hashes import WORD, words_in
from galton_model.text.readers.content import one_line
from galton_model.tokens.context import OTHER

MOST_WANTED = 500
LONGEST_LINE = 160  # characters after the beginning, unless a length is asked for
LONGEST_ASKED = 1000
BATCH = 64  # passages that are written side by side
LINES_IN_A_PASSAGE = 2  # of prose or verse, so that not every suggestion is an opening line
LATEST_INSERT = 4  # words into a line, or letters into a name, by when one that it must contain is begun
SHORTEST_KEYWORD = 4  # letters, of a word that is taken over from a liked line
LIKELY_END = 0.2  # the chance of a space, from which one or two letters are taken for a whole word
STEM = 3  # letters that are taken over from a liked name
LIKENESS_WEIGHT = 2.0  # in the score, of being like the liked lines


@dataclass(frozen=True)
class Wish:
    """What is asked of the suggestions. Their beginning is the writer's prompt."""

    count: int = 20
    like: tuple[str, ...] = ()
    containing: str = ""
    longest: int | None = None  # characters

    def __post_init__(self) -> None:
        require_range(Field("count"), self.count, 1, MOST_WANTED)
        if self.longest is not None:
            require_range(Field("longest"), self.longest, 1, LONGEST_ASKED)
        if len(self.containing) > (self.longest or LONGEST_LINE):
            raise Mistake(Field("containing"), " is longer than a suggestion may be.")


@dataclass(frozen=True)
class Suggestion:
    text: str
    score: float  # higher is better
    drops: tuple[Drop, ...] = field(repr=False)  # that wrote it, after its beginning


@dataclass(frozen=True)
class Shortlist:
    best: tuple[Suggestion, ...]  # the best first
    written: int  # lines in all, of which these were chosen
    in_progress: str  # one of the lines that are being written


def shortlists(writer: Writer, wish: Wish, *, seen: Collection[str] = (), round: int = 0) -> Iterator[Shortlist]:
    """Write lines, and yield the best so far after every ball. The last shortlist is the answer.

    Lines that were `seen` aren't offered again, and each `round` has coins of its own.
    """
    require_task(writer.model, "next")
    writer = writer.with_options(prompt=writer.options.prompt.rpartition("\n")[2])  # a line begins after any other
    beginning = writer.start().prompt
    wish = replace(wish, containing=_as_written(writer, wish.containing))
    if wish.longest and len(beginning) >= wish.longest:
        raise Mistake("The beginning is already as long as a suggestion may be.")
    sieve = _Sieve(writer, wish, seen)
    passages = count(first_passage(beginning, wish, round))
    longest = wish.longest or len(beginning) + LONGEST_LINE
    sentences = writes_sentences(writer.card)
    owed = _after_beginning(writer)
    found: list[Suggestion] = []
    best: tuple[Suggestion, ...] = ()
    written = 0
    while not _is_enough(writer, wish, len(found), written):
        drafts = [_draft(writer, wish, next(passages), owed) for _ in range(BATCH)]
        for lines in write_lines(writer, drafts, longest, sentences=sentences):
            written += len(lines)
            if passed := [line for line in lines if sieve.passes(line)]:
                found += _scored(writer, wish, passed)
                best = _choose(found, wish)
            in_progress = next(filter(None, (draft.text.strip() for draft in drafts if draft.lines_left)), "")
            yield Shortlist(best, written, in_progress)


def suggestions(writer: Writer, wish: Wish) -> Shortlist:
    """The last shortlist, for when nobody watches."""
    (last,) = deque(shortlists(writer, wish), maxlen=1)
    return last


def about_shortlist(writer: Writer, wish: Wish, shortlist: Shortlist) -> str:
    """A sentence on what was left out, or on why there are too few."""
    if len(shortlist.best) < wish.count:
        return "The rest were copies, repeats or fragments, or not what was asked for."
    if writer.card.speakers is None and hashes_of(writer.model) is None:
        return "This model's file is too old to tell copies of its text. Train it again to leave them out."
    return "Copies and repeats are left out."


def _as_written(writer: Writer, word: str) -> str:
    """A word in the model's own characters, such as cafe for café."""
    word = one_line(word)
    written = writer.card.alphabet.nearest(word)
    if len(written) < len(word) or OTHER in written:
        raise Mistake(Field("containing"), " has a character that this model can't be made to write.")
    return written


def _is_enough(writer: Writer, wish: Wish, found: int, written: int) -> bool:
    """Whether there are enough good lines to choose among, or so many were written that more won't come."""
    return found >= writer.choice_among * wish.count or written >= writer.most_tries * max(wish.count, Wish.count)


def _draft(writer: Writer, wish: Wish, passage: int, owed: str) -> Draft:
    """Set out a passage. It may be made to write the word that was asked for, or one from a liked line."""
    place = writer.start(passage)
    chance = random.Random(f"{place.seed} {passage}")
    is_names = flaws.invents_words(writer.card)
    insert = wish.containing
    if insert and _contains(place.prompt, insert, in_a_word=is_names):
        insert = ""
    elif wish.like and not insert:
        liked = chance.choice(wish.like)
        without_speaker = liked.split(": ", 1)[-1] if writer.card.speakers else liked
        insert = _part_of(without_speaker, chance, is_names=is_names)
    is_free = not (writer.card.lines or place.prompt or insert)
    earliest = 1 if writer.card.speakers else 0  # after the name
    return Draft(
        place,
        lines_left=LINES_IN_A_PASSAGE if is_free else 1,
        insert=insert,
        insert_after=0 if is_names and not wish.containing else chance.randint(earliest, LATEST_INSERT),
        within_a_word=is_names,
        owed=owed,
    )


def _after_beginning(writer: Writer) -> str:
    """What must follow the beginning: a colon after a speaker, and a space after a whole word.

    Without that, "The sea" would go on as "The seat". Of the shortest words, it takes the model to say which are whole.
    """
    place = writer.start()
    if place.prompt in (writer.card.speakers or ()):
        return ": "
    last = words_in(place.prompt)[-1:]
    ends_in_a_letter = place.prompt[-1:].isalpha() and place.prompt[-1].isascii()
    if flaws.invents_words(writer.card) or not ends_in_a_letter or flaws.unknown_words(writer, last):
        return ""
    space = writer.card.alphabet.token_of.get(" ")
    is_whole = space is not None and (len(last[0]) > 2 or writer.probs_at([place])[0, space] > LIKELY_END)
    return " " if is_whole else ""


def _part_of(liked: str, chance: random.Random, *, is_names: bool) -> str:
    """Something of a liked line to build another on: one of its longer words, or the start of a name."""
    if is_names:
        return chance.choice([liked[:STEM], ""])  # the free ones may share its ending
    keywords = [word for word in WORD.findall(liked) if len(word) >= SHORTEST_KEYWORD]
    return chance.choice(sorted(keywords, key=len)[-3:]) if keywords else ""


def _contains(text: str, word: str, *, in_a_word: bool) -> bool:
    if in_a_word or not words_in(word):
        return word.casefold() in text.casefold()
    return f" {' '.join(words_in(word))} " in f" {' '.join(words_in(text))} "


class _Sieve:
    """Lets through each line that has no flaw, meets the wish, and hasn't come before."""

    def __init__(self, writer: Writer, wish: Wish, seen: Collection[str]) -> None:
        self._writer = writer
        self._wish = wish
        self._known = {tuple(words_in(text)) for text in (*seen, *wish.like, writer.options.prompt)}
        self._given = " ".join([writer.options.prompt, wish.containing, *wish.like])

    def passes(self, line: Line) -> bool:
        writer = self._writer
        card = writer.card
        words = tuple(words_in(line.text))
        if words in self._known or flaws.is_fragment(card, line):
            return False
        self._known.add(words)
        return (
            _contains(line.text, self._wish.containing, in_a_word=flaws.invents_words(card))
            and not flaws.has_label(line.text.partition(": ")[2], card.speakers or ())
            and not flaws.stammers(card, line.text)
            and not flaws.is_copy(writer, line.text)
            and not flaws.has_non_word(writer, line, self._given)
        )


def _scored(writer: Writer, wish: Wish, lines: Sequence[Line]) -> list[Suggestion]:
    suggestions = []
    for line in lines:
        resemblance = max((likeness(line.text, liked) for liked in wish.like), default=0.0)
        score = writer.merit(line.drops) + LIKENESS_WEIGHT * resemblance
        suggestions.append(Suggestion(line.text, score, line.drops))
    return suggestions


def _choose(found: Sequence[Suggestion], wish: Wish) -> tuple[Suggestion, ...]:
    """The best few, each with its score less what it loses for being like a better one."""
    ranked = varied([each.text for each in found], [each.score for each in found], wish.count)
    return tuple(Suggestion(found[index].text, score, found[index].drops) for index, score in ranked)
