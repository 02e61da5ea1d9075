"""The offer of the last page when the window opens, and bringing a saved page back."""

from datetime import datetime
from functools import partial

from pygame import FRect

from galton.app import tour
from galton.app.saved_pages import SavedPage
from galton.app.studio.panel import open_studio
from galton.app.ui_state import UiState
from galton.draw.boxes import take, take_left
from galton.draw.canvas import RIGHT, SMALL, Canvas
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour
from galton.ui.controls import Control

HEIGHT = 136.0  # of the card
TYPE = 16.5
BRING_BACK = "Bring it back"
DECLINE = "No, thanks"
TITLES = {"page": "Your last page", "studio": "Your last text in the studio", "tour": "Your page from the tour"}


def offered(ui: UiState) -> SavedPage | None:
    """The page that is on offer. An audience is not shown it."""
    return None if ui.tour is not None or ui.full_screen else ui.state.offer


def bring_back(ui: UiState, page: SavedPage) -> None:
    """Put a saved page in the studio if it was typed there, and otherwise on the user's page."""
    ui.state.offer = None
    if page.source == "studio":
        open_studio(ui).draft.area.set_text(page.text)
        return
    if ui.tour is not None:
        tour.go_to(ui, None)
    ui.state.restore_page(page)


def draw_offer(ui: UiState, page: SavedPage, card: FRect) -> None:
    widgets = ui.widgets
    canvas = widgets.canvas
    theme = canvas.theme
    widgets.add(Control("", card))
    canvas.box(card, theme.line, 11)
    canvas.box(canvas.inset(card), theme.background, 10)
    inside = card.inflate(-28, -24)
    head = take(inside, 18, 4)
    taken = canvas.text(when(page), head.right, head.centery, theme.muted, SMALL, at=RIGHT)
    canvas.text(canvas.shorten(TITLES[page.source], head.width - taken - 10), head.left, head.centery, theme.ink)
    draw_excerpt(canvas, page.words, take(inside, 52, 6), 2, theme.surprise)
    row = take(inside, 32)
    widgets.button(take_left(row, canvas.measure(BRING_BACK) + 28), BRING_BACK, partial(bring_back, ui, page), on=True)
    widgets.button(take_left(row, canvas.measure(DECLINE) + 28), DECLINE, partial(_decline, ui))


def draw_excerpt(canvas: Canvas, text: str, box: FRect, lines: int, colour: Colour) -> None:
    """Draw the start of a text, in at most so many lines."""
    text = " ".join(text[:300].split())
    for number, row in zip(range(1, lines + 1), TextLayout(text, box, TYPE).rows(), strict=False):
        words = text[row.start : row.end]
        if number == lines:
            words = canvas.shorten(text[row.start :], box.width, TYPE, "serif")
        canvas.text(words, row.box.left, row.box.centery, colour, TYPE, "serif")


def when(page: SavedPage) -> str:
    """When a page was last typed on, as a person would say it."""
    then = page.typed_at.astimezone()
    days = (datetime.now().date() - then.date()).days
    if days in (0, 1):
        return f"{'yesterday' if days else 'today'}, {then:%H:%M}"
    return f"{then.day} {then:%b %Y}"


def _decline(ui: UiState) -> None:
    ui.state.decline_offer()
    ui.state.say("It stays among your earlier pages, under “kept”.")
