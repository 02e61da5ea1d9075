"""The keyboard: one table says what each key does, and is also the list that F1 shows. Keys without Ctrl type."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pygame import Event, FRect

from galton.app.navigation import Panel
from galton.app.panels.games import GamesPanel
from galton.app.panels.kept import KeptPanel
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import BINS, OptionsPanel
from galton.app.panels.suggest import SuggestPanel
from galton.app.panels.train import TrainPanel
from galton.app.settings import SLIDERS
from galton.app.ui import Ui
from galton.draw.boxes import split, take
from galton.draw.canvas import RIGHT
from galton.draw.theme import bundled_themes, mix
from galton.scene.paces import PACES
from galton.ui.controls import Action
from galton.ui.keyboard import label, name_of
from galton.ui.widgets import Widgets
from galton.writing.modes import MODES
from galton.writing.options import fresh_seed

ROW = 28  # the height of one in the list

type Command = Callable[[Ui], object]


@dataclass(frozen=True)
class Key:
    label: str
    about: str
    commands: dict[str, Command]  # by `keyboard.name_of`
    repeats: bool = False


def _either(*names: str, does: Command) -> dict[str, Command]:
    return dict.fromkeys(names, does)


def _sets_mode(mode: str) -> Command:
    return lambda ui: ui.state.set_mode(mode)


def _opens(kind: type[Panel]) -> Command:
    return lambda ui: ui.navigation.toggle(kind)


def _nudges(steps: int, slider: str | None = None) -> Command:
    """A command that moves a slider, or by default the main one."""

    def nudge(ui: Ui) -> None:
        name = slider or ui.state.main_slider
        ui.state.slide(name, ui.state.slider(name) + steps * SLIDERS[name].step)

    return nudge


def _after(current: str, choices: Iterable[str]) -> str:
    """The next of some choices. After the last, or after one that isn't among them, comes the first."""
    names = list(choices)
    if current not in names[:-1]:
        return names[0]
    return names[names.index(current) + 1]


KEYS = (
    Key("Ctrl G", "random or GPT", {"ctrl+g": lambda ui: ui.state.swap_mode()}),
    Key("Ctrl 1 to 5", "choose a mode", {f"ctrl+{number}": _sets_mode(mode) for number, mode in enumerate(MODES, 1)}),
    Key("Ctrl P", "pause, or go on", _either("ctrl+p", "ctrl+return", does=lambda ui: ui.state.player.toggle_pause())),
    Key("Ctrl .", "drop one ball", {"ctrl+.": lambda ui: ui.state.player.step()}, repeats=True),
    Key("↓, Enter", "choose one of the next words", {}),
    Key("Ctrl R", "write that again, or another answer", {"ctrl+r": lambda ui: ui.state.player.again()}),
    Key("Ctrl Shift R", "drop that one ball again", {"ctrl+shift+r": lambda ui: ui.state.player.drop_again()}),
    Key("Ctrl F", "give me 20 suggestions", {"ctrl+f": _opens(SuggestPanel)}),
    Key(
        "Ctrl K",
        "keep a line; with Shift, list all",
        {"ctrl+k": lambda ui: ui.notebook.keep(), "ctrl+shift+k": _opens(KeptPanel)},
    ),
    Key("Ctrl Z", "undo", {"ctrl+z": lambda ui: ui.state.player.undo()}, repeats=True),
    Key("Ctrl Shift Z", "redo", _either("ctrl+shift+z", "ctrl+y", does=lambda ui: ui.state.player.undo(redo=True))),
    Key("Ctrl C", "copy the selection, or the page", {"ctrl+c": lambda ui: ui.notebook.copy()}),
    Key("Ctrl N", "clear the page, or the chat", {"ctrl+n": lambda ui: ui.state.player.clear()}),
    Key("Ctrl Shift N", "a new seed", {"ctrl+shift+n": lambda ui: ui.state.player.begin(seed=fresh_seed())}),
    Key("Ctrl B", "fold the page away", {"ctrl+b": lambda ui: ui.board.top_bar.fold()}),
    Key("Ctrl ↑ ↓", "wilder, safer", {"ctrl+up": _nudges(1), "ctrl+down": _nudges(-1)}, repeats=True),
    Key(
        "Ctrl + −",
        "faster, slower",
        {"ctrl++": _nudges(1, "rate"), "ctrl+=": _nudges(1, "rate"), "ctrl+-": _nudges(-1, "rate")},
        repeats=True,
    ),
    Key("Ctrl Shift P", "the next pace", {"ctrl+shift+p": lambda ui: ui.state.set_pace(_after(ui.state.pace, PACES))}),
    Key(
        "Ctrl Shift B",
        "shared bins, or a bin each",
        {"ctrl+shift+b": lambda ui: ui.state.set_bins(_after(ui.state.player.options.bins, BINS))},
    ),
    Key(
        "Ctrl Shift W",
        "bins of letters, or of words",
        {"ctrl+shift+w": lambda ui: ui.state.set_word_bins(not ui.state.has_word_bins)},
    ),
    Key("Ctrl Shift M", "sound on, or off", {"ctrl+shift+m": lambda ui: ui.state.toggle_sound()}),
    Key(
        "Ctrl E",
        "explore pegs and bins with the arrows",
        {"ctrl+e": lambda ui: ui.navigation.show(ui.navigation.panel, focus="board")},
    ),
    Key("Ctrl L", "learn your text", {"ctrl+l": _opens(TrainPanel)}),
    Key("Ctrl O", "learn a file", {"ctrl+o": lambda ui: ui.intake.choose_file()}),
    Key("Ctrl Shift V", "learn the clipboard's text", {"ctrl+shift+v": lambda ui: ui.intake.paste()}),
    Key("Ctrl D", "models", {"ctrl+d": _opens(ModelsPanel)}),
    Key("Ctrl U", "games", {"ctrl+u": _opens(GamesPanel)}),
    Key("Ctrl I", "look inside the model", {"ctrl+i": lambda ui: ui.board.top_bar.toggle_inside()}),
    Key(
        "Ctrl T",
        "the tour; PgDn and PgUp turn it",
        {
            "ctrl+t": lambda ui: ui.tour.toggle(),
            "page down": lambda ui: ui.tour.forward(),
            "page up": lambda ui: ui.tour.back(),
        },
    ),
    Key("Ctrl S", "make a print or a clip", {"ctrl+s": lambda ui: ui.studio.toggle()}),
    Key("Ctrl ,", "options", {"ctrl+,": _opens(OptionsPanel)}),
    Key(
        "Ctrl Shift T",
        "the next theme",
        {"ctrl+shift+t": lambda ui: ui.state.set_theme(_after(ui.state.theme.name, bundled_themes()))},
    ),
    Key(
        "F11, F12",
        "full screen, screenshot",
        {"f11": lambda ui: ui.navigation.toggle_full_screen(), "f12": lambda ui: ui.board.request_screenshot()},
    ),
    Key("Tab", "the next control; Enter presses it", {}),
    Key("F1", "this list", _either("f1", "ctrl+/", does=Ui.toggle_key_list)),
    Key("Esc", "close, or pause; Ctrl Q quits", {"escape": Ui.escape, "ctrl+q": lambda ui: ui.navigation.quit()}),
)
_BY_NAME = frozendict({name: key for key in KEYS for name in key.commands})


def press(ui: Ui, event: Event, *, repeated: bool) -> None:
    name = name_of(event)
    key = _BY_NAME.get(name)
    if key and (key.repeats or not repeated):
        key.commands[name](ui)


def draw_key_list(widgets: Widgets, close: Action) -> None:
    canvas = widgets.canvas
    theme = canvas.theme
    rows = math.ceil(len(KEYS) / 2)
    card = FRect(0, 0, 860, ROW * rows + 112).move_to(center=canvas.area.center)
    canvas.veil()
    widgets.popup(card, close)
    box = card.inflate(-56, -44)
    head = take(box, 32, 16)
    canvas.text("Keys", head.left, head.centery, theme.ink, 18)
    widgets.button(FRect(head.right - 80, head.top, 80, 32), "Close", close)
    for column, keys in zip(split(box, 2), (KEYS[:rows], KEYS[rows:]), strict=True):
        for key in keys:
            row = take(column, ROW, 0)
            canvas.text(label(key.label), row.left + 96, row.centery, theme.ink, at=RIGHT)
            canvas.text(label(key.about), row.left + 114, row.centery, mix(theme.muted, theme.ink, 0.3))
