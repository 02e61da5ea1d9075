"""Everything that decides what gets written, apart from the model."""

import secrets
from dataclasses import dataclass, field

from galton.board.bins import KINDS
from galton.writing.modes import MODES
from galton_model.errors import Field, Mistake, require_choice, require_range
from galton_model.training.options import LARGEST_SEED

LONGEST_PROMPT = 10_000
LARGEST_SCALE = 10**6
_LIMITS = {"seed": (0, LARGEST_SEED), "temperature": (0, 100), "top_k": (0, 10**9), "top_p": (0, 1), "bias": (0, 1)}


def fresh_seed() -> int:
    """A seed short enough to read out to a class."""
    return secrets.randbelow(100_000)


@dataclass(frozen=True)
class Options:
    """One model and one set of options always write the same text."""

    mode: str = "gpt"
    bins: str = "folded"
    prompt: str = ""
    seed: int = field(default_factory=fresh_seed)
    temperature: float = 0.8  # below 1 favours the likely characters; 0 always takes the likeliest
    top_k: int = 0  # keep only this many characters; 0 keeps all
    top_p: float = 1.0  # keep only the likeliest characters that make up this much chance
    bias: float = 0.5  # the chance of going right at each peg of the bell
    words: str = ""  # a person's own text: the first balls are made to write it
    ban: str = ""  # characters that are never written
    scales: tuple[tuple[str, float], ...] = ()  # characters whose probability is multiplied, and by how much
    heads_off: tuple[tuple[int, int], ...] = ()  # (layer, head), each counted from 0

    def __post_init__(self) -> None:
        require_choice(Field("mode"), self.mode, MODES)
        require_choice(Field("bins"), self.bins, KINDS)
        for name, limits in _LIMITS.items():
            require_range(Field(name), getattr(self, name), *limits)
        for name in ("seed", "top_k"):
            if (number := getattr(self, name)) != int(number):
                raise Mistake(Field(name), f" must be a whole number, not {number}.")
            object.__setattr__(self, name, int(number))
        for name in ("prompt", "ban"):
            if not isinstance(text := getattr(self, name), str):
                raise Mistake(Field(name), f" must be a string, not {text!r:.40}.")
        object.__setattr__(self, "scales", tuple(dict(self.scales).items()))  # JSON gives lists, which can't be hashed
        object.__setattr__(self, "heads_off", tuple((int(layer), int(head)) for layer, head in self.heads_off))
        for _, scale in self.scales:
            require_range(Field("scales"), scale, 0, LARGEST_SCALE)
        if len(self.prompt) > LONGEST_PROMPT:
            raise Mistake(Field("prompt"), f" may have {LONGEST_PROMPT:,} characters, not {len(self.prompt):,}.")
