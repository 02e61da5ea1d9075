"""The lines that were kept, to copy, save or remove."""

from functools import partial

from pygame import FRect

from galton.app.kept import KeptLine
from galton.app.studio.panel import make_card
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import take
from galton.draw.text_layout import TextLayout
from galton.ui.controls import Control
from galton_model import files

ROW, TYPE, LINES = 84.0, 16.5, 3


class KeptPanel(Panel):
    title = "Kept lines"

    def __init__(self) -> None:
        self.chosen: KeptLine | None = None

    def draw(self, ui: UiState, box: FRect) -> None:
        widgets, kept = ui.widgets, ui.state.kept
        if not kept.lines:
            widgets.words(box, "Select a line that you like and press Keep. It will still be here tomorrow.")
            return
        chosen = self.chosen if self.chosen in kept.lines else kept.lines[0]
        for number, row in widgets.rows(take(box, box.height - 122, 8), "kept line", len(kept.lines), ROW):
            self._draw_line(ui, row, number, on=kept.lines[number] == chosen)
        one = {"Copy": partial(ui.copy_text, chosen.text), "Remove": partial(kept.remove, chosen)}
        widgets.buttons(take(box, 32), {**one, "To the page": partial(ui.state.type, chosen.text)})
        widgets.button(take(box, 32), "Make a card of it", partial(make_card, ui, chosen.text))
        everything = "\n\n".join(line.text for line in kept.lines) + "\n"
        save = partial(self._save, ui, everything)
        widgets.buttons(take(box, 32), {"Copy all": partial(ui.copy_text, everything), "Save all as text": save})

    def _draw_line(self, ui: UiState, box: FRect, number: int, *, on: bool) -> None:
        canvas, theme, line = ui.widgets.canvas, ui.widgets.canvas.theme, ui.state.kept.lines[number]
        choose = partial(setattr, self, "chosen", line)
        ui.widgets.add(Control(f"kept line:{number}", box, choose), theme.control if on else theme.panel)
        text, inner = " ".join(line.text[:300].split()), box.inflate(-20, -14)
        for count, row in zip(range(1, LINES + 1), TextLayout(text, inner, TYPE).rows(), strict=False):
            words = (
                text[row.start : row.end]
                if count < LINES
                else canvas.shorten(text[row.start :], inner.width, TYPE, "serif")
            )
            canvas.text(words, row.box.left, row.box.centery, theme.ink, TYPE, "serif")

    def _save(self, ui: UiState, text: str) -> None:
        ui.state.say(f"Saved {files.save(ui.in_gallery('kept.txt'), text.encode())}")
