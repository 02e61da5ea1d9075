"""What `galton render` was asked for, as its posters, films and views all take it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from galton.cli import output
from galton.draw.theme import Theme
from galton.export.poster.artwork import is_public
from galton.export.poster.design import CHOICES
from galton.writing.options import Options
from galton_model.errors import Mistake
from galton_model.model import Model


@dataclass(frozen=True)
class Rendering:
    out: Path
    options: Options
    model: Model
    theme: Theme
    given: dict[str, Any]  # the flags that were typed, by the names of their parameters

    @property
    def design_choices(self) -> dict[str, Any]:
        """Those of the typed flags that are choices of a `Design`."""
        return {name: value for name, value in self.given.items() if name in CHOICES}

    def warn_of_words(self, kind: str) -> None:
        """Say that the result shows the words, if they are the user's own."""
        if not is_public(self.model, self.options):
            output.notice(f"Anyone who sees a {kind} can read its words.")


def refuse(given: dict[str, Any], names: Iterable[str], why: str) -> None:
    """Raise a Mistake about the first of these flags that was typed."""
    for name in names:
        if name in given:
            raise Mistake(f"{output.flag(name)} {why}.")
