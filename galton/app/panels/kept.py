"""The lines that were kept and the pages that were typed, to copy, bring back or remove."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import override

from pygame import FRect

from galton.app.excerpts import draw_excerpt, when_typed
from galton.app.kept import KeptLine
from galton.app.navigation import Panel
from galton.app.notebook import Notebook
from galton.app.panels.chooser import Choosers
from galton.app.saved_pages import SavedPage
from galton.app.state import AppState
from galton.draw.boxes import take
from galton.ui.controls import Action, Control
from galton.ui.widgets import Widgets
from galton_model import files

ROW = 84.0
TABS = frozendict({False: "Kept lines", True: "Earlier pages"})
SOURCES = frozendict(page="On the page", studio="In the studio", tour="In the tour")
NO_LINES = "Star a suggestion, or select a line that you like and press Keep. It will still be here tomorrow."
NO_PAGES = "What you type is saved as you go. When you clear the page or close the window, it is listed here."


class KeptPanel(Panel):
    title = "Kept"

    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        notebook: Notebook,
        choosers: Choosers,
        *,
        bring_back: Callable[[SavedPage], None],
        make_card: Callable[[str], None],
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._notebook = notebook
        self._choosers = choosers
        self._bring_back = bring_back
        self._make_card = make_card
        notebook.refresh()
        self.shows_pages = bool(notebook.earlier_pages) and not notebook.kept.lines
        self.chosen: KeptLine | SavedPage | None = None

    @override
    def draw(self, box: FRect) -> None:
        self._widgets.choice(take(box, 32, 10), TABS, self.shows_pages, partial(setattr, self, "shows_pages"))
        if self.shows_pages:
            self._draw_pages(box)
        else:
            self._draw_lines(box)

    def _draw_lines(self, box: FRect) -> None:
        widgets = self._widgets
        kept = self._notebook.kept
        if not kept.lines:
            widgets.words(box, NO_LINES)
            return
        chosen = next((line for line in kept.lines if line == self.chosen), kept.lines[0])
        for number, row in widgets.rows(take(box, box.height - 122, 8), "kept line", len(kept.lines), ROW):
            line = kept.lines[number]
            inside = self._draw_row(row, f"kept line:{number}", line, on=line is chosen)
            draw_excerpt(widgets.canvas, line.text, inside, 3, widgets.canvas.theme.ink)
        actions = {"Remove": partial(kept.remove, chosen.text), "To the page": partial(self._state.type, chosen.text)}
        self._draw_actions(box, chosen.text, actions)
        everything = "\n\n".join(line.text for line in kept.lines) + "\n"
        copy = partial(self._notebook.copy_text, everything)
        widgets.buttons(take(box, 32), {"Copy all": copy, "Save all as text": partial(self._save_as_text, everything)})

    def _draw_pages(self, box: FRect) -> None:
        widgets = self._widgets
        pages = self._notebook.earlier_pages
        if not pages:
            widgets.words(box, NO_PAGES)
            return
        chosen = next((page for page in pages if page is self.chosen), pages[0])
        for number, row in widgets.rows(take(box, box.height - 84, 8), "earlier page", len(pages), ROW):
            page = pages[number]
            inside = self._draw_row(row, f"earlier page:{number}", page, on=page is chosen)
            widgets.label(take(inside, 18, 0), SOURCES[page.source], when_typed(page))
            draw_excerpt(widgets.canvas, page.words, inside, 2, widgets.canvas.theme.ink)
        actions = {"Remove": partial(self._notebook.remove_page, chosen), "Open": partial(self._bring_back, chosen)}
        self._draw_actions(box, chosen.words, actions)

    def _draw_row(self, box: FRect, name: str, entry: KeptLine | SavedPage, *, on: bool) -> FRect:
        """Draw the ground of a row that can be chosen, and return the room inside it."""
        theme = self._widgets.canvas.theme
        choose = partial(setattr, self, "chosen", entry)
        self._widgets.add(Control(name, box, choose), theme.control if on else theme.panel)
        return box.inflate(-20, -14)

    def _draw_actions(self, box: FRect, text: str, actions: Mapping[str, Action]) -> None:
        self._widgets.buttons(take(box, 32), {"Copy": partial(self._notebook.copy_text, text), **actions})
        self._widgets.button(take(box, 32), "Make a card of it", partial(self._make_card, text))

    def _save_as_text(self, text: str) -> None:
        """Ask where to save the lines. They don't belong among pictures, which people sync and share."""

        def save(path: Path) -> None:
            self._state.messages.say(f"Saved {files.save(path, text.encode())}")

        self._choosers.show("Save the kept lines", save, save_as="galton-kept.txt")
