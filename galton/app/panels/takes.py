"""Five continuations side by side, in the board's place, each under the paths of its own balls."""

from functools import partial
from typing import override

import numpy as np
import pygame
from pygame import Event, FRect

from galton.app.latest import Latest
from galton.app.navigation import Panel
from galton.app.sessions import Sessions
from galton.board.flight import across
from galton.draw.boxes import split, take
from galton.draw.canvas import Canvas
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour, Theme, mix
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton.writing.drop import Drop
from galton.writing.takes import takes

COUNT = 5
TALLEST = 560.0
LEAD = 24  # characters before the caret that each take is shown with
SMOOTHING = 5  # rows of pegs that a thread's position is averaged over


class TakesPanel(Panel):
    hint = "The same odds, with other luck. Click the one that you like, or press 1 to 5."

    def __init__(self, widgets: Widgets, sessions: Sessions, leave: Action) -> None:
        self._widgets = widgets
        self._sessions = sessions
        self._leave = leave
        self.takes: list[list[Drop]] = []
        self._round = 0
        self._latest = Latest[list[list[Drop]]](sessions.background)
        self._pictures: dict[object, pygame.Surface] = {}  # of the latest takes' threads, oldest first

    @override
    def width(self, room: float) -> float:
        return 0

    @override
    def update(self) -> None:
        player = self._sessions.player
        if not isinstance(player, TextPlayer):
            self._leave()
            return
        controls = self._widgets.controls
        controls.focus = controls.focus or "takes"
        player.hold(call_back=True)
        writer = player.writer
        place = player.place
        number = self._round
        found = self._latest.get((writer, place, number), lambda: takes(writer.with_options(), place, COUNT, number))
        self.takes = found or []
        self.busy = found is None

    @override
    def cover(self, area: FRect) -> bool:
        widgets = self._widgets
        canvas = widgets.canvas
        widgets.controls.all.append(Control("takes", area, key=self._key))
        box = area.inflate(-48, -24)
        box = box.inflate(0, min(0, TALLEST - box.height))
        head = take(box, 32, 14)
        canvas.text("Five takes", head.left, head.centery, canvas.theme.ink, 17)
        for number, card in enumerate(split(box, COUNT, 10)):
            if self.takes:
                widgets.add(Control(f"take {number + 1}", card, partial(self._pick, number)), canvas.theme.panel)
                self._draw_take(card.inflate(-22, -28), self.takes[number])
                canvas.text(str(number + 1), card.left + 11, card.top + 18, canvas.theme.muted)
            else:
                canvas.box(card, canvas.theme.panel, 8)
        more = partial(setattr, self, "_round", self._round + 1)
        widgets.button(FRect(head.right - 138, head.top, 100, 32), "Five more", more)
        widgets.button(FRect(head.right - 32, head.top, 32, 32), "×", self._leave, name="close")
        return True

    def _draw_take(self, box: FRect, drops: list[Drop]) -> None:
        canvas = self._widgets.canvas
        player = self._sessions.player
        self._draw_threads(take(box, min(box.width * 1.05, 0.3 * box.height), 16), drops)
        lead = player.page.passage[-LEAD:].rpartition("\n")[2]
        if len(lead) == LEAD:  # it may begin in the middle of a word
            lead = "…" + lead.partition(" ")[2]
        text = (lead + player.writer.text_of(drops)).rstrip()
        colours: list[Colour] = [canvas.theme.muted] * len(lead) + [canvas.theme.ink] * len(drops)
        with canvas.clipped(box.inflate(12, 12)):
            for row in TextLayout(text, box, _type_size(canvas, text, box.width)).rows():
                canvas.line(row.line, row.box.left, row.baseline, tuple(colours[row.start : row.end]), row.size)

    def _draw_threads(self, box: FRect, drops: list[Drop]) -> None:
        canvas = self._widgets.canvas
        place = canvas.pixels(box)
        key = drops[0], place.size, canvas.theme
        if key not in self._pictures:
            if len(self._pictures) > COUNT:
                del self._pictures[next(iter(self._pictures))]
            self._pictures[key] = _threads(canvas.theme, place.size, drops)
        canvas.surface.blit(self._pictures[key], place)

    def _key(self, event: Event) -> bool:
        digits = [str(number + 1) for number in range(len(self.takes))]
        if event.type != pygame.TEXTINPUT or event.text not in digits:
            return False
        self._pick(digits.index(event.text))
        return True

    def _pick(self, number: int) -> None:
        player = self._sessions.player
        if isinstance(player, TextPlayer):
            player.accept(player.writer.text_of(self.takes[number]))
        self._leave()


def _type_size(canvas: Canvas, text: str, width: float) -> float:
    """A size that suits the width, and that is smaller if the longest word wouldn't fit."""
    longest_word = max(canvas.measure(word, 1, "serif") for word in [*text.split(), "."])
    preferred = min(21, max(16, width / 7))
    return max(13, min(preferred, width / longest_word - 0.1))


def _threads(theme: Theme, size: tuple[int, int], drops: list[Drop]) -> pygame.Surface:
    """A picture of the balls' paths. The less likely a character, the brighter its thread."""
    width, height = size
    picture = pygame.Surface(size, pygame.SRCALPHA)
    bins = len(drops[0].odds)
    kernel = np.ones(SMOOTHING) / SMOOTHING
    y = np.linspace(2, height - 2, bins)
    for drop in sorted(drops, key=lambda drop: drop.surprise):
        sideways = np.pad(across(bins)[list(drop.path)], SMOOTHING // 2, "reflect", reflect_type="odd")
        x = (np.convolve(sideways, kernel, "valid") / bins + 0.5) * width
        colour = mix(theme.panel, theme.of_bin(drop.bin, bins), 0.45 + drop.surprise / 7)
        pygame.draw.aalines(picture, colour, False, np.column_stack([x, y]).tolist())
    return picture
