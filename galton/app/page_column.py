"""The page in the window: its text, the next words, the mouse on it, and the buttons at its foot."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app import page_keys
from galton.app.bars import EDGE, TOP
from galton.app.latest import Latest
from galton.app.panels.kept import KeptPanel
from galton.app.panels.takes import TakesPanel
from galton.app.state import AppState
from galton.app.ui_state import UiState
from galton.draw.boxes import take_left
from galton.draw.branches import PITCH, branch_boxes, paint_branches
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.layout import Layout
from galton.draw.lettering import percent
from galton.draw.line import line_text, paint_line
from galton.draw.page import PageView, author_colours, speaker_colour
from galton.draw.text_layout import LEADING, TextLayout
from galton.scene.page import COPIED, TYPED
from galton.ui.controls import Action, Control, Point
from galton.ui.editing import word_around
from galton.ui.keyboard import name_of
from galton.writing.drop import Place
from galton.writing.line_writer import LineWriter
from galton.writing.next_words import NextWord, next_words
from galton.writing.takes import speakers
from galton.writing.writer import Writer
from galton_model.errors import Mistake
from galton_model.text.cleaning import sign

TYPE, FOLDED_TYPE = 22.0, 19.0
CLUTTER = 200  # characters, from which on the page offers to be cleared
WORDS = 5  # that branch from the caret
FOOT, CHAT_ROW, STRIP_BUTTONS = 84.0, 40.0, 206.0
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
        elif not (self._composing or self._choose_word(state, name_of(event)) or page_keys.edit(ui, self.view, event)):
            return False
        self.view.following = True
        return True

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
        if isinstance(presenter := player.writer, LineWriter):
            if not self._dragging and (slot := self.view.character_at(*at)) is not None:
                if (since := presenter.drops_since(player.place, slot)) is not None:
                    player.seek(player.page.written - since)
                elif prompt := presenter.prompt_on_click(player.place, slot):
                    ui.state.set_prompt(prompt)
        elif self._dragging:
            if offset != self._clicked[1] or player.page.anchor is not None:
                player.move_caret(offset, select=True)
        elif time.monotonic() - self._clicked[0] < DOUBLE_CLICK and offset == self._clicked[1]:
            start, end = word_around(player.page.text, offset)
            player.move_caret(start)
            player.move_caret(end, select=True)
        else:
            player.move_caret(offset, select=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
            self._clicked = time.monotonic(), offset
        self._dragging = self.view.following = True

    # Each frame

    def update(self, ui: UiState, board: Layout, dt: float) -> None:
        state, player, controls = ui.state, ui.state.player, ui.widgets.controls
        self._dragging &= controls.held is not None
        writer, path = player.writer, state.active.path
        own = path and path.parent != model_store.ASSETS / "models"  # no bundled model is a chat
        self.speakers = (self._speakers.get(path, partial(speakers, writer)) if own else None) or ()
        self._update_words(ui)
        if (
            self._composing
            or self._chosen is not None
            or (controls.hovered and controls.hovered.name.startswith("word"))
        ):
            player.wait(0.5)
        box, size = (self._text_box(ui.column), TYPE) if ui.column else (board.page, FOLDED_TYPE)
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

    def _text_box(self, column: FRect) -> FRect:
        foot = FOOT + CHAT_ROW * bool(self.speakers)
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
        if isinstance(presenter := state.player.writer, LineWriter):
            field = FRect(box.left, box.top - 48, min(box.width, 420), 34)
            if not _strip(ui) or widgets.controls.focus == "line":
                field.top = box.top if _strip(ui) else field.top
                widgets.field(field, "line", presenter.options.prompt, state.set_prompt, "Type a line, then Enter")
            if not (_strip(ui) and widgets.controls.focus == "line"):
                paint_line(widgets.canvas, self.view, state.scene, type(presenter))
        else:
            self.view.paint(widgets.canvas, state.scene, self.speakers, exact=state.settings["exact"])
            if caret := self.view.caret_box(state.player.page.caret):
                self._draw_at_caret(ui, caret)
        if _strip(ui) and not self._bare:
            player, row = state.player, FRect(box.right + 18, box.top + 2, STRIP_BUTTONS - 10, 32)
            widgets.button(take_left(row, 84), "One ball", player.step)
            title, press = ("Go on", player.go_on) if player.stopped else ("Pause", player.pause)
            widgets.button(take_left(row, 68), title, press, name="pause")
            widgets.button(take_left(row, 32), "×", partial(ui.show, None), name="close")
        elif ui.column and not self._bare:
            self._draw_scroll_bar(ui, ui.column)
            self._draw_foot(ui, FRect(EDGE + 4, ui.column.bottom - FOOT, ui.column.width - 2 * EDGE - 8, FOOT))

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

    def _draw_foot(self, ui: UiState, foot: FRect) -> None:
        state, player, widgets, canvas = ui.state, ui.state.player, ui.widgets, ui.widgets.canvas
        if self.speakers:
            self._draw_speakers(ui, FRect(foot.left, foot.top - CHAT_ROW + 4, foot.width, 30))
        line = FRect(foot.left + 4, foot.top + 4, foot.width - 4, 22)
        links: dict[str, tuple[str, Action]] = {}
        if state.kept.lines:
            links["kept"] = f"{len(state.kept.lines)} kept", partial(ui.toggle, KeptPanel)
        if state.endless and len(player.page.text) > CLUTTER:
            links["clear"] = "Clear", player.clear
        for name, (title, press) in links.items():
            link = FRect(0, 0, canvas.measure(title, SMALL) + 14, 22).move_to(midright=line.midright)
            widgets.add(Control(name, link, press), canvas.theme.panel)
            canvas.text(title, link.right - 7, link.centery, canvas.theme.ink, SMALL, at=RIGHT)
            line.width -= link.width
        if self.words and not player.page.at_end:
            self._draw_word_row(ui, line)
        else:
            self._draw_hint(ui, line)
        actions: dict[str, Action] = {
            "Go on" if player.stopped else "Pause": player.go_on if player.stopped else player.pause,
            "Again": player.again,
            **({"Five takes": partial(ui.toggle, TakesPanel)} if state.endless else {}),
            "Keep": ui.keep,
            "Copy": ui.copy,
        }
        row = FRect(foot.left, foot.top + 32, foot.width, 32)
        widths = [canvas.measure("Pause" if number == 0 else text) for number, text in enumerate(actions)]
        padding = min(26.0, (row.width + 6 - sum(widths)) / len(widths) - 6)
        for number, (text, press) in enumerate(actions.items()):
            lit = (text == "Go on") or (text == "Five takes" and isinstance(ui.panel, TakesPanel))
            widgets.button(
                take_left(row, widths[number] + padding), text, press, on=lit, name=text if number else "pause"
            )

    def _draw_word_row(self, ui: UiState, line: FRect) -> None:
        """Inside the text, branches would cover it, so the words stand in a row at the foot."""
        canvas, theme = ui.widgets.canvas, ui.widgets.canvas.theme
        for number, word in enumerate(self.words):
            text, chance = sign(word.word), percent(word.chance)
            if (width := canvas.measure(text, 17, "serif") + canvas.measure(chance, 11) + 16) > line.width:
                break
            box = take_left(line, width, 2).move(-4, 0)
            ui.widgets.add(Control(f"word {number}", box, partial(self._write, ui.state, word)), theme.panel)
            left = box.left + 9 + canvas.text(text, box.left + 5, box.centery - 1, theme.ink, 17, "serif")
            canvas.text(chance, left, box.centery + 1, theme.muted, 11)

    def _draw_hint(self, ui: UiState, line: FRect) -> None:
        state, page, canvas, controls = ui.state, ui.state.player.page, ui.widgets.canvas, ui.widgets.controls
        at = self.view.character_at(*controls.mouse) if state.endless and not ui.popup else None
        parts = [(state.player.writer.hint, canvas.theme.muted)]
        if at is not None and (drop := page.drop_at(at)):
            before = f" ({percent(drop.model_probs[drop.token])} before temperature)" * state.settings["exact"]
            parts = [
                (f"“{sign(drop.character)}” had a chance of {percent(drop.probability)}{before}", canvas.theme.ink)
            ]
        elif state.endless and COPIED in page.authors[self.view.rows[0].start : self.view.rows[-1].end]:
            colours = author_colours(canvas.theme)
            parts = [("● typed", colours[TYPED]), ("● copied from what it learned", colours[COPIED])]
        elif state.endless and state.player.stopped:
            parts = [("Paused. You can still type.", canvas.theme.muted)]
        elif canvas.measure(parts[0][0], SMALL) > line.width:
            parts = [(parts[0][0].partition(". ")[0] + ".", canvas.theme.muted)]
        for text, colour in parts:
            take_left(line, canvas.text(canvas.shorten(text, line.width, SMALL), *line.midleft, colour, SMALL), 14)

    def _draw_speakers(self, ui: UiState, row: FRect) -> None:
        canvas, theme = ui.widgets.canvas, ui.widgets.canvas.theme
        take_left(row, 4 + canvas.text("Next to speak", row.left + 4, row.centery, theme.muted, SMALL), 10)
        room = row.width / len(self.speakers) - 6
        for number, name in enumerate(self.speakers):
            box = take_left(row, min(room, canvas.measure(name) + 22))
            ui.widgets.add(Control(f"reply {name}", box, partial(self._reply, ui.state, name)), theme.control)
            canvas.text(canvas.shorten(name, box.width - 6), *box.center, speaker_colour(theme, number), at=CENTRE)

    def _reply(self, state: AppState, name: str) -> None:
        """Begin their line, for the user to type in or the board to finish. Another's bare name gives way."""
        state.player.go_on()
        text = state.player.page.text
        last = text[text.rfind("\n") + 1 :]
        bare = any(f"{speaker}: ".startswith(last) for speaker in self.speakers)
        state.type("\n" * (not bare) + f"{name}: ", slice(len(text) - len(last) * bare, len(text)))
        self.view.following = True


def _strip(ui: UiState) -> float:
    """The page's height, if a panel has most of its column."""
    return ui.panel.page_height if ui.panel else 0


def _words_at(writer: Writer, place: Place) -> list[NextWord]:
    """If a token model's process has failed, the player says so."""
    try:
        return next_words(writer.with_options(), place, WORDS)
    except Mistake:
        return []
