"""A design's colours: a theme, then a photo's, then those that were picked one by one."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from galton.draw.theme import Colour, Theme, code, completed, find_theme, from_oklab, theme_of, to_oklab
from galton.export.poster.design import Design
from galton.export.poster.styles import style_of
from galton_model.errors import Mistake

PHOTO_COLOURS, RAMP_STOPS = 16, 6
LEAST_CONTRAST = 0.3  # in Oklab's lightness, between a photo's colour and the background


def base_entries(design: Design) -> dict[str, Any]:
    """What comes from files, and so is saved with the poster."""
    theme = find_theme(design.theme or style_of(design.style).theme)
    return _from_photo(Path(design.photo), theme.background) if design.photo else theme.entries


def theme_for(entries: dict[str, Any], design: Design) -> Theme:
    """With the single colours put in. The type follows a new background, unless it was picked too."""
    picked: dict[str, Any] = {"background": design.background, "ink": design.ink, "ball": design.ink}
    picked |= {"surprise": design.accent, "ramp": design.palette.replace(",", " ").split()}
    picked = {name: value for name, value in picked.items() if value}
    if design.background or design.ink:
        fresh = completed({"background": entries["background"]} | picked)
        same_side = _is_dark(fresh["background"]) == _is_dark(entries["background"])
        entries = fresh | {name: entries[name] for name in ("ramp", "surprise") if same_side}
    return theme_of(entries | picked)


def _is_dark(written: str) -> bool:
    return bool(to_oklab(list(bytes.fromhex(written[1:])))[0] < 0.6)


@lru_cache(maxsize=4)
def _from_photo(path: Path, background: Colour) -> dict[str, Any]:
    """The photo's most colourful tones in order of hue, on a tint of its average that is as light as `background`."""
    lab, shares = _tones(path)
    lightness = to_oklab(background)[0]
    tint = shares @ lab[:, 1:]
    ground = [lightness, *(tint * min(0.3, 0.015 / (np.hypot(*tint) + 1e-9)))]
    weights = (np.hypot(lab[:, 1], lab[:, 2]) + 0.01) * shares**0.25
    chosen = [int(weights.argmax())]
    while len(chosen) < min(RAMP_STOPS, len(lab)):  # each is the best of those unlike the ones before
        distances = np.linalg.norm((lab[:, None] - lab[chosen]) * (0.4, 1, 1), axis=2).min(1)
        chosen.append(int((weights * distances).argmax()))
    stops = lab[chosen]
    reach = (0.35, lightness - LEAST_CONTRAST) if lightness > 0.6 else (lightness + 1.4 * LEAST_CONTRAST, 0.9)
    stops[:, 0] = stops[:, 0].clip(min(reach), max(reach))
    stops[:, 1:] *= 1.2  # fine lines look paler than the areas that they were taken from
    ramp = from_oklab(stops[np.argsort(np.arctan2(stops[:, 2], stops[:, 1]))])
    paper, accent = from_oklab([ground, stops[0]])
    return completed({"background": code(paper), "surprise": code(accent), "ramp": [*map(code, ramp)]})


def _tones(path: Path) -> tuple[np.typing.NDArray[np.float64], np.typing.NDArray[np.float64]]:
    """A picture's main colours in Oklab, and the share of it that each covers."""
    from PIL import Image

    try:
        with Image.open(path) as image:
            image.thumbnail((160, 160))
            few = image.convert("RGB").quantize(PHOTO_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or "it isn't a picture that Galton can open. Try a JPEG or a PNG"
        raise Mistake(f"Can't read {path}: {reason}.") from error
    colours, counts = np.unique(np.asarray(few).reshape(-1, 3), axis=0, return_counts=True)
    return to_oklab(colours), counts / counts.sum()
