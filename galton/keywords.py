"""The keywords of Galton's functions, for editors and type checkers.

tests/test_keywords.py writes this file from the options' declarations. Change those, not this.
"""

from pathlib import Path
from typing import TypedDict


class WritingKeywords(TypedDict, total=False):
    """The fields of `Options`."""

    mode: str
    bins: str
    prompt: str
    seed: int
    temperature: float
    top_k: int
    top_p: float
    bias: float
    words: str
    ban: str
    scales: tuple[tuple[str, float], ...]
    heads_off: tuple[tuple[int, int], ...]


class ReadingKeywords(TypedDict, total=False):
    """The fields of `ReadOptions`."""

    column: str | None
    speaker: str | None
    raw: bool


class TrainingKeywords(TypedDict, total=False):
    """The fields of `TrainOptions`."""

    seconds: float | None
    steps: int | None
    holdout: float | None
    lines: bool | None
    task: str
    optimiser: str | None
    batch: int | None
    seed: int
    device: str
    preset: str | None
    layers: int | None
    heads: int | None
    width: int | None
    context: int | None
    grams: int | None
    positions: str | None
    tied: bool | None


class LookKeywords(TypedDict, total=False):
    """The fields of `Design`, apart from its style."""

    variation: int
    size: str
    margin: float
    theme: str | Path
    photo: str | Path
    background: str
    ink: str
    accent: str
    palette: str
    font: str | Path
    caption: str | None
    author: str
    small_print: bool
    bleed: float
    transparent: bool
    pens: int


class DesignKeywords(LookKeywords, total=False):
    """The fields of `Design`."""

    style: str


class TrainKeywords(TrainingKeywords, ReadingKeywords, total=False):
    """What `galton.train` takes."""


class PosterKeywords(WritingKeywords, LookKeywords, ReadingKeywords, total=False):
    """What `galton.poster` takes."""
