"""The line under the board, with the offer to make sense for whoever has closed the Train panel."""

from functools import partial
from typing import override

from pygame import FRect

from galton.app.board.hints import Hints
from galton.app.board.offer import Offer
from galton.app.navigation import Navigation
from galton.app.panels.train import TrainPanel
from galton.app.saved_pages import SavedPages
from galton.app.state import AppState
from galton.app.training_controller import MAKE_SENSE, TrainingController
from galton.ui.controls import Action
from galton.ui.widgets import Widgets


class HintsWithSense(Hints):
    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        pages: SavedPages,
        offer: Offer,
        start_tour: Action,
        *,
        training: TrainingController,
    ) -> None:
        super().__init__(widgets, state, navigation, pages, offer, start_tour)
        self._training = training

    @override
    def _draw_about_board(self, row: FRect) -> None:
        player = self._state.player
        has_something_to_undo = player.caret_is_inside or player.options.heads_off or player.writer.scales is not None
        if has_something_to_undo or self._navigation.panel or not self._training.offers_sense:
            super()._draw_about_board(row)
        else:
            show_offer = partial(self._navigation.toggle, TrainPanel)
            self._draw_hint(row, "It has your words, but not what they mean.", MAKE_SENSE, show_offer)
