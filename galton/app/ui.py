"""The parts of the window, each built once and given what it needs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from galton.app.board.hints import Hints
from galton.app.board.offer import Offer
from galton.app.board.page_foot import PageFoot
from galton.app.board.pages import Pages
from galton.app.board.screen import BoardScreen
from galton.app.board.top_bar import TopBar
from galton.app.board.tour_card import TourCard
from galton.app.gallery import Gallery
from galton.app.games.screen import QuizScreen
from galton.app.intake import Intake
from galton.app.navigation import Navigation, Regions, Screen
from galton.app.notebook import Notebook
from galton.app.panels.chooser import Choosers
from galton.app.panels.games import GamesPanel
from galton.app.panels.guess import GuessPanel
from galton.app.panels.inside import InsidePanel
from galton.app.panels.kept import KeptPanel
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel
from galton.app.panels.reopen import ReopenPanel
from galton.app.panels.suggest import SuggestPanel
from galton.app.panels.temperatures import TemperaturesPanel
from galton.app.panels.tokens import TokensPanel
from galton.app.panels.train import TrainPanel
from galton.app.saved_pages import SavedPage
from galton.app.state import AppState
from galton.app.studio.screen import StudioScreen
from galton.app.tour import Tour
from galton.app.training_controller import TrainingController
from galton.draw.theme import theme_of
from galton.export.poster.artwork import Artwork
from galton.ui.controls import Action
from galton.ui.widgets import Widgets
from galton.writing.counted import COUNTED
from galton_model.errors import Mistake
from galton_model.model import Model


class Ui:
    """All the parts, and the few actions that span several. Only the window and its keys see the whole."""

    def __init__(self, state: AppState, widgets: Widgets, draw_key_list: Callable[[Widgets, Action], None]) -> None:
        self.state = state
        self.widgets = widgets
        self._key_list = partial(draw_key_list, widgets, self.escape)
        self.regions = Regions()
        self.navigation = Navigation(widgets.controls)
        self.notebook = Notebook(state.sessions, state.settings, state.messages)
        self.gallery = Gallery(state.settings, state.messages)
        self.training = TrainingController(state.sessions, state.messages)
        self.choosers = Choosers(widgets, self.navigation)
        self.intake = Intake(self.navigation, state.sessions, self.training, self.choosers, self._reopen_poster)
        self.tour = Tour(
            state,
            self.navigation,
            self.notebook,
            widgets.controls,
            train_lesson=self.training.train_lesson,
            choose_file=self.intake.choose_file,
        )
        self.studio = StudioScreen(widgets, state, self.navigation, self.notebook, self.gallery, self.choosers)
        self.quiz = QuizScreen(widgets, state, self.navigation, self.choosers)
        self.board = self._build_board()
        self._register_panels()

    @property
    def screen(self) -> Screen:
        """The screen on show."""
        return self.navigation.screen or self.board

    @property
    def busy(self) -> bool:
        """Whether a next frame would differ without the user's doing."""
        saving = self.notebook.pages.busy or bool(self.gallery.saving)
        return self.screen.busy or self.training.busy or saving or self.state.messages.current is not None

    def autosave(self) -> None:
        self.notebook.autosave()
        self.notebook.studio_autosave.follow_text(self.studio.draft.area.own_words)

    def update(self) -> None:
        """Take in the results of work that goes on elsewhere, and sound the board that is on show."""
        if self.state.speaker:
            self.state.speaker.play(self.board.scene)
        self.training.update()
        self.screen.update()
        self.gallery.update()

    def close(self) -> Mistake | None:
        """Wait for all that is being saved, and tell if something couldn't be."""
        self.autosave()
        self.navigation.close_panel()
        unsaved_model = self.training.close()
        unsaved_words = self.notebook.close()
        self.state.close()
        unsaved_picture = self.gallery.close()
        return unsaved_words or unsaved_model or unsaved_picture

    def escape(self) -> None:
        """Back out of whatever is on top, or if nothing is, pause."""
        if not self.navigation.back_out():
            self.state.player.pause()
            if self.navigation.panel:
                self.navigation.panel.pause()

    def show_inside(self, view: str) -> None:
        panel = self.navigation.make(InsidePanel)
        panel.selection.view = view
        self.navigation.show(panel)

    def toggle_key_list(self) -> None:
        self.navigation.toggle_popup(self._key_list)

    def bring_back(self, page: SavedPage) -> None:
        """Put a saved page in the studio if it was typed there, and otherwise on the user's page."""
        self.notebook.offer = None
        if page.source == "studio":
            self.studio.open()
            self.studio.draft.area.set_text(page.text)
            return
        if self.tour.running:
            self.tour.leave()
        self.state.load_page(page.text, page.authors)

    def _play_guess(self, words: bool) -> None:
        self.navigation.show(GuessPanel(self.widgets, self.state.sessions, words=words))

    def _print(self, text: str) -> None:
        self.studio.open()
        self.studio.draft.area.set_text(text)
        self.studio.draft.is_clip = False

    def _reopen_poster(self, poster: Path) -> None:
        ReopenPanel(poster, self.widgets, self.navigation, self.choosers, self._restore_artwork).go_on()

    def _restore_artwork(self, artwork: Artwork, model: Model) -> None:
        if artwork.model != COUNTED:  # which has no GPT for the board
            self.state.restore(model, artwork.options, theme_of(artwork.theme))
        self.studio.open()
        self.studio.draft.reopen(artwork)

    def _build_board(self) -> BoardScreen:
        widgets = self.widgets
        state = self.state
        navigation = self.navigation
        offer = Offer(widgets, state, navigation, self.notebook, self.bring_back)
        foot = PageFoot(widgets, state, navigation, self.notebook, offer)
        pages = Pages(
            widgets,
            state,
            navigation,
            self.regions,
            foot,
            notebook=self.notebook,
            offer=offer,
            make_card=self.studio.make_card,
        )
        return BoardScreen(
            widgets,
            state,
            navigation,
            self.regions,
            self.gallery,
            pages=pages,
            top_bar=TopBar(widgets, state, navigation, self.regions, self.training, self.studio.toggle),
            hints=Hints(widgets, state, navigation, self.notebook.pages, offer, self.training, self.tour.toggle),
            tour_card=TourCard(widgets, self.tour),
        )

    def _register_panels(self) -> None:
        """Say how each kind of panel is made."""
        widgets = self.widgets
        state = self.state
        sessions = state.sessions
        navigation = self.navigation
        register = navigation.register
        suggestions = SuggestPanel(widgets, state, self.notebook, leave=navigation.close_panel, print_text=self._print)
        register(GamesPanel, lambda: GamesPanel(widgets, quiz=self.quiz.open, guess=self._play_guess))
        register(InsidePanel, lambda: InsidePanel(widgets, state, navigation, self.training))
        register(ModelsPanel, lambda: ModelsPanel(widgets, sessions, state.messages, self.training, self.choosers))
        register(SuggestPanel, lambda: suggestions)
        register(TemperaturesPanel, lambda: TemperaturesPanel(widgets, sessions, self.regions, navigation.close_panel))
        register(TokensPanel, lambda: TokensPanel(widgets, sessions))
        register(TrainPanel, lambda: TrainPanel(widgets, state.settings, self.training, self.intake))
        register(
            KeptPanel,
            lambda: KeptPanel(
                widgets,
                state,
                self.notebook,
                self.choosers,
                bring_back=self.bring_back,
                make_card=self.studio.make_card,
            ),
        )
        register(
            OptionsPanel,
            lambda: OptionsPanel(
                widgets, state, navigation, toggle_tour=self.tour.toggle, show_keys=self.toggle_key_list
            ),
        )
