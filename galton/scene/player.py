"""Everything that a person can do to the text. The player keeps the scene supplied with drops."""

from collections import Counter, deque
from concurrent.futures import Executor, Future
from itertools import islice
from typing import Any

from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.writing.drop import Drop, Place
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton_model.model import Model

AHEAD_SECONDS = 0.4
MOST_AT_ONCE = 64  # drops
OWN_RATE = 600  # drops a second that are made between frames, at most
UNDO_DEPTH = 20


class Player:
    def __init__(self, writer: Writer, inference: Executor | None = None, older: str = "") -> None:
        """The GPT runs on `inference` if there is one, so that no frame waits. `older` is already on the page."""
        self.writer, self.inference = writer, inference
        self.scene = Scene(writer.bins, Page(writer.start(), older=older), type(writer))
        self.branches: deque[tuple[Page, Options]] = deque(maxlen=UNDO_DEPTH)  # what undo brings back
        self._passages = Counter([writer.options.mode])
        self._asked: Future[list[Drop]] | None = None
        self._stale = False

    @property
    def options(self) -> Options:
        return self.writer.options

    @property
    def page(self) -> Page:
        return self.scene.page

    @property
    def place(self) -> Place:
        """At the cursor."""
        return self.page.place_at(self.page.written)

    @property
    def upcoming(self) -> Drop | None:
        """The drop that writes the page's next character, whether it is waiting or in the air."""
        return self.page.drops[self.page.written] if self.page.written < len(self.page.drops) else None

    @property
    def mode(self) -> str:
        """The mode at the cursor, which after a rewind may be an earlier passage's."""
        return self.place.mode

    @property
    def text(self) -> str:
        """What is on the page."""
        return self.page.text if self.writer.endless else self.writer.line(self.place)

    @property
    def predicting(self) -> bool:
        return self._asked is not None

    def advance(self, dt: float) -> None:
        self._restock(dt)
        self.scene.advance(dt)

    def begin(self, **changes: Any) -> None:
        """Start a new passage at the cursor, with another mode, prompt or seed."""
        writer = self.writer.with_options(mode=self.mode, words="").with_options(**changes)
        self.scene.focus = None
        if "seed" in changes:
            self._passages.clear()
        self.scene.seek(self.page.written)
        self._cut(self.page.written)
        self.writer = writer
        self.page.begin(writer.start(self._passages[self.options.mode]))
        self._passages[self.options.mode] += 1

    def tune(self, **changes: Any) -> None:
        """Move a slider. Balls in the air keep their odds; the waiting one is solved again with the same coins."""
        self.writer = self.writer.with_options(**changes)
        if self.scene.paused:
            self.scene.seek(self.page.written)
        if waiting := self.page.waiting:
            self._fork(self.writer.again(waiting, waiting.place.attempt))
        self._stale = True

    def refresh(self, model: Model) -> None:
        """The weights have moved on, so the drops that nobody has seen yet are asked for again."""
        self.writer = type(self.writer)(model, self.options, self.writer.bins)
        self._cut(max(self.page.launched, self.page.reached))

    def seek(self, index: int) -> None:
        """Pause before the character at `index`, with the board as it was."""
        self.scene.pause()
        self.scene.seek(min(max(0, index), self.page.reached))

    def step(self) -> None:
        """Pause, and write one more character."""
        if not (self.scene.paused and self.scene.moving):
            self.seek(self.page.written)
        self.scene.drop_one()

    def drop_again(self) -> None:
        """Flip new coins for the character at the cursor, or if none has been written there, for the one before."""
        index = self.page.written - (self.page.written == self.page.reached)
        if index >= 0:
            drop = self.page.drops[index]
            self._overwrite(index, self.writer.again(drop, drop.place.attempt + 1))

    def force(self, bin: int) -> None:
        """Write the likeliest character of `bin` at the cursor, whatever its odds."""
        if drop := self.upcoming:
            token = max(self.writer.bins.groups[bin], key=drop.model_probs.item)
            self._overwrite(self.page.written, self.writer.forced(drop, token))

    def clear(self) -> None:
        mode = self.mode
        self.scene.seek(0)
        self.begin(mode=mode)
        self.page.forget_older()

    def undo(self) -> None:
        """Bring back the text as it was before the last fork."""
        if self.branches:
            self.scene.page, then = self.branches.pop()
            self.writer = self.writer.with_options(seed=then.seed, prompt=then.prompt, words=then.words)
            self._stale = True
            self.seek(self.page.reached)

    def _overwrite(self, index: int, drop: Drop) -> None:
        self.scene.seek(index)
        self._fork(drop, remember=True)
        self.scene.drop_one()

    def _fork(self, drop: Drop, *, remember: bool = False) -> None:
        """Put `drop` in the place of the waiting one and all that came after it."""
        self._cut(self.page.launched, remember=remember)
        self._extend([drop])

    def _cut(self, index: int, *, remember: bool = False) -> None:
        if remember or index < self.page.reached:
            self.branches.append((self.page.copy(), self.options))
        self.page.cut(index)
        self._stale = True

    def _extend(self, drops: list[Drop]) -> None:
        self.page.extend(drops, self.writer.following(drops[-1]))

    def _restock(self, dt: float) -> None:
        pace = self.scene.pace
        ahead = 2 + self.scene.owed + round(pace.characters * (1 + (AHEAD_SECONDS + dt) / pace.interval))
        wanted = min(ahead - (len(self.page.drops) - self.page.launched), MOST_AT_ONCE)
        if wanted > 0 and not self.writer.over(place := self.page.place):
            if self.inference is None or place.mode != "gpt":
                self._extend(list(islice(self.writer.drops(place), min(wanted, 2 + round(OWN_RATE * dt)))))
            elif not self._asked:
                self._asked, self._stale = self.inference.submit(_next_drops, self.writer, place, wanted), False
        if self._asked and self._asked.done():
            asked, self._asked = self._asked, None
            if not self._stale:
                self._extend(asked.result())


def _next_drops(writer: Writer, place: Place, count: int) -> list[Drop]:
    return [writer.annotated(drop) for drop in islice(writer.drops(place), count)]
