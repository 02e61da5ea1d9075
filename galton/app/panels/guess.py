"""Guess: the passage and the scores in the page's place, and on the board what the GPT expected."""

from concurrent.futures import Future
from functools import partial
from threading import Event as Flag
from typing import override

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app.navigation import Panel
from galton.app.panels.guess_sheet import ROW, draw_passage, draw_scores
from galton.app.sessions import Sessions
from galton.draw.boxes import take
from galton.draw.lettering import percent
from galton.scene.level import level_scene, levelled
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Control
from galton.ui.keyboard import name_of
from galton.ui.widgets import Widgets
from galton.writing.guessing import LEAD, Game, Round
from galton.writing.options import fresh_seed
from galton.writing.teams import TEAMS, players_for, result
from galton.writing.word_bins import BINS, LISTED
from galton_model.model import Model
from galton_model.tokens.model import TokenModel

UNSEEN_CHARACTERS = frozendict({" ": "a space", "\n": "a new line"})
ABOUT_PAIRS = " Pairs sees only the last character, and the GPT all of them."
ABOUT_WORDS = " The bins are the GPT's eleven likeliest words, from A to Z."
LETTERS_HINT = "Type your guess, or click its bin. Capitals don't matter."
WORDS_HINT = "Click a bin. Or type a word or press ← →, and then Enter."
ONWARD = ("return", "page down")  # the last is a presenter's remote
STEPS = frozendict({"left": -1, "right": 1})
LEAST_TEXT, MOST_TEXT = 4 * LEAD, 200_000  # characters that a passage is chosen from


class GuessPanel(Panel):
    side = "left"

    def __init__(self, widgets: Widgets, sessions: Sessions, *, words: bool = False) -> None:
        self.title = "Guess the next word" if words else "Guess the next character"
        self._widgets = widgets
        self._sessions = sessions
        self._words = words
        self._stopped = Flag()
        self._preparing: Future[None] | None = None
        self._start(teams=1)

    def _start(self, teams: int) -> None:
        self.close()
        model, text, about = self._source()
        self._model_id = self._sessions.active.id
        self._about = about + (ABOUT_WORDS if self._words else ABOUT_PAIRS)
        self.game = Game.of(model, text, players_for(teams), fresh_seed(), words=self._words)
        self._stopped = Flag()
        self._preparing = self._sessions.background.submit(_prepare, self.game, self._stopped)
        self.scene = level_scene(self.game.writer)
        self.hint = "" if self._words else LETTERS_HINT
        self._asked: Round | None = None  # whose words are on the board
        self._is_revealing = False  # those words stay there, with their odds, until the next are asked for
        self._typed = ""
        self._chosen: int | None = None  # the word's bin that Enter guesses
        self._widgets.controls.focus = "guess"

    def _source(self) -> tuple[Model, str, str]:
        """The model to play against, the text to take a passage from, and a sentence about them."""
        active = self._sessions.active
        reads_anything = isinstance(active.model, TokenModel)
        writes_prose = isinstance(self._sessions.player, TextPlayer) and not active.card.lines
        if (writes_prose or reads_anything) and len(active.text) > LEAST_TEXT:
            return active.model, active.text[:MOST_TEXT], "From your own text, which the GPT has learned."
        text = model_store.SAMPLE.read_text(encoding="utf-8")
        if reads_anything:
            return active.model, text, f"From a lighthouse log. The GPT is {active.name}."
        return model_store.load_bundled(model_store.BASELINE), text, "From a lighthouse log that the GPT never read."

    @override
    def width(self, room: float) -> float:
        return 0

    @override
    def update(self) -> None:
        self._sessions.player.hold(call_back=True)
        if self._sessions.active.id != self._model_id:
            self._start(len(self.game.guesses))
        controls = self._widgets.controls
        controls.focus = controls.focus or "guess"
        preparing = self._preparing
        if preparing and preparing.done():
            self._preparing = None
            preparing.result()
        if self._words and self.game.turn and not (self._is_revealing or self._asked):
            self._ask_word()
        assert self.scene is not None
        self.scene.calm = self._sessions.player.scene.calm
        self.busy = self._preparing is not None or self.scene.moving

    @override
    def close(self) -> None:
        self._stopped.set()

    @override
    def choose_bin(self, bin: int) -> None:
        game = self.game
        if self._is_revealing:
            self._go_on()
            return
        if self._words and not (self._labels and self._labels[bin]):
            return
        this_round = game.played
        game.guess(bin)
        self._typed = ""
        self._chosen = None
        if game.played > this_round:
            self._reveal(game.rounds[this_round])

    @property
    def _labels(self) -> tuple[str, ...]:
        """The words that are being chosen among, if any."""
        return self._asked.drop.words.labels if self._asked and self._asked.drop.words else ()

    def _ask_word(self) -> None:
        self._asked = self.game.rounds[self.game.played]
        self.scene = level_scene(self.game.writer)
        self.scene.preview = levelled(self._asked.drop)
        self.scene.advance(0)
        self.hint = WORDS_HINT

    def _reveal(self, played: Round) -> None:
        drop = played.drop
        assert self.scene is not None
        self.scene.preview = drop
        self.scene.replay([drop])
        truth = UNSEEN_CHARACTERS.get(drop.character, f"“{drop.character}”")
        if not self._words:
            self.hint = f"That was {truth}. The board shows what the GPT had expected."
            return
        self._is_revealing = True
        where = "was not among the eleven" if drop.bin == LISTED else f"had {percent(drop.odds[drop.bin])}"
        self.hint = f"That was {truth}, which {where}. The board shows what the GPT had expected."

    def _go_on(self) -> None:
        if not self.game.over:
            self._is_revealing = False
            self._asked = None

    def _key(self, event: Event) -> bool:
        name = name_of(event) if event.type == pygame.KEYDOWN else ""
        typed = event.text if event.type == pygame.TEXTINPUT else ""
        if self._words:
            return self._word_key(name, typed)
        if name == "return":
            typed = "\n"
        writer = self.game.writer
        if known := writer.card.alphabet.nearest(typed[:1]):
            self.choose_bin(int(writer.bins.of[writer.card.alphabet.token_of[known[0]]]))
        return bool(typed)

    def _word_key(self, name: str, typed: str) -> bool:
        if name in ONWARD or typed == " ":
            if self._is_revealing:
                self._go_on()
            elif self._chosen is not None:
                self.choose_bin(self._chosen)
        elif self._is_revealing or not self._labels:
            return False
        elif name in STEPS:
            self._typed = ""
            self._chosen = min(STEPS[name], 0) % BINS if self._chosen is None else (self._chosen + STEPS[name]) % BINS
        elif typed or name == "backspace":
            self._typed = self._typed + typed if typed else self._typed[:-1]
            self._chosen = _bin_beginning(self._labels, self._typed) if self._typed else None
        else:
            return False
        return True

    @override
    def draw(self, box: FRect) -> None:
        game = self.game
        widgets = self._widgets
        canvas = widgets.canvas
        teams = len(game.guesses)
        widgets.words(box, self._about)
        passage = take(box, box.height - ROW * (teams + len(game.machines)) - 132, 8)
        widgets.controls.all.append(Control("guess", passage, key=self._key, types=True))
        if self._is_revealing and not game.over:
            draw_passage(canvas, passage, game, game.answered_text, blank="")
        else:
            draw_passage(canvas, passage, game, game.text, blank=self._blank if game.turn else "")
        status = take(box, 24, 8)
        if self._is_revealing and not game.over:
            widgets.button(FRect(status.right - 104, status.top - 4, 104, 30), "Next word", self._go_on, on=True)
        canvas.text(self._status_line(), *status.midleft, canvas.theme.surprise, 15)
        draw_scores(canvas, box, game, self._labels if self._is_revealing else ())
        take(box, 10)
        widgets.choice(take(box, 32), TEAMS, teams, self._start)
        widgets.button(take(box, 32), "Another passage", partial(self._start, teams), on=game.over)

    @property
    def _blank(self) -> str:
        """What stands in the answer's place."""
        if self._chosen is None:
            return "?"
        if self._chosen == LISTED:
            return "another word"
        return self._labels[self._chosen].replace("\n", "↵") or "?"

    def _status_line(self) -> str:
        game = self.game
        hits = game.hits()
        if game.over:
            return result({name: sum(each) for name, each in hits.items()})
        right = [player for player in game.guesses if hits[player][-1:] == [True]]
        verdict = "Right!" if right else "No."
        if len(game.guesses) > 1:
            verdict = f"{len(right)} of {len(game.guesses)} teams had it."
        if self._is_revealing:
            return verdict
        if not game.turn:
            return "The GPT is reading…"
        if len(game.guesses) > 1:
            return f"{game.turn}, what comes next?"
        return f"{verdict} What comes next?" if game.played and not self._words else "What comes next?"


def _prepare(game: Game, stopped: Flag) -> None:
    rounds = game.prepare()
    while not (stopped.is_set() or game.is_prepared):
        next(rounds, None)


def _bin_beginning(labels: tuple[str, ...], typed: str) -> int:
    """The bin of the word that was typed, or of the first that begins so. Failing that, the last bin."""
    fitting = [label for label in labels[:LISTED] if label.casefold().startswith(typed.casefold())]
    if typed in fitting:
        return labels.index(typed)
    return labels.index(fitting[0]) if fitting else LISTED
