"""What a person asks of a training run. Whatever they leave open, `hyperparameters.py` decides."""

from dataclasses import dataclass
from typing import Any

from galton_model.errors import Field, Mistake, require_choice, require_range
from galton_model.network.config import POSITIONS, SIZE_LIMITS
from galton_model.tasks import TASKS

DEFAULT_SECONDS = 25.0  # with starting up and saving, half a minute
LARGEST_SEED = 2**63 - 1
LIMITS = {"seconds": (0.1, 10**6), "steps": (1, 10**9), "holdout": (0, 0.9), "seed": (0, LARGEST_SEED)}
LIMITS |= {"batch": (16, 2**18), **SIZE_LIMITS}
CHOICES = {"preset": ["lesson"], "positions": [*POSITIONS], "optimiser": ["muon", "adamw", "sgd"], "task": [*TASKS]}


@dataclass(frozen=True)
class TrainOptions:
    seconds: float | None = None
    steps: int | None = None  # instead of seconds; then nothing depends on the clock
    holdout: float | None = None  # a share of the end of the text, instead of a little from all over
    lines: bool = False  # the text is a list, with one item on each line
    seed: int = 0
    device: str = "auto"
    layers: int | None = None
    heads: int | None = None
    width: int | None = None
    context: int | None = None
    grams: int | None = None
    preset: str | None = None  # "lesson" is the textbook GPT
    positions: str | None = None
    tied: bool | None = None
    optimiser: str | None = None
    batch: int | None = None  # tokens in a step
    task: str = "next"

    def __post_init__(self) -> None:
        if self.seconds is not None and self.steps is not None:
            raise Mistake("Give ", Field("seconds"), " or ", Field("steps"), ", not both.")
        for name, (least, most) in LIMITS.items():
            if (value := getattr(self, name, None)) is not None:
                require_range(Field(name), value, least, most)
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) is not None:
                require_choice(Field(name), value, choices)
        if self.preset and not TASKS[self.task].writes_freely:
            clash = f" {self.preset} is a GPT, so it can't go with ", Field("task"), f" {self.task}."
            raise Mistake(Field("preset"), *clash)

    @property
    def time_allowed(self) -> float:
        return self.seconds or DEFAULT_SECONDS

    @property
    def shape(self) -> dict[str, Any]:
        """The fields of the model's `Config` that were asked for."""
        names = (*SIZE_LIMITS, "positions", "tied")
        return {name: value for name in names if (value := getattr(self, name, None)) is not None}

    @property
    def needs_new_model(self) -> str | None:
        """The first option given that no trained model could meet."""
        return next(iter(self.shape), "preset" if self.preset else None)
