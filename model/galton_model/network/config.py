"""The shape of a transformer."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from galton_model.errors import Field, Mistake, require_choice, require_range

type Architecture = Literal["decoder", "encoder", "encoder-decoder"]

POSITIONS = ("rotary", "learned", "sinusoidal")
SIZE_LIMITS = frozendict(layers=(1, 24), heads=(1, 64), width=(8, 1024), context=(2, 1024), grams=(0, 2**17))


@dataclass(frozen=True)
class Config:
    """The sizes of a transformer, and which variant of each part it has."""

    layers: int  # blocks
    heads: int  # in each block's attention
    width: int  # of the residual stream
    context: int  # the most tokens that it sees at once
    grams: int  # rows in the table of hashed n-gram embeddings, or 0 for none
    positions: str = "rotary"
    plain: bool = False  # the textbook's layer norm, attention and feed-forward, without the tricks for speed
    tied: bool = False  # the output reuses the token embeddings
    architecture: Architecture = "decoder"

    def __post_init__(self) -> None:
        for name, limits in SIZE_LIMITS.items():
            if type(getattr(self, name)) is not int:
                raise TypeError(f"{name} is not a whole number")
            require_range(Field(name), getattr(self, name), *limits)
        if self.plain not in (False, True) or self.tied not in (False, True):
            raise TypeError("plain and tied are true or false")
        require_choice(Field("positions"), self.positions, POSITIONS)
        if self.width % (2 * self.heads):
            numbers = f" ({2 * self.heads}), not {self.width}."
            raise Mistake(Field("width"), " must be a multiple of twice ", Field("heads"), numbers)

    def require_heads(self, heads: Collection[tuple[int, int]]) -> None:
        """Refuse any (layer, head) that this shape doesn't have."""
        if not all(0 <= layer < self.layers and 0 <= head < self.heads for layer, head in heads):
            raise Mistake(f"This model has {self.layers} layers of {self.heads} heads, each counted from 0.")

    @property
    def head_width(self) -> int:
        """The length of a query, a key or a value."""
        return self.width // self.heads

    @property
    def causal(self) -> bool:
        """Whether a token is kept from seeing those after it."""
        return self.architecture != "encoder"

    @property
    def encoder(self) -> Config | None:
        """The config of the stack which reads the source, if there is one."""
        return replace(self, architecture="encoder") if self.architecture == "encoder-decoder" else None
