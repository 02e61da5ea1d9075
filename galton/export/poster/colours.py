"""A design's colours: a theme, then a photo's, then those that were picked one by one."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
lazy from PIL import Image

from galton.board.pegs import Floats
from galton.draw.theme import Colour, Theme, code, completed, find_theme, from_oklab, theme_of, to_oklab
from galton.export.poster.design import Design
from galton.export.poster.styles import style_of
from galton_model.errors import Mistake

THUMBNAIL = 160, 160  # pixels, that a photo's colours are taken from
PHOTO_COLOURS = 16
RAMP_STOPS = 6
# In Oklab:
DARK_BELOW = 0.6
LEAST_CONTRAST = 0.3  # of lightness, between a photo's colour and the background
DARKEST_STOP = 0.35
LIGHTEST_STOP = 0.9
MOST_TINT = 0.015  # the chroma of the background
CHROMA_GAIN = 1.2  # fine lines look paler than the areas that they were taken from


def base_entries(design: Design) -> dict[str, Any]:
    """The colours that come from a theme's file or a photo, and so are saved with the poster."""
    theme = find_theme(design.theme or style_of(design.style).theme)
    return _from_photo(Path(design.photo), theme.background) if design.photo else theme.entries


def theme_for(entries: dict[str, Any], design: Design) -> Theme:
    """Put the design's single colours into a theme. The type follows a new background, unless it was picked too."""
    choices = {
        "background": design.background,
        "ink": design.ink,
        "ball": design.ink,
        "surprise": design.accent,
        "ramp": design.palette.replace(",", " ").split(),
    }
    picked = {name: value for name, value in choices.items() if value}
    if design.background or design.ink:
        fresh = completed({"background": entries["background"]} | picked)
        if _is_dark(fresh["background"]) == _is_dark(entries["background"]):  # the theme's marks still show on it
            fresh = fresh | {"ramp": entries["ramp"], "surprise": entries["surprise"]}
        entries = fresh
    return theme_of(entries | picked)


def _is_dark(written: str) -> bool:
    return bool(to_oklab(list(bytes.fromhex(written[1:])))[0] < DARK_BELOW)


@lru_cache(maxsize=4)
def _from_photo(path: Path, background: Colour) -> dict[str, Any]:
    """Make a theme of a photo's most colourful tones, on a tint of its average that is as light as `background`."""
    lab, shares = _tones(path)
    lightness = to_oklab(background)[0]
    average = shares @ lab[:, 1:]
    tint = average * min(0.3, MOST_TINT / (np.hypot(*average) + 1e-9))
    if lightness > DARK_BELOW:
        limits = DARKEST_STOP, lightness - LEAST_CONTRAST
    else:
        limits = lightness + 1.4 * LEAST_CONTRAST, LIGHTEST_STOP
    stops = _pick_stops(lab, shares)
    stops[:, 0] = stops[:, 0].clip(min(limits), max(limits))
    stops[:, 1:] *= CHROMA_GAIN
    hues = np.arctan2(stops[:, 2], stops[:, 1])
    ramp = from_oklab(stops[np.argsort(hues)])
    paper, accent = from_oklab([[lightness, *tint], stops[0]])
    return completed({"background": code(paper), "surprise": code(accent), "ramp": [code(stop) for stop in ramp]})


def _pick_stops(lab: Floats, shares: Floats) -> Floats:
    """Pick tones that are colourful and common, each the best of those unlike the ones before."""
    chroma = np.hypot(lab[:, 1], lab[:, 2])
    weights = (chroma + 0.01) * shares**0.25
    chosen = [int(weights.argmax())]
    while len(chosen) < min(RAMP_STOPS, len(lab)):
        differences = (lab[:, None] - lab[chosen]) * (0.4, 1, 1)  # lightness counts for less
        distances = np.linalg.norm(differences, axis=2).min(1)
        chosen.append(int((weights * distances).argmax()))
    return lab[chosen]


def _tones(path: Path) -> tuple[Floats, Floats]:
    """A picture's main colours in Oklab, and the share of it that each covers."""
    try:
        with Image.open(path) as image:
            image.thumbnail(THUMBNAIL)
            few = image.convert("RGB").quantize(PHOTO_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or "it isn't a picture that Galton can open. Try a JPEG or a PNG"
        raise Mistake(f"Can't read {path}: {reason}.") from error
    colours, counts = np.unique(np.asarray(few).reshape(-1, 3), axis=0, return_counts=True)
    return to_oklab(colours), counts / counts.sum()
