"""The page's column for each kind of player, and for a chat."""

from collections.abc import Callable

from galton.app.board.chat_column import ChatColumn
from galton.app.board.line_column import LineColumn
from galton.app.board.offer import Offer
from galton.app.board.page_column import ColumnParts, PageColumn
from galton.app.board.page_foot import PageFoot
from galton.app.board.suggestions import Suggestions
from galton.app.board.text_column import TextColumn
from galton.app.navigation import Navigation, Regions
from galton.app.notebook import Notebook
from galton.app.state import AppState
from galton.draw.page import PageView
from galton.scene.line_player import LinePlayer
from galton.scene.text_player import TextPlayer
from galton.ui.widgets import Widgets


class Pages:
    """Makes a new column whenever the board has a new player. The scrolling and the suggestions carry over."""

    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        regions: Regions,
        foot: PageFoot,
        *,
        notebook: Notebook,
        offer: Offer,
        make_card: Callable[[str], None],
    ) -> None:
        self._state = state
        self._copy = notebook.copy
        self.view = PageView()
        self.suggestions = Suggestions(state.sessions)
        self._parts = ColumnParts(widgets, state, navigation, regions, foot, self.view, self.suggestions)
        self._column = self._new_column()
        self.chat = ChatColumn(self._parts, notebook, offer, make_card)

    @property
    def busy(self) -> bool:
        """Whether the column will change without the user's doing."""
        chat = self._state.chat
        return chat.busy or (self.chat.view.moving if chat.shown else self.suggestions.busy)

    @property
    def column(self) -> PageColumn | ChatColumn:
        if self._state.chat.shown:
            return self.chat
        if self._column.player is not self._state.player:
            self._column = self._new_column()
        return self._column

    def _new_column(self) -> PageColumn:
        player = self._state.player
        if isinstance(player, LinePlayer):
            return LineColumn(player, self._parts)
        assert isinstance(player, TextPlayer)
        return TextColumn(player, self._parts, self._copy)
