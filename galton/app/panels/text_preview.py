"""In the Train panel: what was made of a file, how its text begins, and a choice of speaker or column."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect

from galton.draw.boxes import take
from galton.draw.canvas import SMALL
from galton.draw.theme import Colour
from galton.ui.widgets import Widgets
from galton_model.text.reading import Reading, ReadOptions

LINE = SMALL * 1.5
NOTICE_LINES, TEXT_LINES = 4, 3  # at most
MOST_BUTTONS = 3  # more choices than this go in a list


class TextPreview:
    def __init__(self, widgets: Widgets, read_again: Callable[[ReadOptions], None]) -> None:
        self._widgets = widgets
        self._read_again = read_again
        self.listing = ""  # "speaker" or "column", while that list is open

    def draw(self, box: FRect, preview: Reading, asked: ReadOptions, *, with_text: bool) -> None:
        """Draw it in what it cuts from the top of `box`, which is all of that while a list is open.

        The preview may still be that of the choice before `asked`.
        """
        self._draw_notice(box, preview.notice)
        if len(preview.speakers) > 1:
            speakers = {None: "Everyone"} | {name: name for name in preview.speakers}
            self._draw_choice(box, "speaker", speakers, asked.speaker, lambda name: replace(asked, speaker=name))
        if len(preview.columns) > 1 and self.listing != "speaker":
            columns: dict[str | None, str] = {name: name for name in preview.columns}
            chosen = asked.column or preview.column
            self._draw_choice(box, "column", columns, chosen, lambda name: replace(asked, column=name))
        if with_text and not self.listing:
            self._draw_text(take(box, LINE * TEXT_LINES + 12, 12), preview.text)

    def _draw_notice(self, box: FRect, notice: str) -> None:
        canvas = self._widgets.canvas
        lines = canvas.wrap(notice, box.width, SMALL)
        if len(lines) > NOTICE_LINES:
            rest = " ".join(lines[NOTICE_LINES - 1 :])
            lines = [*lines[: NOTICE_LINES - 1], canvas.shorten(rest, box.width, SMALL)]
        self._draw_lines(take(box, LINE * len(lines), 6), lines, canvas.theme.muted)

    def _draw_text(self, card: FRect, text: str) -> None:
        canvas = self._widgets.canvas
        lines = []
        for paragraph in filter(None, text.split("\n")):
            lines += canvas.wrap(paragraph, card.width - 20, SMALL)
        canvas.box(card, canvas.theme.background, 8)
        self._draw_lines(card.inflate(-20, -12), lines[:TEXT_LINES], canvas.theme.ink)

    def _draw_lines(self, box: FRect, lines: list[str], colour: Colour) -> None:
        for number, line in enumerate(lines):
            self._widgets.canvas.text(line, box.left, box.top + (number + 0.5) * LINE, colour, SMALL)

    def _draw_choice(
        self,
        box: FRect,
        option: str,
        titles: dict[str | None, str],
        chosen: str | None,
        options_with: Callable[[str | None], ReadOptions],
    ) -> None:
        widgets = self._widgets

        def choose(value: str | None) -> None:
            self.listing = ""
            if value != chosen:
                self._read_again(options_with(value))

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
