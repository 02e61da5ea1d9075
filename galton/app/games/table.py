"""One game on the table: it deals, takes the calls, and reveals. A made-up line's balls then fall again."""

from concurrent.futures import Executor

from galton.app.games.deck import Deck
from galton.app.games.source import Source
from galton.scene.level import level_scene
from galton.writing.options import Options
from galton.writing.quiz import Quiz
from galton.writing.suggestions import Suggestion
from galton.writing.teams import players_for
from galton.writing.writers import writer_for

SHORTEST_LOOK = 0.4  # seconds between two steps, so that a key that is held or hit twice skips nothing


class Table:
    def __init__(self, executor: Executor, source: Source, teams: int) -> None:
        self._executor = executor
        self.source = source
        self.deck = self._new_deck()
        self.quiz = Quiz(players_for(teams))
        self.seconds = 0.0  # since the last step: a deal, a reveal or the end
        self.scene = level_scene(self.deck.writer)

    @property
    def is_waiting(self) -> bool:
        return self.quiz.open is None and not self.quiz.over

    @property
    def falling(self) -> range:
        """The characters of the line on show whose balls have yet to land."""
        line = self.quiz.open.line if self.quiz.open else None
        if not (isinstance(line, Suggestion) and self.scene.replaying):
            return range(0)
        written = "".join(drop.character for drop in line.drops[self.scene.replayed :])
        return range(len(line.text) - len(written.strip()), len(line.text))

    def start(self, teams: int) -> None:
        """Begin another game, with lines that haven't come yet for as long as there are any."""
        unanswered = self.quiz.open if self.quiz.open and not self.quiz.open.revealed else None
        self.quiz = Quiz(players_for(teams))
        self.scene = level_scene(self.deck.writer)
        if unanswered:
            self.quiz.ask(unanswered.line)
        elif self.deck.is_spent:
            self.deck = self._new_deck()

    def call(self, *, real: bool) -> None:
        """Take the next player's call. Someone who plays alone is told at once."""
        if not self.quiz.turn:
            return
        self.quiz.call(real=real)
        if len(self.quiz.players) == 1:
            self._reveal()

    def go_on(self) -> None:
        """Take the next step: reveal, deal, or begin again. A room may vote by hands, and so needs no calls."""
        quiz = self.quiz
        if self.seconds < SHORTEST_LOOK:
            return
        if quiz.over:
            self.start(len(quiz.players))
        elif quiz.open and not quiz.open.revealed:
            self._reveal()
        elif quiz.open:
            quiz.open = None
            self.seconds = 0
            self.scene = level_scene(self.deck.writer)

    def advance(self, dt: float) -> None:
        self.seconds += dt
        self.scene.advance(dt)
        self.deck.update()
        if not self.is_waiting:
            return
        if line := self.deck.take():
            self.quiz.ask(line)
            self.seconds = 0
        elif self.deck.is_spent:
            self.quiz.length = len(self.quiz.questions)

    def _reveal(self) -> None:
        question = self.quiz.open
        assert question is not None
        question.revealed = True
        self.seconds = 0
        if isinstance(question.line, Suggestion) and question.line.drops:
            self.scene.preview = question.line.drops[-1]
            self.scene.replay(question.line.drops)

    def _new_deck(self) -> Deck:
        return Deck(self._executor, writer_for(self.source.model, Options()), self.source.text)
