"""Guess: the passage and the scores in the page's place, and on the board what the GPT expected."""

from functools import partial

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.canvas import CENTRE, RIGHT, SMALL
from galton.draw.text_layout import TextLayout
from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.ui.controls import Control
from galton.ui.keyboard import name_of
from galton.writing.guessing import LEAD, ROUNDS, Game
from galton.writing.options import fresh_seed
from galton.writing.writer import Writer
from galton_model.text.cleaning import sign

TEAMS = {1: "Just me", 2: "2 teams", 3: "3 teams", 4: "4 teams"}
ALTERNATIVES = " Pairs sees only the last character, and the GPT all of them."
ROW = 30.0
MOST_TEXT = 200_000  # characters that a passage is chosen from


class GuessPanel(Panel):
    title, side = "Guess the next character", "left"

    def __init__(self) -> None:
        self.game: Game | None = None
        self._about = ""

    def width(self, room: float) -> float:
        return 0

    def update(self, ui: UiState) -> None:
        ui.state.player.hold(call_back=True)
        if self.game is None:
            self._start(ui, 1)
        ui.widgets.controls.focus = ui.widgets.controls.focus or "guess"

    def draw(self, ui: UiState, box: FRect) -> None:
        if not (game := self.game):
            return
        widgets, canvas, theme, hits = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme, game.hits()
        widgets.words(box, self._about)
        passage = take(box, box.height - ROW * len(hits) - 132, 8)
        widgets.controls.all.append(Control("guess", passage, key=partial(self._key, ui), types=True))
        self._draw_passage(ui, passage, game)
        canvas.text(_status_line(game), box.left, take(box, 24, 8).centery, theme.surprise, 15)
        for name, guesses in game.all_guesses().items():
            row, own = take(box, ROW, 0), name in game.guesses
            canvas.text(name, row.left, row.centery, theme.ink if own else theme.muted)
            canvas.text(str(sum(hits[name])), row.right, row.centery, theme.ink, 16, at=RIGHT)
            pitch = (row.width - 92) / ROUNDS
            for number in range(ROUNDS):
                x = row.left + 62 + (number + 0.5) * pitch
                if number < len(guesses):
                    ink = theme.surprise if hits[name][number] else theme.faded(theme.muted, 0.7)
                    canvas.text(
                        sign(game.writer.bins.labels[guesses[number]])[0], x, row.centery, ink, SMALL, "mono", CENTRE
                    )
                else:
                    canvas.disc(x, row.centery, 1.5, theme.line)
        take(box, 10)
        widgets.choice(take(box, 32), TEAMS, len(game.guesses), partial(self._start, ui))
        widgets.button(take(box, 32), "Another passage", partial(self._start, ui, len(game.guesses)), on=not game.turn)

    def choose_bin(self, ui: UiState, bin: int) -> None:
        if (game := self.game) and self.scene:
            before = game.played
            game.guess(bin)
            if game.played > before:
                self.scene.preview = drop = game.drops["GPT"][before]
                self.scene.drop_typed(drop.bin)
                truth = {" ": "a space", "\n": "a new line"}.get(drop.character, f"“{drop.character}”")
                self.hint = f"That was {truth}. The board shows what the GPT had expected."

    def _start(self, ui: UiState, teams: int) -> None:
        active, players = ui.state.active, ["You"] if teams == 1 else [f"Team {team + 1}" for team in range(teams)]
        if len(active.text) > 3 * LEAD and ui.state.endless and not active.card.lines:
            model, text = active.model, active.text[:MOST_TEXT]
            self._about = "From your own text, which the machines have learned." + ALTERNATIVES
        else:
            model, text = model_store.load_bundled(model_store.BASELINE), model_store.SAMPLE.read_text(encoding="utf-8")
            self._about = "From a lighthouse log that the machines never read." + ALTERNATIVES
        self.game = game = Game.of(model, text, players, fresh_seed())
        level = game.writer.with_options(mode="random", words="")
        self.scene = Scene(game.writer.bins, Page(level.start()), Writer)
        self.scene.paused, self.scene.preview = True, next(level.drops(level.start()))
        self.hint, ui.widgets.controls.focus = "Type your guess, or click its bin. Capitals don't matter.", "guess"

    def _draw_passage(self, ui: UiState, box: FRect, game: Game) -> None:
        """As large as lets all of it fit, so that nothing moves as it grows."""
        canvas, theme, whole = (
            ui.widgets.canvas,
            ui.widgets.canvas.theme,
            game.lead + game.writer.options.words + game.ending,
        )
        fits = (size for size in range(25, 12, -2) if TextLayout(whole, box, size).holds_all)
        layout = TextLayout(game.text, box, next(fits, 12))
        hits = map(any, zip(*(game.hits()[player] for player in game.guesses), strict=True))
        colours = [theme.ink] * len(game.lead) + [theme.surprise if hit else theme.muted for hit in hits]
        colours += [theme.ink] * len(game.ending)
        for row in layout.rows():
            canvas.line(row.line, row.box.left, row.baseline, tuple(colours[row.start : row.end]), row.size)
            if layout.is_last(row) and game.turn:
                blank = FRect(
                    row.x_of(row.end) + 1 - 0.6 * row.size * row.line.rtl, row.box.top + 3, 0.55 * row.size, row.size
                )
                canvas.box(blank, theme.surprise, 3)
                canvas.text("?", *blank.center, theme.background, 0.7 * row.size, at=CENTRE)

    def _key(self, ui: UiState, event: Event) -> bool:
        entered = event.type == pygame.KEYDOWN and name_of(event) == "return"
        if self.game and (entered or event.type == pygame.TEXTINPUT):
            alphabet = self.game.writer.card.alphabet
            if known := alphabet.nearest("\n" if entered else event.text[:1]):
                self.choose_bin(ui, int(self.game.writer.bins.of[alphabet.token_of[known]]))
            return True
        return False


def _status_line(game: Game) -> str:
    if game.turn:
        verdict = "".join("Right! " if hit else "No. " for hit in game.hits()[game.turn][-1:])
        return f"{verdict}What comes next?" if len(game.guesses) == 1 else f"{game.turn}, what comes next?"
    scores = {name: sum(hits) for name, hits in game.hits().items()}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    return f"A draw: {' and '.join(best)}." if len(best) > 1 else f"{best[0]} win{'s' * (best != ['You'])}!"
