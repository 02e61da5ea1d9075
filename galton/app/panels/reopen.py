"""A poster that was dropped on the window brings back its scene, once its model and its words are at hand."""

from functools import partial
from pathlib import Path

from pygame import FRect

from galton.app.panels.chooser import Chooser
from galton.app.studio.panel import open_studio
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.theme import theme_of
from galton.export.poster.artwork import read_artwork
from galton.export.poster.private_words import with_kept_words
from galton.writing.counted import COUNTED
from galton_model.checkpoint import Checkpoint
from galton_model.text.reading import read_text


class ReopenPanel(Panel):
    title = "Open a poster"

    def __init__(self, poster: Path) -> None:
        self.poster = poster
        self.artwork = read_artwork(poster)
        self.artwork.check()
        self.model = self.artwork.find_model()
        self.prompt = self.words = ""
        self.file: Path | None = None  # that the words were read from

    def draw(self, ui: UiState, box: FRect) -> None:
        widgets, choose = ui.widgets, lambda: ui.show(Chooser(ui, "Choose the file", partial(self.take, ui)))
        if self.model is None:
            widgets.words(box, "The model that drew this poster isn't among yours. Drop its file here, or choose it.")
            widgets.button(take(box, 32), "Choose the model…", choose)
            return
        widgets.words(box, "This poster was drawn from someone's own words, and doesn't carry them. Give them again.")
        if "prompt" in self.artwork.withheld:
            enter = partial(self._set_prompt, ui)
            widgets.field(take(box, 34), "its prompt", self.prompt, enter, "Type its prompt, then Enter")
        if "words" in self.artwork.withheld:
            widgets.button(take(box, 32), "Choose its text, or drop it here", choose, on=bool(self.words))

    def take(self, ui: UiState, file: Path) -> None:
        """A file that was asked for."""
        if self.model:
            self.words, self.file = read_text([file]).removesuffix("\n"), file
        else:
            self.artwork.require_model(model := Checkpoint.load(file))
            self.model = model
        self.go_on(ui)

    def go_on(self, ui: UiState) -> None:
        ui.show(self)
        if self.model:
            artwork = self.artwork.supplied(self.model.card.alphabet, self.prompt, self.words, self.file)
            artwork = with_kept_words(artwork, self.poster, self.model.card.alphabet)
            if not artwork.withheld:
                if artwork.model != COUNTED:  # which has no GPT for the board
                    ui.state.restore(self.model, artwork.options, theme_of(artwork.theme))
                open_studio(ui).reopen(ui, artwork)

    def _set_prompt(self, ui: UiState, prompt: str) -> None:
        self.prompt = prompt
        self.go_on(ui)
