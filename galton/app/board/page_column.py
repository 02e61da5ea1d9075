"""What the page's column has for any player: its place, its scroll bar and its buttons."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from pygame import Event, FRect

from galton.app.board import chat_switch
from galton.app.board.geometry import EDGE, TOP
from galton.app.board.page_foot import Hint, PageFoot
from galton.app.board.suggestions import Suggestions
from galton.app.navigation import Navigation, Regions
from galton.app.state import AppState
from galton.draw.boxes import take_left
from galton.draw.layout import Layout
from galton.draw.page import PageView
from galton.draw.text_layout import LEADING
from galton.scene.player import Player
from galton.ui.controls import Control, Point
from galton.ui.scroll_bar import draw_scroll_bar
from galton.ui.widgets import Widgets

TYPE = 22.0
FOLDED_TYPE = 19.0
STRIP_BUTTONS = 206.0  # the width of those beside the page, where a panel has most of its column
NOTCH_LINES = 3  # that the wheel scrolls by


class ColumnParts(NamedTuple):
    """What every column works with."""

    widgets: Widgets
    state: AppState
    navigation: Navigation
    regions: Regions
    foot: PageFoot
    view: PageView
    suggestions: Suggestions


class PageColumn(ABC):
    """One player's page in the window. `TextColumn` shows a text that grows, and `LineColumn` a line."""

    is_text: bool  # it offers what only a growing text can use: Give me 20, and Clear

    def __init__(self, player: Player, parts: ColumnParts) -> None:
        self.player = player
        self._widgets = parts.widgets
        self._state = parts.state
        self._navigation = parts.navigation
        self._regions = parts.regions
        self._foot = parts.foot
        self._view = parts.view
        self._suggestions = parts.suggestions
        self._dragging = False
        self._board: Layout | None = None

    @abstractmethod
    def handle(self, event: Event) -> bool:
        """Take a key or a text that no control wanted, and say whether it did."""

    @abstractmethod
    def receive_text(self, text: str) -> bool:
        """Take a dropped text, and say whether it did."""

    @abstractmethod
    def _point(self, at: Point) -> None:
        """Take a click, or the drag that follows one."""

    @abstractmethod
    def _update_suggestions(self) -> None: ...

    @abstractmethod
    def _lay_out(self, box: FRect, size: float, dt: float) -> None:
        """Set the text in a box."""

    @abstractmethod
    def _draw_text(self) -> None: ...

    def _hints(self) -> list[Hint]:
        """What to say at the foot, instead of the writer's own hint."""
        return []

    @property
    def _strip_height(self) -> float:
        """The page's height if a panel has most of its column, or else 0."""
        panel = self._navigation.panel
        return panel.page_height if panel else 0

    def caret_box(self) -> FRect | None:
        return self._view.caret_box(self.player.page.caret)

    def update(self, board: Layout, dt: float) -> None:
        self._board = board
        if self._widgets.controls.held is None:
            self._dragging = False
        self._update_suggestions()
        if self.player.just_edited and self.player.page.text != self._view.layout.text:
            self._view.following = True
        if column := self._regions.column:
            self._lay_out(self._text_box(column), TYPE, dt)
        else:
            self._lay_out(board.page, FOLDED_TYPE, dt)

    def draw(self, *, with_controls: bool) -> None:
        box = self._view.layout.box
        control = Control("", box.inflate(24, 0), point=self._press_or_drag, drags=True, scroll=self._scroll)
        self._widgets.controls.all.append(control)
        self._draw_text()
        if not with_controls:
            return
        if self._strip_height:
            self._draw_strip_buttons(FRect(box.right + 18, box.top + 2, STRIP_BUTTONS - 10, 32))
        elif column := self._regions.column:
            if self._state.chat.offered:
                chat_switch.draw_chat_switch(self._widgets, self._state.chat)
            self._draw_scroll_bar(column)
            self._foot.draw(column, self._suggestions, self._hints(), is_text=self.is_text)

    def _press_or_drag(self, at: Point) -> None:
        self._point(at)
        self._dragging = True
        self._view.following = True

    def _scroll(self, notches: float) -> None:
        self._view.scroll(notches * NOTCH_LINES * LEADING * self._view.layout.size)

    def _text_box(self, column: FRect) -> FRect:
        left = EDGE + 8
        top = TOP + 22
        width = column.width - 2 * left
        if self._strip_height:
            return FRect(left, top - 4, width - STRIP_BUTTONS, self._strip_height - 18)
        if self._state.chat.offered:
            top = chat_switch.BOTTOM + 6
        return FRect(left, top, width, column.height - top - 8 - self._foot.height)

    def _draw_strip_buttons(self, row: FRect) -> None:
        widgets = self._widgets
        player = self.player
        widgets.button(take_left(row, 84), "One ball", player.step)
        widgets.button(take_left(row, 68), "Go on" if player.stopped else "Pause", player.toggle_pause, name="pause")
        widgets.button(take_left(row, 32), "×", self._navigation.close_panel, name="close")

    def _draw_scroll_bar(self, column: FRect) -> None:
        view = self._view
        length = len(view.layout.text)
        first = view.rows[0].start
        shown = view.rows[-1].end - first
        if shown >= length:
            return
        track = FRect(column.right - 16, view.layout.box.top, 16, view.layout.box.height)
        draw_scroll_bar(self._widgets, track, shown / length, first / (length - shown), view.scroll_to)
