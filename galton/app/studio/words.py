"""The studio's left column: the text, the places that it can be taken from, and who may read it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from galton.app.studio.design_controls import Ask
from galton.app.studio.draft import Draft
from galton.app.ui_state import UiState
from galton.draw.boxes import take
from galton.draw.canvas import SMALL
from galton.export.jobs import read_words
from galton.export.poster.artwork import is_public
from galton.export.poster.styles import style_of
from galton.jobs.queue import Job, JobQueue
from galton.writing.options import fresh_seed
from galton_model.errors import Mistake
from galton_model.text.reading import Reading

ABOVE, BELOW = 42.0, 116.0  # the heights of what is over and under the text


class WordsColumn:
    def __init__(self, draft: Draft, ask: Ask) -> None:
        self._draft, self._ask = draft, ask
        self._reader = JobQueue()
        self._reading: Job[Reading] | None = None
        self._listing = False  # the kept lines are in the text's place

    @property
    def busy(self) -> bool:
        return self._reading is not None

    def read(self, paths: list[Path]) -> None:
        self._reader.abort()
        self._reading = self._reader.submit("Reading", partial(read_words, paths))

    def update(self, ui: UiState, box: FRect, dt: float) -> None:
        draft = self._draft
        if self._reading and self._reading.done:
            outcome, self._reading = self._reading.outcome(), None
            if isinstance(outcome, Mistake):
                ui.state.complain(outcome)
            else:
                self._take(outcome.text.removesuffix("\n"))
                if outcome.notice:
                    ui.state.say(outcome.notice)
        draft.area.update(_text_box(box), dt)

    def draw(self, ui: UiState, box: FRect, reader: str) -> None:
        widgets, draft, page = ui.widgets, self._draft, ui.state.player.page
        text_box, selected = _text_box(box), page.text[page.selection]
        sources = {
            "Selection" if selected else "The page": partial(self._take, selected or ui.state.player.text),
            "Cancel" if self._listing else "Kept": partial(setattr, self, "_listing", not self._listing),
            "A file…": partial(self._ask, "Choose a text", lambda path: self.read([path]), ()),
        }
        widgets.buttons(take(box, 32, ABOVE - 32), sources)
        if self._listing:
            self._draw_kept(ui, text_box)
        else:
            draft.area.draw(widgets)
        take(box, text_box.height, 8)
        count = "Reading…" if self._reading else f"{len(draft.area.text):,} characters"
        if draft.has_words or self._reading:
            widgets.label(take(box, 28, 12), count, widgets.canvas.shorten(reader and f"read by {reader}", 130, SMALL))
        else:
            row = take(box, 28, 12)
            widgets.label(row, "The model’s own words")
            widgets.button(FRect(row.right - 92, row.top, 92, 28), "Other text", self._reseed)
        self._draw_privacy(ui, box)

    def close(self) -> None:
        self._reader.abort()
        self._reading = None

    def _draw_kept(self, ui: UiState, box: FRect) -> None:
        texts = [line.text for line in ui.state.kept.lines] + [page.words for page in ui.state.earlier_pages]
        if not texts:
            ui.widgets.words(box.move(0, 6), "Nothing is kept yet. Beside the board, select a line and press Keep.")
        for number, row in ui.widgets.rows(box, "kept", len(texts), 34):
            text = texts[number]
            ui.widgets.row(row, f"kept:{number}", " ".join(text[:200].split()), "", partial(self._take, text))

    def _draw_privacy(self, ui: UiState, box: FRect) -> None:
        widgets, draft = ui.widgets, self._draft
        style, warning = style_of(draft.design.style), widgets.canvas.theme.surprise
        if is_public(draft.model, draft.writing):
            return
        if draft.is_clip:
            widgets.words(box, "Anyone who sees the clip can read its words.", warning)
        elif style.whole and draft.has_words:
            widgets.words(box, "This style shows your words, and its file carries them.")
        else:
            widgets.switch(take(box, 26), "Let the file carry my words", draft.with_words, draft.toggle_consent)
            if draft.with_words or style.readable:
                widgets.words(box, "Anyone who sees this print can read its words.", warning)
            else:
                widgets.words(box, "This style keeps your words to itself.")

    def _take(self, text: str) -> None:
        self._listing = False
        if not text.strip():
            raise Mistake("There are no words there yet.")
        self._draft.area.set_text(text.strip("\n"))

    def _reseed(self) -> None:
        self._draft.options = replace(self._draft.options, seed=fresh_seed())


def _text_box(box: FRect) -> FRect:
    return FRect(box.left, box.top + ABOVE, box.width, box.height - ABOVE - BELOW)
