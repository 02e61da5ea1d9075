"""The page's column for a text that grows: typing, the caret, the mouse, and the next words."""

import time
from collections.abc import Callable
from functools import partial
from typing import override

import pygame
from pygame import Event, FRect

from galton.app.board.page_column import ColumnParts, PageColumn
from galton.app.board.page_foot import Hint
from galton.app.board.suggestions import WORDS
from galton.draw.branches import PITCH, branch_boxes, paint_branches
from galton.draw.canvas import CENTRE
from galton.draw.flights import paint_flights
from galton.draw.lettering import percent
from galton.draw.page import author_colours
from galton.draw.text_layout import TextLayout
from galton.scene.frame import flying_tiles
from galton.scene.page import COPIED, TYPED
from galton.scene.text_player import TextPlayer
from galton.ui import editing
from galton.ui.controls import Action, Control, Point
from galton.ui.keyboard import name_of
from galton.writing.drop import Drop
from galton.writing.next_words import NextWord
from galton_model.text.cleaning import sign
from galton_model.training.dataset import FEWEST_CHARACTERS

DOUBLE_CLICK = 0.4  # seconds
PAGE_KEYS = frozendict({"page up": -0.85, "page down": 0.85})  # how far each scrolls, in heights of the page


class PageEditor:
    """The page as the keys of a text editor see it, for one key."""

    def __init__(self, player: TextPlayer, insert: Callable[[str, slice | None], None], copy: Action) -> None:
        self._player = player
        self._insert = insert
        self._copy = copy
        self.text = player.page.text
        self.caret = player.page.caret
        self.selection = player.page.selection

    def move_caret(self, offset: int, *, select: bool = False) -> None:
        self._player.move_caret(offset, select=select)

    def insert(self, text: str, span: slice | None = None) -> None:
        self._insert(text, span)

    def select_all(self) -> None:
        self.move_caret(len(self.text))
        self._player.page.select_from(0)

    def copy(self) -> None:
        self._copy()


class TextColumn(PageColumn):
    player: TextPlayer
    is_text = True

    def __init__(self, player: TextPlayer, parts: ColumnParts, copy: Action) -> None:
        super().__init__(player, parts)
        self._copy = copy
        self._chosen: int | None = None  # of the next words, by the arrow keys
        self._composing = ""  # what an input method has not yet settled
        self._click_time = 0.0
        self._click_offset = 0
        self._pointed = 0  # the offset under the mouse, while its button is held

    # Input

    @override
    def handle(self, event: Event) -> bool:
        controls = self._widgets.controls
        if event.type != pygame.KEYDOWN:
            self._take_text(event)
        elif controls.focused:
            return False
        elif name_of(event) in PAGE_KEYS and not self._state.sessions.touring:  # they turn the tour's steps
            self._view.scroll(PAGE_KEYS[name_of(event)] * self._view.layout.box.height)
            return True
        elif not (self._composing or self._choose_word(name_of(event)) or self._edit(event)):
            return False
        self._view.following = True
        return True

    @override
    def receive_text(self, text: str) -> bool:
        """Type a text that is too short to learn."""
        if len(text) > FEWEST_CHARACTERS:
            return False
        self._state.type(text)
        return True

    def _take_text(self, event: Event) -> None:
        self._widgets.controls.focus = ""
        if event.type == pygame.TEXTEDITING:
            self._composing = event.text
        else:
            self._composing = ""
            self._state.type(event.text)

    def _edit(self, event: Event) -> bool:
        return editing.press(PageEditor(self.player, self._state.type, self._copy), event, self._view.layout)

    def _choose_word(self, key: str) -> bool:
        """Move among the next words, which ↓ leads into at the end of the text. Say whether the key was used."""
        words = self._suggestions.words
        if not (words and self.player.page.at_end):
            return False
        if self._chosen is None:
            if key != "down":
                return False
            self._chosen = 0
        elif key == "down":
            self._chosen = min(self._chosen + 1, len(words) - 1)
        elif key == "up":
            self._chosen = self._chosen - 1 if self._chosen > 0 else None
        elif key == "return":
            self._write(words[self._chosen])
        else:
            return False
        return True

    def _write(self, word: NextWord) -> None:
        self._suggestions.words = []
        self._chosen = None
        self._state.type(word.addition)

    @override
    def _point(self, at: Point) -> None:
        player = self.player
        offset = self._view.offset_at(*at)
        if self._dragging:
            if offset != self._pointed:  # a hand trembles, which must not spoil a double click
                player.move_caret(offset, select=True)
        elif offset == self._click_offset and time.monotonic() - self._click_time < DOUBLE_CLICK:
            start, end = editing.word_around(player.page.text, offset)
            player.move_caret(start)
            player.move_caret(end, select=True)
        else:
            player.move_caret(offset, select=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
            self._click_time = time.monotonic()
            self._click_offset = offset
        self._pointed = offset

    # Each frame

    @property
    def _has_whole_column(self) -> bool:
        return self._regions.column is not None and not self._strip_height

    @override
    def _update_suggestions(self) -> None:
        """Look for next words while the board rests, and keep it resting while the user is choosing one."""
        player = self.player
        idle = player.scene.resting and player.page.anchor is None and not (self._composing or self._state.opening)
        before = self._suggestions.words
        self._suggestions.update(with_words=idle and self._has_whole_column and not self._navigation.panel_scene)
        if self._suggestions.words != before:
            self._chosen = None
        hovered = self._widgets.controls.hovered
        points_at_word = hovered is not None and hovered.name.startswith("word")
        if self._composing or self._chosen is not None or points_at_word:
            player.hold()

    @override
    def _lay_out(self, box: FRect, size: float, dt: float) -> None:
        page = self.player.page
        room_for_words = min((WORDS * PITCH + 0.6) * size, box.height / 2) if self._has_whole_column else 0
        self._view.update(TextLayout(page.text, box, size), page.caret, dt, room_for_words)

    # Drawing

    @override
    def _draw_text(self) -> None:
        page = self.player.page
        exact = self._state.settings["exact"]
        canvas = self._widgets.canvas
        scene = self.player.scene
        flying = flying_tiles(scene, self._board) if self._board else ()
        self._view.paint(canvas, scene, self._state.chat.speakers, exact=exact, flying=flying)
        paint_flights(canvas, flying, self._view, self._state.theme)
        caret = self._view.caret_box(page.caret)
        if caret and self._composing:
            self._draw_composing(caret)
        elif caret and self._suggestions.words and page.at_end:
            self._draw_branches(caret)

    def _draw_composing(self, caret: FRect) -> None:
        canvas = self._widgets.canvas
        layout = self._view.layout
        width = canvas.measure(self._composing, layout.size, "serif") + 8
        box = FRect(caret.left, caret.top - 2, width, caret.height + 6).clamp(layout.box.inflate(24, 24))
        canvas.box(box, canvas.theme.control, 4)
        canvas.text(self._composing, *box.center, canvas.theme.surprise, layout.size, "serif", CENTRE)

    def _draw_branches(self, caret: FRect) -> None:
        canvas = self._widgets.canvas
        controls = self._widgets.controls
        layout = self._view.layout
        words = self._suggestions.words
        boxes = branch_boxes(canvas, words, caret, layout.box, layout.size)
        hovered = (number for number in range(len(boxes)) if controls.hovers(f"word {number}"))
        paint_branches(canvas, words, boxes, caret, self.player.scene.bins, next(hovered, self._chosen))
        for number, (word, box) in enumerate(zip(words, boxes, strict=False)):
            controls.all.append(Control(f"word {number}", box, partial(self._write, word)))

    @override
    def _hints(self) -> list[Hint]:
        theme = self._widgets.canvas.theme
        if drop := self._drop_under_mouse():
            text = f"“{sign(drop.character.strip(' ') or ' ')}” had a chance of {percent(drop.probability)}"
            if self._state.settings["exact"] and not drop.words:
                text += f" ({percent(drop.model_probs[drop.token])} before temperature)"
            return [Hint(text, theme.ink)]
        rows = self._view.rows
        if COPIED in self.player.page.authors[rows[0].start : rows[-1].end]:
            colours = author_colours(theme)
            return [Hint("● typed", colours[TYPED]), Hint("● copied from what it learned", colours[COPIED])]
        if self.player.stopped:
            return [Hint("Paused. You can still type.", theme.muted)]
        return []

    def _drop_under_mouse(self) -> Drop | None:
        if self._navigation.popup:
            return None
        offset = self._view.character_at(*self._widgets.controls.mouse)
        return None if offset is None else self.player.page.drop_at(offset)
