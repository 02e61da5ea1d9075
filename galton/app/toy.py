"""The board as a person plays with it: which model is on it, how it is set, and what it has to say."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from galton import shelf
from galton.app.seat import Seat
from galton.app.settings import SLIDERS, Settings
from galton.app.speaker import Speaker
from galton.app.worker import Worker
from galton.draw.theme import USUAL_THEME, Theme, bundled_themes
from galton.scene.opening import Opening
from galton.scene.paces import PACES, Pace, pace_of
from galton.scene.player import Player
from galton.scene.scene import Scene
from galton.writing.author import WRITERS
from galton.writing.filler import Filler
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.writer import bins_for
from galton_model.mistakes import Mistake

READING_RATE = 0.8  # characters a second, where there is something to read about each
FEWEST_CARRIED, MOST_CARRIED = 30, 90  # characters of the page that a filler takes over


@dataclass
class Message:
    text: str
    trouble: bool
    seconds: float  # left to show it


class Toy:
    def __init__(self, path: Path, options: Options, settings: Settings, *, opening: bool = False) -> None:
        """With `opening`, a model that can write on begins in `random`, and then takes over."""
        self.chosen = Seat.of(path)  # the model to come back to, after the tour's or one in training
        self.settings, self.worker, card = settings, Worker(self.chosen), self.chosen.card
        kind = WRITERS[card.config.task]
        self.opening = Opening() if opening and kind.endless else None
        mode, prompt = "random" if self.opening else options.mode, options.prompt or kind.example
        self.player = Player(kind(card, replace(options, mode=mode, prompt=prompt)), self.worker.supply)
        self.pace: str = settings["pace"]
        self.beads: int | None = None  # instead of the pace's own number
        self.slow = False  # someone is reading the insides
        self.theme = bundled_themes().get(settings["theme"]) or bundled_themes()[USUAL_THEME]
        self.speaker: Speaker | None = None
        self.message: Message | None = None
        self._set_aside: tuple[Player, Seat] | None = None
        self._say_notice()

    @property
    def scene(self) -> Scene:
        return self.player.scene

    @property
    def seat(self) -> Seat:
        return self.worker.seat

    @property
    def visiting(self) -> bool:
        """Whether the tour has put one of its own models on the board."""
        return self.seat.path not in (self.chosen.path, None)

    @property
    def endless(self) -> bool:
        """Whether the model writes on and on, rather than working on one line."""
        return self.player.writer.endless

    @property
    def busy(self) -> bool:
        """Whether anything will change without the user's doing."""
        late = not (self.player.upcoming or self.player.writer.over(self.player.page.place))
        return self.scene.moving or self.worker.busy or bool(self.message) or late

    def advance(self, dt: float) -> None:
        self.worker.poll()
        if self.opening:
            self.opening.advance(self.player, ready=not self.worker.waking)
            self.opening = None if self.opening.over else self.opening
        self.scene.calm, self.scene.pace = self.settings["calm"], self._pace_now()
        try:
            self.player.advance(dt)
        except Mistake as mistake:
            self.player.begin(mode="pairs")
            self.complain(mistake)
        if self.speaker:
            self.speaker.play(self.scene)
        if self.message:
            self.message.seconds -= dt
            self.message = self.message if self.message.seconds > 0 else None

    def close(self) -> None:
        self.settings.save()
        self.worker.close()

    def say(self, text: str) -> None:
        self.message = Message(text, False, 1.5 + len(text) / 30)

    def complain(self, trouble: Exception) -> None:
        self.message = Message(str(trouble), True, 5 + len(str(trouble)) / 25)

    # The text

    def set_mode(self, mode: str) -> None:
        self.opening = None
        if mode != self.player.mode:
            self.player.begin(mode=mode)
            self.scene.pause(False)
        self.say(MODES[mode].caption)

    def swap_mode(self) -> None:
        self.set_mode("random" if self.player.mode == "gpt" else "gpt")

    def set_prompt(self, prompt: str) -> None:
        """Only `pairs` and the GPT read a prompt, so any other mode gives way to the GPT."""
        self.opening = None
        self.player.begin(prompt=prompt, mode=self.player.mode if MODES[self.player.mode].recalls else "gpt")
        self.scene.pause(False)
        self._say_notice()

    def slider(self, name: str) -> float:
        return float(self.settings[name] if name == "rate" else getattr(self.player.options, name))

    def slide(self, name: str, value: float) -> None:
        value = SLIDERS[name].nearest(value)
        if value != self.slider(name):
            self.settings.remember(**{name: value})
            if name != "rate":
                self.player.tune(**{name: value})

    # The board

    def set_pace(self, pace: str) -> None:
        self.pace = pace
        self.settings.remember(pace=pace)
        self.scene.pause(False)

    def set_bins(self, bins: str) -> None:
        if bins != self.player.options.bins:
            self.settings.remember(bins=bins)
            self.put(self.seat, bins=bins, mode=self.player.mode)

    def set_theme(self, name: str) -> None:
        self.theme = bundled_themes()[name]
        self.settings.remember(theme=name)

    def set_sound(self, on: bool) -> None:
        self.speaker = Speaker() if on else None
        self.settings.remember(sound=on)

    # The model

    def open(self, path: Path) -> None:
        self.put(Seat.of(path))
        self.choose(self.seat)

    def come_back(self) -> None:
        if self.chosen.path and self.chosen.path.exists():
            self.put(self.chosen)
        else:
            self.open(shelf.find(shelf.DEFAULT))

    def set_page_aside(self) -> None:
        """Give the tour an empty page of its own."""
        self._set_aside = self.player, self.seat
        self.player = Player(
            self.player.writer.but(prompt="" if self.endless else self.player.options.prompt), self.worker.supply
        )

    def take_page_back(self) -> None:
        """The user's page, as it was. If they have chosen or trained another model since, that comes on to it."""
        if self._set_aside:
            wanted = self.chosen if self.visiting else self.seat
            (self.player, self.worker.seat), self._set_aside = self._set_aside, None
            if wanted is not self.seat:
                self.put(wanted)

    def restore(self, path: Path, options: Options, theme: Theme) -> None:
        """Go back to the scene that a poster was drawn from."""
        self.put(Seat.of(path), **vars(options))
        self.choose(self.seat)
        self.player.page.older = ""
        self.theme = bundled_themes().get(theme.name, theme)

    def put(self, seat: Seat, **changes: Any) -> None:
        """Build a board for a model. A text that can go on stays on the page."""
        kind, before = WRITERS[seat.card.config.task], self.player
        options = replace(before.options, mode="gpt", words="")
        if kind is not type(before.writer):
            options = replace(options, prompt=(kind is Filler and self._carried()) or kind.example)
        self.player = Player(kind(seat.card, replace(options, **changes)), self.worker.supply)
        self.worker.seat, self.opening = seat, None
        if kind.endless and before.writer.endless and before.text:
            self.player.page.older = before.text.removesuffix("\n") + "\n"
        self._say_notice()

    def update(self, seat: Seat) -> None:
        """Later weights of the same model, or the same in another file. The board stays, if it still suits them."""
        bins = bins_for(seat.card, self.player.options.bins)
        if (bins.characters, bins.groups) == (self.scene.bins.characters, self.scene.bins.groups):
            self.worker.seat = seat
            self.player.refresh(seat.card)
        else:
            self.put(seat)

    def choose(self, seat: Seat) -> None:
        """Make a saved model the one to come back to, and to start with next time."""
        assert seat.path
        self.chosen = seat
        self.settings.remember(model=shelf.address(seat.path.absolute()))

    def _carried(self) -> str:
        """The end of what the GPT wrote, as an exercise for a filler."""
        line = " ".join(self.player.place.seen[-MOST_CARRIED:].split()[1:-1])
        written = self.endless and self.player.mode == "gpt" and len(line) >= FEWEST_CARRIED
        return Filler.exercise(line) if written else ""

    def _pace_now(self) -> Pace:
        calm_beads = PACES[self.pace].beads // 5 if self.settings["calm"] else None
        pace = pace_of(self.pace, calm_beads if self.beads is None else self.beads)
        reading = self.slow or isinstance(self.player.writer, Filler)
        pace = pace.at_rate(READING_RATE if reading else self.settings["rate"])
        return self.opening.paced(pace) if self.opening else pace

    def _say_notice(self) -> None:
        if self.player.writer.notice:
            self.complain(Mistake(self.player.writer.notice))
