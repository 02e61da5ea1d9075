"""Colours."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

Colour = tuple[int, int, int]

SHADES = 48  # steps along the ramp


@dataclass(frozen=True, eq=False)
class Theme:
    background: Colour
    panel: Colour
    control: Colour
    line: Colour
    ink: Colour
    muted: Colour
    peg: Colour
    ball: Colour
    surprise: Colour
    warning: Colour
    focus: Colour
    ramp: tuple[Colour, ...]

    def of_bin(self, bin: int, bins: int) -> Colour:
        return self.ramp[round(bin / (bins - 1) * (SHADES - 1))]

    def faded(self, colour: Colour, strength: float) -> Colour:
        return mix(self.background, colour, strength)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """In 32 steps, so that an animated colour makes only a few sprites."""
    share = round(32 * min(1.0, max(0.0, share))) / 32
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


@cache
def night() -> Theme:
    entries = tomllib.loads((files("galton.assets") / "themes" / "night.toml").read_text(encoding="utf-8"))
    stops = np.array([_colour(stop) for stop in entries.pop("ramp")])
    places = np.linspace(0, len(stops) - 1, SHADES)
    ramp = np.column_stack([np.interp(places, range(len(stops)), channel) for channel in stops.T]).round().astype(int)
    return Theme(**{name: _colour(code) for name, code in entries.items()}, ramp=tuple(map(tuple, ramp.tolist())))


def _colour(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red, green, blue
