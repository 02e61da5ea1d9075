"""The offer to bring back the last page, which stands from when the window opens until the user types."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from galton.app.excerpts import draw_excerpt, when_typed
from galton.app.navigation import Navigation
from galton.app.notebook import Notebook
from galton.app.saved_pages import SavedPage
from galton.app.state import AppState
from galton.draw.boxes import take, take_left
from galton.draw.canvas import RIGHT, SMALL
from galton.ui.controls import Control
from galton.ui.widgets import Widgets

HEIGHT = 136.0  # of the card
BRING_BACK = "Bring it back"
DECLINE = "No, thanks"
TITLES = frozendict(page="Your last page", studio="Your last text in the studio", tour="Your page from the tour")


class Offer:
    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        notebook: Notebook,
        bring_back: Callable[[SavedPage], None],
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._notebook = notebook
        self.bring_back = bring_back

    @property
    def page(self) -> SavedPage | None:
        """The page that is on offer. An audience is not shown it."""
        has_audience = self._state.sessions.touring or self._navigation.full_screen
        return None if has_audience or self._state.has_typed else self._notebook.offer

    def draw(self, page: SavedPage, card: FRect) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        theme = canvas.theme
        widgets.add(Control("", card))
        canvas.box(card, theme.line, 11)
        canvas.box(canvas.inset(card), theme.background, 10)
        inside = card.inflate(-28, -24)
        head = take(inside, 18, 4)
        taken = canvas.text(when_typed(page), head.right, head.centery, theme.muted, SMALL, at=RIGHT)
        canvas.text(canvas.shorten(TITLES[page.source], head.width - taken - 10), head.left, head.centery, theme.ink)
        draw_excerpt(canvas, page.words, take(inside, 52, 6), 2, theme.surprise)
        row = take(inside, 32)
        accept = partial(self.bring_back, page)
        widgets.button(take_left(row, canvas.measure(BRING_BACK) + 28), BRING_BACK, accept, on=True)
        widgets.button(take_left(row, canvas.measure(DECLINE) + 28), DECLINE, self._notebook.decline_offer)
