"""What a person asks of a training run. Whatever they leave open, `recipe` decides."""

from dataclasses import dataclass

from galton_model.card import SIZE_LIMITS
from galton_model.mistakes import Mistake, require_range

USUAL_SECONDS = 25.0  # with starting up and saving, half a minute


@dataclass(frozen=True)
class Order:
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

    def __post_init__(self) -> None:
        if self.seconds is not None and self.steps is not None:
            raise Mistake("Give --seconds or --steps, not both.")
        limits = {"seconds": (0.1, 10**6), "steps": (1, 10**9), "holdout": (0, 0.9), "seed": (0, 2**63 - 1)}
        for name, (least, most) in (limits | SIZE_LIMITS).items():
            if (value := getattr(self, name, None)) is not None:
                require_range(f"--{name}", value, least, most)

    @property
    def time_allowed(self) -> float:
        return self.seconds or USUAL_SECONDS

    @property
    def size(self) -> dict[str, int]:
        """The parts of the model's shape that were asked for."""
        return {name: value for name in SIZE_LIMITS if (value := getattr(self, name, None)) is not None}
