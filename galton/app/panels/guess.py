"""Guess: the passage and the scores in the page's place, and on the board what the GPT expected."""

from functools import partial
from typing import override

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app.navigation import Panel
from galton.app.sessions import Sessions
from galton.draw.boxes import take
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.text_layout import Row, TextLayout
from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Control
from galton.ui.keyboard import name_of
from galton.ui.widgets import Widgets
from galton.writing.guessing import LEAD, ROUNDS, Game
from galton.writing.options import fresh_seed
from galton.writing.writer import Writer
from galton_model.model import Model
from galton_model.text.cleaning import sign

TEAMS = frozendict({1: "Just me", 2: "2 teams", 3: "3 teams", 4: "4 teams"})
UNSEEN_CHARACTERS = frozendict({" ": "a space", "\n": "a new line"})
ABOUT_MACHINES = " Pairs sees only the last character, and the GPT all of them."
ROW = 30.0
LARGEST_TYPE = 25
SMALLEST_TYPE = 12
LEAST_TEXT, MOST_TEXT = 3 * LEAD, 200_000  # characters that a passage is chosen from


class GuessPanel(Panel):
    title = "Guess the next character"
    side = "left"

    def __init__(self, widgets: Widgets, sessions: Sessions) -> None:
        self._widgets = widgets
        self._sessions = sessions
        self.game: Game | None = None
        self._about = ""

    @override
    def width(self, room: float) -> float:
        return 0

    @override
    def update(self) -> None:
        self._sessions.player.hold(call_back=True)
        if self.game is None:
            self._start(teams=1)
        controls = self._widgets.controls
        controls.focus = controls.focus or "guess"

    @override
    def draw(self, box: FRect) -> None:
        game = self.game
        if game is None:
            return
        widgets = self._widgets
        canvas = widgets.canvas
        widgets.words(box, self._about)
        guesses = game.all_guesses()
        passage = take(box, box.height - ROW * len(guesses) - 132, 8)
        widgets.controls.all.append(Control("guess", passage, key=self._key, types=True))
        self._draw_passage(passage, game)
        canvas.text(_status_line(game), box.left, take(box, 24, 8).centery, canvas.theme.surprise, 15)
        for name, bins in guesses.items():
            self._draw_score(take(box, ROW, 0), game, name, bins)
        take(box, 10)
        teams = len(game.guesses)
        widgets.choice(take(box, 32), TEAMS, teams, self._start)
        widgets.button(take(box, 32), "Another passage", partial(self._start, teams), on=not game.turn)

    @override
    def choose_bin(self, bin: int) -> None:
        game = self.game
        if game is None or self.scene is None:
            return
        this_round = game.played
        game.guess(bin)
        if game.played > this_round:
            drop = game.drops["GPT"][this_round]
            self.scene.preview = drop
            self.scene.drop_typed(drop.bin)
            truth = UNSEEN_CHARACTERS.get(drop.character, f"“{drop.character}”")
            self.hint = f"That was {truth}. The board shows what the GPT had expected."

    def _start(self, teams: int) -> None:
        players = ["You"] if teams == 1 else [f"Team {number}" for number in range(1, teams + 1)]
        model, text, about = self._source()
        self._about = about + ABOUT_MACHINES
        self.game = Game.of(model, text, players, fresh_seed())
        level = self.game.writer.with_options(mode="random", words="")  # so that the pegs give nothing away
        self.scene = Scene(level.bins, Page(level.start()), Writer)
        self.scene.paused = True
        self.scene.preview = next(level.drops(level.start()))
        self.hint = "Type your guess, or click its bin. Capitals don't matter."
        self._widgets.controls.focus = "guess"

    def _source(self) -> tuple[Model, str, str]:
        """The model to play against, the text to take a passage from, and a sentence about them."""
        active = self._sessions.active
        writes_prose = isinstance(self._sessions.player, TextPlayer) and not active.card.lines
        is_quick = not active.card.base  # a game is set up within a frame
        if writes_prose and is_quick and len(active.text) > LEAST_TEXT:
            return active.model, active.text[:MOST_TEXT], "From your own text, which the machines have learned."
        model = model_store.load_bundled(model_store.BASELINE)
        text = model_store.SAMPLE.read_text(encoding="utf-8")
        return model, text, "From a lighthouse log that the machines never read."

    def _draw_score(self, row: FRect, game: Game, name: str, bins: list[int]) -> None:
        """Draw a player's name, their guess in each round so far, and their score."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        hits = game.hits()[name]
        canvas.text(name, row.left, row.centery, theme.ink if name in game.guesses else theme.muted)
        canvas.text(str(sum(hits)), row.right, row.centery, theme.ink, 16, at=RIGHT)
        pitch = (row.width - 92) / ROUNDS
        for number in range(ROUNDS):
            x = row.left + 62 + (number + 0.5) * pitch
            if number < len(bins):
                ink = theme.surprise if hits[number] else theme.faded(theme.muted, 0.7)
                label = sign(game.writer.bins.labels[bins[number]])[0]
                canvas.text(label, x, row.centery, ink, SMALL, "mono", CENTRE)
            else:
                canvas.disc(x, row.centery, 1.5, theme.line)

    def _draw_passage(self, box: FRect, game: Game) -> None:
        """Draw the passage as large as lets all of it fit, so that nothing moves as it grows."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        whole = game.lead + game.writer.options.words + game.ending
        sizes = (size for size in range(LARGEST_TYPE, SMALLEST_TYPE, -2) if TextLayout(whole, box, size).holds_all)
        layout = TextLayout(game.text, box, next(sizes, SMALLEST_TYPE))
        hits = game.hits()
        rounds = zip(*(hits[player] for player in game.guesses), strict=True)
        colours = [theme.ink] * len(game.lead)
        colours += [theme.surprise if any(round_hits) else theme.muted for round_hits in rounds]
        colours += [theme.ink] * len(game.ending)
        for row in layout.rows():
            canvas.line(row.line, row.box.left, row.baseline, tuple(colours[row.start : row.end]), row.size)
            if layout.is_last(row) and game.turn:
                self._draw_blank(row)

    def _draw_blank(self, row: Row) -> None:
        canvas = self._widgets.canvas
        left = row.x_of(row.end) + 1
        if row.line.rtl:
            left -= 0.6 * row.size
        blank = FRect(left, row.box.top + 3, 0.55 * row.size, row.size)
        canvas.box(blank, canvas.theme.surprise, 3)
        canvas.text("?", *blank.center, canvas.theme.background, 0.7 * row.size, at=CENTRE)

    def _key(self, event: Event) -> bool:
        if self.game is None:
            return False
        if event.type == pygame.TEXTINPUT:
            typed = event.text[:1]
        elif event.type == pygame.KEYDOWN and name_of(event) == "return":
            typed = "\n"
        else:
            return False
        writer = self.game.writer
        if known := writer.card.alphabet.nearest(typed):
            self.choose_bin(int(writer.bins.of[writer.card.alphabet.token_of[known]]))
        return True


def _status_line(game: Game) -> str:
    if not game.turn:
        return _result(game)
    if len(game.guesses) > 1:
        return f"{game.turn}, what comes next?"
    hits = game.hits()[game.turn]
    if not hits:
        return "What comes next?"
    return "Right! What comes next?" if hits[-1] else "No. What comes next?"


def _result(game: Game) -> str:
    scores = {name: sum(hits) for name, hits in game.hits().items()}
    winners = [name for name, score in scores.items() if score == max(scores.values())]
    if len(winners) > 1:
        return f"A draw: {' and '.join(winners)}."
    return "You win!" if winners == ["You"] else f"{winners[0]} wins!"
