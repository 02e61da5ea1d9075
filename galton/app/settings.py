"""What the window remembers from one day to the next."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from galton import model_store
from galton.board.bins import KINDS
from galton.draw.theme import DEFAULT_THEME
from galton.scene.paces import DEFAULT_PACE, DEFAULT_RATE, FASTEST_RATE, SLOWEST_RATE
from galton.writing.options import Options
from galton_model import files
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


SLIDERS = {
    "temperature": Slider("temperature", 0, 2, 0.05),
    "top_k": Slider("top-k", 0, 40, 1),
    "top_p": Slider("top-p", 0, 1, 0.05),
    "bias": Slider("bias", 0, 1, 0.05),
    "rate": Slider("speed", SLOWEST_RATE, FASTEST_RATE, 1),
}
WRITING = ("bins", "temperature", "top_k", "top_p")  # those that change the text, and so give way to --seed
_CHOICES = {"bins": tuple(KINDS), "pace": ("single", "step", "flow", "torrent")}
_USUAL = {
    **{name: getattr(Options(seed=0), name) for name in WRITING},
    "model": model_store.DEFAULT,
    "pace": DEFAULT_PACE,
    "rate": DEFAULT_RATE,
    "theme": DEFAULT_THEME,
    "gallery": "",
    "toured": False,
    "sound": False,
    "calm": False,
    "fresh_start": False,
    "exact": False,
    "folded": False,
    "declined_page": "",
}


class Settings:
    """Whatever is missing from the file or makes no sense in it is simply as usual."""

    def __init__(self) -> None:
        self._stored = {name: value for name, value in _read().items() if _sensible(name, value)}
        self._changed: dict[str, object] = {}

    def __getitem__(self, name: str) -> Any:
        return self._changed.get(name, self._stored.get(name, _USUAL[name]))

    def remember(self, **changes: object) -> None:
        self._changed |= {name: value for name, value in changes.items() if _sensible(name, value)}

    def last_model(self) -> Model:
        with suppress(Mistake, OSError, ValueError):  # it may have been moved or damaged since
            if not model_store.is_token_model(self["model"]):
                return model_store.load(str(self["model"]))
            if model := model_store.find_token_model(self["model"]):  # never downloaded unasked
                return model
        return model_store.load()

    def toggle(self, name: str) -> None:
        self.remember(**{name: not self[name]})

    def save(self) -> None:
        """Only what was changed here is written over, since another window may have saved in the meantime."""
        if self._changed:
            with suppress(Mistake):  # not worth holding up a closing window
                text = json.dumps(_read() | {"format": FORMAT} | self._changed, indent=2)
                files.save(model_store.home() / "settings.json", text.encode(), replace=True)


def _read() -> dict[str, object]:
    with suppress(OSError, ValueError, RecursionError):
        if isinstance(stored := json.loads((model_store.home() / "settings.json").read_bytes()), dict):
            return stored
    return {}


def _sensible(name: str, value: Any) -> bool:
    kind = type(_USUAL.get(name))
    if name not in _USUAL or type(value) not in (kind, int if kind is float else kind):
        return False
    if name in SLIDERS:
        return bool(SLIDERS[name].least <= value <= SLIDERS[name].most)
    return value in _CHOICES.get(name, (value,))
