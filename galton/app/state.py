"""The state of the board as a person plays with it: its session, how it is set, and what it has to say."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from galton import model_store
from galton.app.autosave import Autosave
from galton.app.kept import Kept
from galton.app.saved_pages import SavedPage, SavedPages
from galton.app.session import ActiveModel, Session
from galton.app.settings import SLIDERS, Settings
from galton.app.speaker import Speaker
from galton.app.token_models import TokenModels
from galton.draw.fonts import notice as font_notice
from galton.draw.theme import DEFAULT_THEME, Theme, bundled_themes
from galton.scene.opening import Opening
from galton.scene.paces import DEFAULT_RATE, PACES, Pace, pace_of
from galton.scene.player import Player
from galton.scene.scene import Scene
from galton.writing.modes import MODES
from galton.writing.options import LARGEST_SCALE, Options
from galton.writing.writers import writer_class_for
from galton_model.checkpoint import Checkpoint
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import tidy

READING_SPEED = 0.16  # of the usual, where there is something to read about each


@dataclass
class Message:
    text: str
    trouble: bool
    seconds: float  # left to show it


class AppState:
    def __init__(self, model: Model, options: Options, settings: Settings, *, opening: bool = False) -> None:
        """With `opening`, a model that can write on begins in `random`, and then takes over."""
        self.settings, writer_class = settings, writer_class_for(model)
        self.inference = ThreadPoolExecutor(1)  # the one thread that runs the model, so that no frame waits for it
        self.background = ThreadPoolExecutor(1)  # and one for slower searches, so that no key waits for those
        self.token_models = TokenModels()
        model = self.token_models.served(model)
        self.opening = Opening() if opening and writer_class.endless and not options.prompt else None
        mode, prompt = "random" if self.opening else options.mode, options.prompt or writer_class.example
        self.own = Session(ActiveModel.of(model), replace(options, mode=mode, prompt=prompt), self.inference)
        self.session = self.own  # the one on show, which during the tour is the tour's
        self.pace: str = settings["pace"]
        self.beads: int | None = None  # instead of the pace's own number
        self.slow = False  # someone is reading the insides
        self.theme = bundled_themes().get(settings["theme"]) or bundled_themes()[DEFAULT_THEME]
        self.speaker: Speaker | None = None
        self.message: Message | None = None
        self.kept = Kept()
        self.pages = SavedPages()
        self.page_autosave = Autosave(self.pages, "page")
        self.tour_autosave = Autosave(self.pages, "tour")
        self.studio_autosave = Autosave(self.pages, "studio")
        self.offer = self._last_page()
        self._say_notice()

    @property
    def active(self) -> ActiveModel:
        return self.session.active

    @property
    def player(self) -> Player:
        return self.session.player

    @property
    def scene(self) -> Scene:
        return self.player.scene

    @property
    def endless(self) -> bool:
        """Whether the model writes on and on, rather than working on one line."""
        return self.player.writer.endless

    @property
    def busy(self) -> bool:
        """Whether anything will change without the user's doing."""
        return self.player.busy or self.token_models.busy or self.pages.busy or bool(self.message)

    def advance(self, dt: float) -> None:
        self._update_token_models()
        if self.opening:
            self.opening.advance(self.player)
            self.opening = None if self.opening.over else self.opening
        self.scene.calm, self.scene.pace = self.settings["calm"], self._pace_now()
        self.player.advance(dt)
        if self.speaker:
            self.speaker.play(self.scene)
        self.age_message(dt)

    def age_message(self, dt: float) -> None:
        if self.message:
            self.message.seconds -= dt
            self.message = self.message if self.message.seconds > 0 else None

    def close(self) -> Mistake | None:
        """End its threads and save, and tell if typed words couldn't be saved."""
        self.autosave()
        for autosave in self._autosaves:
            autosave.flush()
        unsaved = self.pages.close()
        self.settings.save()
        self.token_models.close()
        self.inference.shutdown(cancel_futures=True)
        self.background.shutdown(cancel_futures=True)
        return unsaved

    def say(self, text: str) -> None:
        self.message = Message(text, False, 1.5 + len(text) / 30)

    def complain(self, trouble: Exception) -> None:
        self.message = Message(str(trouble), True, 5 + len(str(trouble)) / 25)

    # The text

    def set_mode(self, mode: str) -> None:
        self.opening = None
        if mode != self.player.mode:
            self.player.begin(mode=mode)
            if self.player.page.at_end or not self.endless:
                self.player.go_on()
        self.say(MODES[mode].caption)

    def swap_mode(self) -> None:
        self.set_mode("random" if self.player.mode == "gpt" else "gpt")

    def type(self, text: str, span: slice | None = None) -> None:
        self.opening = self.message = self.offer = None
        self.player.type(text, span)
        if notice := font_notice(text) or self.active.card.alphabet.notice(tidy(text)):
            self.say(notice)

    def set_prompt(self, prompt: str) -> None:
        """A line for a filler or a translator. Only `pairs` and the GPT read it, so any other mode gives way."""
        self.opening = None
        self.player.begin(prompt=prompt, mode=self.player.mode if MODES[self.player.mode].recalls else "gpt")
        self.player.go_on()
        self._say_notice()

    def slider(self, name: str) -> float:
        return float(self.settings[name] if name == "rate" else getattr(self.player.options, name))

    def slide(self, name: str, value: float) -> None:
        value = SLIDERS[name].nearest(value)
        if value != self.slider(name):
            if name == "rate":
                self.settings.remember(rate=value)
            else:
                self._remember_option(**{name: value})
                self.player.tune(**{name: value})

    # What is saved

    @property
    def earlier_pages(self) -> list[SavedPage]:
        """The saved pages, newest first, without those that are being typed in this window."""
        current = {autosave.name for autosave in self._autosaves}
        return [page for page in self.pages.newest_first if page.name not in current]

    def autosave(self) -> None:
        """Have the pages saved if their typed words have changed, and tell of a damaged file. Call it in each frame."""
        if page := self.own.prose:
            self.page_autosave.follow_page(page)
        if self.session is not self.own and (page := self.session.prose):
            self.tour_autosave.follow_page(page)
        if notice := f"{self.kept.notice} {self.pages.notice}".strip():
            self.kept.notice = self.pages.notice = ""
            self.complain(Mistake(notice))

    def refresh_kept(self) -> None:
        """Take in the lines and the pages that other windows have saved."""
        self.kept.refresh()
        self.pages.refresh()

    def restore_page(self, page: SavedPage) -> None:
        """Put a saved page on the board's. A model that works on one line gives way to the default."""
        if not self.endless:
            self.set_model(ActiveModel.of(model_store.load()))
        self.opening = self.message = None
        self.player.load(page.text, page.authors)

    def remove_page(self, page: SavedPage) -> None:
        self.pages.remove(page.name)
        if self.offer and self.offer.name == page.name:
            self.offer = None

    def decline_offer(self) -> None:
        """Offer that page no more, now or at a later start."""
        if self.offer:
            self.settings.remember(declined_page=self.offer.name)
        self.offer = None

    @property
    def _autosaves(self) -> tuple[Autosave, ...]:
        return self.page_autosave, self.tour_autosave, self.studio_autosave

    def _last_page(self) -> SavedPage | None:
        """The page that was last typed on, unless its offer was declined."""
        pages = self.pages.newest_first
        return pages[0] if pages and pages[0].name != self.settings["declined_page"] else None

    # The board

    def scale_bin(self, bin: int, scale: float) -> None:
        """Multiply the odds of a bin's characters from now on. 0 bans them, and 1 leaves them to the model."""
        writer = self.player.writer
        scales = {} if writer.scales is None else dict(zip(writer.bins.characters, writer.scales.tolist(), strict=True))
        scales |= {writer.bins.characters[token]: min(scale, LARGEST_SCALE) for token in writer.bins.groups[bin]}
        self.player.tune(ban="", scales=tuple(pair for pair in scales.items() if pair[1] != 1))

    def scale_of(self, bin: int) -> float:
        writer = self.player.writer
        return 1.0 if writer.scales is None else float(writer.scales[writer.bins.groups[bin][0]])

    def set_pace(self, pace: str) -> None:
        self.pace = pace
        self.settings.remember(pace=pace)
        self.player.go_on()

    def set_bins(self, bins: str) -> None:
        if bins != self.player.options.bins:
            self._remember_option(bins=bins)
            self.session.set_model(self.active, bins=bins, mode=self.player.mode)
            self.opening = None

    def set_theme(self, name: str) -> None:
        self.theme = bundled_themes()[name]
        self.settings.remember(theme=name)

    def set_sound(self, on: bool) -> None:
        self.speaker = Speaker() if on else None
        self.settings.remember(sound=on)

    # The model

    def open(self, path: Path) -> None:
        """A checkpoint; or a token model's folder, or any file in it."""
        folder = next(filter(model_store.is_token_model, (path, path.parent)), None)
        self.token_models.cancel()
        self.set_model(ActiveModel.of(model_store.load(folder) if folder else Checkpoint.load(path)))

    def set_model(self, active: ActiveModel, in_place_of: ActiveModel | None = None, **changes: Any) -> None:
        """Give the user's session, and the tour's, another model; or only those that have `in_place_of`."""
        player = self.player
        if (served := self.token_models.served(active.model)) is not active.model:
            active = replace(active, model=served)
        for session in {self.own, self.session}:
            if session.active is not active and (in_place_of is None or session.active.id == in_place_of.id):
                session.set_model(active, **changes)
        if self.own.active is active and (address := model_store.address_of(active.model)):
            self.settings.remember(model=address)
        if self.player is not player:
            self.opening = None
            self._say_notice()
            if notice := font_notice(active.card.alphabet.characters):
                self.say(notice)

    def restore(self, model: Model, options: Options, theme: Theme) -> None:
        """Go back to the scene that a poster was drawn from."""
        self.set_model(ActiveModel.of(model), **vars(options))
        self.theme = bundled_themes().get(theme.name, theme)

    # The tour

    def show_example(self, active: ActiveModel, options: Options) -> None:
        """Put a session of the tour's on show. The user's waits as it is, except that its opening ends."""
        if self.opening:
            self.set_mode("gpt")
        self._end_tour_page()
        self.session, self.message = Session(active, options, self.inference), None

    def leave_tour(self) -> None:
        self._end_tour_page()
        self.session, self.pace = self.own, self.settings["pace"]

    def _end_tour_page(self) -> None:
        """Save what was typed in a step of the tour, as an earlier page."""
        self.autosave()
        self.tour_autosave.flush()
        self.tour_autosave = Autosave(self.pages, "tour")

    def _update_token_models(self) -> None:
        """Put a model that was fetched on the board, and take one off that fails to load."""
        (tokens := self.token_models).release(unless_among=(self.own.active.model, self.active.model))
        if model := tokens.fetched():
            self.set_model(ActiveModel.of(model))
        if not (process := tokens.process) or process.loaded:
            return
        loading = f"Loading {process.model.name}…"
        if process.loading.done:
            outcome, process.loaded = process.loading.outcome(), True
            self.message = None if self.message and self.message.text == loading else self.message
            if isinstance(outcome, Mistake):
                failed = next(each.active for each in (self.own, self.session) if each.active.model is process.model)
                self.set_model(ActiveModel.of(model_store.load()), in_place_of=failed)
                raise outcome
        elif self.message is None and self.player.mode == "gpt":
            self.say(loading)

    def _remember_option(self, **changes: object) -> None:
        if self.session is self.own:
            self.settings.remember(**changes)

    def _pace_now(self) -> Pace:
        calm_beads = PACES[self.pace].beads // 5 if self.settings["calm"] else None
        pace = pace_of(self.pace, calm_beads if self.beads is None else self.beads)
        reading = self.slow or self.player.writer.slow
        speed = READING_SPEED if reading else self.settings["rate"] / DEFAULT_RATE
        pace = PACES["step"] if reading and pace.single else pace
        return pace.faster(speed * (self.opening.speed if self.opening else 1))

    def _say_notice(self) -> None:
        if self.player.writer.notice:
            self.complain(Mistake(self.player.writer.notice))
