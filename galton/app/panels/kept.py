"""The lines that were kept and the pages that were typed, to copy, bring back or remove."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from galton.app import last_page
from galton.app.kept import KeptLine
from galton.app.panels.chooser import Chooser
from galton.app.saved_pages import SavedPage
from galton.app.studio.panel import make_card
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.ui.controls import Control
from galton_model import files

ROW = 84.0
TABS = {False: "Kept lines", True: "Earlier pages"}
SOURCES = {"page": "On the page", "studio": "In the studio", "tour": "In the tour"}
NO_LINES = "Select a line that you like and press Keep. It will still be here tomorrow."
NO_PAGES = "What you type is saved as you go. When you clear the page or close the window, it is listed here."


class KeptPanel(Panel):
    title = "Kept"

    def __init__(self) -> None:
        self.shows_pages = False
        self.chosen: KeptLine | SavedPage | None = None
        self._opened = False

    def update(self, ui: UiState) -> None:
        if not self._opened:
            self._opened = True
            ui.state.refresh_kept()
            self.shows_pages = bool(ui.state.earlier_pages) and not ui.state.kept.lines

    def draw(self, ui: UiState, box: FRect) -> None:
        ui.widgets.choice(take(box, 32, 10), TABS, self.shows_pages, partial(setattr, self, "shows_pages"))
        if self.shows_pages:
            self._draw_pages(ui, box)
        else:
            self._draw_lines(ui, box)

    def _draw_lines(self, ui: UiState, box: FRect) -> None:
        widgets = ui.widgets
        kept = ui.state.kept
        if not kept.lines:
            widgets.words(box, NO_LINES)
            return
        chosen = next((line for line in kept.lines if line == self.chosen), kept.lines[0])
        for number, row in widgets.rows(take(box, box.height - 122, 8), "kept line", len(kept.lines), ROW):
            line = kept.lines[number]
            inside = self._draw_row(ui, row, f"kept line:{number}", line, on=line is chosen)
            last_page.draw_excerpt(widgets.canvas, line.text, inside, 3, widgets.canvas.theme.ink)
        _draw_actions(ui, box, chosen.text, partial(kept.remove, chosen), partial(ui.state.type, chosen.text))
        everything = "\n\n".join(line.text for line in kept.lines) + "\n"
        save = partial(_save_as_text, ui, everything)
        widgets.buttons(take(box, 32), {"Copy all": partial(ui.copy_text, everything), "Save all as text": save})

    def _draw_pages(self, ui: UiState, box: FRect) -> None:
        widgets = ui.widgets
        pages = ui.state.earlier_pages
        if not pages:
            widgets.words(box, NO_PAGES)
            return
        chosen = next((page for page in pages if page is self.chosen), pages[0])
        for number, row in widgets.rows(take(box, box.height - 84, 8), "earlier page", len(pages), ROW):
            page = pages[number]
            inside = self._draw_row(ui, row, f"earlier page:{number}", page, on=page is chosen)
            widgets.label(take(inside, 18, 0), SOURCES[page.source], last_page.when(page))
            last_page.draw_excerpt(widgets.canvas, page.words, inside, 2, widgets.canvas.theme.ink)
        remove = partial(ui.state.remove_page, chosen)
        _draw_actions(ui, box, chosen.words, remove, partial(last_page.bring_back, ui, chosen), "Open")

    def _draw_row(self, ui: UiState, box: FRect, name: str, entry: KeptLine | SavedPage, *, on: bool) -> FRect:
        """Draw the ground of a row that can be chosen, and return the room inside it."""
        theme = ui.widgets.canvas.theme
        ui.widgets.add(
            Control(name, box, partial(setattr, self, "chosen", entry)), theme.control if on else theme.panel
        )
        return box.inflate(-20, -14)


def _draw_actions(
    ui: UiState, box: FRect, text: str, remove: Callable[[], None], use: Callable[[], None], title: str = "To the page"
) -> None:
    ui.widgets.buttons(take(box, 32), {"Copy": partial(ui.copy_text, text), "Remove": remove, title: use})
    ui.widgets.button(take(box, 32), "Make a card of it", partial(make_card, ui, text))


def _save_as_text(ui: UiState, text: str) -> None:
    """Ask where to save the lines. They don't belong among pictures, which people sync and share."""

    def save(path: Path) -> None:
        ui.state.say(f"Saved {files.save(path, text.encode())}")

    ui.show(Chooser(ui, "Save the kept lines", save, save_as="galton-kept.txt"))
