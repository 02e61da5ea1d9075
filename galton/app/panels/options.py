"""The paces and the switches; and on a second tab the sliders, the modes with their losses, and the seed."""

import math
from collections.abc import Callable
from functools import partial

from pygame import FRect

from galton.app import tour
from galton.app.settings import SLIDERS
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import RIGHT
from galton.draw.theme import mix
from galton.scene.paces import DEFAULT_RATE, PACES
from galton.ui.controls import Control
from galton.writing.modes import MODES, mode_losses
from galton.writing.options import fresh_seed
from galton_model.errors import Mistake

SLIDER_NAME = 88.0  # the room for it


def slider_track(ui: UiState, track: FRect, name: str, control: str) -> None:
    (_, least, most, step), value = SLIDERS[name], ui.state.slider(name)
    if name == "top_k":  # 0 means all, and so belongs at the far end
        least, most, value = 1, most + 1, value or most + 1

    def move(share: float) -> None:
        value = least + share * (most - least)
        ui.state.slide(name, round(value) % most if name == "top_k" else value)

    ui.widgets.slider(track, control, (value - least) / (most - least), move, step / (most - least))


def _slider(ui: UiState, box: FRect, name: str) -> None:
    """With its name on the left and its value on the right."""
    state, canvas, theme, value = ui.state, ui.widgets.canvas, ui.widgets.canvas.theme, ui.state.slider(name)
    tempered, pace = MODES[state.player.mode].tempered, PACES[state.pace].faster(value / DEFAULT_RATE if value else 1)
    applies = {"bias": state.player.mode == "bell", "rate": pace.adjustable}.get(name, tempered)
    shown = {"top_k": f"{value:.0f}" if value else "all", "rate": f"{pace.characters / pace.interval:.0f} / s"}
    canvas.text(SLIDERS[name].title, box.left, box.centery, theme.muted)
    canvas.text(
        shown.get(name, f"{value:.2f}"), box.right, box.centery, theme.ink if applies else theme.muted, at=RIGHT
    )
    slider_track(
        ui, FRect(box.left + SLIDER_NAME, box.top + 3, box.width - SLIDER_NAME - 50, box.height - 6), name, name
    )


class OptionsPanel(Panel):
    title = "Options"

    def __init__(self, key_list: Callable[[UiState], None]) -> None:
        self.tab, self._key_list = "Board", key_list

    def draw(self, ui: UiState, box: FRect) -> None:
        ui.widgets.choice(
            take(box, 32, 18), {tab: tab for tab in ("Board", "Odds")}, self.tab, partial(setattr, self, "tab")
        )
        (self._draw_board if self.tab == "Board" else self._draw_odds)(ui, box)

    def _draw_board(self, ui: UiState, box: FRect) -> None:
        state, widgets, player = ui.state, ui.widgets, ui.state.player
        for name, pace in PACES.items():
            row = take(box, 30, 1).inflate(12, 0)
            widgets.row(row, name, pace.title, pace.about, partial(state.set_pace, name), on=name == state.pace)
        _slider(ui, take(box, 40, 8), "rate")
        ui.theme_choice(take(box, 32, 12))
        sound = state.speaker is not None
        widgets.switch(take(box, 26, 2), "Sound", sound, partial(state.set_sound, not sound))
        for name, title in {"calm": "Calm: less motion", "exact": "Show the exact figures"}.items():
            widgets.switch(take(box, 26, 2), title, state.settings[name], partial(state.settings.toggle, name))
        widgets.switch(take(box, 26, 14), "Full screen", ui.full_screen, ui.toggle_full_screen)
        widgets.buttons(
            take(box, 32), {"Clear the page": player.clear, "Undo": player.undo if player.history.past else None}
        )
        widgets.buttons(
            take(box, 32), {"Take the tour": partial(tour.toggle, ui), "Keys": partial(ui.pop, self._key_list)}
        )

    def _draw_odds(self, ui: UiState, box: FRect) -> None:
        state, widgets, player = ui.state, ui.widgets, ui.state.player
        for name in ("bias",) if player.mode == "bell" else ("temperature", "top_k", "top_p"):
            _slider(ui, take(box, 29, 2), name)
        take(box, 8)
        widgets.label(take(box, 18, 2), "Surprise on unseen text", "bits a character")
        self._draw_mode_losses(ui, take(box, 27 * len(MODES), 14))
        bins = {"folded": "Shared bins", "all": "A bin each"}
        widgets.choice(take(box, 32), bins, player.options.bins, state.set_bins)
        field, button = split(take(box, 32), 2)
        widgets.canvas.text("seed", field.left, field.centery, widgets.canvas.theme.muted)
        take_left(field, 36)
        widgets.field(field, "seed", str(player.options.seed), partial(self._set_seed, ui))
        widgets.button(button, "New seed", lambda: player.begin(seed=fresh_seed()))

    def _set_seed(self, ui: UiState, text: str) -> None:
        if not text.strip().isdecimal():
            raise Mistake("A seed is a whole number, such as 42.")
        ui.state.player.begin(seed=int(text))

    def _draw_mode_losses(self, ui: UiState, box: FRect) -> None:
        """The five modes, each with a bar as long as its loss."""
        state, canvas, theme = ui.state, ui.widgets.canvas, ui.widgets.canvas.theme
        losses = mode_losses(state.active.card, state.scene.bins)
        for number, (name, mode) in enumerate(MODES.items()):
            row, chosen, loss = take(box, 25, 2).inflate(12, 0), name == state.player.mode, losses.get(name)
            control = Control(f"ladder {name}", row, partial(state.set_mode, name))
            ui.widgets.add(control, theme.control if chosen else theme.panel)
            ink = theme.ink if chosen else mix(theme.muted, theme.ink, 0.4)
            canvas.text(mode.title, row.left + 6, row.centery, ink)
            if loss:
                length = (row.width - 130) * min(1, loss / (1.4 * losses["random"]))
                canvas.box(FRect(row.left + 78, row.centery - 3, max(6, length), 6), theme.of_bin(number + 1, 7), 3)
            bits = "–" if loss is None else f"{loss / math.log(2):.2f}"
            canvas.text(bits, row.right - 6, row.centery, ink, at=RIGHT)
