"""The controls above the board, the hints below it, and the frame of the panel beside it."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from galton.app import keys, tour
from galton.app.boxes import GAP, take, take_left
from galton.app.controls import Action, Control
from galton.app.desk import Desk, Panel
from galton.app.panels.inside import InsidePanel, toggle_inside
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import SLIDER_NAME, OptionsPanel, slider
from galton.app.panels.save import SavePanel, toggle_save
from galton.app.panels.train import TrainPanel, choose_file
from galton.draw.canvas import SMALL
from galton.draw.theme import mix
from galton.scene.paces import PACES
from galton.writing.modes import MODES

TOP, BOTTOM, PANEL = 58.0, 36.0, 340.0
_EDGE, _BUTTON = 24.0, 32.0
_MODEL, _PACE, _SLIDER, _PANEL_BUTTON = 136.0, 88.0, 222.0, 68.0
_PANELS: dict[str, tuple[type, Callable[[Desk], None]]] = {
    "Train…": (TrainPanel, lambda desk: desk.toggle(TrainPanel)),
    "Inside": (InsidePanel, toggle_inside),
    "Options": (OptionsPanel, lambda desk: desk.toggle(OptionsPanel)),
    "Save": (SavePanel, toggle_save),
}


def draw_top(desk: Desk) -> None:
    """The modes; the model and the pace; a slider; the panels. What room is left over goes between those groups."""
    toy, tutor, widgets, canvas = desk.toy, desk.tutor, desk.widgets, desk.widgets.canvas
    row = FRect(_EDGE, 15, canvas.area.width - 2 * _EDGE, _BUTTON)
    modes = {name: canvas.measure(mode.title) + 24 for name, mode in MODES.items()}
    widths = [*modes.values(), _MODEL, _PACE, _SLIDER, *(_PANEL_BUTTON for _ in _PANELS)]
    spare = row.width - sum(widths) - GAP * (len(widths) - 1)
    saved = SLIDER_NAME if spare < 40 else 0  # in a narrow window, the slider goes without its name
    spare += saved

    for name, width in modes.items():
        widgets.button(
            take_left(row, width), MODES[name].title, partial(toy.set_mode, name), on=name == toy.player.mode
        )
    take_left(row, 0.45 * spare, 0)
    title, listing = f"{canvas.shorten(toy.seat.name, _MODEL - 38)}  ▾", isinstance(desk.panel, ModelsPanel)
    widgets.button(take_left(row, _MODEL), title, partial(desk.toggle, ModelsPanel), on=listing, name="model")
    box = take_left(row, _PACE, GAP + 0.25 * spare - saved)
    widgets.button(box, f"{PACES[toy.pace].title}  ▾", partial(_open_paces, desk, box), name="pace")
    slider(desk, take_left(row, _SLIDER, GAP + 0.3 * spare), keys.main_slider(desk), in_bar=True, named=not saved)
    for name, (kind, toggle) in _PANELS.items():
        text = f"{tutor.trainer.share:.0%}" if kind is TrainPanel and tutor.trainer and tutor.busy else name
        widgets.button(
            take_left(row, _PANEL_BUTTON), text, partial(toggle, desk), on=type(desk.panel) is kind, name=name
        )


def _open_paces(desk: Desk, below: FRect) -> None:
    def choose(pace: str) -> None:
        desk.toy.set_pace(pace)
        desk.show(desk.panel, focus=before)

    def draw(desk: Desk) -> None:
        box = FRect(below.left, below.bottom + 6, 320, 36 * len(PACES) + 10)
        desk.widgets.popup(box, desk.escape)
        box = box.inflate(-12, -12)
        for name, pace in PACES.items():
            row = take(box, 34, 2)
            desk.widgets.row(row, name, pace.title, pace.about, partial(choose, name), on=name == desk.toy.pace)

    before = desk.widgets.controls.focus
    desk.widgets.controls.focus = before and desk.toy.pace
    desk.pop(draw)


def draw_bottom(desk: Desk, stage: FRect) -> None:
    """Each hint is also a button. The least needed give way when the board is narrow."""
    toy, canvas, theme = desk.toy, desk.widgets.canvas, desk.widgets.canvas.theme
    hints: dict[str, tuple[str, Action]] = {
        "G": ("random / GPT", toy.swap_mode),
        "Space": ("go on " if toy.scene.paused else "pause", partial(keys.pause, desk)),
        "←": ("rewind", partial(keys.rewind, desk)),
        "→": ("step", toy.player.step),
        "": ("drop a text file here to train", partial(choose_file, desk)),
        "W": ("tour" if toy.settings["toured"] else "new here? take the tour", partial(tour.toggle, desk)),
        "?": ("keys", partial(desk.pop, keys.draw_key_list)),
    }
    widths = {key: canvas.measure(f"{key}  {text}".lstrip(), SMALL) + 24 for key, (text, _) in hints.items()}
    for key in ("", "G", "W"):
        if sum(widths.values()) > stage.width - 30:
            del widths[key]
    x = stage.centerx - sum(widths.values()) / 2
    for key, width in widths.items():
        box = FRect(x, stage.bottom + 3, width - 2, 26)
        desk.widgets.add(Control(f"hint {key}", box, hints[key][1]), theme.background)
        lit = (key == "Space" and toy.scene.paused) or (key == "W" and not toy.settings["toured"])
        left = x + 11 + canvas.text(key and f"{key}  ", x + 11, box.centery, mix(theme.muted, theme.ink, 0.6), SMALL)
        canvas.text(hints[key][0], left, box.centery, theme.surprise if lit else theme.muted, SMALL)
        x += width


def board_room(desk: Desk) -> FRect:
    area = desk.widgets.canvas.area
    return FRect(0, TOP, area.width - _panel_width(desk), area.height - TOP - BOTTOM)


def _panel_width(desk: Desk) -> float:
    wide = min(860, desk.widgets.canvas.area.width - 430)
    return wide if isinstance(desk.panel, InsidePanel) else PANEL * bool(desk.panel)


def draw_panel(desk: Desk, panel: Panel) -> None:
    widgets, canvas = desk.widgets, desk.widgets.canvas
    width = _panel_width(desk)
    box = FRect(canvas.area.right - width - 14, TOP + 6, width, canvas.area.height - TOP - 20)
    widgets.add(Control("", box))
    canvas.box(box, canvas.theme.panel, 12)
    with canvas.clipped(box):
        inside = box.inflate(-40, -28)
        head = take(inside, 30, 10)
        canvas.text(panel.title, head.left, head.centery, canvas.theme.ink, 17)
        panel.draw(desk, inside)
        widgets.button(FRect(head.right - 28, head.top + 1, 28, 28), "×", partial(desk.show, None), name="close")
