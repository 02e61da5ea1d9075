"""Running the board: the player keeps the scene supplied with drops, and stops, rewinds and retunes it.

`TextPlayer` is the player for a text that grows, and `LinePlayer` for a line that is worked on. `player_for` picks one.
"""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from enum import Enum, auto
from functools import partial
from itertools import islice
from typing import Unpack

from galton.keywords import WritingKeywords
from galton.scene.history import History
from galton.scene.page import BREAK, TYPED, Page
from galton.scene.scene import Scene
from galton.writing import word_bins
from galton.writing.drop import Drop, Place
from galton.writing.modes import MODES
from galton.writing.options import LARGEST_SCALE, Options
from galton.writing.writer import Writer
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import tidy
from galton_model.text.copying import RUN

AHEAD_SECONDS = 0.4  # for which drops are worked out in advance
SPARE_DROPS = 2  # that are worked out beyond those
MOST_AT_ONCE = 64  # drops
BATCH_SECONDS = 0.15
OWN_RATE = 600  # drops a second that are made between frames, at most
WAITING_SECONDS = 2.0  # after the last key, before the board carries on


class RunState(Enum):
    """Whether the board runs, and if not, what will start it again."""

    RUNNING = auto()
    HELD = auto()  # no ball is launched in the next frame
    WAITING = auto()  # none is launched until the user has left the keys alone for a while
    PAUSED = auto()  # none is launched until the user says so
    FROZEN = auto()  # paused, and the balls in the air stand still too


class Player(ABC):
    """What a person can do to the board, whatever kind of text it is writing."""

    def __init__(self, writer: Writer, inference: Executor | None = None) -> None:
        """The GPT runs on `inference` if there is one, so that no frame waits."""
        self.writer = writer
        self.inference = inference
        self.history = History()
        page = Page(writer.start(), prompt=tidy(writer.options.prompt))
        self.scene = Scene(writer.bins, page, type(writer))
        self.state = RunState.RUNNING
        self.training_text = ""  # if it is at hand, to tell what is copied
        self._seconds_to_resume = 0.0  # what is left of the wait after the user's last edit
        self._passages = Counter([writer.options.mode])  # how many have been begun in each mode
        self._requested: Future[list[Drop]] | None = None
        self._request_is_stale = False

    @property
    def options(self) -> Options:
        return self.writer.options

    @property
    def page(self) -> Page:
        return self.scene.page

    @property
    def place(self) -> Place:
        """The place at the caret."""
        return self.page.place_at(self.page.written)

    @property
    def upcoming(self) -> Drop | None:
        """The drop that writes the page's next character, whether it is waiting or in the air."""
        page = self.page
        return page.drops[page.written] if page.written < len(page.drops) else None

    @property
    def mode(self) -> str:
        """The mode at the caret, which may be an earlier passage's."""
        return self.place.mode

    @property
    def busy(self) -> bool:
        """Whether anything will change without the user's doing."""
        needs_a_drop = self.upcoming is None and not self.writer.over(self.page.place)
        return self.scene.moving or needs_a_drop or self._requested is not None or self.just_edited

    def advance(self, dt: float) -> None:
        self._begin_frame(dt)
        self.scene.scales = self.writer.scales
        self._prefetch(dt)
        caret_before = self.page.caret
        self.scene.advance(dt)
        if self.training_text:
            self._mark_copied_runs(since=caret_before)

    # What differs between a text and a line

    @property
    @abstractmethod
    def text(self) -> str:
        """What is on the page."""

    @property
    @abstractmethod
    def sentence(self) -> str:
        """The piece of the text that the user would keep."""

    @property
    @abstractmethod
    def typed_passage(self) -> str:
        """The passage before the caret if the user typed some of it, or else nothing."""

    @property
    @abstractmethod
    def caret_is_inside(self) -> bool:
        """Whether the user has gone back into the text, which stops the board."""

    @abstractmethod
    def text_after(self, prompt: str) -> str:
        """The text, without a prompt that it only carries on from."""

    @abstractmethod
    def type(self, text: str, span: slice | None = None) -> None:
        """Take words from the user, in the place of `span` or of the selection."""

    @abstractmethod
    def again(self) -> None:
        """Write the latest piece again, with other luck."""

    @abstractmethod
    def _force(self, drop: Drop, token: int) -> None:
        """Write `token` in the place of what the upcoming drop would."""

    @abstractmethod
    def _first_place(self, passage: int) -> Place:
        """The place from which a passage goes on at the caret."""

    # Stopping and going on

    @property
    def paused(self) -> bool:
        """Whether the user has paused the board."""
        return self.state in (RunState.PAUSED, RunState.FROZEN)

    @property
    def stopped(self) -> bool:
        """Whether it waits to be told to go on."""
        return self.paused or self.caret_is_inside

    @property
    def just_edited(self) -> bool:
        """Whether the user has edited the page, or moved its caret, in the last moments."""
        return self._seconds_to_resume > 0

    def pause(self) -> None:
        """Stop the board. A single ball is called back, so that the caret's odds show. A stream stands still."""
        self.hold(call_back=self.scene.pace.single)
        self._enter(RunState.FROZEN if self.scene.waves else RunState.PAUSED)

    def go_on(self) -> None:
        self._seconds_to_resume = 0.0
        self._enter(RunState.RUNNING)

    def toggle_pause(self) -> None:
        if self.stopped:
            self.go_on()
        else:
            self.pause()

    def hold(self, *, call_back: bool = False) -> None:
        """Launch no ball in the next frame. Whatever needs the board to wait calls this in every frame."""
        if self.state is RunState.RUNNING:
            self._enter(RunState.HELD)
        if call_back:
            self._call_back()

    def seek(self, index: int) -> None:
        """Pause before the drop at `index`, with the board as it was."""
        self._enter(RunState.PAUSED)
        self.scene.seek(min(max(0, index), self.page.reached))

    def step(self) -> None:
        """Pause, and write one more character."""
        if not (self.paused and self.scene.moving):
            self.seek(self.page.written)
        self.scene.drop_one()

    def _enter(self, state: RunState) -> None:
        """Change the state. This is the only place that tells the scene whether to run."""
        self.state = state
        self.scene.paused = state is not RunState.RUNNING or self.caret_is_inside
        self.scene.frozen = state is RunState.FROZEN

    def _begin_frame(self, dt: float) -> None:
        """Settle whether the scene runs in this frame, and let a wait or a hold run out."""
        self._seconds_to_resume = max(0.0, self._seconds_to_resume - dt)
        wait_is_over = self.state is RunState.WAITING and not self.just_edited
        self._enter(RunState.HELD if wait_is_over else self.state)
        if self.state is RunState.HELD:
            # Not through `_enter`: the scene rests for this frame, and runs from the next unless it is held again.
            self.state = RunState.RUNNING

    def _call_back(self) -> None:
        """Call back the balls in the air."""
        if self.state is RunState.FROZEN:
            self._enter(RunState.PAUSED)
        self.scene.seek(self.page.written)

    def _leave_to_user(self) -> None:
        """Call back the balls in the air, and carry on only after a while."""
        self._seconds_to_resume = WAITING_SECONDS
        if not self.paused:
            self._enter(RunState.WAITING)
        self._call_back()

    # Passages

    def begin(self, **changes: Unpack[WritingKeywords]) -> None:
        """Start a new passage, with another mode or seed. After the user's own words, it follows on from them."""
        if "seed" in changes:
            self.remember()
            self._passages.clear()
        changes.setdefault("mode", self.mode)
        self._set_options(**changes)
        self.scene.focus = None
        self._call_back()
        page = self.page
        if page.at_end and page.text and not page.authors.endswith(TYPED):
            closing_newlines = slice(len(page.text.rstrip("\n")), len(page.text))
            page.edit(closing_newlines, "\n\n", BREAK)
        self._continue()

    def clear(self) -> None:
        self.remember()
        self._call_back()
        self.page.edit(slice(0, len(self.page.text)), "")
        self.begin()

    @property
    def _heeds_the_text(self) -> bool:
        """Whether the mode's odds depend on what came before."""
        return bool(MODES[self.options.mode].recalls)

    def _continue(self) -> None:
        """Have the next drops follow from the text before the caret, with coins of their own."""
        self._cut(self.page.written)
        passage = self._passages[self.options.mode]
        self._passages[self.options.mode] += 1
        self.page.begin(self._first_place(passage))

    # The balls

    def replay(self, drops: Sequence[Drop]) -> None:
        """Play drops on the board one after another, and leave the page as it is. They must have this board's bins.

        They fall even while the page is held or paused. A new replay, even an empty one, ends the last.
        """
        self._call_back()
        self.scene.replay(drops)

    @property
    def replayed(self) -> int:
        """How many drops of the latest replay have landed."""
        return self.scene.replayed

    def tune(self, **changes: Unpack[WritingKeywords]) -> None:
        """Move a slider. Balls in the air keep their odds; the waiting one is solved again with the same coins."""
        self._set_options(**changes)
        if self.scene.paused:
            self._call_back()
        waiting = self.page.waiting
        if waiting and waiting.place_after:  # the words have to be searched for anew
            self._cut(self.page.launched)
        elif waiting:
            self._replace_waiting(self.writer.again(waiting, waiting.place.attempt))
        self._request_is_stale = True

    def scale_of(self, bin: int) -> float:
        """The factor by which the user has changed a bin's odds."""
        if self.scene.shows_words:
            return word_bins.word_scales(self.writer).get(self.scene.labels[bin], 1.0)
        scales = self.writer.scales
        first_token = self.writer.bins.groups[bin][0]
        return 1.0 if scales is None else float(scales[first_token])

    def scale_bin(self, bin: int, scale: float) -> None:
        """Multiply the odds of a bin's characters or word from now on. 0 bans them, and 1 leaves them to the model."""
        bins = self.writer.bins
        scales = dict(self.options.scales)
        if self.scene.shows_words:
            if word := self.word_in(bin):
                scales[word_bins.scale_key(word)] = min(scale, LARGEST_SCALE)
                self._set_options(scales=tuple(item for item in scales.items() if item[1] != 1))
                self._solve_word_again()
            return
        if self.writer.scales is not None:
            scales.update(zip(bins.characters, self.writer.scales.tolist(), strict=True))
        for token in bins.groups[bin]:
            scales[bins.characters[token]] = min(scale, LARGEST_SCALE)
        changed = tuple((character, factor) for character, factor in scales.items() if factor != 1)
        self.tune(ban="", scales=changed)

    def word_in(self, bin: int) -> str:
        """The word that a bin of the board on show stands for, if it stands for one."""
        return self.scene.labels[bin] if self.scene.shows_words and bin < word_bins.LISTED else ""

    def _solve_word_again(self) -> None:
        """Give the next ball the present scales for words, with the same coins and no new search."""
        self._call_back()
        waiting = self.page.waiting
        if waiting and waiting.words:
            self._replace_waiting(word_bins.again(self.writer, waiting, waiting.place.attempt))

    def switch_heads(self, heads_off: tuple[tuple[int, int], ...]) -> None:
        """Write on without those heads."""
        self._set_options(heads_off=heads_off)
        self._call_back()
        self._cut(self.page.written)

    def toggle_head(self, head: tuple[int, int]) -> None:
        heads_off = set(self.options.heads_off) ^ {head}
        self.switch_heads(tuple(sorted(heads_off)))

    def refresh(self, model: Model) -> None:
        """Take up later weights. The drops that nobody has seen yet are asked for again."""
        self.writer = type(self.writer)(model, self.options, self.writer.bins)
        self._cut(max(self.page.launched, self.page.reached))

    def drop_again(self) -> None:
        """Flip new coins for the character at the caret, or if no ball wrote that, for the latest that one did."""
        page = self.page
        index = min(page.written, page.reached - 1)
        if index < 0:
            return
        if TYPED in page.authors[page.offsets[index] :]:
            raise Mistake("All that follows that ball would be rewritten, and some of it is your own words.")
        drop = page.drops[index]
        if drop.place.spelling:  # a word is dropped again as a whole
            index = next((earlier for earlier in range(index, -1, -1) if page.drops[earlier].words), index)
            drop = page.drops[index]
        again = partial(word_bins.again, self.writer) if drop.words else self.writer.again
        self._overwrite(index, again(drop, drop.place.attempt + 1))

    def force(self, bin: int) -> None:
        """Write the likeliest character of `bin` at the caret, or its word, whatever its odds."""
        drop = self.upcoming
        if drop and drop.words:
            if self.word_in(bin):
                self.type(word_bins.addition_of(drop, bin))
        elif drop and not self.scene.shows_words:
            token = max(self.writer.bins.groups[bin], key=drop.model_probs.item)
            self._force(drop, token)

    def _overwrite(self, index: int, drop: Drop) -> None:
        """Let `drop` fall in the place of that at `index`. What came after followed from it, and so goes too."""
        self.remember()
        self.seek(index)
        self.page.edit(slice(self.page.caret, len(self.page.text)), "")
        self._replace_waiting(drop)
        self.scene.drop_one()

    # Undo

    def remember(self) -> None:
        """Note the page as it is, for undo to bring back."""
        self.history.record(self.page.copy(), self.options)

    def undo(self, *, redo: bool = False) -> None:
        restored = self.history.swap(self.page.copy(), self.options, redo=redo)
        if restored is None:
            return
        self.scene.page, options = restored
        self._set_options(mode=options.mode, seed=options.seed, prompt=options.prompt, words=options.words)
        self._leave_to_user()
        if self.page.drops:
            self._cut(self.page.reached)  # those that were waiting had the odds of that time
        else:
            self._continue()

    # The supply of drops

    def _set_options(self, **changes: Unpack[WritingKeywords]) -> None:
        self.writer = self.writer.with_options(**changes)

    def _replace_waiting(self, drop: Drop) -> None:
        self._cut(self.page.launched)
        self._extend([drop])

    def _cut(self, index: int) -> None:
        self.page.cut(index)
        self._request_is_stale = True

    def _extend(self, drops: list[Drop]) -> None:
        self.page.extend(drops, self.writer.following(drops[-1]))

    def _prefetch(self, dt: float) -> None:
        """Take in the drops that are ready, and ask for more if too few are waiting."""
        if self._requested and self._requested.done():
            finished = self._requested
            self._requested = None
            if not self._request_is_stale:
                self._extend(finished.result())
        count = self._drops_wanted(dt)
        place = self.page.place
        if count <= 0 or self.writer.over(place):
            return
        if self.inference is None or not (place.mode == "gpt" or word_bins.by_words(self.writer, place)):
            affordable = SPARE_DROPS + round(OWN_RATE * dt)
            self._extend(list(islice(word_bins.balls(self.writer, place), min(count, affordable))))
        elif self._requested is None:
            self._requested = self.inference.submit(_next_drops, self.writer, place, count)
            self._request_is_stale = False

    def _drops_wanted(self, dt: float) -> int:
        scene = self.scene
        if scene.paused:
            ahead = 1
        else:
            waves = 1 + (AHEAD_SECONDS + dt) / scene.pace.interval
            ahead = SPARE_DROPS + round(scene.pace.characters * waves)
        waiting = len(self.page.drops) - self.page.launched
        return min(scene.owed + ahead - waiting, MOST_AT_ONCE)

    def _mark_copied_runs(self, since: int) -> None:
        """Mark each run that the training text has, if it ends between an offset and the caret."""
        page = self.page
        for end in range(max(RUN, since + 1), page.caret + 1):
            run = slice(end - RUN, end)
            if page.text[run] in self.training_text:
                page.mark_copied(run)


def _next_drops(writer: Writer, place: Place, count: int) -> list[Drop]:
    """Work out `count` drops, or fewer if the model is slow, so that balls come evenly and a key is answered soon."""
    deadline = time.perf_counter() + BATCH_SECONDS
    drops = []
    for drop in islice(word_bins.balls(writer, place), count):
        drops.append(writer.annotated(drop))
        if time.perf_counter() > deadline:
            break
    return drops
