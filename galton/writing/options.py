"""Everything that decides which text a model writes."""

import secrets
from dataclasses import dataclass

from galton.board.bins import KINDS
from galton.writing.modes import MODES
from galton_model.choices import check_choices, choice
from galton_model.errors import Field, Mistake, require_range
from galton_model.training.options import LARGEST_SEED

LONGEST_PROMPT = 10_000
LARGEST_SCALE = 10**6


def fresh_seed() -> int:
    """A seed short enough to read out to a class."""
    return secrets.randbelow(100_000)


@dataclass(frozen=True)
class Options:
    """One model and one set of options always write the same text."""

    mode: str = choice("gpt", "What sets the pegs: random, bell, letters, pairs or gpt.", one_of=MODES)
    bins: str = choice("folded", "folded (up to 40 shared bins), all (one each) or words.", one_of=KINDS)
    prompt: str = choice("", "Text to carry on from.")
    seed: int = choice(
        fresh_seed,
        "The same seed writes the same text.",
        limits=(0, LARGEST_SEED),
        default_in_words="new",
    )
    temperature: float = choice(
        0.8,
        "0 is greedy; above 1 is wild.",
        title="temperature",
        limits=(0, 100),
        slider=(0, 2, 0.05),
    )
    top_k: int = choice(
        0,
        "Allow only the K likeliest characters.",
        title="top-k",
        limits=(0, 10**9),
        slider=(0, 40, 1),
    )
    top_p: float = choice(
        1.0,
        "Allow only the likeliest, up to this much chance.",
        title="top-p",
        limits=(0, 1),
        slider=(0, 1, 0.05),
    )
    bias: float = choice(
        0.5,
        "In bell mode, each peg's chance of right.",
        title="bias",
        limits=(0, 1),
        slider=(0, 1, 0.05),
    )
    words: str = ""  # a person's own text: the first balls are made to write it
    ban: str = choice("", "Never write these. A letter takes its capital and accents with it.")
    scales: tuple[tuple[str, float], ...] = ()  # factors for the odds of characters, or of words followed by a space
    heads_off: tuple[tuple[int, int], ...] = ()  # (layer, head), each counted from 0

    def __post_init__(self) -> None:
        check_choices(self)
        # JSON gives lists, which can't be hashed.
        object.__setattr__(self, "scales", tuple(dict(self.scales).items()))
        object.__setattr__(self, "heads_off", tuple((int(layer), int(head)) for layer, head in self.heads_off))
        for _, scale in self.scales:
            require_range(Field("scales"), scale, 0, LARGEST_SCALE)
        if len(self.prompt) > LONGEST_PROMPT:
            raise Mistake(Field("prompt"), f" may have {LONGEST_PROMPT:,} characters, not {len(self.prompt):,}.")
