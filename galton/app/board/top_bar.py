"""The controls along the top of the board's screen."""

from functools import partial

from pygame import FRect

from galton.app.board.geometry import EDGE, column_width
from galton.app.navigation import Navigation, Panel, Regions
from galton.app.panels.guess import GuessPanel
from galton.app.panels.inside import InsidePanel
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel, draw_slider_track
from galton.app.panels.train import TrainPanel
from galton.app.state import AppState
from galton.app.training_controller import TrainingController
from galton.draw.boxes import GAP, take_left
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.theme import mix
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton.writing.modes import MODES

BUTTON = 32.0  # its height
PADDING = 24.0  # around a button's title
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
        # The buttons on the right: what each does, and the panel that lights it.
        self._buttons: dict[str, tuple[Action, type[Panel] | None]] = {
            "Guess": (partial(navigation.toggle, GuessPanel), GuessPanel),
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
        self._draw_model(take_left(row, column_width(canvas.area) - EDGE - 16, EDGE + 12))
        self._draw_modes(row)
        widths = {title: max(38, canvas.measure(title) + PADDING) for title in self._buttons}
        self._draw_slider(take_left(row, row.width - sum(widths.values()) - GAP * len(widths)))
        for title, (press, kind) in self._buttons.items():
            lit = kind is not None and self._navigation.is_open(kind)
            self._widgets.button(take_left(row, widths[title]), title, press, on=lit)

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

    def _draw_modes(self, row: FRect) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        padding = 28 if row.width > 760 else 20
        widths = {name: canvas.measure(mode.title) + padding for name, mode in MODES.items()}
        group = take_left(row, sum(widths.values()) + 6)
        ground = mix(theme.background, theme.control, 0.7)
        canvas.box(group.inflate(0, 4), ground, 10)
        take_left(group, 3, 0)
        for name, mode in MODES.items():
            box = take_left(group, widths[name], 0).inflate(0, -2)
            on = name == self._state.player.mode
            self._widgets.add(
                Control(mode.title, box, partial(self._state.set_mode, name)), theme.ink if on else ground
            )
            ink = theme.background if on else mix(theme.muted, theme.ink, 0.65)
            canvas.text(mode.title, *box.center, ink, at=CENTRE)

    def _draw_slider(self, room: FRect) -> None:
        """Draw the temperature in plain words, or the bell's bias."""
        canvas = self._widgets.canvas
        name = self._state.main_slider
        low, high = ("Left", "Right") if name == "bias" else ("Safe", "Wild")
        box = FRect(0, 0, min(0.6 * room.width + 38, 210), room.height).move_to(center=room.center)
        canvas.text(low, box.left, box.centery, canvas.theme.muted, SMALL)
        canvas.text(high, box.right, box.centery, canvas.theme.muted, SMALL, at=RIGHT)
        draw_slider_track(self._widgets, self._state, box.inflate(-62, -6), name, f"{name} in the bar")
