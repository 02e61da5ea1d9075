"""The text, who wrote each character of it, the caret, and the drops that wrote it or are waiting to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise

from galton.writing.drop import Drop, Place
from galton_model.text import punctuation

MOST_TOKEN_STARTS = 2000
HISTORY = 3000  # drops are kept whole, since a past board can't be worked out again once the weights have moved on
LONGEST = 500_000  # characters. Past that, the oldest that weren't typed give way
SHORTEST_SENTENCE = 24
LONGEST_SENTENCE = 600
SENTENCE_END = re.compile(rf"{punctuation.SENTENCE_END}\s?|\n")  # with the space after it
# Who wrote a character: the user, the board, or the board in a run that its training text has. A break between passages
# is nobody's, and the model reads only what follows the last one.
TYPED, WRITTEN, COPIED, BREAK = "twc|"


@dataclass
class Page:
    """A text and its drops, which only these methods change. Moving the caret back rewinds only the drops."""

    place: Place  # of the first drop that the page does not have yet
    text: str = ""
    authors: str = ""  # one for each character
    caret: int = 0
    anchor: int | None = None  # the other end of the selection
    drops: list[Drop] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)  # in the text, of each drop that has landed at some time
    frontier: int = 0  # where the drop after those will write
    written: int = 0  # so many drops lie before the caret
    launched: int = 0  # and so many are there or in the air
    token_starts: tuple[int, ...] = ()  # the offsets at which a token model's latest tokens start, in order
    prompt: str = ""  # that it opened with, which is shown as typed
    typed: str = ""  # the characters whose author is `TYPED`, in order

    @property
    def own_words(self) -> str:
        """The typed characters, or nothing if they are only the prompt or what is left of it."""
        return "" if self.prompt.startswith(self.typed) else self.typed.removeprefix(self.prompt)

    @property
    def reached(self) -> int:
        """How many of the drops have landed at some time."""
        return len(self.offsets)

    @property
    def waiting(self) -> Drop | None:
        """The next drop to fall."""
        return self.drops[self.launched] if self.launched < len(self.drops) else None

    @property
    def selection(self) -> slice:
        """The selected span. With nothing selected, it is empty and at the caret."""
        anchor = self.caret if self.anchor is None else self.anchor
        return slice(min(anchor, self.caret), max(anchor, self.caret))

    @property
    def at_end(self) -> bool:
        return self.anchor is None and self.caret == len(self.text)

    @property
    def passage(self) -> str:
        """The text from the last break to the caret."""
        return self.text[self.authors.rfind(BREAK, 0, self.caret) + 1 : self.caret]

    @property
    def sentence(self) -> str:
        """The selection; or the sentence that the caret is in, or if that has hardly begun, the one before."""
        if self.anchor is not None:
            return self.text[self.selection]
        start = max(0, self.caret - LONGEST_SENTENCE)
        stop = min(len(self.text), self.caret + LONGEST_SENTENCE)
        bounds = [start] + [found.end() for found in SENTENCE_END.finditer(self.text + " ", start, stop + 1)]
        if stop - bounds[-1] > SHORTEST_SENTENCE:
            bounds.append(stop)
        sentences = [slice(first, last) for first, last in pairwise(bounds) if self.text[first:last].strip()]
        if not sentences:
            return self.text[start:]
        around_caret = (sentence for sentence in sentences if sentence.stop > self.caret)
        return self.text[next(around_caret, sentences[-1])]

    def place_at(self, index: int) -> Place:
        return self.drops[index].place if index < len(self.drops) else self.place

    def index_at(self, offset: int) -> int | None:
        """The index of the drop that wrote the character at an offset, or is to write it."""
        index = bisect_left(self.offsets, offset)
        return index if self._offset_of(index) == offset else None

    def drop_at(self, offset: int) -> Drop | None:
        """The drop that wrote the character at an offset, if it is still kept."""
        index = bisect_right(self.offsets, offset) - 1
        is_written_by_it = index >= 0 and offset < self.offsets[index] + len(self.drops[index].character)
        return self.drops[index] if is_written_by_it else None

    # The drops

    def extend(self, drops: list[Drop], following: Place) -> None:
        if len(self.drops) == self.reached:  # note where the earlier text's tokens start, before any drop lands
            self._note_tokens([start for start in drops[0].token_starts if start < 0])
        self.drops += drops
        self.place = following

    def begin(self, place: Place) -> None:
        """Have the drops that are added next follow from `place`."""
        self.place = place

    def seek(self, index: int) -> None:
        self.written = self.launched = index
        self.caret = self._offset_of(index)

    def launch(self, count: int) -> list[Drop]:
        drops = self.drops[self.launched : self.launched + count]
        self.launched += len(drops)
        return drops

    def land(self) -> None:
        """Write down what the next drop wrote. A drop that has landed before only moves the caret."""
        if self.written == self.reached:
            self._splice(slice(self.frontier, self.frontier), self.drops[self.written].character, WRITTEN)
            self._note_tokens(self.drops[self.written].token_starts)
            self.offsets.append(self.frontier)
            self.frontier += len(self.drops[self.written].character)
        self.written += 1
        self.caret = self._offset_of(self.written)
        if self.written > HISTORY + HISTORY // 10:
            self._forget(self.written - HISTORY)

    def cut(self, index: int) -> None:
        """Discard the drops from `index` on, which must not be in the air. What they wrote stays."""
        self.place = self.place_at(index)
        self.frontier = self._offset_of(index)
        del self.drops[index:]
        del self.offsets[index:]

    # The text. A change to it discards the drops from there on, so `begin` must follow.

    def edit(self, span: slice, text: str, author: str = TYPED) -> None:
        index = bisect_left(self.offsets, span.start)
        self.cut(index)
        self._splice(span, text, author)
        self.written = self.launched = index
        self.caret = self.frontier = span.start + len(text)
        self.anchor = None

    def load(self, text: str, authors: str) -> None:
        """Put a saved text in the place of all of this one."""
        self.edit(slice(0, len(self.text)), text)
        self.authors = authors
        self.typed = _typed_characters(text, authors)
        self.prompt = ""

    def select_from(self, anchor: int | None) -> None:
        self.anchor = None if anchor == self.caret else anchor

    def mark_copied(self, span: slice) -> None:
        marked = self.authors[span].replace(WRITTEN, COPIED)
        self.authors = self.authors[: span.start] + marked + self.authors[span.stop :]

    def copy(self) -> Page:
        return replace(self, drops=self.drops.copy(), offsets=self.offsets.copy())

    def without_drops(self) -> Page:
        """A copy of only the text, which suits a board with any bins."""
        return Page(
            self.place,
            text=self.text,
            authors=self.authors,
            caret=self.caret,
            frontier=self.caret,
            prompt=self.prompt,
            typed=self.typed,
        )

    def _offset_of(self, index: int) -> int:
        return self.offsets[index] if index < self.reached else self.frontier

    def _splice(self, span: slice, text: str, author: str) -> None:
        """Replace a span of the text, and keep all that refers to the text in step."""
        if author == TYPED or span.start < span.stop:  # else it is a ball's character, which must cost little
            start = self.authors.count(TYPED, 0, span.start)
            stop = start + self.authors.count(TYPED, span.start, span.stop)
            self.typed = self.typed[:start] + (text if author == TYPED else "") + self.typed[stop:]
        self.text = self.text[: span.start] + text + self.text[span.stop :]
        self.authors = self.authors[: span.start] + author * len(text) + self.authors[span.stop :]
        shift = len(text) - (span.stop - span.start)
        before = self.token_starts[: bisect_left(self.token_starts, span.start)]
        after = self.token_starts[bisect_left(self.token_starts, span.stop) :]
        self.token_starts = before + tuple(start + shift for start in after)

    def _note_tokens(self, starts: Sequence[int]) -> None:
        """Note where tokens start, counted from the frontier.

        They replace what was known of that stretch, which an edit may have changed.
        """
        if not starts:
            return
        known = self.token_starts
        new = [self.frontier + start for start in starts]
        before = known[: bisect_left(known, new[0])]
        after = known[bisect_right(known, self.frontier) :]
        excess = max(0, len(known) - MOST_TOKEN_STARTS)
        excess -= excess % 2  # an even number go, since they are tinted by turns
        self.token_starts = (*before[excess:], *new, *after)

    def _forget(self, count: int) -> None:
        """Discard the oldest drops, and if the text is too long, the oldest of it that wasn't typed."""
        del self.drops[:count]
        del self.offsets[:count]
        self.written -= count
        self.launched -= count
        if len(self.text) > LONGEST:
            oldest = slice(0, min(self.offsets[0], LONGEST // 10))
            typed = _typed_characters(self.text[oldest], self.authors[oldest])
            self._splice(oldest, typed, TYPED)
            shift = oldest.stop - len(typed)
            self.offsets = [offset - shift for offset in self.offsets]
            self.caret -= shift
            self.frontier -= shift


def _typed_characters(text: str, authors: str) -> str:
    return "".join(compress(text, map(TYPED.__eq__, authors)))  # without a loop in Python, since a page can be long
