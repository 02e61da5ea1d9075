"""Five continuations side by side, in the board's place, each under the paths of its own balls."""

from functools import partial

import numpy as np
import pygame
from pygame import Event, FRect

from galton.app.latest import Latest
from galton.app.ui_state import Panel, UiState
from galton.board.flight import across
from galton.draw.boxes import split, take
from galton.draw.canvas import Canvas
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour, mix
from galton.ui.controls import Control
from galton.writing.drop import Drop
from galton.writing.takes import takes

COUNT, TALLEST = 5, 560.0
LEAD = 24  # characters before the caret that each take is shown with


class TakesPanel(Panel):
    hint = "The same odds, with other luck. Click the one that you like, or press 1 to 5."

    def __init__(self) -> None:
        self.takes: list[list[Drop]] = []
        self._round = 0
        self._latest: Latest[list[list[Drop]]] | None = None
        self._pictures: dict[object, pygame.Surface] = {}

    def width(self, room: float) -> float:
        return 0

    def update(self, ui: UiState) -> None:
        if not ui.state.endless:
            ui.show(None)
            return
        self._latest = self._latest or Latest(ui.state.background)
        ui.widgets.controls.focus = ui.widgets.controls.focus or "takes"
        (player := ui.state.player).hold(call_back=True)
        writer, place, round = player.writer, player.place, self._round
        found = self._latest.get((writer, place, round), lambda: takes(writer.with_options(), place, COUNT, round))
        self.takes, self.busy = found or [], found is None

    def cover(self, ui: UiState, area: FRect) -> bool:
        widgets, canvas, box = ui.widgets, ui.widgets.canvas, area.inflate(-48, -24)
        widgets.controls.all.append(Control("takes", area, key=partial(self._key, ui)))
        box = box.inflate(0, min(0, TALLEST - box.height))
        head = take(box, 32, 14)
        canvas.text("Five takes", head.left, head.centery, canvas.theme.ink, 17)
        for number, card in enumerate(split(box, COUNT, 10)):
            if self.takes:
                widgets.add(Control(f"take {number + 1}", card, partial(self._pick, ui, number)), canvas.theme.panel)
                self._draw_take(ui, card.inflate(-22, -28), self.takes[number])
                canvas.text(str(number + 1), card.left + 11, card.top + 18, canvas.theme.muted)
            else:
                canvas.box(card, canvas.theme.panel, 8)
        more = partial(setattr, self, "_round", self._round + 1)
        widgets.button(FRect(head.right - 138, head.top, 100, 32), "Five more", more)
        widgets.button(FRect(head.right - 32, head.top, 32, 32), "×", partial(ui.show, None), name="close")
        return True

    def _draw_take(self, ui: UiState, box: FRect, drops: list[Drop]) -> None:
        canvas, theme, player = ui.widgets.canvas, ui.widgets.canvas.theme, ui.state.player
        place = canvas.pixels(take(box, min(box.width * 1.05, 0.3 * box.height), 16))
        if (key := (drops[0], place.size, theme)) not in self._pictures:
            self._pictures = dict([*self._pictures.items()][-COUNT:]) | {key: _paths(canvas, place.size, drops)}
        canvas.surface.blit(self._pictures[key], place)
        lead = player.page.passage[-LEAD:].rpartition("\n")[2]
        lead = "…" + lead.partition(" ")[2] if len(lead) == LEAD else lead
        text = (lead + player.writer.text_of(drops)).rstrip()
        colours: list[Colour] = [theme.muted] * len(lead) + [theme.ink] * len(drops)
        longest = max(canvas.measure(word, 1, "serif") for word in [*text.split(), "."])
        with canvas.clipped(box.inflate(12, 12)):
            for row in TextLayout(
                text, box, max(13, min(21, max(16, box.width / 7), box.width / longest - 0.1))
            ).rows():
                canvas.line(row.line, row.box.left, row.baseline, tuple(colours[row.start : row.end]), row.size)

    def _key(self, ui: UiState, event: Event) -> bool:
        if chosen := event.type == pygame.TEXTINPUT and event.text in [*"12345"][: len(self.takes)]:
            self._pick(ui, int(event.text) - 1)
        return chosen

    def _pick(self, ui: UiState, number: int) -> None:
        ui.state.player.accept(ui.state.player.writer.text_of(self.takes[number]))
        ui.show(None)


def _paths(canvas: Canvas, size: tuple[int, int], drops: list[Drop]) -> pygame.Surface:
    """The less likely a character, the brighter its thread."""
    picture, theme, bins = pygame.Surface(size, pygame.SRCALPHA), canvas.theme, len(drops[0].odds)
    smoothing, y = np.ones(5) / 5, np.linspace(2, size[1] - 2, bins)
    for drop in sorted(drops, key=lambda drop: drop.surprise):
        sideways = np.pad(across(bins)[[*drop.path]], 2, "reflect", reflect_type="odd")
        x = (np.convolve(sideways, smoothing, "valid") / bins + 0.5) * size[0]
        colour = mix(theme.panel, theme.of_bin(drop.bin, bins), 0.45 + drop.surprise / 7)
        pygame.draw.aalines(picture, colour, False, np.column_stack([x, y]).tolist())
    return picture
