"""The state of the whole toy: the model on the board, its player, and the training that may be under way."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from galton import shelf
from galton.app.settings import SLIDERS, Settings
from galton.app.speaker import Speaker
from galton.app.trainer import Glimpse, Job, Saved, Trainer
from galton.app.worker import Weights, Worker
from galton.draw.theme import USUAL_THEME, Theme, bundled_themes
from galton.scene.opening import Opening
from galton.scene.paces import PACES, Pace, pace_of
from galton.scene.player import Player
from galton.scene.scene import Scene
from galton.writing.modes import MODES, Knowledge, ladder
from galton.writing.options import Options
from galton.writing.writers import EXAMPLES, as_typed
from galton_model.card import Card, read_card
from galton_model.mistakes import Mistake
from galton_model.order import Order
from galton_model.text import BLANK_SIGN

READING_RATE = 0.8  # characters a second, where there is something to read about each
CARRIED = 90  # characters of the page that a filler takes over


@dataclass
class Message:
    text: str
    trouble: bool
    seconds: float  # left to show it


class Toy:
    def __init__(self, path: Path, options: Options, settings: Settings, *, opening: bool = False) -> None:
        self.settings = settings
        self.path: Path | None = path  # of the model on the board; none while that is still in training
        self.worker = Worker(Weights(path))
        card = read_card(path)
        if card.config.task != "next":  # these need a line to work on, and have no opening
            prompt, mode = options.prompt or EXAMPLES[card.config.task], "gpt" if opening else options.mode
            options = replace(options, prompt=prompt, mode=mode)
        self.player = Player(card, options, self.worker.supply)
        self.opening = Opening() if opening and self.task == "next" else None
        self.slow = False  # someone is reading the insides
        self.pace: str = settings["pace"]
        self.theme = bundled_themes().get(settings["theme"]) or bundled_themes()[USUAL_THEME]
        self.beads: int | None = None  # instead of the pace's own number
        self.trainer: Trainer | None = None
        self.lines = False  # whether the next text is a list
        self.speaker: Speaker | None = None
        self.message: Message | None = None
        self._following = False  # the board takes up the trainer's weights as they come
        self._settled = path  # the last saved model that was on the board
        self._home: Path | None = None  # the model to go back to after a visit
        self._say_notice()

    @property
    def scene(self) -> Scene:
        return self.player.scene

    @property
    def task(self) -> str:
        return self.scene.task

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.trainer.job.title if self.trainer else ""

    @property
    def training(self) -> bool:
        return self.trainer is not None and self.trainer.outcome is None

    @property
    def busy(self) -> bool:
        """Whether anything will change without the user's doing."""
        late = not (self.player.upcoming or self.player.writer.over(self.player.page.place))
        return self.scene.moving or self.training or bool(self.message) or late

    @cached_property
    def ladder(self) -> dict[str, float]:
        return ladder(Knowledge(self.player.writer.card, self.scene.bins))

    def advance(self, dt: float) -> None:
        self.worker.poll()
        if self.trainer and (news := self.trainer.poll()):
            self._hear(self.trainer, news)
        if self.opening:
            self.opening.advance(self.player, self.worker.ready)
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

    def _pace_now(self) -> Pace:
        calm_beads = PACES[self.pace].beads // 5 if self.settings["calm"] else None
        pace = pace_of(self.pace, calm_beads if self.beads is None else self.beads)
        reading = (self.slow and not self.training) or self.task == "blank"
        if self.pace == "flow":
            pace = pace.at_rate(READING_RATE if reading else self.settings["rate"])
        return self.opening.paced(pace) if self.opening else pace

    def close(self) -> None:
        self.settings.save()
        self.worker.close()
        if self.trainer:
            self.trainer.close()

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

    def blank_out(self, slot: int) -> None:
        line = self.player.page.place_at(self.player.page.written).seen
        if self.task == "blank":
            self.set_prompt(as_typed(line[:slot] + BLANK_SIGN + line[slot + 1 :]))

    def set_seed(self, seed: int) -> None:
        self.player.begin(seed=seed)

    def slider(self, name: str) -> float:
        return float(self.settings[name] if name == "rate" else getattr(self.player.options, name))

    def slide(self, name: str, value: float) -> None:
        least, most = SLIDERS[name]
        value = type(least)(min(max(round(value, 0 if isinstance(least, int) else 2), least), most))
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
            self._new_board(self.player.writer.card, bins=bins, mode=self.player.mode)

    def set_theme(self, name: str) -> None:
        self.theme = bundled_themes()[name]
        self.settings.remember(theme=name)

    def toggle(self, name: str) -> None:
        self.settings.remember(**{name: not self.settings[name]})

    def set_sound(self, on: bool) -> None:
        self.speaker = Speaker() if on else None
        self.settings.remember(sound=on)

    # Models

    def open(self, path: Path) -> None:
        card = read_card(path)
        self._following = False
        self.adopt(path)
        self._new_board(card, mode="gpt")

    def visit(self, path: Path) -> None:
        """Open a model for a while, without making it the one to start with next time."""
        home = self._home or self._settled
        self.open(path)
        self._home = home
        self.settings.remember(model=shelf.address(home.absolute()))

    def come_home(self) -> None:
        """Back from a visit, or from any model that can't write on."""
        if self._home or self.task != "next":
            self.open(self._home if self._home and self._home.exists() else shelf.find(shelf.DEFAULT))

    def restore(self, path: Path, options: Options, theme: Theme) -> None:
        """Go back to the scene that a poster was drawn from."""
        self.open(path)
        self._new_board(self.player.writer.card, **vars(options))
        self.player.page.older = ""
        self.theme = next((known for known in bundled_themes().values() if known.entries == theme.entries), theme)

    def adopt(self, path: Path) -> None:
        """The model on the board is now in this file."""
        self.path = self._settled = path
        self._home = None
        self.worker.weights = Weights(path, self.worker.weights.version + 1)
        self.settings.remember(model=shelf.address(path.absolute()))

    def train(self, title: str, text: str | tuple[Path, ...], preset: str | None = None) -> None:
        start = shelf.SCRATCH if self.settings["fresh_start"] else None
        self._start(Job(title, text, Order(lines=self.lines, preset=preset), start))

    def train_longer(self, path: Path, job: Job) -> None:
        order = replace(job.order, preset=None, seconds=min(2 * job.order.time_allowed, 3600))
        self._start(replace(job, start=path, order=order))

    def _start(self, job: Job) -> None:
        if self.trainer:
            if self.training:
                raise Mistake(f"Still learning {self.trainer.job.title}. Stop that first.")
            self.trainer.close()
        self.trainer, self._following = Trainer(job), True

    def _hear(self, trainer: Trainer, news: Glimpse | Saved | Mistake) -> None:
        if isinstance(news, Mistake):
            if self.path is None:
                self.open(self._settled if self._settled.exists() else shelf.find(shelf.DEFAULT))
            self.complain(news)
            return
        if self._following:
            if self.path:
                self._new_board(news.card, mode="gpt")
                if news.card.steps and trainer.job.start is None:
                    self.say("It starts from a model of old English novels, whose voice fades as it learns yours.")
            self.path, self.worker.weights = None, trainer.weights
            self._take(news.card)
        if isinstance(news, Saved):
            if self._following:
                self.adopt(news.path)
                if not self.scene.paused:  # a new passage, free of what the half-trained model wrote
                    self.player.begin()
            self.say(f"Saved as {news.path.stem}. {news.words}".strip())

    def _take(self, card: Card) -> None:
        self.player.refresh(card)
        with suppress(AttributeError):
            del self.ladder

    def _new_board(self, card: Card, **changes: Any) -> None:
        self.opening = None
        changes.setdefault("words", "")
        if card.config.task != self.task:
            changes.setdefault("prompt", self._first_line(card.config.task))
        earlier = self.player.text if card.config.task == self.task == "next" else ""
        self.player = Player(card, replace(self.player.options, **changes), self.worker.supply)
        self.player.page.older = earlier and earlier.removesuffix("\n") + "\n"
        self._take(card)
        self._say_notice()

    def _first_line(self, task: str) -> str:
        """A filler takes over the end of what the GPT wrote, with a few letters blanked."""
        line = " ".join(self.player.page.place_at(self.player.page.written).seen[-CARRIED:].split()[1:-1])
        if task != "blank" or self.task != "next" or self.player.mode != "gpt" or len(line) < 30:
            return EXAMPLES[task]
        return as_typed("".join(BLANK_SIGN if at % 11 == 5 and c.isalpha() else c for at, c in enumerate(line)))

    def _say_notice(self) -> None:
        if self.player.writer.notice:
            self.complain(Mistake(self.player.writer.notice))
