"""The player for a model that writes on and on."""

from concurrent.futures import Executor
from typing import NamedTuple, override

from galton.scene.page import BREAK, LONGEST, SENTENCE_END, TYPED, WRITTEN
from galton.scene.player import Player, RunState
from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer
from galton_model.errors import Mistake
from galton_model.text.cleaning import tidy

SHORTEST_REWRITE, LONGEST_REWRITE = 12, 400  # characters that `again` takes back from the end of the text
LONGEST_BEGINNING = 80  # characters


class Keystroke(NamedTuple):
    caret: int  # after it
    typed: bool  # or else it deleted


class TextPlayer(Player):
    """Plays a text that grows, which the user may edit anywhere. The prompt is the start of that text."""

    def __init__(self, writer: Writer, inference: Executor | None = None) -> None:
        super().__init__(writer, inference)
        self._last_key: Keystroke | None = None  # if the latest edit was a single key
        self.page.edit(slice(0, 0), self.page.prompt)
        self.page.begin(writer.start())

    @property
    @override
    def text(self) -> str:
        return self.page.text

    @property
    @override
    def sentence(self) -> str:
        return self.page.sentence

    @property
    @override
    def typed_passage(self) -> str:
        page = self.page
        passage = page.passage
        authors = page.authors[page.caret - len(passage) : page.caret]
        return passage if TYPED in authors else ""

    @property
    def typed_beginning(self) -> str:
        """The unfinished sentence before the caret, if the user typed all of it and it is short."""
        page = self.page
        earliest = max(0, page.caret - LONGEST_BEGINNING - 2)
        ends = SENTENCE_END.finditer(page.text[: page.caret] + " ", earliest)
        span = slice(max((found.end() for found in ends), default=0), page.caret)
        authors = page.authors[span]
        return page.text[span] if len(authors) <= LONGEST_BEGINNING and set(authors) == {TYPED} else ""

    @property
    @override
    def caret_is_inside(self) -> bool:
        return not self.page.at_end

    @override
    def text_after(self, prompt: str) -> str:
        return self.text.removeprefix(tidy(prompt))

    @override
    def go_on(self) -> None:
        """Write on, from the end of the text."""
        if self.caret_is_inside:
            self.move_caret(len(self.page.text))
        super().go_on()

    def move_caret(self, offset: int, *, select: bool = False) -> None:
        """Move the caret. The board shows the odds there: as they were if that drop is kept, or as they are now."""
        page = self.page
        offset = min(max(0, offset), len(page.text))
        anchor = None
        if select:
            anchor = page.caret if page.anchor is None else page.anchor
        self._leave_to_user()
        index = page.index_at(offset)
        if index is None:
            page.edit(slice(offset, offset), "")
            self._continue()
        else:
            self.scene.seek(index)
        page.select_from(anchor)

    @override
    def type(self, text: str, span: slice | None = None) -> None:
        """Put the user's words in the place of `span`, or of the selection. The last of them drops its ball."""
        page = self.page
        text = tidy(text)
        if len(page.text) + len(text) > LONGEST and len(text) > 1:
            raise Mistake(f"A page holds {LONGEST:,} characters. To have the board learn a long text, drop its file.")
        one_key = page.anchor is None and len(text) <= 1
        same_word = one_key and not text.isspace() and self._last_key == Keystroke(page.caret, bool(text))
        if not same_word:  # undo takes back a word at a time
            self.remember()
        if text and not self._heeds_the_text:
            self.begin(mode="gpt")
        self._leave_to_user()
        page.edit(span or page.selection, text)
        if one_key:
            self._last_key = Keystroke(page.caret, bool(text))
        self._continue()
        alphabet = self.writer.card.alphabet
        if last := alphabet.nearest(text[-1:]):
            self.scene.drop_typed(int(self.writer.bins.of[alphabet.token_of[last]]))

    def accept_line(self, line: str, beginning: str) -> None:
        """Put at the caret a line that the board wrote elsewhere, or the rest of it if its beginning stands there."""
        self.remember()
        self._leave_to_user()
        page = self.page
        before = page.text[: page.caret]
        if beginning and before.endswith(beginning):
            line = line[len(beginning) :]
        elif before and not before.endswith("\n"):
            line = "\n" + line
        page.edit(slice(page.caret, page.caret), line + "\n", WRITTEN)
        self._continue()

    def load(self, text: str, authors: str) -> None:
        """Put a saved page in the place of this one, which undo brings back, and pause at its end."""
        self.remember()
        self._leave_to_user()
        if not self._heeds_the_text:
            self._set_options(mode="gpt")
        self.page.load(text, authors)
        self._continue()
        self._enter(RunState.PAUSED)

    @override
    def again(self) -> None:
        """Rewrite from the caret; or at the end of the text, the latest sentence as far back as the user's words."""
        page = self.page
        start = self._start_of_last_sentence() if page.at_end else page.selection.start
        self.remember()
        self._leave_to_user()
        page.edit(slice(start, len(page.text)), "")
        self._continue()
        self.go_on()

    def take_over(self, earlier: TextPlayer, *, afresh: bool, new_passage: bool) -> None:
        """Go on with the page of another board; or `afresh`, only let undo bring that page back."""
        self.history = earlier.history.without_drops()
        if afresh:
            self.history.record(earlier.page.without_drops(), earlier.options)
            return
        self.scene.page = earlier.page.without_drops()
        self._passages.clear()
        self.page.begin(self.writer.start())
        if new_passage:
            self.begin()
            return
        self._continue()
        if earlier.paused:
            self._enter(RunState.PAUSED)

    @override
    def _force(self, drop: Drop, token: int) -> None:
        self.type(self.writer.bins.characters[token])

    @override
    def _first_place(self, passage: int) -> Place:
        if self.options.prompt or self.options.words:  # they are part of the text by now
            self._set_options(prompt="", words="")
        return self.writer.continuing(self.page.passage, passage)

    @override
    def _leave_to_user(self) -> None:
        super()._leave_to_user()
        self._last_key = None

    def _start_of_last_sentence(self) -> int:
        """Where the board's latest sentence begins. One that has hardly begun counts as part of the one before."""
        page = self.page
        end = len(page.text)
        earliest = max(page.authors.rfind(TYPED), page.authors.rfind(BREAK), end - LONGEST_REWRITE) + 1
        latest = max(earliest, end - SHORTEST_REWRITE)
        return max((found.end() for found in SENTENCE_END.finditer(page.text, earliest, latest)), default=earliest)
