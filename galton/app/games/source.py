"""Where the real lines come from: the text that is at hand, a file that is asked for, or Shakespeare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from galton import model_store
from galton.app.session import ActiveModel
from galton.jobs.child import Context
from galton.writing.real_lines import was_learned
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.hashes import TextHashes
from galton_model.text.reading import ReadOptions, read_files

SPEECHES = model_store.ASSETS / "speeches.txt"
LONGEST_TEXT = 2_000_000  # characters of a file that are played with
MOST_PARTS = 6  # speakers or columns of a file, that are tried one by one


@dataclass(frozen=True)
class Source:
    """A model, and the text that it learned."""

    model: Model
    text: str = field(repr=False)
    author: str  # as in "a line from Shakespeare"

    @classmethod
    def shakespeare(cls) -> Source:
        _credit, _, speeches = SPEECHES.read_text(encoding="utf-8").partition("\n\n")
        return cls(model_store.load_bundled("shakespeare"), speeches, "Shakespeare")

    @classmethod
    def own(cls, model: Model, text: str) -> Source:
        return cls(model, text, "your text")

    @classmethod
    def at_hand(cls, active: ActiveModel) -> Source | None:
        """What to play with while a model is on the board. For one of the user's, the text may have to be asked for."""
        if active.card.task.name != "next":
            return cls.shakespeare()
        if active.text:
            return cls.own(active.model, active.text)
        if active.path is None or active.path in model_store.bundled().values():
            return cls.shakespeare()
        return None


def read_learned(paths: Sequence[Path], name: str, hashes: TextHashes | None, context: Context) -> str:
    """Read the text that a model learned, as a job. A file too old to have hashes is taken at the user's word."""
    for text in _readings(paths):
        if hashes is None or was_learned(text, hashes):
            return text[:LONGEST_TEXT]
    raise Mistake(f"{paths[0].name} isn't the text that {name} learned. Choose another file.")


def _readings(paths: Sequence[Path]) -> Iterator[str]:
    """The ways in which files may have been learned: whole, or one speaker or column of them."""
    whole = read_files(paths)
    yield whole.text
    for speaker in whole.speakers[:MOST_PARTS]:
        yield read_files(paths, ReadOptions(speaker=speaker)).text
    for column in whole.columns[:MOST_PARTS]:
        yield read_files(paths, ReadOptions(column=column)).text
