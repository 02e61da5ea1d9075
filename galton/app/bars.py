"""The controls above the board, the hints below it, and the frame of the panel beside it."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from galton.app import keys, tour
from galton.app.panels.inside import InsidePanel, toggle_inside
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import SLIDER_NAME, OptionsPanel, slider
from galton.app.panels.save import SavePanel, toggle_save
from galton.app.panels.train import TrainPanel, choose_file
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import GAP, take, take_left
from galton.draw.canvas import SMALL
from galton.draw.theme import mix
from galton.scene.paces import PACES
from galton.ui.controls import Action, Control
from galton.writing.modes import MODES

TOP, BOTTOM = 58.0, 36.0
_EDGE, _BUTTON = 24.0, 32.0
_MODEL, _PACE, _SLIDER, _PANEL_BUTTON = 136.0, 88.0, 222.0, 68.0
_PANELS: dict[str, tuple[type, Callable[[UiState], None]]] = {
    "Train…": (TrainPanel, lambda ui: ui.toggle(TrainPanel)),
    "Inside": (InsidePanel, toggle_inside),
    "Options": (OptionsPanel, lambda ui: ui.toggle(OptionsPanel)),
    "Save": (SavePanel, toggle_save),
}


def draw_top(ui: UiState) -> None:
    """The modes; the model and the pace; a slider; the panels. What room is left over goes between those groups."""
    state, training, widgets, canvas = ui.state, ui.training, ui.widgets, ui.widgets.canvas
    row = FRect(_EDGE, 15, canvas.area.width - 2 * _EDGE, _BUTTON)
    modes = {name: canvas.measure(mode.title) + 24 for name, mode in MODES.items()}
    widths = [*modes.values(), _MODEL, _PACE, _SLIDER, *(_PANEL_BUTTON for _ in _PANELS)]
    spare = row.width - sum(widths) - GAP * (len(widths) - 1)
    saved = SLIDER_NAME if spare < 40 else 0  # in a narrow window, the slider goes without its name
    spare += saved

    for name, width in modes.items():
        widgets.button(
            take_left(row, width), MODES[name].title, partial(state.set_mode, name), on=name == state.player.mode
        )
    take_left(row, 0.45 * spare, 0)
    title, listing = f"{canvas.shorten(state.active.name, _MODEL - 38)}  ▾", isinstance(ui.panel, ModelsPanel)
    widgets.button(take_left(row, _MODEL), title, partial(ui.toggle, ModelsPanel), on=listing, name="model")
    box = take_left(row, _PACE, GAP + 0.25 * spare - saved)
    widgets.button(box, f"{PACES[state.pace].title}  ▾", partial(_open_paces, ui, box), name="pace")
    slider(ui, take_left(row, _SLIDER, GAP + 0.3 * spare), keys.main_slider(ui), in_bar=True, named=not saved)
    for name, (kind, toggle) in _PANELS.items():
        text = f"{training.run.share:.0%}" if kind is TrainPanel and training.run and training.busy else name
        widgets.button(take_left(row, _PANEL_BUTTON), text, partial(toggle, ui), on=type(ui.panel) is kind, name=name)


def _open_paces(ui: UiState, below: FRect) -> None:
    def choose(pace: str) -> None:
        ui.state.set_pace(pace)
        ui.show(ui.panel, focus=before)

    def draw(ui: UiState) -> None:
        box = FRect(below.left, below.bottom + 6, 320, 36 * len(PACES) + 10)
        ui.widgets.popup(box, ui.escape)
        box = box.inflate(-12, -12)
        for name, pace in PACES.items():
            row = take(box, 34, 2)
            ui.widgets.row(row, name, pace.title, pace.about, partial(choose, name), on=name == ui.state.pace)

    before = ui.widgets.controls.focus
    ui.widgets.controls.focus = before and ui.state.pace
    ui.pop(draw)


def draw_bottom(ui: UiState, board_area: FRect) -> None:
    """Each hint is also a button. The least needed give way when the board is narrow."""
    state, canvas, theme = ui.state, ui.widgets.canvas, ui.widgets.canvas.theme
    hints: dict[str, tuple[str, Action]] = {
        "G": ("random / GPT", state.swap_mode),
        "Space": ("go on " if state.scene.paused else "pause", partial(keys.pause, ui)),
        "←": ("rewind", partial(keys.rewind, ui)),
        "→": ("step", state.player.step),
        "": ("drop a text file here to train", partial(choose_file, ui)),
        "W": ("tour" if state.settings["toured"] else "new here? take the tour", partial(tour.toggle, ui)),
        "?": ("keys", partial(ui.pop, keys.draw_key_list)),
    }
    widths = {key: canvas.measure(f"{key}  {text}".lstrip(), SMALL) + 24 for key, (text, _) in hints.items()}
    for key in ("", "G", "W"):
        if sum(widths.values()) > board_area.width - 30:
            del widths[key]
    x = board_area.centerx - sum(widths.values()) / 2
    for key, width in widths.items():
        box = FRect(x, board_area.bottom + 3, width - 2, 26)
        ui.widgets.add(Control(f"hint {key}", box, hints[key][1]), theme.background)
        lit = (key == "Space" and state.scene.paused) or (key == "W" and not state.settings["toured"])
        left = x + 11 + canvas.text(key and f"{key}  ", x + 11, box.centery, mix(theme.muted, theme.ink, 0.6), SMALL)
        canvas.text(hints[key][0], left, box.centery, theme.surprise if lit else theme.muted, SMALL)
        x += width


def board_room(ui: UiState) -> FRect:
    area = ui.widgets.canvas.area
    return FRect(0, TOP, area.width - _panel_width(ui), area.height - TOP - BOTTOM)


def _panel_width(ui: UiState) -> float:
    return ui.panel.width(ui.widgets.canvas.area.width) if ui.panel else 0


def draw_panel(ui: UiState, panel: Panel) -> None:
    widgets, canvas = ui.widgets, ui.widgets.canvas
    width = _panel_width(ui)
    box = FRect(canvas.area.right - width - 14, TOP + 6, width, canvas.area.height - TOP - 20)
    widgets.add(Control("", box))
    canvas.box(box, canvas.theme.panel, 12)
    with canvas.clipped(box):
        inside = box.inflate(-40, -28)
        head = take(inside, 30, 10)
        canvas.text(panel.title, head.left, head.centery, canvas.theme.ink, 17)
        panel.draw(ui, inside)
        widgets.button(FRect(head.right - 28, head.top + 1, 28, 28), "×", partial(ui.show, None), name="close")
