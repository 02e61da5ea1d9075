"""Scripts that run from right to left, and letters that join."""

import re
import unicodedata
from functools import cache, lru_cache, partial
from itertools import groupby

_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ".", "ES": "."}  # of Unicode's classes
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_FORMS = {(False, False): "isolated", (False, True): "initial", (True, True): "medial", (True, False): "final"}


@lru_cache(maxsize=512)
def direction(text: str) -> int:
    """Below zero if more of its letters run from right to left than from left to right."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    return kinds.count("L") - kinds.count("R") - kinds.count("AL")


def runs_leftwards(text: str) -> bool:
    """A sentence goes the way of its first letter, whatever it quotes."""
    return direction(next(filter(str.isalpha, text), "")) < 0


@lru_cache(maxsize=512)
def arranged(line: str, leftwards: bool = False) -> tuple[tuple[int, str], ...]:
    """From left to right, each character's place in the line, and the form to draw.

    This is the core of Unicode's rule for both directions: from the highest level down, each run is turned round.
    """
    levels = _levels(line, "R" if leftwards else "L")
    if not any(levels):
        return tuple(enumerate(line))
    order = list(range(len(line)))
    for level in (2, 1):
        runs = groupby(order, [height >= level for height in levels].__getitem__)
        order = [place for turned, run in runs for place in [*run][:: -1 if turned else 1]]
    forms = _joined(line)
    return tuple((place, forms[place].translate(_MIRRORED) if levels[place] == 1 else forms[place]) for place in order)


def as_shown(text: str) -> str:
    return text if text.isascii() else "".join(form for _, form in arranged(text, runs_leftwards(text)))


def _levels(line: str, own: str) -> list[int]:
    """1 where it runs leftwards, 2 for what runs rightwards inside that, and otherwise 0."""
    kinds = own + "".join(_KINDS.get(unicodedata.bidirectional(character), " ") for character in line) + own
    kinds = re.sub(r"(?<=9)\.(?=9)", "9", kinds).replace(".", " ")  # 3.5 is one number
    kinds = re.sub("L[^R]*", lambda run: run[0].replace("9", "L"), kinds)  # a number goes with the word before it
    for side, neighbours in (("L", "L"), ("R", "[R9]")):  # and a space or a mark with its neighbours, if they agree
        kinds = re.sub(f"(?<={neighbours}) +(?={neighbours})", partial(_filled, side), kinds)
    levels = {"L": 2 if own == "R" else 0, "R": 1, "9": 2}
    return [levels[kind] for kind in kinds[1:-1].replace(" ", own)]


def _filled(side: str, gap: re.Match[str]) -> str:
    return side * len(gap[0])


def _joined(line: str) -> list[str]:
    """An Arabic letter has up to four forms, by whether it joins the one before it and the one after."""
    forms, shapes = list(line), _shapes()
    letters = [place for place, character in enumerate(line) if not unicodedata.combining(character)]
    before = False
    for place, following in zip(letters, [*(line[place] for place in letters[1:]), ""], strict=False):
        after = ("initial", line[place]) in shapes and ("final", following) in shapes
        forms[place], before = shapes.get((_FORMS[before, after], line[place]), line[place]), after
    return forms


@cache
def _shapes() -> dict[tuple[str, str], str]:
    """Unicode's presentation forms, each of which says what letter it is, and in what position."""
    shapes = {(position, "\u0640"): "\u0640" for position in _FORMS.values()}  # the stroke that only joins
    for point in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)):
        match unicodedata.decomposition(chr(point)).split():
            case [position, letter] if point not in (0xFBE8, 0xFBE9):  # these are only Uighur's
                shapes[position.strip("<>"), chr(int(letter, 16))] = chr(point)
    return shapes
