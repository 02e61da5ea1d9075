"""Scripts that run from right to left, and letters that join."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby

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

    A run in the other direction is turned round, with the spaces and marks inside it. Digits always read from the left.
    """
    sides = [_side(character) for character in line]
    if not leftwards and "R" not in sides:
        return tuple(enumerate(line))
    own, runs = (
        "R" if leftwards else "L",
        [(side, [*run]) for side, run in groupby(range(len(line)), sides.__getitem__)],
    )
    for number, (side, run) in enumerate(runs):
        around = {runs[other][0] if 0 <= other < len(runs) else own for other in (number - 1, number + 1)}
        if not side:
            sides[run[0] : run[-1] + 1] = [around.pop() if len(around) == 1 else own] * len(run)
    forms, shown = _joined(line), []
    for side, places in groupby(range(len(line)), sides.__getitem__):
        if side == "R":
            shown.append([(place, forms[place].translate(_MIRRORED)) for place in reversed([*places])])
        else:
            shown.append([(place, forms[place]) for place in places])
    return tuple(glyph for run in (reversed(shown) if leftwards else shown) for glyph in run)


def as_shown(text: str) -> str:
    return text if text.isascii() else "".join(form for _, form in arranged(text, runs_leftwards(text)))


def _side(character: str) -> str:
    return {"R": "R", "AL": "R", "L": "L", "EN": "L", "AN": "L"}.get(unicodedata.bidirectional(character), "")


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
    shapes = {}
    for point in (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)):
        match unicodedata.decomposition(chr(point)).split():
            case [position, letter] if point not in (0xFBE8, 0xFBE9):  # these are only Uighur's
                shapes[position.strip("<>"), chr(int(letter, 16))] = chr(point)
    return shapes
