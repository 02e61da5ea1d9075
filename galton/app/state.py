"""The board as a person plays with it, in a window or in a terminal."""

from typing import cast

from galton import model_store
from galton.app.chat import Chat
from galton.app.messages import Messages
from galton.app.session import ActiveModel, Session
from galton.app.sessions import Sessions
from galton.app.settings import SLIDERS, Settings
from galton.app.speaker import Speaker
from galton.board.bins import WORDS
from galton.draw.fonts import notice as font_notice
from galton.draw.theme import DEFAULT_THEME, Theme, bundled_themes
from galton.keywords import WritingKeywords
from galton.scene.opening import Opening
from galton.scene.paces import DEFAULT_RATE, PACES, Pace, pace_of
from galton.scene.player import Player
from galton.scene.scene import Scene
from galton.scene.text_player import TextPlayer
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import tidy

READING_SPEED = 0.16  # of the usual, where there is something to read about each drop
CALM_THINNING = 5  # a calm board has so many times fewer beads


class AppState:
    """How the board on show is set: its mode, sliders, pace, theme and sound. `sessions` has its model."""

    def __init__(self, model: Model, options: Options, settings: Settings, *, opening: bool = False) -> None:
        """Set up the board. With `opening`, a model that can write on begins in `random`, and then takes over."""
        self.settings = settings
        self.messages = Messages()
        self.sessions = Sessions(model, options, settings, self.messages, opening=opening)
        self.chat = Chat(self.sessions, plain=bool(options.prompt or options.words))
        self.pace: str = settings["pace"]
        self.beads: int | None = None  # instead of the pace's own number
        self.slow = False  # someone is reading the insides
        self.theme = bundled_themes().get(settings["theme"], bundled_themes()[DEFAULT_THEME])
        self.speaker: Speaker | None = None
        self._letter_bins = "folded"  # the kind to go back to from words
        self.has_typed = False  # the user has typed on a page, in this window

    @property
    def active(self) -> ActiveModel:
        return self.sessions.active

    @property
    def player(self) -> Player:
        return self.sessions.player

    @property
    def scene(self) -> Scene:
        return self.player.scene

    @property
    def opening(self) -> Opening | None:
        return self.sessions.shown.opening

    @property
    def busy(self) -> bool:
        """Whether the board will change without the user's doing."""
        return self.player.busy or self.sessions.token_models.busy

    def advance(self, dt: float) -> None:
        self.sessions.update()
        if opening := self.opening:
            opening.advance(self.player)
            if opening.over:
                self.end_opening()
        self.scene.calm = self.settings["calm"]
        self.scene.pace = self._pace_now()
        self.player.advance(dt)
        self.messages.advance(dt)

    def close(self) -> None:
        self.settings.save()
        self.sessions.close()

    # The text

    def end_opening(self) -> None:
        self.sessions.shown.opening = None

    def start_afresh(self, options: Options, *, opening: bool = False) -> None:
        """Begin a new session with the same model. Nothing of the last is left, not even to undo."""
        sessions = self.sessions
        sessions.own = sessions.shown = Session(self.active, options, sessions.inference, opening=opening)

    def set_mode(self, mode: str) -> None:
        self.end_opening()
        player = self.player
        if mode != player.mode:
            player.begin(mode=mode)
            if not player.caret_is_inside:
                player.go_on()
        self.messages.say(MODES[mode].caption)

    def swap_mode(self) -> None:
        self.set_mode("random" if self.player.mode == "gpt" else "gpt")

    def type(self, text: str, span: slice | None = None) -> None:
        self.end_opening()
        self.messages.clear()
        self.has_typed = True
        self.player.type(text, span)
        if notice := font_notice(text) or self.active.card.alphabet.notice(tidy(text)):
            self.messages.say(notice)

    def set_prompt(self, prompt: str) -> None:
        """Give a filler or a translator a line. Only `pairs` and the GPT read it, so any other mode gives way."""
        self.end_opening()
        player = self.player
        player.begin(prompt=prompt, mode=player.mode if MODES[player.mode].recalls else "gpt")
        player.go_on()
        self.sessions.report_unknown_characters()

    def load_page(self, text: str, authors: str) -> None:
        """Put a saved page on the board's, or in the chat if it was one. A model of single lines gives way."""
        if self.chat.restore(text, authors):
            return
        if not isinstance(self.player, TextPlayer):
            self.sessions.set_model(ActiveModel.of(model_store.load()))
        assert isinstance(self.player, TextPlayer)
        self.end_opening()
        self.messages.clear()
        self.player.load(text, authors)

    # The board

    @property
    def main_slider(self) -> str:
        """The name of the slider that matters most in the present mode."""
        return "bias" if self.player.mode == "bell" else "temperature"

    def slider(self, name: str) -> float:
        if name == "rate":
            return float(self.settings["rate"])
        return float(getattr(self.player.options, name))

    def slide(self, name: str, value: float) -> None:
        value = SLIDERS[name].nearest(value)
        if value == self.slider(name):
            return
        if name == "rate":
            self.settings.remember(rate=value)
            pace = PACES[self.pace]
            if not pace.adjustable:
                self.messages.say(f"{pace.title} has a speed of its own. The other paces are in the options.")
        else:
            self._remember_option(name, value)
            self.player.tune(**cast(WritingKeywords, {name: value}))

    def set_pace(self, pace: str) -> None:
        self.pace = pace
        self.settings.remember(pace=pace)
        self.player.go_on()

    def set_bins(self, bins: str) -> None:
        if bins != self.player.options.bins:
            if bins == WORDS:
                self._letter_bins = self.player.options.bins
            self._remember_option("bins", bins)
            self.sessions.shown.set_model(self.active, bins=bins, mode=self.player.mode)

    @property
    def has_word_bins(self) -> bool:
        return self.player.options.bins == WORDS and self.player.writer.has_words

    def set_word_bins(self, on: bool) -> None:
        """Give the board bins of words, or the kind of letter bins that it had before."""
        if not self.player.writer.has_words:
            raise Mistake("This model has only bins of letters.")
        if on and not MODES[self.player.mode].recalls:  # such a mode knows no words
            self.set_mode("gpt")
        if on != self.has_word_bins:
            self.set_bins(WORDS if on else self._letter_bins)

    def set_theme(self, name: str) -> None:
        self.theme = bundled_themes()[name]
        self.settings.remember(theme=name)

    def set_sound(self, on: bool) -> None:
        self.speaker = Speaker() if on else None
        self.settings.remember(sound=on)

    def toggle_sound(self) -> None:
        self.set_sound(self.speaker is None)

    def restore(self, model: Model, options: Options, theme: Theme) -> None:
        """Go back to the scene that a poster was drawn from."""
        self.sessions.set_model(ActiveModel.of(model), **vars(options))
        self.theme = bundled_themes().get(theme.name, theme)

    def _remember_option(self, name: str, value: object) -> None:
        """Keep an option for the next start, unless it was only tried out in the tour."""
        if not self.sessions.touring:
            self.settings.remember(**{name: value})

    def _pace_now(self) -> Pace:
        beads = self.beads
        if beads is None and self.settings["calm"]:
            beads = PACES[self.pace].beads // CALM_THINNING
        pace = pace_of(self.pace, beads)
        speed = self.settings["rate"] / DEFAULT_RATE
        if self.slow or self.player.writer.slow:
            speed = READING_SPEED
            if pace.single:
                pace = PACES["step"]
        pace = pace.faster(speed)
        return self.opening.pace(pace) if self.opening else pace
