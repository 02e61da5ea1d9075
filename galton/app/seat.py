"""What passes from the window to the GPT's process."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from galton.writing.drop import Place
from galton.writing.options import Options
from galton_model.card import Card, read_card


@dataclass(frozen=True, eq=False)
class Seat:
    """The model on the board, in a form that needs no torch."""

    name: str
    card: Card
    weights: Path | dict[str, NDArray[np.float16]]  # its file; or, while it is in training, the numbers themselves

    @classmethod
    def of(cls, path: Path) -> "Seat":
        return cls(path.stem, read_card(path), path)

    @property
    def path(self) -> Path | None:
        return self.weights if isinstance(self.weights, Path) else None


class Request(NamedTuple):
    options: Options
    place: Place
    wanted: int
