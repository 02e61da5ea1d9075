"""What a film shows, and when: a text that is known in advance, and a pace that fits it to the time."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from galton.scene.opening import CAPTIONS, GIBBERISH_SECONDS
from galton.scene.paces import PACES, Pace, pace_of
from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.scene.waves import ENTRY, EXIT
from galton.writing.drop import Drop
from galton.writing.options import Options
from galton.writing.takes import SENTENCE_END
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.model import Model
from galton_model.text.cleaning import tidy

# In characters a second:
DEFAULT_RATE, READING_RATE, FASTEST_RATE = 9, 17, 300
MOST_WAVES = 13  # a second. Past that, a wave carries several characters
AHEAD = 3000  # drops that are worked out in advance. Any more are made on the way, so that memory stays flat
RESTOCK = 60
BRISK_FLOW = replace(PACES["flow"], fall=1.0)  # so that at these rates the balls don't crowd the board
LEEWAY = 0.55  # by how much a new text may be shorter or longer than the usual rate makes it
FRESH_SECONDS = 0.6  # for which a new character has its bin's colour
STEP = 1 / 30  # seconds, of the time before the first frame


@dataclass(frozen=True)
class FilmScript:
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
        """Given words are all fitted in, at another pace if the one that is named is too slow for them."""
        options, named = writer.options, pace_of(pace) if pace else None
        rate = named.characters / named.interval if named else DEFAULT_RATE
        count = math.ceil(rate * seconds)
        if options.words and rate:
            count = min(len(options.words), math.ceil(FASTEST_RATE * seconds))
        noise = round(rate * min(GIBBERISH_SECONDS, 0.35 * seconds)) if opening else 0
        random = writer.with_options(mode="random", prompt="")
        drops = [*islice(random.drops(random.start()), noise)]
        free = not (options.words or named) and count <= AHEAD  # to end where a sentence does
        drops += islice(writer.drops(writer.start()), max(1, min(round((count - noise) * (1 + LEEWAY * free)), AHEAD)))
        if free:
            count = noise + _ending(writer.text_of(drops[noise:]), count - noise)
            del drops[count:]
        if named is None or (options.words and named.characters == 1 and count > rate * seconds):
            named = PACES["single"] if count * PACES["single"].interval <= seconds else BRISK_FLOW
        named = named if beads is None else replace(named, beads=beads)
        return cls(writer.model, options, named, seconds, drops, count, noise)

    @property
    def words(self) -> str:
        """What is written after the prompt, as far as that is known in advance."""
        if self.options.words:
            return self.options.words[: self.count or None]
        return "".join(drop.character for drop in self.drops[self.gibberish : self.count])


def _ending(text: str, about: int) -> int:
    """Where to cut a text: at the end of a sentence if one is near enough, or else of a word."""
    sentences = [len(text[: end.end()].rstrip()) for end in SENTENCE_END.finditer(text)]
    sentences = [end for end in sentences if not text[:end].endswith((":", ","))]
    for ends in (sentences, [at for at, character in enumerate(text) if character.isspace()]):
        if near := [end for end in ends if end > (1 - LEEWAY) * about]:
            return min(near, key=lambda end: abs(end - about))
    return len(text)


class Landed(NamedTuple):
    offset: int  # in the text
    bin: int
    time: float


class Playback:
    """A script as it plays. It starts with balls already in the air."""

    def __init__(self, script: FilmScript) -> None:
        self.script, self._writer = script, writer_for(script.model, script.options)
        self.scene = Scene(self._writer.bins, Page(script.drops[0].place), Writer)
        self.scene.page.extend(script.drops, self._writer.following(script.drops[-1]))
        noise = self._writer.text_of(script.drops[: script.gibberish])
        self._between = "\n\n" * bool(noise) + tidy(script.options.prompt)  # on the page, with no balls of its own
        self.text = noise + self._between + script.words  # with what is still to be written
        self.prompt = range(len(noise), len(noise + self._between))
        self.fresh: deque[Landed] = deque()
        self._stocked, self._landed = len(script.drops), 0
        self.time = 0.0 if script.pace.single else -min(0.8 * script.pace.fall, 1.0)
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
        return CAPTIONS[self._landed >= self.script.gibberish]

    def advance(self, dt: float) -> None:
        scene, page = self.scene, self.scene.page
        self._prefetch()
        left = self._left_to_launch
        scene.pace, scene.paused = self._pace(left) if left else self._last_pace(), bool(self.script.count and not left)
        scene.advance(dt)
        self.time += dt
        landed = self._stocked - (len(page.drops) - page.written)
        for number in range(self._landed, landed):
            self.fresh.append(Landed(self._offset_of(number), page.drops[number - self._stocked].bin, self.time))
        self._landed = landed
        while self.fresh and self.time - self.fresh[0].time > FRESH_SECONDS:
            self.fresh.popleft()

    @property
    def _left_to_launch(self) -> int:
        page = self.scene.page
        return max(0, self.script.count - self._stocked + len(page.drops) - page.launched)

    def _offset_of(self, number: int) -> int:
        return number + len(self._between) * (number >= self.script.gibberish)

    def _last_pace(self) -> Pace:
        return self.scene.pace if self.script.count else self.script.pace

    def _pace(self, left: int) -> Pace:
        """Worked out anew in each frame from what is left, so that no error builds up."""
        pace = self.script.pace
        flight = pace.interval if pace.single else pace.fall * (ENTRY + 1 + EXIT)
        interval = max(self.script.seconds - flight - self.time, STEP) / left
        if pace.single or pace.live:
            return replace(pace, interval=min(interval, 3 * pace.interval) if pace.single else pace.interval)
        characters = min(left, math.ceil(self.script.count / self.script.seconds / MOST_WAVES))
        return replace(pace, interval=min(interval * characters, pace.fall), characters=characters)

    def _prefetch(self) -> None:
        page = self.scene.page
        if self._stocked < self.script.count and len(page.drops) - page.launched < RESTOCK:
            drops = [*islice(self._writer.drops(page.place), min(RESTOCK, self.script.count - self._stocked))]
            page.extend(drops, self._writer.following(drops[-1]))
            self._stocked += len(drops)
            self.text += "" if self.script.options.words else self._writer.text_of(drops)
