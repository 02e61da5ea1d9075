"""What an unattended board does: passage after passage, a print now and then, and a visitor's words in between."""

from dataclasses import replace
from enum import Enum, auto
from functools import partial

import pygame

from galton.app.state import AppState
from galton.export.jobs import PrintPreview, preview_print
from galton.export.poster.design import Design
from galton.export.requests import PrintRequest
from galton.jobs.queue import Job, JobQueue
from galton.scene.page import SENTENCE_END
from galton.writing.options import fresh_seed
from galton_model.errors import Mistake
from galton_model.model import require_task
lazy from galton.export.vector.raster import WHOLE

SHORTEST_PASSAGE = 200  # characters. It ends with the next sentence
LONGEST_PASSAGE = 340
LONGEST_VISIT = 2000  # characters, so that a key that is stuck can't fill the page
PASSAGES_TO_A_PRINT = 3
STYLES = ("meadow", "threads", "tree", "exposure", "tapestry")  # by turns
# In seconds:
LONGEST_WRITING = 600.0  # a pace that only pours never ends its passage
READING = 4.0  # a finished passage stands
LONGEST_PRINTING = 45.0  # and at most so long, while its print is made
PRINT_SHOWN = 20.0
VISITOR_GONE = 45.0  # after the last key
FADE = 0.6


class Act(Enum):
    WRITING = auto()
    READING = auto()
    PRINT = auto()
    VISIT = auto()


class Programme:
    """Each passage and each visit has a new page, so that nothing of the last is left, not even to undo."""

    def __init__(self, state: AppState) -> None:
        require_task(state.active.model, "next")
        self._state = state
        self._options = state.player.options
        self._opens = state.opening is not None
        if self._opens:
            self._options = replace(self._options, mode="gpt")
        self._queue = JobQueue()  # its process ends with each print, and gives back all its memory
        self._job: Job[PrintPreview] | None = None
        self._seconds = 0.0  # since the act began, or since the visitor's last key
        self._leaving: float | None = None  # seconds since the act began to fade out
        self._fades_in = False
        self.act = Act.WRITING
        self.picture: pygame.Surface | None = None
        self.passages = 0  # that have been finished
        self.prints = 0  # that have been asked for

    @property
    def printing(self) -> bool:
        return self._job is not None and not self._job.done

    @property
    def veil(self) -> float:
        """How far the picture has faded into the background, from 0 to 1."""
        if self._leaving is not None:
            return min(1.0, self._leaving / FADE)
        return max(0.0, 1 - self._seconds / FADE) if self._fades_in else 0.0

    def advance(self, dt: float, pixels: tuple[int, int]) -> None:
        """Let time pass. A print is made for a screen of so many pixels."""
        self._seconds += dt
        if self.act is not Act.PRINT:
            self._state.advance(dt)
        if self._leaving is not None:
            self._leaving += dt
            if self._leaving >= FADE:
                self._show_next()
        elif self.act is Act.WRITING:
            if self._passage_is_over():
                self._end_passage(pixels)
        elif self._act_is_over():
            self._leaving = 0.0

    def type(self, text: str) -> None:
        """Take a visitor's words, which the board then carries on from."""
        if self.act is not Act.VISIT or len(self._state.player.text) > LONGEST_VISIT:
            self._state.start_afresh(replace(self._options, mode="gpt", prompt="", words="", seed=fresh_seed()))
        self._begin(Act.VISIT)
        self._state.type(text)

    def erase(self) -> None:
        """Take back the last character of a visitor's page."""
        if self.act is Act.VISIT:
            self._begin(Act.VISIT)
            length = len(self._state.player.text)
            self._state.type("", slice(max(0, length - 1), length))

    def end_visit(self) -> None:
        """Forget at once whatever a visitor has typed."""
        if self.act is Act.VISIT:
            self._begin_passage()
            self._fades_in = False

    def close(self) -> None:
        self._queue.abort()

    def _begin(self, act: Act, *, fades_in: bool = False) -> None:
        if self._job:
            self._job.cancelled = True
        self._job = None
        self._seconds = 0.0
        self._leaving = None
        self._fades_in = fades_in
        self.act = act
        self.picture = None

    def _begin_passage(self) -> None:
        """Begin a page. After a print the opening is played again, for those who have come since."""
        opening = self._opens and self.act is Act.PRINT
        self._options = replace(self._options, seed=self._options.seed + 1)
        self._state.start_afresh(self._options, opening=opening)
        self._begin(Act.WRITING, fades_in=True)

    def _passage_is_over(self) -> bool:
        player = self._state.player
        ran_out = player.upcoming is None and player.writer.over(player.page.place)
        if ran_out or self._seconds > LONGEST_WRITING:
            return True
        length = len(player.page.passage) - len(self._options.prompt)
        ends_a_sentence = SENTENCE_END.search(player.text[-2:]) is not None
        return length >= (SHORTEST_PASSAGE if ends_a_sentence else LONGEST_PASSAGE)

    def _end_passage(self, pixels: tuple[int, int]) -> None:
        self._state.player.seek(self._state.player.page.written)
        self._begin(Act.READING)
        self.passages += 1
        if self.passages % PASSAGES_TO_A_PRINT == 0:
            self._ask_for_print(pixels)

    def _ask_for_print(self, pixels: tuple[int, int]) -> None:
        state = self._state
        width, height = pixels
        design = Design(style=STYLES[self.prints % len(STYLES)], size=f"{width}x{height}")
        options = replace(self._options, prompt="", words=state.player.page.passage.strip())
        request = PrintRequest(state.active.model, options, design, with_words=True)
        self._queue.abort()  # one that never came must not hold this one up
        self._job = self._queue.submit("The print", partial(preview_print, request, pixels, WHOLE))
        self.prints += 1

    def _act_is_over(self) -> bool:
        if self.act is Act.READING:
            return self._seconds > (LONGEST_PRINTING if self.printing else READING)
        return self._seconds > (PRINT_SHOWN if self.act is Act.PRINT else VISITOR_GONE)

    def _show_next(self) -> None:
        """Show the print if there is one, and otherwise a new passage. Nobody is there to be told why one failed."""
        made = self._job.outcome() if self._job and self._job.done else None
        if made is None or isinstance(made, Mistake):
            self._begin_passage()
        else:
            self._begin(Act.PRINT, fades_in=True)
            self.picture = made.pixels.surface()
