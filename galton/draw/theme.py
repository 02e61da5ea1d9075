"""Colours, for the window and the exports alike. docs/art.md describes a theme's file."""

import math
import re
import tomllib
from dataclasses import dataclass, fields
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from galton import model_store
from galton_model.errors import Mistake
from galton_model.text.reading import read_text

type Colour = tuple[int, int, int]

DEFAULT_THEME = "walnut"
MATERIALS = "wood", "plate", "tile", "page"  # which a theme may do without
SHADES = 48  # steps along the ramp
MIX_STEPS = 32
MOST_STOPS = 64  # of a ramp in a file
MOST_BYTES = 20_000
LEGIBLE = 0.4  # the least difference in lightness between an ink and its ground
# A chat's speakers, in Oklab:
SPEAKER_HUES = 48  # to choose from
SPEAKER_CHROMA = 0.16
LIGHT_SPEAKERS = 0.68, 0.77, 0.86  # their lightnesses on a dark panel
DARK_SPEAKERS = 0.34, 0.41, 0.48  # and on a light one
OWN_HUES = math.radians(48)  # to each side of typed text's hue, which no speaker has
_TINTS = frozendict(panel=0.03, control=0.08, line=0.15, muted=0.7)  # of the way from the background to the ink
# Björn Ottosson's Oklab, in which equal distances look equally large: linear sRGB to cones, and their cube roots to it.
_TO_CONES = np.array(
    [[0.4122215, 0.5363325, 0.0514460], [0.2119035, 0.6806995, 0.1073970], [0.0883025, 0.2817188, 0.6299787]]
)
_TO_OKLAB = np.array(
    [[0.2104543, 0.7936178, -0.0040720], [1.9779985, -2.4285922, 0.4505937], [0.0259040, 0.7827718, -0.8086758]]
)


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
    entries: dict[str, Any]  # as they are written in a file
    wood: Colour | None = None  # of a frame around the board
    plate: Colour | None = None  # behind the pegs
    tile: Colour | None = None  # under each bin
    page: Colour | None = None  # the paper of the page's column

    @cached_property
    def on_plate(self) -> Theme:
        """The colours for what is drawn on the board's plate."""
        return self._on(self.plate) if self.plate else self

    @cached_property
    def on_tile(self) -> Theme:
        """The colours for what is drawn on a tile. Its background is the tile's own."""
        return self._on(self.tile or self.on_plate.control)

    @cached_property
    def on_page(self) -> Theme:
        """The colours for what is drawn in the page's column."""
        return self._on(self.page) if self.page else self

    @property
    def is_dark(self) -> bool:
        return sum(self.background) < sum(self.ink)

    @property
    def name(self) -> str:
        """The name of the bundled theme with these colours, if there is one."""
        return next((name for name, theme in bundled_themes().items() if theme.entries == self.entries), "")

    def of_bin(self, bin: int, bins: int) -> Colour:
        return self.ramp[round(bin / (bins - 1) * (SHADES - 1))]

    def faded(self, colour: Colour, strength: float) -> Colour:
        return mix(self.background, colour, strength)

    def _on(self, ground: Colour) -> Theme:
        """The theme on another ground. It keeps its own colours, unless its ink would be lost there."""
        entries = completed({"background": code(ground)})
        if _contrast(self.ink, ground) > LEGIBLE:
            own = {name: value for name, value in self.entries.items() if name not in (*_TINTS, *MATERIALS)}
            entries = completed(own | {"background": code(ground)})
        elif self.is_dark:  # a paper's shades are deeper in colour than a mixture with black ink would be
            red, green, blue = (round(110 * (channel / max(*ground, 1)) ** 11) for channel in ground)
            entries |= {name: code(mix(ground, (red, green, blue), 1.3 * _TINTS[name])) for name in ("control", "line")}
        return theme_of(entries | {"panel": code(ground)})


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """Go `share` of the way from one colour to another. It goes in steps, so that an animation makes few sprites."""
    return _mixed(first, second, round(MIX_STEPS * min(1.0, max(0.0, share))))


@lru_cache(maxsize=8192)
def _mixed(first: Colour, second: Colour, step: int) -> Colour:
    red, green, blue = (round(a + (b - a) * step / MIX_STEPS) for a, b in zip(first, second, strict=True))
    return red, green, blue


@lru_cache(maxsize=16)
def speaker_colours(theme: Theme, count: int) -> tuple[Colour, ...]:
    """Colours for a chat's speakers. Each is as far as it can be from typed text, the ink and the earlier ones."""
    panel, *taken = to_oklab([theme.panel, theme.surprise, theme.ink])
    _, a, b = taken[0]
    hues = math.atan2(b, a) + np.linspace(OWN_HUES, math.tau - OWN_HUES, SPEAKER_HUES)
    lightnesses = LIGHT_SPEAKERS if panel[0] < 0.6 else DARK_SPEAKERS
    candidates = from_oklab(
        [
            (light, SPEAKER_CHROMA * math.cos(hue), SPEAKER_CHROMA * math.sin(hue))
            for light in lightnesses
            for hue in hues
        ]
    )
    seen_as = to_oklab(candidates)  # some were beyond what a screen shows
    colours = []
    for _ in range(count):
        nearest = np.linalg.norm(seen_as[:, None] - taken, axis=2).min(axis=1)
        farthest = nearest.argmax()
        taken.append(seen_as[farthest])
        colours.append(candidates[farthest])
    return tuple(colours)


def code(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


@cache
def bundled_themes() -> dict[str, Theme]:
    """The themes that come with Galton, by name, the default first."""
    files = (model_store.ASSETS / "themes").glob("*.toml")
    paths = sorted(files, key=lambda path: (path.stem != DEFAULT_THEME, path))
    return {path.stem: theme_of(tomllib.loads(path.read_text(encoding="utf-8"))) for path in paths}


def find_theme(theme: str) -> Theme:
    """A bundled theme by its name, or a file."""
    if theme in bundled_themes():
        return bundled_themes()[theme]
    if not Path(theme).is_file():
        raise Mistake(f"There is no theme called {theme}. Give a file, or one of: {', '.join(bundled_themes())}.")
    if Path(theme).stat().st_size > MOST_BYTES:
        raise Mistake(f"{theme} is too large to be a theme. The limit is {MOST_BYTES // 1000} KB.")
    text = read_text([Path(theme)])
    try:
        return theme_of(completed(tomllib.loads(text)))
    except (Mistake, ValueError, RecursionError) as error:
        raise Mistake(f"The theme {theme} is broken: {str(error).rstrip('.')}.") from error


def completed(entries: dict[str, Any]) -> dict[str, Any]:
    """Fill in what a file leaves out, from `night` or `paper`: whichever's ink shows best on its background."""
    night = bundled_themes()["night"]
    paper = bundled_themes()["paper"]
    if "background" not in entries:
        return night.entries | entries
    background = _colour("background", entries["background"])
    base = max(night, paper, key=lambda theme: _contrast(theme.ink, background))
    ink = _colour("ink", entries.get("ink", code(base.ink)))
    tints = {name: code(mix(background, ink, share)) for name, share in _TINTS.items()}
    return base.entries | tints | entries


def _contrast(first: Colour, second: Colour) -> float:
    """The difference in lightness."""
    lightness = to_oklab([first, second])[:, 0]
    return float(abs(lightness[0] - lightness[1]))


def theme_of(entries: dict[str, Any]) -> Theme:
    names = [field.name for field in fields(Theme) if field.name not in ("ramp", "entries")]
    if unknown := entries.keys() - {*names, "ramp"}:
        raise Mistake(f"{min(unknown)} isn't one of {', '.join(names)} or ramp")
    if not (isinstance(entries["ramp"], list) and 1 <= len(entries["ramp"]) <= MOST_STOPS):
        raise Mistake(f"ramp must be a list of 1 to {MOST_STOPS} colours")
    ramp = _even_ramp([_colour("ramp", stop) for stop in entries["ramp"]])
    given = [name for name in names if name in entries or name not in MATERIALS]
    return Theme(**{name: _colour(name, entries[name]) for name in given}, ramp=ramp, entries=entries)


def to_oklab(colours: ArrayLike) -> NDArray[np.float64]:
    encoded = np.asarray(colours) / 255
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return np.asarray(np.cbrt(linear @ _TO_CONES.T) @ _TO_OKLAB.T)


def from_oklab(lab: ArrayLike) -> tuple[Colour, ...]:
    cones = (np.asarray(lab) @ np.linalg.inv(_TO_OKLAB).T) ** 3
    linear = (cones @ np.linalg.inv(_TO_CONES).T).clip(0, 1)
    encoded = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return tuple(map(tuple, (255 * encoded).round().astype(int).tolist()))


def _even_ramp(stops: list[Colour]) -> tuple[Colour, ...]:
    """Make a ramp through the stops, in steps that all look the same size."""
    lab = to_oklab(stops)
    distances = np.linalg.norm(np.diff(lab, axis=0), axis=1)
    along = np.append(0, distances.cumsum())
    evenly = np.linspace(0, along[-1], SHADES)
    return from_oklab(np.column_stack([np.interp(evenly, along, axis) for axis in lab.T]))


def _colour(name: str, written: object) -> Colour:
    if not (isinstance(written, str) and re.fullmatch("#[0-9a-fA-F]{6}", written)):
        raise Mistake(f'{name} must be a colour such as "#1a2b3c", not {written!r:.40}')
    red, green, blue = bytes.fromhex(written[1:])
    return red, green, blue
