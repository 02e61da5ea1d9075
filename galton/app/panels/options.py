"""The prompt, the sliders, the modes with their losses, and the switches."""

import math
from functools import partial

from pygame import FRect

from galton.app.settings import SLIDERS
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import RIGHT
from galton.draw.theme import mix
from galton.scene.paces import PACES
from galton.ui.controls import Control
from galton.writing.modes import MODES, mode_losses
from galton.writing.options import fresh_seed
from galton_model.errors import Mistake

SLIDER_NAME = 88.0  # the room for it


def slider(ui: UiState, box: FRect, name: str, *, in_bar: bool = False, named: bool = True) -> None:
    """A slider with its name on the left and its value on the right."""
    state, canvas, theme = ui.state, ui.widgets.canvas, ui.widgets.canvas.theme
    (title, least, most, step), value = SLIDERS[name], state.slider(name)
    tempered = MODES[state.player.mode].tempered
    applies = {"bias": state.player.mode == "bell", "rate": PACES[state.pace].adjustable}.get(name, tempered)
    shown = {"top_k": f"{value:.0f}" if value else "all", "rate": f"{value:.0f} / s"}.get(name, f"{value:.2f}")
    if named and in_bar:
        canvas.text(title, box.left + SLIDER_NAME, box.centery, theme.muted, at=RIGHT)
    elif named:
        canvas.text(title, box.left, box.centery, theme.muted)
    canvas.text(shown, box.right, box.centery, theme.ink if applies else theme.muted, at=RIGHT)

    if name == "top_k":  # 0 means all, and so belongs at the far end
        least, most, value = 1, most + 1, value or most + 1

    def move(share: float) -> None:
        value = least + share * (most - least)
        state.slide(name, round(value) % most if name == "top_k" else value)

    track, span = box.inflate(0, -6), most - least
    take_left(track, SLIDER_NAME)
    track.width -= 34 if in_bar else 44
    ui.widgets.slider(track, f"{name} in the bar" if in_bar else name, (value - least) / span, move, step / span)


class OptionsPanel(Panel):
    title = "Options"

    def draw(self, ui: UiState, box: FRect) -> None:
        state, widgets, player = ui.state, ui.widgets, ui.state.player
        widgets.field(take(box, 34, 8), "prompt", player.options.prompt, state.set_prompt, "Type a prompt, then Enter")
        for name in ("bias",) if player.mode == "bell" else ("temperature", "top_k", "top_p"):
            slider(ui, take(box, 29, 0), name)
        slider(ui, take(box, 29, 12), "rate")

        widgets.label(take(box, 18, 2), "Surprise on unseen text", "bits a character")
        self._draw_mode_losses(ui, take(box, 27 * len(MODES), 14))

        widgets.choice(
            take(box, 32), {"folded": "Folded bins", "all": "A bin each"}, player.options.bins, state.set_bins
        )
        field, button = split(take(box, 32), 2)
        widgets.canvas.text("seed", field.left, field.centery, widgets.canvas.theme.muted)
        take_left(field, 36)
        widgets.field(field, "seed", str(player.options.seed), partial(self._set_seed, ui))
        widgets.button(button, "New seed", lambda: player.begin(seed=fresh_seed()))
        undo = player.undo if player.branches else None
        widgets.buttons(take(box, 32, 10), {"Copy text": ui.copy, "Clear page": player.clear, "Undo": undo})
        ui.theme_choice(take(box, 32, 10))
        sound = state.speaker is not None
        widgets.switch(take(box, 26, 2), "Sound", sound, partial(state.set_sound, not sound))
        widgets.switch(
            take(box, 26, 2), "Calm: less motion", state.settings["calm"], partial(state.settings.toggle, "calm")
        )
        widgets.switch(take(box, 26, 2), "Full screen", ui.full_screen, ui.toggle_full_screen)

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
