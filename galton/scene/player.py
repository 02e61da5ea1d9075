"""Everything that a person can do to the text. The player keeps the scene supplied with drops."""

import time
from collections import Counter
from concurrent.futures import Executor, Future
from itertools import islice
from typing import Any

from galton.scene.history import History
from galton.scene.page import BREAK, LONGEST, TYPED, WRITTEN, Page
from galton.scene.scene import Scene
from galton.writing.drop import Drop, Place
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.takes import SENTENCE_END
from galton.writing.writer import Writer
from galton_model.errors import Mistake
from galton_model.model import Model
from galton_model.text.cleaning import tidy
from galton_model.text.copying import RUN

AHEAD_SECONDS = 0.4
MOST_AT_ONCE = 64  # drops
BATCH_SECONDS = 0.15
OWN_RATE = 600  # drops a second that are made between frames, at most
WAITING_SECONDS = 2.0  # after the last key, before the board carries on


class Player:
    def __init__(self, writer: Writer, inference: Executor | None = None) -> None:
        """The GPT runs on `inference` if there is one, so that no frame waits. The prompt is put on the page."""
        self.writer, self.inference, self.history = writer, inference, History()
        self.scene = Scene(writer.bins, Page(writer.start(), prompt=tidy(writer.options.prompt)), type(writer))
        self.paused = False  # by the user. The board also rests while they type, or have the caret inside the text
        self.training_text = ""  # if it is at hand, to tell what is copied
        self.seconds_to_resume = 0.0  # for which the board still leaves the page to the user
        self._held = False
        self._last_key: tuple[int, int] | None = None  # the caret after it, and 1 if it typed or 0 if it deleted
        self._passages = Counter([writer.options.mode])
        self._asked: Future[list[Drop]] | None = None
        self._stale = False
        if writer.endless:
            self.page.edit(slice(0, 0), self.page.prompt)
            self.page.begin(writer.start())

    @property
    def options(self) -> Options:
        return self.writer.options

    @property
    def page(self) -> Page:
        return self.scene.page

    @property
    def place(self) -> Place:
        """At the caret."""
        return self.page.place_at(self.page.written)

    @property
    def upcoming(self) -> Drop | None:
        """The drop that writes the page's next character, whether it is waiting or in the air."""
        return self.page.drops[self.page.written] if self.page.written < len(self.page.drops) else None

    @property
    def mode(self) -> str:
        """The mode at the caret, which may be an earlier passage's."""
        return self.place.mode

    @property
    def text(self) -> str:
        """What is on the page."""
        return self.page.text if self.writer.endless else self.writer.line(self.place)

    @property
    def busy(self) -> bool:
        """Whether anything will change without the user's doing."""
        late = not (self.upcoming or self.writer.over(self.page.place))
        return self.scene.moving or late or bool(self._asked or self.seconds_to_resume)

    @property
    def stopped(self) -> bool:
        """Whether it waits to be told to go on."""
        return self.paused or (self.writer.endless and not self.page.at_end)

    def advance(self, dt: float) -> None:
        self.seconds_to_resume = max(0.0, self.seconds_to_resume - dt)
        self.scene.paused, self._held = self.stopped or self.seconds_to_resume > 0 or self._held, False
        self.scene.scales = self.writer.scales
        self._prefetch(dt)
        before = self.page.caret
        self.scene.advance(dt)
        if self.training_text:
            for end in range(max(RUN, before + 1), self.page.caret + 1):
                if self.page.text[end - RUN : end] in self.training_text:
                    self.page.mark_copied(slice(end - RUN, end))

    # Stopping and going on

    def pause(self) -> None:
        """A single ball is called back, so that the board shows the caret's odds. A stream of them stands still."""
        self.hold(call_back=self.scene.pace.single)
        self.paused, self.scene.frozen = True, bool(self.scene.waves)

    def toggle_pause(self) -> None:
        (self.go_on if self.stopped else self.pause)()

    def hold(self, *, call_back: bool = False) -> None:
        """Launch no ball in the next frame. Whatever needs the board to wait calls this in every frame."""
        self._held = self.scene.paused = True
        if call_back:
            self.scene.seek(self.page.written)

    def _leave_to_user(self) -> None:
        """Call back the balls in the air, and carry on only after a while."""
        self.hold(call_back=True)
        self.seconds_to_resume, self._last_key = WAITING_SECONDS, None

    def go_on(self) -> None:
        """Write on, from the end of the text."""
        if self.writer.endless and not self.page.at_end:
            self.move_caret(len(self.page.text))
        self.paused, self.seconds_to_resume = False, 0.0
        self.scene.paused = self.scene.frozen = self._held = False

    def seek(self, index: int) -> None:
        """Pause before the drop at `index`, with the board as it was."""
        self.paused = self.scene.paused = True
        self.scene.seek(min(max(0, index), self.page.reached))

    def step(self) -> None:
        """Pause, and write one more character."""
        if not (self.paused and self.scene.moving):
            self.seek(self.page.written)
        self.scene.drop_one()

    # Writing on the page

    def move_caret(self, offset: int, *, select: bool = False) -> None:
        """The board shows the odds there: as they were if that drop is still kept, or else as they are now."""
        page, offset = self.page, min(max(0, offset), len(self.page.text))
        anchor = (page.caret if page.anchor is None else page.anchor) if select else None
        self._leave_to_user()
        if (index := page.index_at(offset)) is None:
            page.edit(slice(offset, offset), "")
            self._continue()
        else:
            self.scene.seek(index)
        page.select_from(anchor)

    def type(self, text: str, span: slice | None = None) -> None:
        """Put the user's words in the place of `span`, or of the selection. The last of them drops its ball."""
        page, text = self.page, tidy(text)
        if len(page.text) + len(text) > LONGEST and len(text) > 1:
            raise Mistake(f"A page holds {LONGEST:,} characters. To have the board learn a long text, drop its file.")
        one_key = page.anchor is None and len(text) <= 1
        if not (one_key and self._last_key == (page.caret, len(text))) or text.isspace():  # undo takes back a word
            self.remember()
        if text and not MODES[self.options.mode].recalls:  # the other modes would take no notice
            self.begin(mode="gpt")
        self._leave_to_user()
        page.edit(span or page.selection, text)
        self._last_key = (page.caret, len(text)) if one_key else None
        self._continue()
        if known := self.writer.card.alphabet.nearest(text[-1:]):
            self.scene.drop_typed(int(self.writer.bins.of[self.writer.card.alphabet.token_of[known]]))

    def accept(self, text: str) -> None:
        """Put at the caret what the board wrote elsewhere."""
        self.remember()
        self._leave_to_user()
        self.page.edit(slice(self.page.caret, self.page.caret), text, WRITTEN)
        self._continue()

    def load(self, text: str, authors: str) -> None:
        """Put a saved page in the place of this one, which undo brings back, and pause at its end."""
        self.remember()
        self._leave_to_user()
        if not MODES[self.options.mode].recalls:
            self._set_options(mode="gpt")
        self.page.load(text, authors)
        self._continue()
        self.paused = True

    def again(self) -> None:
        """Rewrite from the caret; or at the end of the text, the latest sentence as far back as the user's words."""
        if not self.writer.endless:
            self.begin()
        else:
            page, start = self.page, self.page.selection.start
            if page.at_end:
                start = max(page.authors.rfind(TYPED), page.authors.rfind(BREAK), start - 400) + 1
                ends = SENTENCE_END.finditer(page.text, start, max(start, len(page.text) - 12))
                start = max((end.end() for end in ends), default=start)
            self.remember()
            self._leave_to_user()
            page.edit(slice(start, len(page.text)), "")
            self._continue()
        self.go_on()

    def clear(self) -> None:
        self.remember()
        self.scene.seek(self.page.written)
        self.page.edit(slice(0, len(self.page.text)), "")
        self.begin()

    def begin(self, **changes: Any) -> None:
        """Start a new passage, with another mode or seed. After the user's own words, it follows on from them."""
        page = self.page
        if "seed" in changes:
            self.remember()
            self._passages.clear()
        self._set_options(**{"mode": self.mode} | changes)
        self.scene.focus = None
        self.scene.seek(page.written)
        if page.at_end and page.authors[-1:] not in ("", TYPED):
            page.edit(slice(len(page.text.rstrip("\n")), len(page.text)), "\n\n", BREAK)
        self._continue()

    def take_over(self, earlier: Player, *, afresh: bool, new_passage: bool) -> None:
        """Go on with the page of another board; or `afresh`, only let undo bring that page back."""
        self.history = earlier.history.without_drops()
        if afresh:
            self.history.record(earlier.page.without_drops(), earlier.options)
            return
        self.scene.page, self.paused = earlier.page.without_drops(), earlier.paused and not new_passage
        self._passages.clear()
        self.page.begin(self.writer.start())
        if new_passage:
            self.begin()
        else:
            self._continue()

    # The balls

    def tune(self, **changes: Any) -> None:
        """Move a slider. Balls in the air keep their odds; the waiting one is solved again with the same coins."""
        self._set_options(**changes)
        if self.scene.paused:
            self.scene.seek(self.page.written)
        if waiting := self.page.waiting:
            self._replace_waiting(self.writer.again(waiting, waiting.place.attempt))
        self._stale = True

    def switch_heads(self, heads_off: tuple[tuple[int, int], ...]) -> None:
        """The board writes on without those heads."""
        self._set_options(heads_off=heads_off)
        self.scene.seek(self.page.written)
        self._cut(self.page.written)

    def refresh(self, model: Model) -> None:
        """The weights have moved on, so the drops that nobody has seen yet are asked for again."""
        self.writer = type(self.writer)(model, self.options, self.writer.bins)
        self._cut(max(self.page.launched, self.page.reached))

    def drop_again(self) -> None:
        """Flip new coins for the character at the caret, or if no ball wrote that, for the latest that one did."""
        index = self.page.written - (self.page.written == self.page.reached)
        if index >= 0:
            if TYPED in self.page.authors[self.page.offsets[index] :]:
                raise Mistake("All that follows that ball would be rewritten, and some of it is your own words.")
            drop = self.page.drops[index]
            self._overwrite(index, self.writer.again(drop, drop.place.attempt + 1))

    def force(self, bin: int) -> None:
        """Write the likeliest character of `bin` at the caret, whatever its odds."""
        if drop := self.upcoming:
            token = max(self.writer.bins.groups[bin], key=drop.model_probs.item)
            if self.writer.endless:
                self.type(self.writer.bins.characters[token])
            else:
                self._overwrite(self.page.written, self.writer.forced(drop, token))

    # Undo

    def remember(self) -> None:
        self.history.record(self.page.copy(), self.options)

    def undo(self, *, redo: bool = False) -> None:
        if then := self.history.swap(self.page.copy(), self.options, redo=redo):
            self.scene.page, options = then
            self._set_options(mode=options.mode, seed=options.seed, prompt=options.prompt, words=options.words)
            self._leave_to_user()
            if self.page.drops:
                self._cut(self.page.reached)  # those that were waiting had the odds of that time
            else:
                self._continue()

    def _set_options(self, **changes: Any) -> None:
        self.writer = self.writer.with_options(**changes)

    def _continue(self) -> None:
        """Have the next drops follow from the text before the caret, with coins of their own."""
        self._cut(self.page.written)
        passage = self._passages[self.options.mode]
        self._passages[self.options.mode] += 1
        if not self.writer.endless:
            self.page.begin(self.writer.start(passage))
            return
        if self.options.prompt or self.options.words:  # they are part of the text by now
            self._set_options(prompt="", words="")
        self.page.begin(self.writer.continuing(self.page.passage, passage))

    def _overwrite(self, index: int, drop: Drop) -> None:
        """What came after the drop at `index` followed from it, and so goes too."""
        self.remember()
        self.seek(index)
        self.page.edit(slice(self.page.caret, len(self.page.text)), "")
        self._replace_waiting(drop)
        self.scene.drop_one()

    def _replace_waiting(self, drop: Drop) -> None:
        self._cut(self.page.launched)
        self._extend([drop])

    def _cut(self, index: int) -> None:
        self.page.cut(index)
        self._stale = True

    def _extend(self, drops: list[Drop]) -> None:
        self.page.extend(drops, self.writer.following(drops[-1]))

    def _prefetch(self, dt: float) -> None:
        if self._asked and self._asked.done():
            asked, self._asked = self._asked, None
            if not self._stale:
                self._extend(asked.result())
        pace = self.scene.pace
        ahead = 2 + round(pace.characters * (1 + (AHEAD_SECONDS + dt) / pace.interval))
        ahead = self.scene.owed + (1 if self.scene.paused else ahead)
        wanted = min(ahead - (len(self.page.drops) - self.page.launched), MOST_AT_ONCE)
        if wanted > 0 and not self.writer.over(place := self.page.place):
            if self.inference is None or place.mode != "gpt":
                self._extend(list(islice(self.writer.drops(place), min(wanted, 2 + round(OWN_RATE * dt)))))
            elif not self._asked:
                self._asked, self._stale = self.inference.submit(_next_drops, self.writer, place, wanted), False


def _next_drops(writer: Writer, place: Place, count: int) -> list[Drop]:
    """Fewer if the model is slow, so that the balls come evenly and a key is answered soon."""
    drops, deadline = [], time.perf_counter() + BATCH_SECONDS
    for drop in islice(writer.drops(place), count):
        drops.append(writer.annotated(drop))
        if time.perf_counter() > deadline:
            break
    return drops
