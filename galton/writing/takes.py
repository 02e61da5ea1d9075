"""Several texts from one place: continuations to pick from, and the first words of lines, which tell a chat."""

import re
from collections import Counter
from itertools import islice

from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer
from galton_model.text import punctuation

SENTENCE_END = re.compile(rf"{punctuation.SENTENCE_END}\s?|\n")
SAMPLED_LINES = 48  # whose beginnings show whether the model writes a chat
LONGEST_NAME = 24
MOST_SPEAKERS = 7


def takes(writer: Writer, place: Place, count: int, round: int = 0) -> list[list[Drop]]:
    """Write `count` continuations. Each runs to the end of a sentence or a list's item, or failing that of a word."""
    shortest, longest = writer.take_lengths
    # Negative passages have coins of their own.
    places = [place._replace(passage=-1 - round * count - number) for number in range(count)]
    if writer.card.lines:  # items end at different times, after which their contexts can't share a pass
        shortest = 0
        written = [list(islice(writer.drops(place), longest)) for place in places]
    else:
        written = _side_by_side(writer, places, longest)
    return [drops[: _length(writer.text_of(drops), shortest)] for drops in written]


def speakers(writer: Writer) -> tuple[str, ...]:
    """The names with which the model begins its lines, in alphabetical order, if most begin with `Name: `."""
    writer = writer.with_options(mode="gpt", prompt="", words="", temperature=1, top_k=0, top_p=1, ban="", scales=())
    if writer.card.lines or not writer.endless:
        return ()
    places = [writer.start()._replace(seed=seed) for seed in range(SAMPLED_LINES)]
    names: Counter[str] = Counter()
    for drops in _side_by_side(writer, places, LONGEST_NAME):
        if found := re.match(r"([^:\n]+): ", writer.text_of(drops)):
            names[found[1]] += 1
    common = {name: count for name, count in names.most_common(MOST_SPEAKERS) if count > 1}
    return tuple(sorted(common)) if sum(common.values()) > SAMPLED_LINES / 2 else ()


def _side_by_side(writer: Writer, places: list[Place], length: int) -> list[list[Drop]]:
    """The drops that follow each place, written in one batch."""
    steps = islice(writer.batched(places), length)
    return [list(drops) for drops in zip(*steps, strict=True)]


def _length(text: str, shortest: int) -> int:
    if end := SENTENCE_END.search(text, shortest):
        return end.end()
    return text.rfind(" ") + 1 or len(text)
