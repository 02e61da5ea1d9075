"""Real or made up?: its keys, its layout, and asking for the text."""

from functools import partial
from pathlib import Path
from typing import override

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app import status_line
from galton.app.games import cards
from galton.app.games.source import Source, read_learned
from galton.app.games.table import Table
from galton.app.navigation import Navigation, Screen
from galton.app.panels.chooser import Chooser, Choosers, FileRequest
from galton.app.state import AppState
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.renderer import SceneRenderer
from galton.draw.theme import mix
from galton.jobs.queue import Job, JobQueue
from galton.ui.controls import Action, Control
from galton.ui.keyboard import name_of
from galton.ui.widgets import Widgets
from galton.writing.quiz import Question, Quiz
from galton.writing.real_lines import RealLine
from galton.writing.teams import ALONE, TEAMS, result
from galton_model.card import SUFFIX

TITLE = "Real or made up?"
WINDOW_KEYS = ("escape", "f1", "f11", "ctrl+/", "ctrl+q", "ctrl+u", "ctrl+d", "ctrl+l", "ctrl+shift+t")
CALLS = frozendict({"left": True, "r": True, "right": False, "m": False})  # whether each key says "real"
ONWARD = ("space", "return", "page down")  # the last is a presenter's remote
BACK = ("backspace", "page up")
KEYS_HINT = "← or R: real      → or M: made up      Space or PgDn: reveal, and go on"
TEAMS_HINT = "      Backspace: take a call back      F11: full screen"
MARGIN = 24.0
CARD_SHARE = 0.56  # of the width. The board has the rest
SCORES, BUTTONS = 78.0, 62.0  # their heights
STAMP_ROOM = 112.0
SETTLED_SECONDS = 1.0  # after a step, by when nothing but the board moves


class QuizScreen(Screen):
    """The window has one, so that a game and its text outlast a closing."""

    def __init__(self, widgets: Widgets, state: AppState, navigation: Navigation, choosers: Choosers) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._choosers = choosers
        self.table: Table | None = None  # there is none while the text is being asked for
        self._active = state.active  # that the table was laid for
        self._renderer: SceneRenderer | None = None
        self._jobs = JobQueue()
        self._reading: Job[str] | None = None

    @property
    @override
    def busy(self) -> bool:
        table = self.table
        if table is None:
            return self._reading is not None
        return table.is_waiting or table.scene.moving or table.seconds < SETTLED_SECONDS

    def open(self) -> None:
        active = self._state.active
        if self.table is None or active is not self._active:
            self._active = active
            self._play(Source.at_hand(active))
        self._navigation.show_screen(self)
        self._state.messages.clear()

    @override
    def close(self) -> None:
        if self.table:
            self.table.deck.pause()
        self._jobs.abort()
        self._reading = None

    @override
    def handle(self, event: Event) -> bool:
        name = name_of(event) if event.type == pygame.KEYDOWN else ""
        table = self.table
        if table is None or self._navigation.popup:
            pass
        elif name in CALLS:
            table.call(real=CALLS[name])
        elif name in ONWARD:
            table.go_on()
        elif name in BACK:
            table.quiz.take_back()
        return name not in WINDOW_KEYS

    @override
    def receive_files(self, paths: list[Path]) -> bool:
        """Take the text, while it is being asked for."""
        if self.table or paths[0].suffix == SUFFIX or model_store.is_token_model(paths[0]):
            return False
        self._read(paths)
        return True

    @override
    def receive_text(self, text: str) -> bool:
        return False

    @override
    def advance(self, dt: float) -> None:
        state = self._state
        state.messages.advance(dt)
        state.sessions.update()
        if state.active.id != self._active.id:
            self.close()
            self.open()
        if (reading := self._reading) and reading.done:
            self._reading = None
            self._play(Source.own(self._active.model, reading.future.result()))
        if self.table:
            self.table.scene.calm = state.settings["calm"]
            self.table.advance(dt)

    def _play(self, source: Source | None) -> None:
        teams = len(self.table.quiz.players) if self.table else 1
        self.close()
        self.table = Table(self._state.sessions.background, source, teams) if source else None
        self._widgets.controls.focus = ""

    def _choose_file(self) -> None:
        chosen: list[Path] = []

        def come_back() -> None:
            self.open()
            if chosen:
                self._read(chosen)

        self._navigation.show(Chooser(self._choosers, FileRequest("Choose its text", chosen.append), come_back))

    def _read(self, paths: list[Path]) -> None:
        active = self._active
        self._state.messages.clear()
        self._reading = self._jobs.submit("Reading", partial(read_learned, paths, active.name, active.card.hashes))

    # Drawing

    @override
    def draw(self, dt: float) -> None:
        canvas = self._widgets.canvas
        self._widgets.controls.begin_frame()
        canvas.surface.fill(canvas.theme.background)
        area = FRect(MARGIN, 18, canvas.area.width - 2 * MARGIN, canvas.area.height - 18 - status_line.HEIGHT)
        foot = status_line.row_under(area)
        self._draw_bar(take(area, 32, 18))
        if self.table:
            self._draw_table(area, self.table)
        else:
            self._draw_request(area)
        if message := self._state.messages.current:
            status_line.draw_text(canvas, foot, message.text, trouble=message.trouble)
        elif self.table:
            hint = KEYS_HINT + (TEAMS_HINT if len(self.table.quiz.players) > 1 else "")
            canvas.text(hint, *foot.center, canvas.theme.muted, SMALL, at=CENTRE)

    def _draw_bar(self, row: FRect) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        widgets.button(take_left(row, 84, 20), "‹  Board", self._navigation.close_panel, name="close")
        canvas.text(TITLE, row.left, row.centery, canvas.theme.ink, 22)
        if self.table:
            teams = FRect(row.right - 360, row.top, 360, row.height)
            widgets.choice(teams, TEAMS, len(self.table.quiz.players), self.table.start)

    def _draw_request(self, area: FRect) -> None:
        canvas = self._widgets.canvas
        card = FRect(0, 0, 720, 300).move_to(center=area.center)
        canvas.box(card, canvas.theme.panel, cards.RADIUS)
        box = card.inflate(-72, -64)
        question = canvas.shorten(f"Which text did {self._active.name} learn?", box.width, 32, "serif")
        canvas.text(question, box.left, take(box, 44, 12).centery, canvas.theme.ink, 32, "serif")
        about = "The real lines come from that text, and a model's file doesn't hold it. Choose it, or drop it here."
        canvas.paragraph("Reading…" if self._reading else about, *box.topleft, box.width, canvas.theme.muted, 18)
        left, right = split(FRect(box.left, box.bottom - BUTTONS, box.width, BUTTONS), 2, 12)
        self._draw_button(left, "Choose the file…", self._choose_file, main=True)
        self._draw_button(right, "Play with Shakespeare", lambda: self._play(Source.shakespeare()))

    def _draw_table(self, area: FRect, table: Table) -> None:
        canvas = self._widgets.canvas
        quiz = table.quiz
        side = take(area, area.height - SCORES - 16, 16)
        cards.draw_scores(canvas, area, quiz)
        column = take_left(side, CARD_SHARE * side.width, 16)
        card = take(column, column.height - BUTTONS - 12, 12)
        question = quiz.open
        if quiz.over:
            self._draw_answers(side, quiz)
        elif question and question.revealed and isinstance(question.line, RealLine):
            canvas.box(side, canvas.theme.panel, cards.RADIUS)
            cards.draw_context(canvas, side.inflate(-56, -56), question.line)
        else:
            self._draw_board(side, table)
        self._draw_buttons(column, table)
        canvas.box(card, canvas.theme.panel, cards.RADIUS)
        if question:
            self._draw_question(card.inflate(-64, -40), table, question)
        elif quiz.over:
            self._draw_notice(card, *_ending(quiz))
        else:
            written = table.deck.written
            self._draw_notice(card, "Making some up…", f"{written:,} lines written, to choose among" if written else "")

    def _draw_question(self, box: FRect, table: Table, question: Question) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        quiz = table.quiz
        head = take(box, 30, 8)
        width = canvas.text(f"{len(quiz.questions)} of {quiz.length}", *head.midright, theme.muted, 17, at=RIGHT)
        heading = canvas.shorten(_heading(table, question), head.width - width - 16, 20)
        canvas.text(heading, *head.midleft, theme.ink if question.revealed else theme.muted, 20)
        dimmed = table.falling if question.revealed else range(0)
        cards.draw_line(canvas, take(box, box.height - STAMP_ROOM, 0), question.line.text, dimmed=dimmed)
        if question.revealed:
            seconds = cards.STAMP_SECONDS if table.scene.calm else table.seconds
            cards.draw_stamp(canvas, *box.center, seconds, real=question.is_real)

    def _draw_notice(self, card: FRect, title: str, about: str) -> None:
        canvas = self._widgets.canvas
        box = FRect(0, 0, card.width - 80, 250).move_to(center=card.center)
        cards.draw_line(canvas, take(box, 180, 16), title)
        for number, line in enumerate(canvas.wrap(about, box.width, 20)):
            canvas.text(line, box.centerx, box.top + 30 * number, canvas.theme.muted, 20, at=CENTRE)

    def _draw_answers(self, side: FRect, quiz: Quiz) -> None:
        """List the game's lines, each with what it was."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        canvas.box(side, theme.panel, cards.RADIUS)
        box = side.inflate(-48, -36)
        height = box.height / max(quiz.length, 8)
        for question in quiz.questions:
            row = take(box, height, 0)
            colour = cards.colour_of(theme, real=question.is_real)
            canvas.text(cards.NAMES[question.is_real], *take_left(row, 68).midleft, colour, 15)
            lines = canvas.wrap(question.line.text, row.width, 15)
            lines[1:] = [canvas.shorten(" ".join(lines[1:]), row.width, 15)] if lines[1:] else []
            for number, line in enumerate(lines):
                canvas.text(line, row.left, row.centery + 19 * (number - (len(lines) - 1) / 2), theme.ink, 15)

    def _draw_board(self, area: FRect, table: Table) -> None:
        canvas = self._widgets.canvas
        if not (self._renderer and self._renderer.suits(canvas, area, table.scene, with_page=False)):
            self._renderer = SceneRenderer(canvas, area, table.scene, with_page=False)
        self._renderer.paint(canvas, table.scene, corner=False, percentages=False)

    def _draw_buttons(self, row: FRect, table: Table) -> None:
        quiz = table.quiz
        if quiz.turn:
            left, right = split(row, 2, 12)
            self._draw_button(left, "←  Real", partial(table.call, real=True))
            self._draw_button(right, "Made up  →", partial(table.call, real=False))
        elif quiz.over:
            self._draw_button(row, "Play again", table.go_on, main=True)
        elif quiz.open and not quiz.open.revealed:
            self._draw_button(row, "Reveal", table.go_on, main=True)
        elif quiz.open:
            is_last = len(quiz.questions) == quiz.length
            self._draw_button(row, "The result" if is_last else "Next line", table.go_on, main=True)

    def _draw_button(self, box: FRect, title: str, press: Action, *, main: bool = False) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        fill = mix(theme.control, theme.ink, 0.9) if main else theme.control
        self._widgets.add(Control(title, box, press), fill)
        canvas.text(title, *box.center, theme.background if main else theme.ink, 22, at=CENTRE)


def _heading(table: Table, question: Question) -> str:
    author = table.source.author
    turn = table.quiz.turn
    if not question.revealed:
        asked = f"this from {author}, or from the board?"
        if turn is None:
            return "Everyone has called it."
        return f"Is {asked}" if turn == ALONE else f"{turn}: is {asked}"
    truth = f"It is from {author}." if question.is_real else "The board wrote it, ball by ball."
    if ALONE not in question.calls:
        return truth
    if question.was_right(ALONE):
        return f"Right! {truth}"
    return f"No. {truth}" if question.is_real else f"Fooled! {truth}"


def _ending(quiz: Quiz) -> tuple[str, str]:
    """The result, and a sentence about it."""
    if not quiz.questions:
        return "Nothing to deal", "It wrote no new line that looks like a real one. Learn a longer text, and try again."
    scores = quiz.scores()
    title = f"{scores[ALONE]} of {quiz.length}" if ALONE in scores else result(scores).replace("Team ", "Team\u00a0")
    calls = [real for each in quiz.questions if not each.is_real for real in each.calls.values()]
    if not calls:
        return title, ""
    if not any(calls):
        return title, "The board fooled nobody."
    return title, f"The board got away with it {sum(calls)} {'time' if sum(calls) == 1 else 'times'} in {len(calls)}."
