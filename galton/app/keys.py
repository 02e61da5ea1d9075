"""The keyboard: one table says what each key does, and is also the list that `?` shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pygame import Event, FRect

from galton.app import tour
from galton.app.panels.inside import toggle_inside
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel
from galton.app.panels.save import toggle_save
from galton.app.panels.train import TrainPanel, choose_file, paste
from galton.app.settings import SLIDERS
from galton.app.ui_state import UiState
from galton.board.bins import KINDS
from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT
from galton.draw.theme import bundled_themes, mix
from galton.scene.paces import PACES
from galton.ui.keyboard import name_of
from galton.writing.modes import MODES
from galton.writing.options import fresh_seed

Command = Callable[[UiState], object]


@dataclass(frozen=True)
class Key:
    label: str
    about: str
    commands: dict[str, Command]  # by `keyboard.name_of`
    repeats: bool = False


def main_slider(ui: UiState) -> str:
    return "bias" if ui.state.player.mode == "bell" else "temperature"


def pause(ui: UiState) -> None:
    ui.state.scene.pause(not ui.state.scene.paused)


def rewind(ui: UiState) -> None:
    ui.state.player.seek(ui.state.player.page.written - 1)


def draw_key_list(ui: UiState) -> None:
    widgets, canvas, theme = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme
    rows = -(-len(KEYS) // 2)
    box = FRect(0, 0, 860, 28 * rows + 112).move_to(center=canvas.area.center)
    canvas.veil()
    widgets.popup(box, ui.escape)
    box = box.inflate(-56, -44)
    head = take(box, 32, 16)
    canvas.text("Keys", head.left, head.centery, theme.ink, 18)
    widgets.button(FRect(head.right - 80, head.top, 80, 32), "Close", ui.escape)
    for column, keys in zip(split(box, 2), (KEYS[:rows], KEYS[rows:]), strict=True):
        for key in keys:
            row = take(column, 28, 0)
            canvas.text(key.label, row.left + 76, row.centery, theme.ink, at=RIGHT)
            canvas.text(key.about, row.left + 94, row.centery, mix(theme.muted, theme.ink, 0.3))


def _mode(mode: str) -> Command:
    return lambda ui: ui.state.set_mode(mode)


def _turn(by: int) -> Command:
    return lambda ui: tour.turn(ui, by)


def _nudge(name: str, by: int) -> Command:
    def nudge(ui: UiState) -> None:
        slider = name or main_slider(ui)
        ui.state.slide(slider, ui.state.slider(slider) + by * SLIDERS[slider].step)

    return nudge


def _prompt(ui: UiState) -> None:
    if ui.state.endless:
        ui.show(OptionsPanel(), focus="prompt")
    else:
        ui.show(ui.panel, focus="line")


def _after(current: str, choices: Iterable[str]) -> str:
    names = list(choices)
    return names[(names.index(current) + 1) % len(names) if current in names else 0]


def _other_bins(ui: UiState) -> None:
    ui.state.set_bins(_after(ui.state.player.options.bins, KINDS))


KEYS = (
    Key("G", "random or GPT", {"g": lambda ui: ui.state.swap_mode()}),
    Key("1 to 5", "choose a mode", {str(number): _mode(mode) for number, mode in enumerate(MODES, 1)}),
    Key("Space", "pause, or go on", {"space": pause}),
    Key("← →", "rewind, step", {"left": rewind, "right": lambda ui: ui.state.player.step()}, repeats=True),
    Key("R", "drop that ball again", {"r": lambda ui: ui.state.player.drop_again()}),
    Key("Ctrl Z", "undo: bring the old text back", {"ctrl+z": lambda ui: ui.state.player.undo()}),
    Key("Enter", "type a prompt", {"return": _prompt}),
    Key("↑ ↓", "temperature, or the bell's bias", {"up": _nudge("", 1), "down": _nudge("", -1)}, repeats=True),
    Key("P", "the next pace", {"p": lambda ui: ui.state.set_pace(_after(ui.state.pace, PACES))}),
    Key("+ −", "flow faster, slower", dict.fromkeys("+=", _nudge("rate", 1)) | {"-": _nudge("rate", -1)}, repeats=True),
    Key("B", "folded bins, or a bin each", {"b": _other_bins}),
    Key("N", "a new seed", {"n": lambda ui: ui.state.player.begin(seed=fresh_seed())}),
    Key("E", "explore pegs and bins with the arrows", {"e": lambda ui: ui.show(ui.panel, focus="board")}),
    Key("Ctrl C", "copy the text", {"ctrl+c": UiState.copy}),
    Key("X", "clear the page", {"x": lambda ui: ui.state.player.clear()}),
    Key("T", "train", {"t": lambda ui: ui.toggle(TrainPanel)}),
    Key("Ctrl O", "train on a file", {"ctrl+o": choose_file}),
    Key("Ctrl V", "train on the clipboard's text", {"ctrl+v": paste}),
    Key("I", "look inside the model", {"i": toggle_inside}),
    Key("W", "the tour", {"w": tour.toggle}),
    Key("PgDn", "its next step; PgUp goes back", {"page down": _turn(1), "page up": _turn(-1)}),
    Key("M", "models", {"m": lambda ui: ui.toggle(ModelsPanel)}),
    Key("O", "options", {"o": lambda ui: ui.toggle(OptionsPanel)}),
    Key("Ctrl S", "save a poster or a film", {"ctrl+s": toggle_save}),
    Key("F12", "save a screenshot", {"f12": UiState.screenshot}),
    Key("H", "the next theme", {"h": lambda ui: ui.state.set_theme(_after(ui.state.theme.name, bundled_themes()))}),
    Key("S", "sound", {"s": lambda ui: ui.state.set_sound(not ui.state.speaker)}),
    Key("C", "calm: less motion", {"c": lambda ui: ui.state.settings.toggle("calm")}),
    Key("F", "full screen", dict.fromkeys(("f", "f11"), UiState.toggle_full_screen)),
    Key("Tab", "the next control; Enter presses it", {}),
    Key("?", "this list", dict.fromkeys(("?", "/", "f1"), lambda ui: ui.pop(draw_key_list))),
    Key("Esc", "close; Ctrl Q quits", {"escape": UiState.escape, "ctrl+q": UiState.quit}),
)
_BY_NAME = {name: key for key in KEYS for name in key.commands}


def press(ui: UiState, event: Event, *, repeated: bool) -> None:
    name = name_of(event)
    if (key := _BY_NAME.get(name)) and (key.repeats or not repeated):
        key.commands[name](ui)
