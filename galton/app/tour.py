"""The tour's steps. Each sets a fixed example, paused, says one thing, and offers one thing to do."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from galton import model_store
from galton.app.panels.inside import InsidePanel, switch_head
from galton.app.panels.temperatures import TemperaturesPanel
from galton.app.panels.tokens import TokensPanel
from galton.app.panels.train import TrainPanel, choose_file
from galton.app.session import ActiveModel
from galton.app.ui_state import Panel, UiState
from galton.writing.options import Options
from galton.writing.recording import recorded_example
from galton_model.errors import Mistake

NAME = "Wimzo"  # that the copying steps begin with


@dataclass(frozen=True)
class Step:
    title: str
    words: str
    to_do: str
    action: str = ""  # one of `ACTIONS`, or "name" for a field to type another in
    button: str = ""  # its title
    short: bool = False  # it is on the ten-minute path
    model: str = model_store.DEFAULT  # a bundled one, or "recording"
    mode: str = "gpt"
    pace: str = "single"
    prompt: str = ""  # in which {name} is a name, and {start} all of it but its end
    seed: int = 1
    view: str = ""  # of the inside, or one of `PANELS`
    arithmetic: bool = False  # of attention


def _hand_over(ui: UiState) -> None:
    """The first press only starts the gibberish."""
    if not ui.state.player.paused:
        ui.state.swap_mode()
    ui.state.player.go_on()


def _switch_head(ui: UiState) -> None:
    if isinstance(ui.panel, InsidePanel) and ui.panel.activations:
        switch_head(ui, ui.panel.activations.head.place)


def _write(ui: UiState) -> None:
    if isinstance(ui.panel, TemperaturesPanel):
        ui.panel.writing = not ui.panel.writing
    else:
        ui.state.player.go_on()


ACTIONS: dict[str, Callable[[UiState], object]] = {
    "write": _write,
    "one ball": lambda ui: ui.state.player.step(),
    "hand over": _hand_over,
    "switch head": _switch_head,
    "train": lambda ui: ui.training.train_lesson(),
    "choose file": choose_file,
}
PANELS: dict[str, Callable[[], Panel]] = {"train": TrainPanel, "temperatures": TemperaturesPanel, "tokens": TokensPanel}


@cache
def steps() -> list[Step]:
    stored = tomllib.loads((model_store.ASSETS / "tour.toml").read_text(encoding="utf-8"))
    return [Step(**step) for step in stored["step"]]


def path(ui: UiState) -> list[int]:
    """The numbers of the steps that Next leads through."""
    return [number for number, step in enumerate(steps()) if step.short or not ui.short_tour]


def go_to(ui: UiState, number: int | None) -> None:
    """Enter a step, or with None leave the tour."""
    state = ui.state
    state.settings.remember(toured=True)
    if number is None:
        state.leave_tour()
        ui.tour = ui.tour_panel = None
        state.say("Your turn: type on the page, or give it a text of your own.")
        ui.show(ui.panel if isinstance(ui.panel, TrainPanel) else None)
        return
    step = steps()[number]
    if step.model == "recording":
        state.show_example(ActiveModel.of(recorded_example()), recorded_example().options)
    else:
        options = Options(mode=step.mode, prompt=_sentence(step, NAME), seed=step.seed)
        state.show_example(ActiveModel.of(model_store.load_bundled(step.model)), options)
    state.player.seek(0)
    ui.tour, ui.short_tour, state.pace = number, ui.short_tour and step.short, step.pace
    inside = InsidePanel(step.view, arithmetic=step.arithmetic) if step.view else None
    focus = ui.widgets.controls.focus
    ui.tour_panel = PANELS[step.view]() if step.view in PANELS else inside
    ui.show(ui.tour_panel, focus=focus if focus in ("next", "back") else "")


def act(ui: UiState, step: Step) -> None:
    """Do what the step's button says. Its panel comes back first, if it was closed."""
    if ui.tour_panel and ui.panel is not ui.tour_panel:
        ui.show(ui.tour_panel)
        ui.tour_panel.update(ui)
    ACTIONS[step.action](ui)


def set_name(ui: UiState, name: str) -> None:
    """Put another name in the step's sentence. The model knows only names of plain letters, with one capital."""
    name = ui.state.active.card.alphabet.nearest(name.strip()).title()
    if not (name.isalpha() and 3 <= len(name) <= 12):
        raise Mistake("Type one name of 3 to 12 letters, such as Biscuit.")
    if ui.tour is not None and ui.state.endless:
        ui.state.player.type(_sentence(steps()[ui.tour], name), slice(0, len(ui.state.player.text)))
        ui.state.player.pause()


def _sentence(step: Step, name: str) -> str:
    return step.prompt.format(name=name, start=name[: max(2, len(name) - 2)])


def turn(ui: UiState, by: int) -> None:
    """To the next step of the path or the one before. Past the last, the tour ends."""
    if ui.tour is not None:
        beyond = [number for number in path(ui)[::by] if (number - ui.tour) * by > 0]
        if beyond or by > 0:
            go_to(ui, beyond[0] if beyond else None)


def switch_path(ui: UiState) -> None:
    ui.short_tour = not ui.short_tour
    if ui.tour not in path(ui):
        turn(ui, -1)


def toggle(ui: UiState) -> None:
    go_to(ui, 0 if ui.tour is None else None)
