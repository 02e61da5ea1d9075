"""In the Train panel: what was made of a file, how its text begins, and a choice of speaker or column."""

from dataclasses import replace
from functools import partial

from pygame import FRect

from galton.app.training_controller import Run
from galton.app.ui_state import UiState
from galton.draw.boxes import take
from galton.draw.canvas import SMALL, Canvas
from galton.draw.theme import Colour
from galton_model.text.reading import Reading

LINE = SMALL * 1.5
MOST_LINES = 4  # of the notice
MOST_BUTTONS = 3  # more choices than this go in a list


class TextPreview:
    def __init__(self) -> None:
        self.listing = ""  # "speaker" or "column", while that list is open

    def draw(self, ui: UiState, box: FRect, run: Run, preview: Reading) -> None:
        """It cuts what it needs from the top of `box`: all of it, while a list is open."""
        canvas = ui.widgets.canvas
        notice = canvas.wrap(preview.notice, box.width, SMALL)
        if len(notice) > MOST_LINES:
            notice[MOST_LINES - 1 :] = [canvas.shorten(" ".join(notice[MOST_LINES - 1 :]), box.width, SMALL)]
        _draw_lines(canvas, take(box, LINE * len(notice), 6), notice, canvas.theme.muted)
        asked = run.request.reading  # the preview may still be that of the choice before
        if len(preview.speakers) > 1:
            speakers = {None: "Everyone"} | {name: name for name in preview.speakers}
            self._draw_choice(ui, box, run, "speaker", speakers, asked.speaker)
        if len(preview.columns) > 1 and self.listing != "speaker":
            columns: dict[str | None, str] = {name: name for name in preview.columns}
            self._draw_choice(ui, box, run, "column", columns, asked.column or preview.column)
        if self.listing:
            return
        lines = [row for line in preview.text.split("\n") if line for row in canvas.wrap(line, box.width - 20, SMALL)]
        card = take(box, LINE * 3 + 12, 12)
        canvas.box(card, canvas.theme.background, 8)
        _draw_lines(canvas, card.inflate(-20, -12), lines[:3], canvas.theme.ink)

    def _draw_choice(
        self, ui: UiState, box: FRect, run: Run, option: str, titles: dict[str | None, str], chosen: str | None
    ) -> None:
        widgets = ui.widgets

        def choose(value: str | None) -> None:
            self.listing, asked = "", run.request.reading
            if value != chosen:
                ui.training.read_again(
                    replace(asked, speaker=value) if option == "speaker" else replace(asked, column=value)
                )

        if len(titles) <= MOST_BUTTONS:
            widgets.choice(take(box, 30), titles, chosen, choose)
            return
        is_open = self.listing == option
        toggle = partial(setattr, self, "listing", "" if is_open else option)
        widgets.button(take(box, 30), f"{option.title()}: {titles.get(chosen, '')} ›", toggle, on=is_open, name=option)
        if is_open:
            entries = list(titles.items())
            for number, row in widgets.rows(take(box, box.height, 0), option, len(entries), 29):
                value, title = entries[number]
                widgets.row(row, f"{option}:{number}", title, "", partial(choose, value), on=value == chosen)


def _draw_lines(canvas: Canvas, box: FRect, lines: list[str], colour: Colour) -> None:
    for number, line in enumerate(lines):
        canvas.text(line, box.left, box.top + (number + 0.5) * LINE, colour, SMALL)
