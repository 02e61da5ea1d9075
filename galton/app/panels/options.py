"""The paces and the switches; and on a second tab the sliders, the modes with their losses, and the seed."""

from functools import partial
from typing import override

from pygame import FRect

from galton.app.navigation import Navigation, Panel
from galton.app.panels.curves import in_bits
from galton.app.settings import SLIDERS
from galton.app.state import AppState
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import RIGHT
from galton.draw.theme import bundled_themes, mix
from galton.scene.paces import PACES
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton.writing.modes import MODES, mode_losses
from galton.writing.options import fresh_seed
from galton_model.errors import Mistake

SLIDER_NAME, SLIDER_VALUE = 88.0, 50.0  # the room for each
LONGEST_BAR = 1.4  # times the loss of `random`
TABS = frozendict(Board="Board", Odds="Odds")
SWITCHES = frozendict(calm="Calm: less motion", exact="Show the exact figures")
BINS = frozendict(folded="Shared bins", all="A bin each")


def draw_slider_track(widgets: Widgets, state: AppState, track: FRect, name: str, control: str) -> None:
    slider = SLIDERS[name]
    least = slider.least
    most = slider.most
    value = state.slider(name)
    if name == "top_k":  # 0 means all, and so belongs at the far end
        least = 1
        most += 1
        value = value or most

    def move(share: float) -> None:
        chosen = least + share * (most - least)
        if name == "top_k" and round(chosen) == most:
            chosen = 0
        state.slide(name, chosen)

    widgets.slider(track, control, (value - least) / (most - least), move, slider.step / (most - least))


class OptionsPanel(Panel):
    title = "Options"

    def __init__(
        self, widgets: Widgets, state: AppState, navigation: Navigation, *, toggle_tour: Action, show_keys: Action
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._toggle_tour = toggle_tour
        self._show_keys = show_keys
        self.tab = "Board"

    @override
    def draw(self, box: FRect) -> None:
        self._widgets.choice(take(box, 32, 18), TABS, self.tab, partial(setattr, self, "tab"))
        if self.tab == "Board":
            self._draw_board(box)
        else:
            self._draw_odds(box)

    def _draw_board(self, box: FRect) -> None:
        state = self._state
        widgets = self._widgets
        navigation = self._navigation
        for name, pace in PACES.items():
            row = take(box, 30, 1).inflate(12, 0)
            widgets.row(row, name, pace.title, pace.about, partial(state.set_pace, name), on=name == state.pace)
        take(box, 8)
        themes = {name: name.title() for name in bundled_themes()}
        widgets.choice(take(box, 32, 12), themes, state.theme.name, state.set_theme)
        for name, title in SWITCHES.items():
            widgets.switch(take(box, 26, 2), title, state.settings[name], partial(state.settings.toggle, name))
        widgets.switch(take(box, 26, 14), "Full screen", navigation.full_screen, navigation.toggle_full_screen)
        undo = state.player.undo if state.player.history.past else None
        widgets.buttons(take(box, 32), {"Clear the page": state.player.clear, "Undo": undo})
        widgets.buttons(take(box, 32), {"Take the tour": self._toggle_tour, "Keys": self._show_keys})

    def _draw_odds(self, box: FRect) -> None:
        widgets = self._widgets
        player = self._state.player
        sliders = ("bias",) if player.mode == "bell" else ("temperature", "top_k", "top_p")
        for name in sliders:
            self._draw_slider(take(box, 29, 2), name)
        take(box, 8)
        widgets.label(take(box, 18, 2), "Surprise on unseen text", "bits a character")
        self._draw_mode_losses(take(box, 27 * len(MODES), 14))
        widgets.choice(take(box, 32), BINS, player.options.bins, self._state.set_bins)
        field, button = split(take(box, 32), 2)
        widgets.canvas.text("seed", field.left, field.centery, widgets.canvas.theme.muted)
        take_left(field, 36)
        widgets.field(field, "seed", str(player.options.seed), self._set_seed)
        widgets.button(button, "New seed", lambda: player.begin(seed=fresh_seed()))

    def _draw_slider(self, box: FRect, name: str) -> None:
        """Draw a slider, with its name on the left and its value on the right."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        canvas.text(SLIDERS[name].title, box.left, box.centery, theme.muted)
        ink = theme.ink if self._has_effect(name) else theme.muted
        canvas.text(self._value_in_words(name), box.right, box.centery, ink, at=RIGHT)
        track = FRect(box.left + SLIDER_NAME, box.top + 3, box.width - SLIDER_NAME - SLIDER_VALUE, box.height - 6)
        draw_slider_track(self._widgets, self._state, track, name, control=name)

    def _has_effect(self, slider: str) -> bool:
        state = self._state
        if slider == "bias":
            return state.player.mode == "bell"
        return MODES[state.player.mode].tempered

    def _value_in_words(self, slider: str) -> str:
        value = self._state.slider(slider)
        if slider == "top_k":
            return f"{value:.0f}" if value else "all"
        return f"{value:.2f}"

    def _set_seed(self, text: str) -> None:
        if not text.strip().isdecimal():
            raise Mistake("A seed is a whole number, such as 42.")
        self._state.player.begin(seed=int(text))

    def _draw_mode_losses(self, box: FRect) -> None:
        """Draw the five modes, each with a bar as long as its loss."""
        state = self._state
        canvas = self._widgets.canvas
        theme = canvas.theme
        losses = mode_losses(state.active.card, state.scene.bins)
        for number, (name, mode) in enumerate(MODES.items()):
            row = take(box, 25, 2).inflate(12, 0)
            chosen = name == state.player.mode
            control = Control(f"ladder {name}", row, partial(state.set_mode, name))
            self._widgets.add(control, theme.control if chosen else theme.panel)
            ink = theme.ink if chosen else mix(theme.muted, theme.ink, 0.4)
            canvas.text(mode.title, row.left + 6, row.centery, ink)
            loss = losses.get(name)
            if loss:
                length = (row.width - 130) * min(1, loss / (LONGEST_BAR * losses["random"]))
                canvas.box(FRect(row.left + 78, row.centery - 3, max(6, length), 6), theme.of_bin(number + 1, 7), 3)
            canvas.text("–" if loss is None else in_bits(loss), row.right - 6, row.centery, ink, at=RIGHT)
