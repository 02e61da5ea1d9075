"""A poster that was dropped on the window brings back its scene, once its model and its words are at hand."""

from functools import partial
from pathlib import Path

from pygame import FRect

from galton.app.boxes import take
from galton.app.desk import Desk
from galton.app.panels.chooser import Chooser
from galton.app.panels.save import SavePanel
from galton.draw.theme import theme_of
from galton.export.artwork import read_artwork
from galton.writing.author import Author
from galton_model.card import read_card
from galton_model.text import read_text


class ReopenPanel:
    title = "Open a poster"

    def __init__(self, poster: Path) -> None:
        self.artwork = read_artwork(poster)
        self.artwork.check()
        self.model = self.artwork.find_model()
        self.prompt = self.words = ""

    def draw(self, desk: Desk, box: FRect) -> None:
        widgets, choose = desk.widgets, lambda: desk.show(Chooser(desk, "Choose the file", partial(self.take, desk)))
        if self.model is None:
            widgets.words(box, "The model that drew this poster isn't among yours. Drop its file here, or choose it.")
            widgets.button(take(box, 32), "Choose the model…", choose)
            return
        widgets.words(box, "This poster was drawn from someone's own words, and doesn't carry them. Give them again.")
        if "prompt" in self.artwork.withheld:
            enter = partial(self._set_prompt, desk)
            widgets.field(take(box, 34), "its prompt", self.prompt, enter, "Type its prompt, then Enter")
        if "words" in self.artwork.withheld:
            widgets.button(take(box, 32), "Choose its text, or drop it here", choose, on=bool(self.words))

    def take(self, desk: Desk, file: Path) -> None:
        """A file that was asked for."""
        if self.model:
            self.words = read_text([file]).removesuffix("\n")
        else:
            self.artwork.require_model(Author(file))
            self.model = file
        self.go_on(desk)

    def go_on(self, desk: Desk) -> None:
        desk.show(self)
        if self.model:
            artwork = self.artwork.supplied(read_card(self.model).alphabet, self.prompt, self.words)
            if not artwork.withheld:
                desk.toy.restore(self.model, artwork.options, theme_of(artwork.theme))
                desk.show(SavePanel(artwork))

    def _set_prompt(self, desk: Desk, prompt: str) -> None:
        self.prompt = prompt
        self.go_on(desk)
