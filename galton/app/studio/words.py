"""The studio's left column: the text, the places that it can be taken from, and who may read it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from galton.app.notebook import Notebook
from galton.app.panels.chooser import FileRequest
from galton.app.state import AppState
from galton.app.studio.draft import Draft
from galton.draw.boxes import take
from galton.draw.canvas import SMALL
from galton.export.jobs import read_words
from galton.export.poster.artwork import is_public
from galton.export.poster.styles import style_of
from galton.jobs.queue import Job, JobQueue
from galton.ui.widgets import Widgets
from galton.writing.options import fresh_seed
from galton_model.errors import Mistake
from galton_model.text.reading import Reading

ABOVE, BELOW = 42.0, 116.0  # the heights of what is over and under the text
LONGEST_ROW = 200  # characters, which is more than a row of the kept texts shows


class WordsColumn:
    def __init__(
        self,
        widgets: Widgets,
        draft: Draft,
        state: AppState,
        notebook: Notebook,
        ask: Callable[[FileRequest], None],
    ) -> None:
        self._widgets = widgets
        self._draft = draft
        self._state = state
        self._notebook = notebook
        self._messages = state.messages
        self._ask = ask
        self._queue = JobQueue()
        self._reading: Job[Reading] | None = None
        self._listing = False  # the kept lines are in the text's place

    @property
    def busy(self) -> bool:
        return self._reading is not None

    def read(self, paths: list[Path]) -> None:
        self._queue.abort()
        self._reading = self._queue.submit("Reading", partial(read_words, paths))

    def update(self, box: FRect, dt: float) -> None:
        if self._reading and self._reading.done:
            outcome = self._reading.outcome()
            self._reading = None
            self._take_reading(outcome)
        self._draft.area.update(_text_box(box), dt)

    def draw(self, box: FRect, reader: str) -> None:
        """Draw the column. `reader` is the name of the model that read the words."""
        text_box = _text_box(box)
        self._draw_sources(take(box, 32, ABOVE - 32))
        if self._listing:
            self._draw_kept(text_box)
        else:
            self._draft.area.draw(self._widgets)
        take(box, text_box.height, 8)
        self._draw_about_text(take(box, 28, 12), reader)
        self._draw_privacy(box)

    def close(self) -> None:
        self._queue.abort()
        self._reading = None

    def _draw_sources(self, row: FRect) -> None:
        title, text = self._on_the_board()
        sources = {
            title: partial(self._take, text),
            "Cancel" if self._listing else "Kept": partial(setattr, self, "_listing", not self._listing),
            "A file…": partial(self._ask, FileRequest("Choose a text", lambda path: self.read([path]))),
        }
        self._widgets.buttons(row, sources)

    def _on_the_board(self) -> tuple[str, str]:
        """What the words beside the board are called, and those words."""
        if self._state.chat.shown:
            return "The chat", self._state.chat.exchange_text
        player = self._state.player
        selected = player.page.text[player.page.selection]
        return ("Selection", selected) if selected else ("The page", player.text)

    def _draw_kept(self, box: FRect) -> None:
        widgets = self._widgets
        texts = [line.text for line in self._notebook.kept.lines]
        texts += [page.words for page in self._notebook.earlier_pages]
        if not texts:
            widgets.words(box.move(0, 6), "Nothing is kept yet. Beside the board, select a line and press Keep.")
        for number, row in widgets.rows(box, "kept", len(texts), 34):
            text = texts[number]
            widgets.row(row, f"kept:{number}", " ".join(text[:LONGEST_ROW].split()), "", partial(self._take, text))

    def _draw_about_text(self, row: FRect, reader: str) -> None:
        widgets = self._widgets
        if self._reading or self._draft.has_words:
            count = "Reading…" if self._reading else f"{len(self._draft.area.text):,} characters"
            credit = f"read by {reader}" if reader else ""
            widgets.label(row, count, widgets.canvas.shorten(credit, 130, SMALL))
        else:
            widgets.label(row, "The model’s own words")
            widgets.button(FRect(row.right - 92, row.top, 92, 28), "Other text", self._reseed)

    def _draw_privacy(self, box: FRect) -> None:
        widgets = self._widgets
        draft = self._draft
        if is_public(draft.model, draft.writing):
            return
        style = style_of(draft.design.style)
        warning = widgets.canvas.theme.surprise
        if draft.is_clip:
            widgets.words(box, "Anyone who sees the clip can read its words.", warning)
        elif style.shows_every_word and draft.has_words:
            widgets.words(box, "This style shows your words, and its file carries them.")
        else:
            widgets.switch(take(box, 26), "Let the file carry my words", draft.with_words, draft.toggle_consent)
            if draft.with_words or style.readable:
                widgets.words(box, "Anyone who sees this print can read its words.", warning)
            else:
                widgets.words(box, "This style keeps your words to itself.")

    def _take_reading(self, outcome: Reading | Mistake) -> None:
        if isinstance(outcome, Mistake):
            self._messages.complain(outcome)
            return
        self._take(outcome.text)
        if outcome.notice:
            self._messages.say(outcome.notice)

    def _take(self, text: str) -> None:
        self._listing = False
        if not text.strip():
            raise Mistake("There are no words there yet.")
        self._draft.area.set_text(text.strip("\n"))

    def _reseed(self) -> None:
        self._draft.options = replace(self._draft.options, seed=fresh_seed())


def _text_box(box: FRect) -> FRect:
    return FRect(box.left, box.top + ABOVE, box.width, box.height - ABOVE - BELOW)
