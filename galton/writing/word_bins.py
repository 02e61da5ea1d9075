"""Bins of words: one ball chooses among the likeliest next words, and a last bin stands for all the others.

It is the letter board's distribution, grouped otherwise. A word's bin has the chance of the letters that spell it.
A ball that lands among the rest is followed by letter balls, whose odds leave out exactly what the other bins had.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from galton.board.bins import REST, WORDS
from galton.board.pegs import Floats, lattice, solve, walk_each
from galton.writing.drop import Drop, Place, Spelling, coins
from galton.writing.modes import MODES
from galton.writing.next_words import LONGEST, Ending, Prefix, Search, given_no_letter, is_wide, word_characters
from galton.writing.writer import Writer, pick

LISTED = 11  # words that have a bin of their own
BINS = LISTED + 1
SOUGHT = 14  # endings, since several may spell one word
ROUNDING = 1e-9  # a smaller share of a chance is what is left of a subtraction


def balls(writer: Writer, place: Place) -> Iterator[Drop]:
    """The drops that follow from a place: of words if the writer's bins are words, and otherwise of characters."""
    if not by_words(writer, place):
        yield from writer.drops(place)
        return
    for _, drop in zip(writer.words[place.position :], writer.drops(place), strict=False):  # a person's own come first
        yield drop
        place = writer.following(drop)
    while True:
        drop = _letter_ball(writer, place) if place.spelling else _word_ball(writer, place)
        yield drop
        place = writer.following(drop)


def by_words(writer: Writer, place: Place) -> bool:
    """Whether a ball there chooses a word. In a mode that ignores the text, there are no likely words."""
    return writer.options.bins == WORDS and writer.has_words and bool(MODES[place.mode].recalls)


def again(writer: Writer, drop: Drop, attempt: int) -> Drop:
    """Drop a word's ball again, with the writer's scales for words. The model isn't asked, so it takes no time."""
    assert isinstance(drop.words, _Choice)
    return _fall(_Choice.of(drop.words.words, writer), drop.place._replace(attempt=attempt))


def addition_of(drop: Drop, bin: int) -> str:
    """What a word's ball would most likely have written, had it landed in a bin."""
    assert isinstance(drop.words, _Choice)
    return max(drop.words.listed[bin].ways, key=lambda way: way.chance).addition


def scale_key(word: str) -> str:
    """What a word is called in `Options.scales`. The space tells "a" from the letter."""
    return f"{word} "


def word_scales(writer: Writer) -> dict[str, float]:
    """The factors by which the user has changed the odds of words."""
    return {key[:-1]: scale for key, scale in writer.options.scales if len(key) > 1}


@dataclass(frozen=True)
class _Way:
    """One way to write a word, and to go on from it."""

    chance: float
    addition: str
    place: Place


@dataclass(frozen=True, eq=False)
class _Word:
    text: str
    endings: list[Ending]
    ways: list[_Way]

    @property
    def chance(self) -> float:
        return sum(way.chance for way in self.ways)


@dataclass(frozen=True, eq=False)
class _Choice:
    """The words that were found at a place, and which of them have a bin."""

    words: list[_Word]
    listed: list[_Word]
    scale_of: dict[str, float]

    @classmethod
    def of(cls, words: list[_Word], writer: Writer) -> _Choice:
        asked = word_scales(writer)
        scale_of = {word.text: asked.get(word.text, 1.0) for word in words}
        # A word that was made rarer or banned keeps its bin, so that it can be put back.
        ranked = sorted(words, key=lambda word: -word.chance * max(1, scale_of[word.text]))
        return cls(words, sorted(ranked[:LISTED], key=lambda word: (word.text.casefold(), word.text)), scale_of)

    @property
    def labels(self) -> tuple[str, ...]:
        """If fewer words are possible, some bins have none."""
        return (*(word.text for word in self.listed), *[""] * (LISTED - len(self.listed)), REST)

    @property
    def scales(self) -> tuple[float, ...]:
        return (*(self.scale_of[word.text] for word in self.listed), *[1.0] * (BINS - len(self.listed)))

    def odds(self, *, scaled: bool) -> Floats:
        weights = np.zeros(BINS)
        weights[: len(self.listed)] = [word.chance for word in self.listed]
        weights[-1] = _left_over(1 - weights.sum())
        if scaled:
            weights *= self.scales
            weights[-1] = _left_over(1 + sum(word.chance * (self.in_rest(word) - 1) for word in self.words))
        if not weights.any():  # every possible word is banned, and something must be written
            return self.odds(scaled=False)
        odds: Floats = weights / weights.sum()
        return odds

    def in_rest(self, word: _Word) -> float:
        """What a word's chance is multiplied by, in the last bin."""
        return 0.0 if word in self.listed else self.scale_of[word.text]


def _left_over(share: float) -> float:
    return share if share > ROUNDING else 0.0


def _word_ball(writer: Writer, place: Place) -> Drop:
    search = Search(writer, SOUGHT, writer.word_beam, as_written=True, wanted=word_scales(writer))
    search.run(place)
    words: dict[str, _Word] = {}
    for ending in search.found:
        if ending.token is None:
            onward = [(1.0, ending.prefix.place._replace(word_ended=True))]
        else:
            onward = writer.ways_on(ending.prefix.place, ending.token)
        word = words.setdefault(ending.word, _Word(ending.word, [], []))
        word.endings.append(ending)
        word.ways.extend(_Way(ending.chance * share, search.addition_of(ending), after) for share, after in onward)
    return _fall(_Choice.of(list(words.values()), writer), place)


def _fall(choice: _Choice, place: Place) -> Drop:
    """Set the pegs to the words' odds, and let a ball fall through them."""
    odds = choice.odds(scaled=True)
    flips = coins([place], BINS)  # one coin to pick the way of writing the word, then one for each row of pegs
    (path,) = walk_each(solve(odds[None]).right, flips[:, 1:])
    bin = path[-1] - lattice(BINS).pegs
    if bin == LISTED:
        addition = ""
        after = place._replace(spelling=_spelling_of_rest(choice))
    else:
        ways = choice.listed[bin].ways
        way = ways[pick(range(len(ways)), np.array([way.chance for way in ways]), flips.item(0, 0))]
        addition = way.addition
        after = way.place
    after = after._replace(position=place.position + 1, attempt=0)
    return Drop(place, choice.odds(scaled=False), odds, odds, path, bin, addition, words=choice, place_after=after)


def _spelling_of_rest(choice: _Choice) -> Spelling:
    """Work out, for each beginning of a word that was found, how much of its chance is in the last bin."""
    changes: dict[Prefix, float] = defaultdict(float)  # to the chance of all that begins so
    endings: dict[Prefix, dict[int | None, float]] = defaultdict(dict)
    for word in choice.words:
        for ending in word.endings:
            endings[ending.prefix][ending.token] = choice.in_rest(word)
            prefix: Prefix | None = ending.prefix
            while prefix:
                changes[prefix] += ending.chance * (choice.in_rest(word) - 1)
                prefix = prefix.parent

    def spelling_from(prefix: Prefix) -> Spelling:
        factors = {token: factor for token, factor in endings[prefix].items() if token is not None}
        onward = {}
        for child in (each for each in changes if each.parent is prefix):
            change = changes[child] / child.chance
            factors[child.token] = factors.get(child.token, 1.0) + child.share * change
            onward[child.token, child.place.context] = _left_over(1 + change), spelling_from(child)
        factors = {token: _left_over(factor) for token, factor in factors.items()}
        return Spelling(prefix.addition, factors, endings[prefix].get(None, 1.0), onward)

    return next((spelling_from(prefix) for prefix in changes if prefix.parent is None), Spelling())


def _letter_ball(writer: Writer, place: Place) -> Drop:
    """Write one character of a word that had no bin. The character that ends the word is written too."""
    spelling = place.spelling
    assert spelling
    (drop,) = next(writer.batched([place]))
    drop = writer.with_odds(drop, _letter_odds(writer, drop, spelling))
    written = spelling.written + drop.character
    after = writer.following(drop)
    onward = None
    if any(token == drop.token for token, _ in spelling.onward):
        after, onward = _draw_way(writer, drop, spelling)
    if onward is None and _goes_on(writer, written, drop.token):
        onward = Spelling(written)
    return replace(drop, place_after=after._replace(spelling=onward))


def _letter_odds(writer: Writer, drop: Drop, spelling: Spelling) -> Floats:
    characters = writer.bins.characters
    _, in_word = word_characters(characters)
    probs = given_no_letter(drop.sampling_probs, characters) if drop.place.word_ended else drop.sampling_probs
    weights = probs * np.where(in_word, 1, spelling.ending)
    for token, factor in spelling.factors.items():
        weights[token] *= factor
    odds: Floats = weights / weights.sum() if weights.any() else probs  # as when a slider has moved since
    return odds


def _draw_way(writer: Writer, drop: Drop, spelling: Spelling) -> tuple[Place, Spelling | None]:
    """Draw which of a token model's ways a character came by, with less weight on those that led to listed words."""
    ways = writer.ways_on(drop.place, drop.token)
    followed = [spelling.onward.get((drop.token, place.context), (1.0, None)) for _, place in ways]
    weights = np.array([share * factor for (share, _), (factor, _) in zip(ways, followed, strict=True)])
    coin = coins([drop.place], len(writer.bins) + 1).item(0, -1)  # the first that the fall didn't use
    drawn = pick(range(len(ways)), weights, coin)
    return ways[drawn][1], followed[drawn][1]


def _goes_on(writer: Writer, written: str, token: int) -> bool:
    _, in_word = word_characters(writer.bins.characters)
    return written == " " or (bool(in_word[token]) and not is_wide(written[-1]) and len(written) < LONGEST)
