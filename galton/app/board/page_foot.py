"""Under the page: its buttons, a hint or the next words, and the offer of the last page."""

from functools import partial
from typing import NamedTuple

from pygame import FRect

from galton.app.board import offer
from galton.app.board.geometry import EDGE
from galton.app.board.suggestions import Suggestions
from galton.app.navigation import Navigation
from galton.app.notebook import Notebook
from galton.app.panels.kept import KeptPanel
from galton.app.panels.suggest import TITLE, SuggestPanel
from galton.app.state import AppState
from galton.draw.boxes import take_left
from galton.draw.canvas import SMALL
from galton.draw.lettering import percent
from galton.draw.theme import Colour
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton.writing.next_words import NextWord
from galton_model.text.cleaning import sign

FOOT = 84.0  # its height
CLUTTER = 200  # characters, from which on the page offers to be cleared


class Hint(NamedTuple):
    text: str
    colour: Colour


class PageFoot:
    def __init__(
        self, widgets: Widgets, state: AppState, navigation: Navigation, notebook: Notebook, page_offer: offer.Offer
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._notebook = notebook
        self._offer = page_offer

    @property
    def height(self) -> float:
        height = FOOT
        if self._offer.page:
            height += offer.HEIGHT + 12
        return height

    def draw(self, column: FRect, suggestions: Suggestions, hints: list[Hint], *, is_text: bool) -> None:
        player = self._state.player
        foot = FRect(EDGE + 4, column.bottom - FOOT, column.width - 2 * EDGE - 8, FOOT)
        if page := self._offer.page:
            top = column.bottom - self.height + 6
            self._offer.draw(page, FRect(foot.left, top, foot.width, offer.HEIGHT))
        line = FRect(foot.left + 4, foot.top + 4, foot.width - 4, 22)
        if kept := len(self._notebook.kept.lines) + len(self._notebook.earlier_pages):
            self._widgets.link(line, f"{kept} kept", partial(self._navigation.toggle, KeptPanel), name="kept")
        if is_text and len(player.text) > CLUTTER:
            self._widgets.link(line, "Clear", player.clear, name="clear")
        if suggestions.words and player.caret_is_inside:
            self._draw_word_row(line, suggestions.words)
        else:
            self._draw_hints(line, hints or [self._writers_hint(line.width)])
        self._draw_buttons(FRect(foot.left, foot.top + 32, foot.width, 32), is_text=is_text)

    def _draw_buttons(self, row: FRect, *, is_text: bool) -> None:
        widgets = self._widgets
        player = self._state.player
        actions: dict[str, Action] = {"Again": player.again}
        if is_text:
            actions[TITLE] = partial(self._navigation.toggle, SuggestPanel)
        actions["Keep"] = self._notebook.keep
        actions["Copy"] = self._notebook.copy
        widths = {title: widgets.canvas.measure(title) for title in ("Pause", *actions)}
        padding = min(26.0, (row.width + 6 - sum(widths.values())) / len(widths) - 6)
        box = take_left(row, widths["Pause"] + padding)  # for either title, so that the others stay still
        widgets.button(
            box, "Go on" if player.stopped else "Pause", player.toggle_pause, on=player.stopped, name="pause"
        )
        for title, press in actions.items():
            lit = title == TITLE and self._state.active.card.lines  # it is the best way to meet a list
            widgets.button(take_left(row, widths[title] + padding), title, press, on=lit)

    def _draw_word_row(self, line: FRect, words: list[NextWord]) -> None:
        """Draw the next words in a row. Inside the text, branches would cover it."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        for number, word in enumerate(words):
            text = sign(word.word)
            chance = percent(word.chance)
            width = canvas.measure(text, 17, "serif") + canvas.measure(chance, 11) + 16
            if width > line.width:
                break
            box = take_left(line, width, 2).move(-4, 0)
            self._widgets.add(Control(f"word {number}", box, partial(self._state.type, word.addition)), theme.panel)
            taken = canvas.text(text, box.left + 5, box.centery - 1, theme.ink, 17, "serif")
            canvas.text(chance, box.left + 9 + taken, box.centery + 1, theme.muted, 11)

    def _writers_hint(self, room: float) -> Hint:
        """The writer's hint, or if there is no room for it, its first sentence."""
        canvas = self._widgets.canvas
        text = self._state.player.writer.hint
        if canvas.measure(text, SMALL) > room:
            text = text.partition(". ")[0] + "."
        return Hint(text, canvas.theme.muted)

    def _draw_hints(self, line: FRect, hints: list[Hint]) -> None:
        canvas = self._widgets.canvas
        for text, colour in hints:
            taken = canvas.text(canvas.shorten(text, line.width, SMALL), *line.midleft, colour, SMALL)
            take_left(line, taken, 14)
