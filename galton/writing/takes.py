"""Several texts from one place: continuations to pick from, and the first words of lines, which tell a chat."""

import re
from collections import Counter
from itertools import islice

from galton.writing.drop import Drop, Place
from galton.writing.writer import Writer
from galton_model.text import punctuation

SENTENCE_END = re.compile(rf"{punctuation.SENTENCE_END}\s?|\n")
LINES, LONGEST_NAME = 48, 24  # that are sampled for speakers


def takes(writer: Writer, place: Place, count: int, round: int = 0) -> list[list[Drop]]:
    """Each runs to the end of a sentence, or of a list's item; or failing that, of a word."""
    shortest, longest = writer.take_lengths
    places = [place._replace(passage=-1 - round * count - number) for number in range(count)]  # coins of their own
    if writer.card.lines:  # items end at different times, after which their contexts can't share a pass
        written = [[*islice(writer.drops(place), longest)] for place in places]
    else:
        written = [[*drops] for drops in zip(*islice(writer.batched(places), longest), strict=True)]
    return [drops[: _length(writer.text_of(drops), 0 if writer.card.lines else shortest)] for drops in written]


def speakers(writer: Writer) -> tuple[str, ...]:
    """If the model begins most lines with `Name: `, those names, in alphabetical order."""
    writer = writer.with_options(mode="gpt", prompt="", words="", temperature=1, top_k=0, top_p=1, ban="", scales=())
    if writer.card.lines or not writer.endless:
        return ()
    places = [writer.start()._replace(seed=seed) for seed in range(LINES)]
    lines = map(writer.text_of, zip(*islice(writer.batched(places), LONGEST_NAME), strict=True))
    names = Counter(found[1] for line in lines if (found := re.match(r"([^:\n]+): ", line)))
    common = {name: count for name, count in names.most_common(7) if count > 1}
    return tuple(sorted(common)) if sum(common.values()) > LINES / 2 else ()


def _length(text: str, shortest: int) -> int:
    end = SENTENCE_END.search(text, shortest)
    return end.end() if end else text.rfind(" ") + 1 or len(text)
