"""What the window remembers from one day to the next."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from galton import model_store
from galton.board.bins import KINDS
from galton.draw.theme import DEFAULT_THEME
from galton.scene.paces import DEFAULT_PACE, DEFAULT_RATE, FASTEST_RATE, SLOWEST_RATE
from galton.writing.options import Options
from galton_model import files
from galton_model.choices import choices_of
from galton_model.errors import Mistake
from galton_model.model import Model

FORMAT = 3


class Slider(NamedTuple):
    title: str
    least: float
    most: float
    step: float  # for one press of an arrow key. A step of 1 makes the values whole numbers

    def nearest(self, value: float) -> float:
        value = min(max(value, self.least), self.most)
        return round(value) if self.step == 1 else round(float(value), 2)


SLIDERS = frozendict(
    {name: Slider(choice.title, *choice.slider) for name, choice in choices_of(Options).items() if choice.slider},
    rate=Slider("speed", SLOWEST_RATE, FASTEST_RATE, 1),
)
WRITING = ("bins", "temperature", "top_k", "top_p")  # the settings that change the text, and so give way to --seed
_CHOICES = {"bins": tuple(KINDS), "pace": ("single", "step", "flow", "torrent")}
_DEFAULTS = {
    **{name: choices_of(Options)[name].default for name in WRITING},
    "model": model_store.DEFAULT,
    "pace": DEFAULT_PACE,
    "rate": DEFAULT_RATE,
    "theme": DEFAULT_THEME,
    "gallery": "",
    "toured": False,
    "sound": False,
    "calm": False,
    "exact": False,
    "folded": False,
    "declined_page": "",
}


class Settings:
    """The settings. Whatever is missing from their file, or makes no sense in it, has its default."""

    def __init__(self) -> None:
        self._stored = {name: value for name, value in _read().items() if _is_valid(name, value)}
        self._changed: dict[str, object] = {}

    def __getitem__(self, name: str) -> Any:
        return self._changed.get(name, self._stored.get(name, _DEFAULTS[name]))

    def remember(self, **changes: object) -> None:
        self._changed |= {name: value for name, value in changes.items() if _is_valid(name, value)}

    def last_model(self) -> Model:
        """The model that was on the board last time, or failing that the default."""
        with suppress(Mistake, OSError, ValueError):  # it may have been moved or damaged since
            if not model_store.is_token_model(self["model"]):
                return model_store.load(str(self["model"]))
            if model := model_store.find_token_model(self["model"]):  # never downloaded unasked
                return model
        return model_store.load()

    def toggle(self, name: str) -> None:
        self.remember(**{name: not self[name]})

    def save(self) -> None:
        """Write only what was changed here, since another window may have saved in the meantime."""
        if self._changed:
            with suppress(Mistake):  # not worth holding up a closing window
                text = json.dumps(_read() | {"format": FORMAT} | self._changed, indent=2)
                files.save(_path(), text.encode(), replace=True)


def _path() -> Path:
    return model_store.home() / "settings.json"


def _read() -> dict[str, object]:
    with suppress(OSError, ValueError, RecursionError):
        stored = json.loads(_path().read_bytes())
        if isinstance(stored, dict):
            return stored
    return {}


def _is_valid(name: str, value: Any) -> bool:
    if name not in _DEFAULTS:
        return False
    expected = type(_DEFAULTS[name])
    allowed = (float, int) if expected is float else (expected,)
    if type(value) not in allowed:
        return False
    if name in SLIDERS:
        return bool(SLIDERS[name].least <= value <= SLIDERS[name].most)
    return name not in _CHOICES or value in _CHOICES[name]
