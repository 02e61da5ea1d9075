"""The page in the window: its text, the next words, the mouse on it, and the buttons at its foot."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app import last_page, page_foot
from galton.app.bars import EDGE, TOP
from galton.app.latest import Latest
from galton.app.page_editor import PageEditor
from galton.app.panels.takes import TakesPanel
from galton.app.state import AppState
from galton.app.ui_state import UiState
from galton.draw.boxes import take_left
from galton.draw.branches import PITCH, branch_boxes, paint_branches
from galton.draw.canvas import CENTRE
from galton.draw.layout import Layout
from galton.draw.line import line_text, paint_line
from galton.draw.page import PageView
from galton.draw.text_layout import LEADING, TextLayout
from galton.ui.controls import Control, Point
from galton.ui.editing import press, word_around
from galton.ui.keyboard import name_of
from galton.writing.drop import Place
from galton.writing.line_writer import LineWriter
from galton.writing.next_words import NextWord, next_words
from galton.writing.takes import speakers
from galton.writing.writer import Writer
from galton_model.errors import Mistake

TYPE, FOLDED_TYPE = 22.0, 19.0
WORDS = 5  # that branch from the caret
STRIP_BUTTONS = 206.0  # the width of those beside the page, where a panel has most of its column
DOUBLE_CLICK = 0.4  # seconds


class PageColumn:
    def __init__(self, state: AppState) -> None:
        self.view = PageView()
        self.words: list[NextWord] = []
        self.speakers: tuple[str, ...] = ()
        self._words, self._speakers = (
            Latest[list[NextWord]](state.background),
            Latest[tuple[str, ...]](state.background),
        )
        self._chosen: int | None = None  # of the words, by the arrow keys
        self._composing = ""  # what an input method has not yet settled
        self._clicked: tuple[float, int] = 0.0, 0  # when and where
        self._pointed = 0  # the offset under the mouse, while its button is held
        self._dragging = self._bare = self.busy = False

    # Input

    def handle(self, ui: UiState, event: Event) -> bool:
        """What no control wanted. Typing comes here from anywhere."""
        state, controls, typing = ui.state, ui.widgets.controls, event.type != pygame.KEYDOWN
        if ui.popup or ui.scene is not state.scene or (controls.focused and not typing):
            return False
        if not state.endless:
            if event.type == pygame.TEXTINPUT or (not typing and name_of(event) == "return"):
                controls.focus = "line"
                return not typing or controls.handle(event)
            return self._rewind_line(state, event)
        if not typing and name_of(event) in ("page up", "page down") and ui.tour is None:
            self.view.scroll((0.85 if event.key == pygame.K_PAGEDOWN else -0.85) * self.view.layout.box.height)
            return True
        if typing:
            self._composing, controls.focus = event.text * (event.type == pygame.TEXTEDITING), ""
            if event.type == pygame.TEXTINPUT:
                state.type(event.text)
        elif not (self._composing or self._press(ui, event)):
            return False
        self.view.following = True
        return True

    def _press(self, ui: UiState, event: Event) -> bool:
        return self._choose_word(ui.state, name_of(event)) or press(PageEditor(ui), event, self.view.layout)

    def _rewind_line(self, state: AppState, event: Event) -> bool:
        name = name_of(event) if event.type == pygame.KEYDOWN else ""
        if name == "left":
            state.player.seek(state.player.page.written - 1)
        elif name == "right":
            state.player.step()
        return name in ("left", "right")

    def _choose_word(self, state: AppState, key: str) -> bool:
        """At the end of the text, ↓ leads into the next words."""
        if not (self.words and state.player.page.at_end):
            return False
        if key == "down" or (key == "up" and self._chosen is not None):
            chosen = (-1 if self._chosen is None else self._chosen) + (1 if key == "down" else -1)
            self._chosen = None if chosen < 0 else min(chosen, len(self.words) - 1)
        elif key == "return" and self._chosen is not None:
            self._write(state, self.words[self._chosen])
        else:
            return False
        return True

    def _write(self, state: AppState, word: NextWord) -> None:
        self.words, self._chosen = [], None
        state.type(word.addition)

    def _point(self, ui: UiState, at: Point) -> None:
        player, offset = ui.state.player, self.view.offset_at(*at)
        if isinstance(writer := player.writer, LineWriter):
            if not self._dragging and (slot := self.view.character_at(*at)) is not None:
                if (since := writer.drops_since(player.place, slot)) is not None:
                    player.seek(player.page.written - since)
                elif prompt := writer.prompt_on_click(player.place, slot):
                    ui.state.set_prompt(prompt)
        elif self._dragging:
            if offset != self._pointed:  # a hand trembles, which must not spoil a double click
                player.move_caret(offset, select=True)
        elif time.monotonic() - self._clicked[0] < DOUBLE_CLICK and offset == self._clicked[1]:
            start, end = word_around(player.page.text, offset)
            player.move_caret(start)
            player.move_caret(end, select=True)
        else:
            player.move_caret(offset, select=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
            self._clicked = time.monotonic(), offset
        self._dragging = self.view.following = True
        self._pointed = offset

    # Each frame

    def update(self, ui: UiState, board: Layout, dt: float) -> None:
        state, player, controls = ui.state, ui.state.player, ui.widgets.controls
        self._dragging &= controls.held is not None
        writer, path = player.writer, state.active.path
        own = path and path.parent != model_store.ASSETS / "models"  # no bundled model is a chat
        self.speakers = (self._speakers.get((state.active.id, path), partial(speakers, writer)) if own else None) or ()
        self._update_words(ui)
        if player.seconds_to_resume and player.page.text != self.view.layout.text:  # the user has changed it
            self.view.following = True
        pointing = controls.hovered and controls.hovered.name.startswith("word")
        if self._composing or self._chosen is not None or pointing:
            player.hold()
        box, size = (self._text_box(ui, ui.column), TYPE) if ui.column else (board.page, FOLDED_TYPE)
        if strip := _strip(ui):
            box = FRect(box.left, box.top - 4, box.width - STRIP_BUTTONS, strip - 18)
        if isinstance(writer, LineWriter):
            box = box if strip else FRect(box.left, box.top + 48, box.width, box.height - 48)
            self.view.update(TextLayout(line_text(player.place), box, size), writer.cursor(player.place), dt)
        else:
            below = min((WORDS * PITCH + 0.6) * size, box.height / 2) if ui.column and not strip else 0
            self.view.update(TextLayout(player.page.text, box, size), player.page.caret, dt, below)

    def _update_words(self, ui: UiState) -> None:
        player, before = ui.state.player, self.words
        wanted = (
            ui.column and not _strip(ui) and ui.state.endless and player.scene.resting and player.page.anchor is None
        )
        if wanted and not (self._composing or isinstance(ui.panel, TakesPanel)) and player.mode in ("gpt", "pairs"):
            writer, place = player.writer, player.place
            key = writer.model, writer.options, place.mode, place.seen
            self.words = self._words.get(key, partial(_words_at, writer, place)) or []
            self.busy = self._words.pending
        else:
            self.words, self.busy = [], False
        self._chosen = self._chosen if self.words == before else None

    @property
    def _foot_height(self) -> float:
        return page_foot.FOOT + (page_foot.CHAT_ROW if self.speakers else 0)

    def _text_box(self, ui: UiState, column: FRect) -> FRect:
        foot = self._foot_height
        if last_page.offered(ui) and not _strip(ui):
            foot += last_page.HEIGHT + 12
        return FRect(EDGE + 8, TOP + 22, column.width - 2 * EDGE - 16, column.height - TOP - 30 - foot)

    # Drawing

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        self._bare = True
        try:
            yield
        finally:
            self._bare = False

    def draw(self, ui: UiState) -> None:
        state, widgets, box = ui.state, ui.widgets, self.view.layout.box
        notch = 3 * LEADING * self.view.layout.size
        point, scroll = partial(self._point, ui), lambda notches: self.view.scroll(notches * notch)
        widgets.controls.all.append(Control("", box.inflate(24, 0), point=point, drags=True, scroll=scroll))
        if isinstance(writer := state.player.writer, LineWriter):
            field = FRect(box.left, box.top - 48, min(box.width, 420), 34)
            if not _strip(ui) or widgets.controls.focus == "line":
                field.top = box.top if _strip(ui) else field.top
                widgets.field(field, "line", writer.options.prompt, state.set_prompt, "Type a line, then Enter")
            if not (_strip(ui) and widgets.controls.focus == "line"):
                paint_line(widgets.canvas, self.view, state.scene, type(writer))
        else:
            self.view.paint(widgets.canvas, state.scene, self.speakers, exact=state.settings["exact"])
            if caret := self.view.caret_box(state.player.page.caret):
                self._draw_at_caret(ui, caret)
        if _strip(ui) and not self._bare:
            player, row = state.player, FRect(box.right + 18, box.top + 2, STRIP_BUTTONS - 10, 32)
            widgets.button(take_left(row, 84), "One ball", player.step)
            widgets.button(
                take_left(row, 68), "Go on" if player.stopped else "Pause", player.toggle_pause, name="pause"
            )
            widgets.button(take_left(row, 32), "×", partial(ui.show, None), name="close")
        elif ui.column and not self._bare:
            self._draw_scroll_bar(ui, ui.column)
            if page := last_page.offered(ui):
                top = ui.column.bottom - self._foot_height - last_page.HEIGHT - 6
                last_page.draw_offer(ui, page, FRect(EDGE + 4, top, ui.column.width - 2 * EDGE - 8, last_page.HEIGHT))
            page_foot.draw(ui, ui.column, self.view, self.words, self.speakers)

    def _draw_at_caret(self, ui: UiState, caret: FRect) -> None:
        canvas, layout, page = ui.widgets.canvas, self.view.layout, ui.state.player.page
        if self._composing:
            box = FRect(
                caret.left, caret.top - 2, canvas.measure(self._composing, layout.size, "serif") + 8, caret.height + 6
            )
            canvas.box(box := box.clamp(layout.box.inflate(24, 24)), canvas.theme.control, 4)
            canvas.text(self._composing, *box.center, canvas.theme.surprise, layout.size, "serif", CENTRE)
        elif self.words and page.at_end:
            boxes = branch_boxes(canvas, self.words, caret, layout.box, layout.size)
            hovered = (number for number in range(len(boxes)) if ui.widgets.controls.hovers(f"word {number}"))
            paint_branches(canvas, self.words, boxes, caret, ui.state.scene.bins, next(hovered, self._chosen))
            for number, (word, box) in enumerate(zip(self.words, boxes, strict=False)):
                ui.widgets.controls.all.append(Control(f"word {number}", box, partial(self._write, ui.state, word)))

    def _draw_scroll_bar(self, ui: UiState, column: FRect) -> None:
        view, canvas, length = self.view, ui.widgets.canvas, len(self.view.layout.text)
        first, last = view.rows[0].start, view.rows[-1].end
        if last - first < length:
            track = FRect(column.right - 16, view.layout.box.top, 16, view.layout.box.height)
            tall = max(28.0, track.height * (last - first) / length)
            top = track.top + (track.height - tall) * first / (length - last + first)
            canvas.box(FRect(track.centerx - 2, top, 4, tall), canvas.theme.line, 2)

            def drag(at: Point) -> None:
                view.scroll_to(min(1.0, max(0.0, (at[1] - track.top - tall / 2) / (track.height - tall))))

            ui.widgets.controls.all.append(Control("", track, point=drag, drags=True))


def _strip(ui: UiState) -> float:
    """The page's height, if a panel has most of its column."""
    return ui.panel.page_height if ui.panel else 0


def _words_at(writer: Writer, place: Place) -> list[NextWord]:
    """If a token model's process has failed, the player says so."""
    try:
        return next_words(writer.with_options(), place, WORDS)
    except Mistake:
        return []
