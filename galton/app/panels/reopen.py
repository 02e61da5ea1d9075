"""Asking for the model and the words of a poster that was dropped on the window, so that its scene can come back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import override

from pygame import FRect

from galton import model_store
from galton.app.navigation import Navigation, Panel
from galton.app.panels.chooser import Choosers
from galton.draw.boxes import take
from galton.export.poster.artwork import Artwork, read_artwork
from galton.export.poster.private_words import with_kept_words
from galton.ui.widgets import Widgets
from galton_model.model import Model
from galton_model.text.reading import read_text


class ReopenPanel(Panel):
    title = "Open a poster"

    def __init__(
        self,
        poster: Path,
        widgets: Widgets,
        navigation: Navigation,
        choosers: Choosers,
        restore: Callable[[Artwork, Model], None],
    ) -> None:
        """Read a poster's description. `restore` is called once nothing is missing."""
        self._widgets = widgets
        self._navigation = navigation
        self._choosers = choosers
        self._restore = restore
        self.poster = poster
        self.artwork = read_artwork(poster)
        self.artwork.check()
        self.model = self.artwork.find_model()
        self.prompt = ""
        self.words = ""
        self.file: Path | None = None  # that the words were read from

    @override
    def draw(self, box: FRect) -> None:
        widgets = self._widgets
        choose = partial(self._choosers.show, "Choose the file", self.take)
        if self.model is None:
            widgets.words(box, "The model that drew this poster isn't among yours. Drop its file here, or choose it.")
            widgets.button(take(box, 32), "Choose the model…", choose)
            return
        widgets.words(box, "This poster was drawn from someone's own words, and doesn't carry them. Give them again.")
        if "prompt" in self.artwork.withheld:
            widgets.field(take(box, 34), "its prompt", self.prompt, self._set_prompt, "Type its prompt, then Enter")
        if "words" in self.artwork.withheld:
            widgets.button(take(box, 32), "Choose its text, or drop it here", choose, on=bool(self.words))

    def take(self, file: Path) -> None:
        """Take a file that was asked for: first the model, and then the words."""
        if self.model:
            self.words = read_text([file]).removesuffix("\n")
            self.file = file
        else:
            model = model_store.load_file(file)
            self.artwork.require_model(model)
            self.model = model
        self.go_on()

    def go_on(self) -> None:
        """Bring the scene back, or ask for what is still missing."""
        self._navigation.show(self)
        if self.model is None:
            return
        alphabet = self.model.card.alphabet
        artwork = self.artwork.supplied(alphabet, self.prompt, self.words, self.file)
        artwork = with_kept_words(artwork, self.poster, alphabet)
        if not artwork.withheld:
            self._restore(artwork, self.model)

    def _set_prompt(self, prompt: str) -> None:
        self.prompt = prompt
        self.go_on()
