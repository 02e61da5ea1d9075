"""The list of games."""

from collections.abc import Callable
from functools import partial
from typing import override

from pygame import FRect

from galton.app.navigation import Panel
from galton.draw.boxes import take
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets

CARD = 104.0  # its height
ABOUT = frozendict(
    {
        "Real or made up?": "Ten lines. Some are from the text, and the board wrote the others. Can you tell?",
        "Guess the word": "Pick what comes next in a real passage, from the model's own shortlist.",
        "Guess the letter": "Twenty characters, one at a time, against letter pairs and a GPT.",
    }
)


class GamesPanel(Panel):
    title = "Games"

    def __init__(self, widgets: Widgets, *, quiz: Action, guess: Callable[[bool], None]) -> None:
        """`guess` is told whether it is to be played with words."""
        self._widgets = widgets
        self._starts: list[Action] = [quiz, partial(guess, True), partial(guess, False)]
        self._is_new = True

    @override
    def update(self) -> None:
        if self._is_new:
            self._is_new = False
            self._widgets.controls.focus = next(iter(ABOUT))

    @override
    def draw(self, box: FRect) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        take(box, 4, 0)
        for (name, about), start in zip(ABOUT.items(), self._starts, strict=True):
            card = take(box, CARD, 12).inflate(-6, 0)
            self._widgets.add(Control(name, card, start), theme.control)
            inside = card.inflate(-32, -24)
            canvas.text(name, *take(inside, 32, 4).midleft, theme.ink, 22, "serif")
            canvas.paragraph(about, *inside.topleft, inside.width, theme.muted)
        self._widgets.words(box, "Play alone, or with a room in up to four teams.")
