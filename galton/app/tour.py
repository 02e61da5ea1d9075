"""The tour. Each step sets a fixed example, paused, says one thing, and offers one thing to do."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from galton import model_store
from galton.app.navigation import Navigation, Panel
from galton.app.notebook import Notebook
from galton.app.panels.inside import InsidePanel
from galton.app.panels.temperatures import TemperaturesPanel
from galton.app.panels.tokens import TokensPanel
from galton.app.panels.train import TrainPanel
from galton.app.state import AppState
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Action, Controls
from galton.writing.options import Options
from galton.writing.recording import recorded_example
from galton_model.errors import Mistake
from galton_model.model import Model

NAME = "Wimzo"  # that the copying steps begin with
SHORTEST_NAME = 3
LONGEST_NAME = 12
PANELS = frozendict[str, type[Panel]](train=TrainPanel, temperatures=TemperaturesPanel, tokens=TokensPanel)


@dataclass(frozen=True)
class Step:
    title: str
    words: str
    to_do: str
    action: str = ""  # one of a `Tour`'s actions, or "name" for a field to type another in
    button: str = ""  # its title
    short: bool = False  # it is on the ten-minute path
    model: str = model_store.DEFAULT  # a bundled one, or "recording"
    mode: str = "gpt"
    pace: str = "single"
    prompt: str = ""  # in which {name} is a name, and {start} all of it but its end
    seed: int = 1
    view: str = ""  # of the inside, or one of `PANELS`
    arithmetic: bool = False  # of attention

    def sentence(self, name: str) -> str:
        """The prompt, with a name in it."""
        return self.prompt.format(name=name, start=name[: max(2, len(name) - 2)])

    def example(self) -> tuple[Model, Options]:
        if self.model == "recording":
            recording = recorded_example()
            return recording, recording.options
        options = Options(mode=self.mode, prompt=self.sentence(NAME), seed=self.seed)
        return model_store.load_bundled(self.model), options


@cache
def steps() -> list[Step]:
    stored = tomllib.loads((model_store.ASSETS / "tour.toml").read_text(encoding="utf-8"))
    return [Step(**step) for step in stored["step"]]


class Tour:
    """Where the user is in the tour, and what its buttons do."""

    def __init__(
        self,
        state: AppState,
        navigation: Navigation,
        notebook: Notebook,
        controls: Controls,
        *,
        train_lesson: Action,
        choose_file: Action,
    ) -> None:
        self._state = state
        self._navigation = navigation
        self._notebook = notebook
        self._controls = controls
        self.number: int | None = None  # of the step that is on show
        self.short = True  # it follows the ten-minute path
        self._actions: dict[str, Callable[[], object]] = {
            "write": self._write,
            "one ball": lambda: state.player.step(),
            "hand over": self._hand_over,
            "switch head": self._switch_head,
            "train": train_lesson,
            "choose file": choose_file,
        }

    @property
    def running(self) -> bool:
        return self.number is not None

    @property
    def path(self) -> list[int]:
        """The numbers of the steps that Next leads through."""
        return [number for number, step in enumerate(steps()) if step.short or not self.short]

    def go_to(self, number: int) -> None:
        """Enter a step. The user's session waits as it is, except that its opening ends."""
        state = self._state
        step = steps()[number]
        state.settings.remember(toured=True)
        if state.opening:
            state.set_mode("gpt")
        self._notebook.end_tour_page()
        state.sessions.show_example(*step.example())
        state.messages.clear()
        state.player.seek(0)
        state.pace = step.pace
        self.number = number
        self.short = self.short and step.short
        panel = self._panel_for(step)
        focus = self._controls.focus
        self._navigation.home_panel = panel
        self._navigation.show(panel, focus=focus if focus in ("next", "back") else "")

    def leave(self) -> None:
        state = self._state
        navigation = self._navigation
        self._notebook.end_tour_page()
        state.sessions.show_own()
        state.pace = state.settings["pace"]
        state.messages.say("Your turn: type on the page, or give it a text of your own.")
        self.number = None
        navigation.home_panel = None
        navigation.show(navigation.panel if navigation.is_open(TrainPanel) else None)

    def toggle(self) -> None:
        if self.running:
            self.leave()
        else:
            self.go_to(0)

    def forward(self) -> None:
        """Go to the next step of the path. Past the last, the tour ends."""
        if self.number is None:
            return
        if later := [number for number in self.path if number > self.number]:
            self.go_to(later[0])
        else:
            self.leave()

    def back(self) -> None:
        if self.number is None:
            return
        if earlier := [number for number in self.path if number < self.number]:
            self.go_to(earlier[-1])

    def switch_path(self) -> None:
        self.short = not self.short
        if self.number not in self.path:
            self.back()

    def act(self, step: Step) -> None:
        """Do what the step's button says. Its panel comes back first, if it was closed."""
        panel = self._navigation.home_panel
        if panel and self._navigation.panel is not panel:
            self._navigation.show(panel)
            panel.update()
        self._actions[step.action]()

    def set_name(self, name: str) -> None:
        """Put another name in the step's sentence. The model knows only names of plain letters, with one capital."""
        name = self._state.active.card.alphabet.nearest(name.strip()).title()
        if not (name.isalpha() and SHORTEST_NAME <= len(name) <= LONGEST_NAME):
            raise Mistake(f"Type one name of {SHORTEST_NAME} to {LONGEST_NAME} letters, such as Biscuit.")
        player = self._state.player
        if self.number is not None and isinstance(player, TextPlayer):
            player.type(steps()[self.number].sentence(name), slice(0, len(player.text)))
            player.pause()

    def _panel_for(self, step: Step) -> Panel | None:
        if not step.view:
            return None
        panel = self._navigation.make(PANELS.get(step.view, InsidePanel))
        if isinstance(panel, InsidePanel):
            panel.selection.view = step.view
            panel.selection.arithmetic = step.arithmetic
        return panel

    def _write(self) -> None:
        panel = self._navigation.panel
        if isinstance(panel, TemperaturesPanel):
            panel.writing = not panel.writing
        else:
            self._state.player.go_on()

    def _hand_over(self) -> None:
        """Swap between gibberish and the GPT. The first press only starts the gibberish."""
        if not self._state.player.paused:
            self._state.swap_mode()
        self._state.player.go_on()

    def _switch_head(self) -> None:
        panel = self._navigation.panel
        if isinstance(panel, InsidePanel) and panel.activations:
            self._state.player.toggle_head(panel.activations.head.place)
