"""The keyboard: one table says what each key does, and is also the list that `?` shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pygame import Event, FRect

from galton.app import tour
from galton.app.boxes import split, take
from galton.app.desk import Desk
from galton.app.keyboard import name_of
from galton.app.panels.inside import toggle_inside
from galton.app.panels.models import ModelsPanel
from galton.app.panels.options import OptionsPanel
from galton.app.panels.save import toggle_save
from galton.app.panels.train import TrainPanel, choose_file, paste
from galton.app.settings import SLIDERS
from galton.board.bins import KINDS
from galton.draw.canvas import RIGHT
from galton.draw.theme import bundled_themes, mix
from galton.scene.paces import PACES
from galton.writing.modes import MODES
from galton.writing.options import fresh_seed

Deed = Callable[[Desk], object]


@dataclass(frozen=True)
class Key:
    label: str
    about: str
    deeds: dict[str, Deed]  # by `keyboard.name_of`
    repeats: bool = False


def main_slider(desk: Desk) -> str:
    return "bias" if desk.toy.player.mode == "bell" else "temperature"


def pause(desk: Desk) -> None:
    desk.toy.scene.pause(not desk.toy.scene.paused)


def rewind(desk: Desk) -> None:
    desk.toy.player.seek(desk.toy.player.page.written - 1)


def draw_key_list(desk: Desk) -> None:
    widgets, canvas, theme = desk.widgets, desk.widgets.canvas, desk.widgets.canvas.theme
    rows = -(-len(KEYS) // 2)
    box = FRect(0, 0, 860, 28 * rows + 112).move_to(center=canvas.area.center)
    canvas.veil()
    widgets.popup(box, desk.escape)
    box = box.inflate(-56, -44)
    head = take(box, 32, 16)
    canvas.text("Keys", head.left, head.centery, theme.ink, 18)
    widgets.button(FRect(head.right - 80, head.top, 80, 32), "Close", desk.escape)
    for column, keys in zip(split(box, 2), (KEYS[:rows], KEYS[rows:]), strict=True):
        for key in keys:
            row = take(column, 28, 0)
            canvas.text(key.label, row.left + 76, row.centery, theme.ink, at=RIGHT)
            canvas.text(key.about, row.left + 94, row.centery, mix(theme.muted, theme.ink, 0.3))


def _mode(mode: str) -> Deed:
    return lambda desk: desk.toy.set_mode(mode)


def _turn(by: int) -> Deed:
    return lambda desk: tour.turn(desk, by)


def _nudge(name: str, by: int) -> Deed:
    def nudge(desk: Desk) -> None:
        slider = name or main_slider(desk)
        desk.toy.slide(slider, desk.toy.slider(slider) + by * SLIDERS[slider].step)

    return nudge


def _prompt(desk: Desk) -> None:
    if desk.toy.endless:
        desk.show(OptionsPanel(), focus="prompt")
    else:
        desk.show(desk.panel, focus="line")


def _after(current: str, choices: Iterable[str]) -> str:
    names = list(choices)
    return names[(names.index(current) + 1) % len(names) if current in names else 0]


def _other_bins(desk: Desk) -> None:
    desk.toy.set_bins(_after(desk.toy.player.options.bins, KINDS))


KEYS = (
    Key("G", "random or GPT", {"g": lambda desk: desk.toy.swap_mode()}),
    Key("1 to 5", "choose a mode", {str(number): _mode(mode) for number, mode in enumerate(MODES, 1)}),
    Key("Space", "pause, or go on", {"space": pause}),
    Key("← →", "rewind, step", {"left": rewind, "right": lambda desk: desk.toy.player.step()}, repeats=True),
    Key("R", "drop that ball again", {"r": lambda desk: desk.toy.player.drop_again()}),
    Key("Ctrl Z", "undo: bring the old text back", {"ctrl+z": lambda desk: desk.toy.player.undo()}),
    Key("Enter", "type a prompt", {"return": _prompt}),
    Key("↑ ↓", "temperature, or the bell's bias", {"up": _nudge("", 1), "down": _nudge("", -1)}, repeats=True),
    Key("P", "the next pace", {"p": lambda desk: desk.toy.set_pace(_after(desk.toy.pace, PACES))}),
    Key("+ −", "flow faster, slower", dict.fromkeys("+=", _nudge("rate", 1)) | {"-": _nudge("rate", -1)}, repeats=True),
    Key("B", "folded bins, or a bin each", {"b": _other_bins}),
    Key("N", "a new seed", {"n": lambda desk: desk.toy.player.begin(seed=fresh_seed())}),
    Key("E", "explore pegs and bins with the arrows", {"e": lambda desk: desk.show(desk.panel, focus="board")}),
    Key("Ctrl C", "copy the text", {"ctrl+c": Desk.copy}),
    Key("X", "clear the page", {"x": lambda desk: desk.toy.player.clear()}),
    Key("T", "train", {"t": lambda desk: desk.toggle(TrainPanel)}),
    Key("Ctrl O", "train on a file", {"ctrl+o": choose_file}),
    Key("Ctrl V", "train on the clipboard's text", {"ctrl+v": paste}),
    Key("I", "look inside the model", {"i": toggle_inside}),
    Key("W", "the tour", {"w": tour.toggle}),
    Key("PgDn", "its next step; PgUp goes back", {"page down": _turn(1), "page up": _turn(-1)}),
    Key("M", "models", {"m": lambda desk: desk.toggle(ModelsPanel)}),
    Key("O", "options", {"o": lambda desk: desk.toggle(OptionsPanel)}),
    Key("Ctrl S", "save a poster or a film", {"ctrl+s": toggle_save}),
    Key("F12", "save a screenshot", {"f12": Desk.screenshot}),
    Key("H", "the next theme", {"h": lambda desk: desk.toy.set_theme(_after(desk.toy.theme.name, bundled_themes()))}),
    Key("S", "sound", {"s": lambda desk: desk.toy.set_sound(not desk.toy.speaker)}),
    Key("C", "calm: less motion", {"c": lambda desk: desk.toy.settings.toggle("calm")}),
    Key("F", "full screen", dict.fromkeys(("f", "f11"), Desk.toggle_full_screen)),
    Key("Tab", "the next control; Enter presses it", {}),
    Key("?", "this list", dict.fromkeys(("?", "/", "f1"), lambda desk: desk.pop(draw_key_list))),
    Key("Esc", "close; Ctrl Q quits", {"escape": Desk.escape, "ctrl+q": Desk.quit}),
)
_BY_NAME = {name: key for key in KEYS for name in key.deeds}


def press(desk: Desk, event: Event, *, repeated: bool) -> None:
    name = name_of(event)
    if (key := _BY_NAME.get(name)) and (key.repeats or not repeated):
        key.deeds[name](desk)
