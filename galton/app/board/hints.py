"""The line under the board: a message, or else what can be done with the board."""

from functools import partial

from pygame import FRect

from galton.app import status_line
from galton.app.board.offer import BRING_BACK, TITLES, Offer
from galton.app.navigation import Navigation, Regions
from galton.app.panels.suggest import TITLE, SuggestPanel
from galton.app.panels.train import TrainPanel
from galton.app.saved_pages import SavedPages
from galton.app.state import AppState
from galton.app.training_controller import MAKE_SENSE, TrainingController
from galton.draw.canvas import CENTRE, SMALL
from galton.scene.player import Player
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton.writing.word_bins import word_scales
from galton_model.text.cleaning import sign

MEDIUM_HINT_WIDTH, LONG_HINT_WIDTH = 330, 540  # the room that each needs
TOUR_LINK_WIDTH = 130


class Hints:
    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        pages: SavedPages,
        offer: Offer,
        training: TrainingController,
        start_tour: Action,
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._pages = pages
        self._offer = offer
        self._training = training
        self._start_tour = start_tour

    def draw(self, regions: Regions) -> None:
        canvas = self._widgets.canvas
        row = status_line.row_under(regions.board)
        if status_line.draw_news(canvas, row, self._state.messages, self._pages):
            return
        panel = self._navigation.panel
        opening = self._state.opening
        page = self._offer.page
        if page and not (regions.column or panel):  # its card has no column to stand in
            self._draw_hint(row, f"{TITLES[page.source]} is saved.", BRING_BACK, partial(self._offer.bring_back, page))
        elif opening and opening.caption:
            status_line.draw_text(canvas, row, opening.caption)
        elif panel and panel.hint is not None:
            self._draw_hint(row, panel.hint)
        else:
            self._draw_about_board(row)

    def _draw_about_board(self, row: FRect) -> None:
        player = self._state.player
        heads_off = len(player.options.heads_off)
        if player.caret_is_inside:
            self._draw_hint(row, "It waits while the caret is inside the text.", "Go on at the end", player.go_on)
        elif heads_off:
            text = f"{heads_off} heads are off." if heads_off > 1 else "One head is off."
            self._draw_hint(row, text, "Switch on again", partial(player.switch_heads, ()))
        elif player.options.ban or player.options.scales:
            self._draw_hint(row, _about_scales(player), "Put them back", partial(player.tune, ban="", scales=()))
        elif self._training.offers_sense and not self._navigation.panel:
            show_offer = partial(self._navigation.toggle, TrainPanel)
            self._draw_hint(row, "It has your words, but not what they mean.", MAKE_SENSE, show_offer)
        elif self._state.active.card.lines and player.writer.endless and not self._state.sessions.touring:
            suggest = partial(self._navigation.toggle, SuggestPanel)
            self._draw_hint(row, "It has learned a list, and can invent more.", f"{TITLE} new ones", suggest)
        elif self._state.settings["toured"]:
            self._draw_hint(row, _about_bins(row.width))
        else:
            self._draw_hint(row, _about_bins(row.width - TOUR_LINK_WIDTH), "How does it work?", self._start_tour)

    def _draw_hint(self, row: FRect, text: str, link: str = "", press: Action | None = None) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        link_width = canvas.measure(link, SMALL) + 20 if press else 0
        text = canvas.shorten(text, row.width - link_width - 8, SMALL)
        width = canvas.measure(text, SMALL)
        left = row.centerx - (width + link_width) / 2
        canvas.text(text, left, row.centery, theme.muted, SMALL)
        if press:
            box = FRect(left + width + 6, row.centery - 13, link_width, 26)
            self._widgets.add(Control(link, box, press), theme.background)
            canvas.text(link, *box.center, theme.surprise, SMALL, at=CENTRE)


def _about_bins(room: float) -> str:
    if room >= LONG_HINT_WIDTH:
        return "Click a bin to write it. Drag it to change its odds, or down to the floor to ban it."
    if room > MEDIUM_HINT_WIDTH:
        return "Click a bin to write it. Drag it to change its odds."
    return "Click a bin to write it."


def _about_scales(player: Player) -> str:
    bins = player.writer.bins
    scales = {sign(word): scale for word, scale in word_scales(player.writer).items()}
    if (factors := player.writer.scales) is not None:
        scales |= {sign(label): float(factors[group[0]]) for label, group in zip(bins.labels, bins.groups, strict=True)}
    kinds = {
        "Banned": [label for label, scale in scales.items() if scale == 0],
        "Rarer": [label for label, scale in scales.items() if 0 < scale < 1],
        "Likelier": [label for label, scale in scales.items() if scale > 1],
    }
    parts = [f"{kind}: {' '.join(labels)}" for kind, labels in kinds.items() if labels]
    return "     ".join(parts) or f"Banned: {sign(player.options.ban)}"
