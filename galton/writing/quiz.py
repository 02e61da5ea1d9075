"""A game of Real or made up?: its lines, what each player called them, and the score."""

from dataclasses import dataclass, field

from galton.writing.real_lines import RealLine
from galton.writing.suggestions import Suggestion

LINES = 10  # in a game


@dataclass
class Question:
    line: RealLine | Suggestion
    calls: dict[str, bool] = field(default_factory=dict)  # whether each player has called it real
    revealed: bool = False

    @property
    def is_real(self) -> bool:
        return isinstance(self.line, RealLine)

    def was_right(self, player: str) -> bool:
        return self.revealed and self.calls.get(player) == self.is_real


@dataclass
class Quiz:
    players: list[str]
    questions: list[Question] = field(default_factory=list)  # those so far
    open: Question | None = None  # the one on show. Between two, there is none
    length: int = LINES  # fewer, if the lines run out

    @property
    def over(self) -> bool:
        return self.open is None and len(self.questions) >= self.length

    @property
    def turn(self) -> str | None:
        """Who calls next. The teams take turns to go first, since the later ones hear the others."""
        question = self.open
        if question is None or question.revealed:
            return None
        first = (len(self.questions) - 1) % len(self.players)
        in_order = self.players[first:] + self.players[:first]
        return next((player for player in in_order if player not in question.calls), None)

    def ask(self, line: RealLine | Suggestion) -> None:
        self.open = Question(line)
        self.questions.append(self.open)

    def call(self, *, real: bool) -> None:
        if self.open and self.turn:
            self.open.calls[self.turn] = real

    def take_back(self) -> None:
        if self.open and self.open.calls and not self.open.revealed:
            self.open.calls.popitem()

    def scores(self) -> dict[str, int]:
        return {player: sum(question.was_right(player) for question in self.questions) for player in self.players}
