"""The page's column for each kind of player."""

from galton.app.board.line_column import LineColumn
from galton.app.board.page_column import ColumnParts, PageColumn
from galton.app.board.page_foot import PageFoot
from galton.app.board.suggestions import Suggestions
from galton.app.board.text_column import TextColumn
from galton.app.navigation import Navigation, Regions
from galton.app.state import AppState
from galton.draw.page import PageView
from galton.scene.line_player import LinePlayer
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Action
from galton.ui.widgets import Widgets


class Pages:
    """Makes a new column whenever the board has a new player. The scrolling and the suggestions carry over."""

    def __init__(
        self, widgets: Widgets, state: AppState, navigation: Navigation, regions: Regions, foot: PageFoot, copy: Action
    ) -> None:
        self._state = state
        self._copy = copy
        self.view = PageView()
        self.suggestions = Suggestions(state.sessions)
        self._parts = ColumnParts(widgets, state, navigation, regions, foot, self.view, self.suggestions)
        self._column = self._new_column()

    @property
    def column(self) -> PageColumn:
        if self._column.player is not self._state.player:
            self._column = self._new_column()
        return self._column

    def _new_column(self) -> PageColumn:
        player = self._state.player
        if isinstance(player, LinePlayer):
            return LineColumn(player, self._parts)
        assert isinstance(player, TextPlayer)
        return TextColumn(player, self._parts, self._copy)
