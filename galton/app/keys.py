"""The keyboard: one table says what each key does, and is also the list that F1 shows. Keys without Ctrl type."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pygame import Event, FRect

from galton.app import tour
from galton.app.panels.guess import GuessPanel
from galton.app.panels.inside import toggle_inside
from galton.app.panels.kept import KeptPanel
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel
from galton.app.panels.takes import TakesPanel
from galton.app.panels.train import TrainPanel, choose_file, paste
from galton.app.settings import SLIDERS
from galton.app.studio.panel import toggle_studio
from galton.app.ui_state import Panel, UiState
from galton.board.bins import KINDS
from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT
from galton.draw.theme import bundled_themes, mix
from galton.scene.paces import PACES
from galton.ui.keyboard import label, name_of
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


def fold(ui: UiState) -> None:
    """If a panel has crowded the page out, that panel gives way."""
    if ui.column is None and not ui.state.settings["folded"]:
        ui.show(None)
    else:
        ui.state.settings.toggle("folded")


def toggle_options(ui: UiState) -> None:
    ui.show(None if isinstance(ui.panel, OptionsPanel) else OptionsPanel(draw_key_list))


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
            canvas.text(label(key.label), row.left + 96, row.centery, theme.ink, at=RIGHT)
            canvas.text(label(key.about), row.left + 114, row.centery, mix(theme.muted, theme.ink, 0.3))


def _mode(mode: str) -> Command:
    return lambda ui: ui.state.set_mode(mode)


def _turn(by: int) -> Command:
    return lambda ui: tour.turn(ui, by)


def _nudge(name: str, by: int) -> Command:
    def nudge(ui: UiState) -> None:
        slider = name or main_slider(ui)
        ui.state.slide(slider, ui.state.slider(slider) + by * SLIDERS[slider].step)

    return nudge


def _after(current: str, choices: Iterable[str]) -> str:
    names = list(choices)
    return names[(names.index(current) + 1) % len(names) if current in names else 0]


def _other_bins(ui: UiState) -> None:
    ui.state.set_bins(_after(ui.state.player.options.bins, KINDS))


def _opens(panel: Callable[[], Panel]) -> Command:
    return lambda ui: ui.toggle(panel)


def _next_theme(ui: UiState) -> None:
    ui.state.set_theme(_after(ui.state.theme.name, bundled_themes()))


KEYS = (
    Key("Ctrl G", "random or GPT", {"ctrl+g": lambda ui: ui.state.swap_mode()}),
    Key("Ctrl 1 to 5", "choose a mode", {f"ctrl+{number}": _mode(mode) for number, mode in enumerate(MODES, 1)}),
    Key(
        "Ctrl P", "pause, or go on", dict.fromkeys(("ctrl+p", "ctrl+return"), lambda ui: ui.state.player.toggle_pause())
    ),
    Key("Ctrl .", "drop one ball", {"ctrl+.": lambda ui: ui.state.player.step()}, repeats=True),
    Key("↓, Enter", "choose one of the next words", {}),
    Key("Ctrl R", "write that again", {"ctrl+r": lambda ui: ui.state.player.again()}),
    Key("Ctrl Shift R", "drop that one ball again", {"ctrl+shift+r": lambda ui: ui.state.player.drop_again()}),
    Key("Ctrl F", "five takes", {"ctrl+f": _opens(TakesPanel)}),
    Key("Ctrl K", "keep a line; with Shift, list all", {"ctrl+k": UiState.keep, "ctrl+shift+k": _opens(KeptPanel)}),
    Key("Ctrl Z", "undo", {"ctrl+z": lambda ui: ui.state.player.undo()}, repeats=True),
    Key("Ctrl Shift Z", "redo", dict.fromkeys(("ctrl+shift+z", "ctrl+y"), lambda ui: ui.state.player.undo(redo=True))),
    Key("Ctrl C", "copy the selection, or the page", {"ctrl+c": UiState.copy}),
    Key("Ctrl N", "clear the page", {"ctrl+n": lambda ui: ui.state.player.clear()}),
    Key("Ctrl Shift N", "a new seed", {"ctrl+shift+n": lambda ui: ui.state.player.begin(seed=fresh_seed())}),
    Key("Ctrl B", "fold the page away", {"ctrl+b": fold}),
    Key("Ctrl ↑ ↓", "wilder, safer", {"ctrl+up": _nudge("", 1), "ctrl+down": _nudge("", -1)}, repeats=True),
    Key(
        "Ctrl + −",
        "faster, slower",
        dict.fromkeys(("ctrl++", "ctrl+="), _nudge("rate", 1)) | {"ctrl+-": _nudge("rate", -1)},
        repeats=True,
    ),
    Key("Ctrl Shift P", "the next pace", {"ctrl+shift+p": lambda ui: ui.state.set_pace(_after(ui.state.pace, PACES))}),
    Key("Ctrl Shift B", "shared bins, or a bin each", {"ctrl+shift+b": _other_bins}),
    Key("Ctrl E", "explore pegs and bins with the arrows", {"ctrl+e": lambda ui: ui.show(ui.panel, focus="board")}),
    Key("Ctrl L", "learn your text", {"ctrl+l": _opens(TrainPanel)}),
    Key("Ctrl O", "learn a file", {"ctrl+o": choose_file}),
    Key("Ctrl Shift V", "learn the clipboard's text", {"ctrl+shift+v": paste}),
    Key("Ctrl D", "models", {"ctrl+d": _opens(ModelsPanel)}),
    Key("Ctrl U", "play Guess", {"ctrl+u": _opens(GuessPanel)}),
    Key("Ctrl I", "look inside the model", {"ctrl+i": toggle_inside}),
    Key(
        "Ctrl T",
        "the tour; PgDn and PgUp turn it",
        {"ctrl+t": tour.toggle, "page down": _turn(1), "page up": _turn(-1)},
    ),
    Key("Ctrl S", "make a print or a clip", {"ctrl+s": toggle_studio}),
    Key("Ctrl ,", "options", {"ctrl+,": toggle_options}),
    Key("Ctrl Shift T", "the next theme", {"ctrl+shift+t": _next_theme}),
    Key("F11, F12", "full screen, screenshot", {"f11": UiState.toggle_full_screen, "f12": UiState.screenshot}),
    Key("Tab", "the next control; Enter presses it", {}),
    Key("F1", "this list", dict.fromkeys(("f1", "ctrl+/"), lambda ui: ui.pop(draw_key_list))),
    Key("Esc", "close, or pause; Ctrl Q quits", {"escape": UiState.escape, "ctrl+q": UiState.quit}),
)
_BY_NAME = {name: key for key in KEYS for name in key.commands}


def press(ui: UiState, event: Event, *, repeated: bool) -> None:
    name = name_of(event)
    if (key := _BY_NAME.get(name)) and (key.repeats or not repeated):
        key.commands[name](ui)
