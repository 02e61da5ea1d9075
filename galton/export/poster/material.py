"""What a style is drawn from: all that takes a model to find out, so that a change of looks needs none."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from galton.export import Report
from galton.export.poster.drop_arrays import DropArrays
from galton.export.poster.survey import Survey
from galton.writing.alternatives import Alternative, alternatives_at
from galton.writing.drop import Drop
from galton.writing.texts import first_characters
from galton.writing.word_bins import by_words
from galton.writing.writer import Writer


@dataclass(frozen=True, eq=False)
class Material:
    text: str
    seed: int
    drops: list[DropArrays] = field(default_factory=list)  # one for each mode that is shown
    alternatives: dict[int, list[Alternative]] = field(default_factory=dict)  # by their place in the text
    survey: Survey | None = None
    with_words: bool = False  # whether a style that can do without the words should set them


def gather_drops(writer: Writer, length: int, report: Report) -> Material:
    """Let `length` balls fall. A print is made of letters, so a text that is written by words is then spelt out."""
    if by_words(writer, writer.start()) and not writer.options.words:
        writer = writer.with_options(words=first_characters(writer, length))

    def reported() -> Iterator[Drop]:
        for number, drop in enumerate(islice(writer.drops(writer.start()), length)):
            report(number / length)
            yield drop

    drops = DropArrays.of(reported(), writer.bins, writer.options.mode)
    return Material(drops.text, writer.options.seed, [drops])


def with_alternatives(fallen: Material, writer: Writer, places: list[int], effort: int, report: Report) -> Material:
    """Add the other words that could have begun at each of `places`, reading about `effort` characters for each."""
    alternatives: dict[int, list[Alternative]] = {}
    for place, found in zip(places, alternatives_at(writer, fallen.text, places, effort), strict=True):
        report(len(alternatives) / len(places))
        alternatives[place] = found
    return Material(fallen.text, fallen.seed, fallen.drops, alternatives)
