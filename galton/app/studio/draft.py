"""What is being made in the studio: its words, its design, and whether the file may carry the words."""

from dataclasses import dataclass, field, replace
from typing import Unpack

from galton.draw.theme import DEFAULT_THEME, theme_of
from galton.export.poster.artwork import Artwork
from galton.export.poster.design import CHOICES, DEFAULTS, Design
from galton.export.poster.styles import style_of
from galton.export.requests import ClipRequest, PrintRequest
from galton.keywords import DesignKeywords
from galton.ui.text_area import TextArea
from galton.writing.options import Options
from galton_model.model import Model

FIRST_STYLE = "meadow"
SHAPES = frozendict(landscape="Wide", square="Square", portrait="Tall")
GIF_SIZES = frozendict(landscape="800x450", square="600x600", portrait="450x800")
HINT = "Type or paste your words here: a poem, vows, a name."
_NOT_FOR_CLIPS = {name: DEFAULTS[name] for name, choice in CHOICES.items() if choice.group == "Printing"}


@dataclass
class Draft:
    model: Model
    options: Options  # the board's, which write the text if none is given
    design: Design = field(default_factory=lambda: Design(FIRST_STYLE))
    area: TextArea = field(default_factory=lambda: TextArea("words", HINT))
    reopened: Artwork | None = None
    is_clip: bool = False
    shape: str = "portrait"
    seconds: int = 0  # 0 leaves it to the text
    statistics: bool = False
    sound: bool = False
    _consent: object = None  # the model, and the options with the words, that the file may carry

    @property
    def has_words(self) -> bool:
        return bool(self.area.text) and not self.area.text.isspace()

    @property
    def writing(self) -> Options:
        """The options that write the text. A reopened poster keeps its own until something is changed."""
        if self.reopened and self.reopened.options.words == self.area.text and self.reopened.options == self.options:
            return self.options
        if self.has_words:
            return replace(self.options, words=self.area.text, prompt="", mode="gpt")
        return replace(self.options, words="")

    @property
    def with_words(self) -> bool:
        """Whether the user has let the file carry these words."""
        return self._consent == self._subject

    @property
    def theme_name(self) -> str:
        """The theme that was chosen. Until one is, a clip has the board's usual one, and a print its style's."""
        return self.design.theme or (DEFAULT_THEME if self.is_clip else style_of(self.design.style).theme)

    @property
    def _subject(self) -> object:
        return self.model, self.writing

    def update(self) -> None:
        """Withdraw consent when the model or the text changes, even if it later changes back."""
        if not self.with_words:
            self._consent = None

    def toggle_consent(self) -> None:
        self._consent = None if self.with_words else self._subject

    def change(self, **choices: Unpack[DesignKeywords]) -> None:
        self.design = Design(**{**vars(self.design), **choices})

    def reopen(self, artwork: Artwork) -> None:
        """Take over a poster's words and design. An older one has only its colours, so its theme is known by those."""
        design = artwork.design
        design = replace(design, theme=design.theme or theme_of(artwork.theme).name)
        self.options = artwork.options
        self.design = design
        self.reopened = replace(artwork, design=design)
        self.is_clip = False
        self.area.set_text(artwork.options.words)
        self._consent = self._subject if artwork.with_words else None

    def print_request(self) -> PrintRequest:
        return PrintRequest(self.model, self.writing, self.design, with_words=self.with_words, reopened=self.reopened)

    def clip_request(self, *, gif: bool = False) -> ClipRequest:
        size = GIF_SIZES[self.shape] if gif else self.shape
        design = replace(self.design, size=size, theme=self.theme_name, small_print=False, **_NOT_FOR_CLIPS)
        return ClipRequest(
            self.model, self.writing, design, seconds=self.seconds, statistics=self.statistics, sound=self.sound
        )
