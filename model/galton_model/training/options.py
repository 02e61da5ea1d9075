"""What a person asks of a training run. Whatever they leave open is chosen to suit the text and the machine."""

from dataclasses import dataclass
from typing import Any

from galton_model.choices import check_choices, choice
from galton_model.errors import Field, Mistake
from galton_model.network.config import POSITIONS, SIZE_LIMITS
from galton_model.tasks import TASKS

DEFAULT_SECONDS = 25.0  # with starting up and saving, half a minute
LARGEST_SEED = 2**63 - 1
_SHAPE = "Shape (chosen for you; any of these starts from scratch)"


@dataclass(frozen=True)
class TrainOptions:
    seconds: float | None = choice(
        None,
        "Train for at most this long.",
        limits=(0.1, 10**6),
        default_in_words=f"{DEFAULT_SECONDS:g}, for a long text",
    )
    steps: int | None = choice(None, "Train for this many steps instead, which repeats exactly.", limits=(1, 10**9))
    holdout: float | None = choice(
        None,
        "Validate on this share of the end.",
        limits=(0, 0.9),
        default_in_words="a little from all over",
    )
    lines: bool | None = choice(
        None,
        "Learn it as a list, with one item per line.",
        kind="switch",
        default_in_words="if it looks like one",
    )
    task: str = choice("next", "next (write), blank (fill in blanks) or translate (two columns).", one_of=TASKS)
    optimiser: str | None = choice(
        None,
        "muon, adamw or sgd.",
        one_of=("muon", "adamw", "sgd"),
        default_in_words="chosen for you",
    )
    batch: int | None = choice(None, "Characters in a step.", limits=(16, 2**18), default_in_words="chosen for you")
    seed: int = choice(0, "For the first weights and the order of the batches.", limits=(0, LARGEST_SEED))
    device: str = choice("auto", "What to train on: auto, cpu, cuda or mps.")

    preset: str | None = choice(None, "lesson: the textbook GPT.", group=_SHAPE, one_of=("lesson",))
    layers: int | None = choice(None, "Blocks.", group=_SHAPE, limits=SIZE_LIMITS["layers"])
    heads: int | None = choice(None, "Attention heads in a block.", group=_SHAPE, limits=SIZE_LIMITS["heads"])
    width: int | None = choice(None, "Numbers in a character's vector.", group=_SHAPE, limits=SIZE_LIMITS["width"])
    context: int | None = choice(None, "Characters seen at once.", group=_SHAPE, limits=SIZE_LIMITS["context"])
    grams: int | None = choice(None, "Rows for pairs and triples, or 0.", group=_SHAPE, limits=SIZE_LIMITS["grams"])
    positions: str | None = choice(None, "rotary, learned or sinusoidal.", group=_SHAPE, one_of=POSITIONS)
    tied: bool | None = choice(None, "Reuse the embeddings as the output.", group=_SHAPE)

    def __post_init__(self) -> None:
        if self.seconds is not None and self.steps is not None:
            raise Mistake("Give ", Field("seconds"), " or ", Field("steps"), ", not both.")
        check_choices(self)
        if self.preset and not TASKS[self.task].writes_freely:
            raise Mistake(
                Field("preset"), f" {self.preset} is a GPT, so it can't go with ", Field("task"), f" {self.task}."
            )

    @property
    def time_allowed(self) -> float:
        return self.seconds or DEFAULT_SECONDS

    @property
    def shape(self) -> dict[str, Any]:
        """The fields of the model's `Config` that were asked for."""
        asked = {name: getattr(self, name) for name in (*SIZE_LIMITS, "positions", "tied")}
        return {name: value for name, value in asked.items() if value is not None}

    @property
    def needs_new_model(self) -> str | None:
        """The first option given that no trained model could meet."""
        return next(iter(self.shape), "preset" if self.preset else None)
