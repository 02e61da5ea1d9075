"""The controls along the top of the board's screen."""

from functools import partial

from pygame import FRect

from galton.app.board.geometry import EDGE, column_width, page_theme
from galton.app.board.mode_menu import ModeMenu
from galton.app.navigation import Navigation, Panel, Regions
from galton.app.panels.games import GamesPanel
from galton.app.panels.inside import InsidePanel
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel, draw_slider_track
from galton.app.panels.train import TrainPanel
from galton.app.state import AppState
from galton.app.training_controller import TrainingController
from galton.draw.boxes import GAP, split, take_left
from galton.draw.canvas import RIGHT, SMALL
from galton.scene.paces import PACES
from galton.ui.controls import Action
from galton.ui.sound_switch import draw_sound_switch
from galton.ui.widgets import Widgets
from galton.writing.modes import MODES

BUTTON = 32.0  # its height
PADDING = 24.0  # around a button's title
TIGHT_PADDING = 16.0  # in a bar that is narrower than `ROOMY`
ROOMY = 760.0
PAIR_GAP = 3.0  # between buttons that belong together
GROUP_GAP = 12.0
SHORTEST_TRACK = 72.0  # of a slider with its words beside it. A shorter one has them above
WIDEST_SLIDER = 190.0
LEARN = "Learn your text…"


class TopBar:
    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        regions: Regions,
        training: TrainingController,
        open_studio: Action,
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._regions = regions
        self._training = training
        self._mode_menu = ModeMenu(widgets, state, navigation)
        # The buttons on the right: what each does, and the panel that lights it.
        self._buttons: dict[str, tuple[Action, type[Panel] | None]] = {
            "Games": (partial(navigation.toggle, GamesPanel), GamesPanel),
            "Inside": (self.toggle_inside, InsidePanel),
            "Make": (open_studio, None),
            "···": (partial(navigation.toggle, OptionsPanel), OptionsPanel),
        }

    def fold(self) -> None:
        """Fold the page away, or bring it back. If a panel has crowded it out, that panel gives way."""
        settings = self._state.settings
        if self._regions.column is None and not settings["folded"]:
            self._navigation.close_panel()
        else:
            settings.toggle("folded")

    def toggle_inside(self) -> None:
        """Open or close the insides. They open on a GPT that stands still."""
        self._navigation.toggle(InsidePanel)
        if self._navigation.panel:
            player = self._state.player
            if player.mode != "gpt":
                self._state.set_mode("gpt")
            player.seek(player.page.written)

    def draw(self) -> None:
        canvas = self._widgets.canvas
        row = FRect(EDGE + 4, 18, canvas.area.width - 2 * EDGE - 4, BUTTON)
        with self._widgets.themed(page_theme(self._regions, canvas.theme)):
            self._draw_model(take_left(row, column_width(canvas.area) - EDGE - 16, EDGE + 12))
        padding = PADDING if row.width >= ROOMY else TIGHT_PADDING
        self._draw_modes(row, padding)
        if self._state.player.writer.has_words:
            self._draw_bins(row, padding)
        widths = {title: max(BUTTON, canvas.measure(title) + padding) for title in self._buttons}
        buttons_width = sum(widths.values()) + PAIR_GAP * (len(widths) - 1)
        self._draw_sliders_and_sound(take_left(row, row.width - buttons_width - GROUP_GAP, GROUP_GAP))
        for title, (press, kind) in self._buttons.items():
            lit = kind is not None and self._navigation.is_open(kind)
            self._widgets.button(take_left(row, widths[title], PAIR_GAP), title, press, on=lit)

    def _draw_model(self, row: FRect) -> None:
        """Draw what stands over the page: the model's name, the button to learn, and the one that folds."""
        canvas = self._widgets.canvas
        learn_width = canvas.measure(LEARN) + PADDING
        name = self._state.active.name
        name = canvas.shorten(name[:1].upper() + name[1:], row.width - learn_width - BUTTON - 2 * GAP - 40)
        title = f"{name}  ▾"
        self._draw_panel_button(take_left(row, canvas.measure(title) + PADDING), title, ModelsPanel, "model")
        run = self._training.run
        title = f"Learning… {run.share:.0%}" if run and self._training.busy else LEARN
        self._draw_panel_button(take_left(row, learn_width), title, TrainPanel, "learn")
        if self._regions.column:
            self._widgets.button(FRect(row.right - BUTTON, row.top, BUTTON, row.height), "‹", self.fold, name="fold")
        else:
            self._widgets.button(FRect(row.left, row.top, BUTTON, row.height), "›", self.fold, name="fold")

    def _draw_panel_button(self, box: FRect, title: str, kind: type[Panel], name: str) -> None:
        navigation = self._navigation
        self._widgets.button(box, title, partial(navigation.toggle, kind), on=navigation.is_open(kind), name=name)

    def _draw_modes(self, row: FRect, padding: float) -> None:
        state = self._state
        self._mode_menu.draw_button(take_left(row, self._mode_menu.width, PAIR_GAP))
        title = MODES["gpt"].title
        box = take_left(row, self._widgets.canvas.measure(title) + padding, GROUP_GAP)
        self._widgets.button(box, title, partial(state.set_mode, "gpt"), on=state.player.mode == "gpt")

    def _draw_bins(self, row: FRect, padding: float) -> None:
        state = self._state
        for title, words, gap in (("Letters", False, PAIR_GAP), ("Words", True, GROUP_GAP)):
            box = take_left(row, self._widgets.canvas.measure(title) + padding, gap)
            press = partial(state.set_word_bins, words)
            self._widgets.button(box, title, press, on=words == state.has_word_bins, name=f"bins of {title.lower()}")

    def _draw_sliders_and_sound(self, room: FRect) -> None:
        """Draw the temperature, or the bell's bias, and the speed, in plain words; and the sound's switch."""
        state = self._state
        switch = FRect(room.right - BUTTON, room.top, BUTTON, room.height)
        room.width -= BUTTON + GROUP_GAP
        gap = min(2 * GROUP_GAP, room.width / 12)
        sliders = FRect(0, 0, min(room.width, 2 * WIDEST_SLIDER + gap), room.height).move_to(center=room.center)
        left, right = split(sliders, 2, gap)
        name = state.main_slider
        self._draw_slider(left, name, ("Left", "Right") if name == "bias" else ("Safe", "Wild"))
        self._draw_slider(right, "rate", ("Slow", "Fast"), faint=not PACES[state.pace].adjustable)
        draw_sound_switch(self._widgets, switch, state.toggle_sound, on=state.speaker is not None)

    def _draw_slider(self, box: FRect, name: str, ends: tuple[str, str], *, faint: bool = False) -> None:
        """Draw a slider, with a word for each end."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        word_width = canvas.measure("Right", SMALL)
        if box.width - 2 * word_width >= SHORTEST_TRACK:
            words = box
            track = box.inflate(-2 * word_width, -6)
        else:
            words = FRect(box.left + 2, box.top - 2, box.width - 4, 14)
            track = FRect(box.left - 5, words.bottom + 3, box.width + 10, 20)
        ink = theme.faded(theme.muted, 0.55) if faint else theme.muted
        low, high = ends
        canvas.text(low, words.left, words.centery, ink, SMALL)
        canvas.text(high, words.right, words.centery, ink, SMALL, at=RIGHT)
        draw_slider_track(self._widgets, self._state, track, name, f"{name} in the bar")
