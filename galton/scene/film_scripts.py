"""What a film shows, and when: a text that is known in advance, and a pace that fits it to the time."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import accumulate, islice
from typing import NamedTuple

from galton.scene.opening import CAPTIONS, GIBBERISH_SECONDS
from galton.scene.paces import PACES, Pace, pace_of
from galton.scene.page import SENTENCE_END, Page
from galton.scene.scene import Scene, slowness_of
from galton.scene.waves import ENTRY, EXIT
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.word_bins import balls, by_words
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.model import Model
from galton_model.text.cleaning import tidy

# In characters a second:
DEFAULT_RATE = 9
READING_RATE = 17
FASTEST_RATE = 300

MOST_WAVES = 13  # a second. Past that, a wave carries several characters
AHEAD = 3000  # drops that are worked out in advance. Any more are made on the way, so that memory stays flat
RESTOCK = 60  # drops that are then made at a time
MOST_GIBBERISH = 0.35  # of a film that has the opening
BRISK_FLOW = replace(PACES["flow"], fall=1.0)  # so that at these rates the balls don't crowd the board
LEEWAY = 0.55  # by how much a new text may be shorter or longer than the usual rate makes it
FRESH_SECONDS = 0.6  # for which a new character has its bin's colour
STEP = 1 / 30  # seconds, of the time before the first frame


@dataclass(frozen=True)
class FilmScript:
    """The drops that a film shows, and the pace at which they fall."""

    model: Model = field(repr=False)
    options: Options
    pace: Pace
    seconds: float  # by when the last ball has landed
    drops: list[Drop] = field(repr=False)  # the first of them
    count: int  # of all of them
    gibberish: int = 0  # so many of them come from random pegs, before the prompt

    @classmethod
    def write(
        cls, writer: Writer, seconds: float, pace: str | None = None, beads: int | None = None, *, opening: bool = False
    ) -> FilmScript:
        """Plan a film. Given words are all fitted in, at another pace if the named one is too slow for them."""
        options = writer.options
        named = pace_of(pace) if pace else None
        rate = named.characters / named.interval if named else DEFAULT_RATE
        count = math.ceil(rate * seconds)
        if options.words and rate:
            count = min(len(options.words), math.ceil(FASTEST_RATE * seconds))

        gibberish = round(rate * min(GIBBERISH_SECONDS, MOST_GIBBERISH * seconds)) if opening else 0
        random_writer = writer.with_options(mode="random", prompt="")
        drops = list(islice(random_writer.drops(random_writer.start()), gibberish))

        if by_words(writer, writer.start()) and rate and not options.words:
            drops += _words_for(writer, seconds - gibberish / rate)
            pace_of_words = pace_of("single", beads)
            return cls(writer.model, options, pace_of_words, seconds, drops, count=len(drops), gibberish=gibberish)

        length = count - gibberish
        if options.words or named or count > AHEAD:
            drops += _first_drops(writer, length)
        else:  # the length is free, so the text can end where a sentence does
            spare = _first_drops(writer, round(length * (1 + LEEWAY)))
            length = _ending(writer.text_of(spare), length)
            count = gibberish + length
            drops += spare[:length]

        too_slow = named and options.words and named.characters == 1 and count > rate * seconds
        chosen = named if named and not too_slow else _pace_for(count, seconds)
        if beads is not None:
            chosen = replace(chosen, beads=beads)
        return cls(writer.model, options, chosen, seconds, drops=drops, count=count, gibberish=gibberish)

    @property
    def words(self) -> str:
        """What is written after the prompt, as far as that is known in advance."""
        if self.options.words:
            return self.options.words[: self.count or None]
        return "".join(drop.character for drop in self.drops[self.gibberish : self.count])


def _first_drops(writer: Writer, count: int) -> list[Drop]:
    """The start of a writer's text: at least one drop, which sets the pegs, and at most `AHEAD`."""
    return list(islice(writer.drops(writer.start()), max(1, min(count, AHEAD))))


def _words_for(writer: Writer, seconds: float) -> list[Drop]:
    """As many whole words as fall in so long, a ball at a time."""
    drops: list[Drop] = []
    for drop in balls(writer, writer.start()):
        if seconds <= 0 and drops and not drop.place.spelling:
            break
        drops.append(drop)
        seconds -= PACES["single"].interval * slowness_of(drop)
    return drops


def _pace_for(count: int, seconds: float) -> Pace:
    """One ball at a time if there is time for that, and otherwise several."""
    single = PACES["single"]
    return single if count * single.interval <= seconds else BRISK_FLOW


def _ending(text: str, about: int) -> int:
    """Where to cut a text: at the end of a sentence if one is near enough, or else of a word."""
    pauses = [len(text[: found.end()].rstrip()) for found in SENTENCE_END.finditer(text)]
    sentence_ends = [end for end in pauses if not text[:end].endswith((":", ","))]
    word_ends = [offset for offset, character in enumerate(text) if character.isspace()]
    for ends in (sentence_ends, word_ends):
        if near := [end for end in ends if end > (1 - LEEWAY) * about]:
            return min(near, key=lambda end: abs(end - about))
    return len(text)


class Landed(NamedTuple):
    offset: int  # in the text
    bin: int
    bins: int  # of the board that it fell through
    time: float


class Playback:
    """A script as it plays. It starts with balls already in the air."""

    def __init__(self, script: FilmScript) -> None:
        self.script = script
        self._writer = writer_for(script.model, script.options)
        self.scene = Scene(self._writer.bins, Page(script.drops[0].place), Writer)
        self.scene.page.extend(script.drops, self._writer.following(script.drops[-1]))
        gibberish = self._writer.text_of(script.drops[: script.gibberish])
        self._between = tidy(script.options.prompt)  # on the page, with no balls of its own
        if gibberish:
            self._between = "\n\n" + self._between
        self.text = gibberish + self._between + script.words  # with what is still to be written
        self.prompt = range(len(gibberish), len(gibberish) + len(self._between))
        self.fresh: deque[Landed] = deque()
        self._stocked = len(script.drops)  # how many drops the page has been given in all
        self._landed = 0
        self._starts = list(accumulate((len(drop.character) for drop in script.drops), initial=0))
        head_start = min(0.8 * script.pace.fall, 1.0)
        self.time = 0.0 if script.pace.single else -head_start
        while self.time < 0:
            self.advance(STEP)

    @property
    def written(self) -> int:
        """How much of the text is on the page."""
        return self._offset_of(self._landed) if self.script.count else len(self.text)

    @property
    def caption(self) -> str:
        if not self.script.gibberish:
            return ""
        return CAPTIONS[0] if self._landed < self.script.gibberish else CAPTIONS[1]

    def advance(self, dt: float) -> None:
        self._restock()
        left = self._left_to_launch
        if not self.script.count:  # only beads
            self.scene.pace = self.script.pace
        elif left:
            self.scene.pace = self._fitted_pace(left)
        self.scene.paused = self.script.count > 0 and left == 0
        self.scene.advance(dt)
        self.time += dt
        self._note_landings()

    @property
    def _forgotten(self) -> int:
        """How many of the earliest drops the page has let go."""
        return self._stocked - len(self.scene.page.drops)

    @property
    def _left_to_launch(self) -> int:
        launched = self._forgotten + self.scene.page.launched
        return max(0, self.script.count - launched)

    def _offset_of(self, number: int) -> int:
        """Where in the text a drop writes."""
        known = min(number, len(self.script.drops))  # each later drop writes one character
        offset = self._starts[known] + number - known
        return offset if number < self.script.gibberish else offset + len(self._between)

    def _note_landings(self) -> None:
        page = self.scene.page
        landed = self._forgotten + page.written
        for number in range(self._landed, landed):
            drop = page.drops[number - self._forgotten]
            start = self._offset_of(number)
            for offset in range(start, start + len(drop.character)):
                self.fresh.append(Landed(offset, drop.bin, len(drop.odds), self.time))
        self._landed = landed
        while self.fresh and self.time - self.fresh[0].time > FRESH_SECONDS:
            self.fresh.popleft()

    def _fitted_pace(self, left: int) -> Pace:
        """The pace that lands the last ball on time. It is worked out in each frame, so that no error builds up."""
        pace = self.script.pace
        flight = pace.interval if pace.single else pace.fall * (ENTRY + 1 + EXIT)
        page = self.scene.page
        intervals: float = left
        if self.script.drops[-1].place_after:  # a word takes several
            intervals = sum(map(slowness_of, page.drops[page.launched :]))
            flight *= slowness_of(page.drops[-1])
        interval = max(self.script.seconds - flight - self.time, STEP) / intervals
        if pace.single:
            return replace(pace, interval=min(interval, 3 * pace.interval))
        if pace.live:
            return pace
        characters = min(left, math.ceil(self.script.count / self.script.seconds / MOST_WAVES))
        return replace(pace, interval=min(interval * characters, pace.fall), characters=characters)

    def _restock(self) -> None:
        """Write more drops if the page is running out."""
        page = self.scene.page
        unwritten = self.script.count - self._stocked
        if unwritten <= 0 or len(page.drops) - page.launched >= RESTOCK:
            return
        drops = list(islice(self._writer.drops(page.place), min(RESTOCK, unwritten)))
        page.extend(drops, self._writer.following(drops[-1]))
        self._stocked += len(drops)
        if not self.script.options.words:
            self.text += self._writer.text_of(drops)
