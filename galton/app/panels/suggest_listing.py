"""The suggestions as a list that scrolls: a star and a wrapped line for each, with hairlines between."""

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from pygame import Event, FRect

from galton.app.panels.suggest_sheet import Row, Sheet
from galton.draw.canvas import PARAGRAPH_LEADING, SMALL
from galton.draw.text_layout import LEADING, TextLayout
from galton.draw.theme import Colour, mix
from galton.ui.controls import Control
from galton.ui.scroll_bar import draw_scroll_bar
from galton.ui.star import draw_star
from galton.ui.widgets import RADIUS, Widgets

LIST = "suggestions"  # the name of the control that has the keys
TYPE = 20.0
PADDING = 8.0  # above and below a row's text
STAR_ROOM, STAR_RADIUS = 30.0, 7.5
BLEED = 8.0  # by which a row's ground reaches past the list's sides
LINE = TYPE * LEADING
NOTCH = 2 * (LINE + 2 * PADDING)  # that the wheel scrolls by
EARLIER_SHARE = 0.4  # of the list's height, that earlier stars may take when a round begins


class Listing:
    def __init__(
        self,
        widgets: Widgets,
        *,
        choose: Callable[[Row], None],
        toggle_star: Callable[[Row], None],
        key: Callable[[Event], bool],
    ) -> None:
        self._widgets = widgets
        self._choose = choose
        self._toggle_star = toggle_star
        self._key = key
        self._box = FRect()
        self._tops = [0.0]  # of each row from the list's start, and then where the last one ends
        self._scrolled = 0.0
        self._opening: float | None = None  # how far it was scrolled when this round was first drawn

    @property
    def rows_to_pointer(self) -> int:
        """How many rows lie above the pointer or under it, if it is over the list."""
        x, y = self._widgets.controls.mouse
        if not self._box.inflate(2 * BLEED, 0).collidepoint(x, y):
            return 0
        count = bisect_right(self._tops, y - self._box.top + self._scrolled)
        return count if count < len(self._tops) else 0

    def begin_round(self) -> None:
        self._opening = None

    def reveal(self, number: int) -> None:
        """Scroll just far enough for a row to be seen."""
        if number + 1 < len(self._tops):
            self._scrolled = min(max(self._scrolled, self._tops[number + 1] - self._box.height), self._tops[number])

    def draw(self, box: FRect, sheet: Sheet, chosen: Row | None, falling: int, note: str) -> None:
        """Draw the rows, and then the line in progress or a note. `falling` characters have yet to be replayed."""
        widgets = self._widgets
        canvas = widgets.canvas
        rows = sheet.rows
        starred = sheet.starred
        self._box = box
        self._tops = list(accumulate((self._height_of(row.text) for row in rows), initial=0.0))
        if self._opening is None:
            self._opening = self._scrolled = max(0.0, self._tops[len(sheet.earlier)] - EARLIER_SHARE * box.height)
        reach = max(self._tops[-1] + self._tail_height(sheet, note) - box.height, self._opening)
        self._scrolled = min(max(0.0, self._scrolled), reach)
        area = box.inflate(2 * BLEED, 0)
        widgets.controls.all.append(Control(LIST, area, key=self._key, scroll=self._scroll))
        start = box.top - self._scrolled
        with canvas.clipped(area):
            for number, row in enumerate(rows):
                height = self._tops[number + 1] - self._tops[number]
                place = FRect(area.left, start + self._tops[number], area.width, height)
                if place.colliderect(area):
                    self._draw_row(place, row, falling if row == chosen else None)
                    self._draw_star(place, row, on=row in starred)
            if sheet.searching:
                self._draw_in_progress(sheet.in_progress, start + self._tops[-1] + PADDING)
            elif note:
                colour = canvas.theme.warning if sheet.trouble else canvas.theme.muted
                canvas.paragraph(note, box.left, start + self._tops[-1] + PADDING, box.width, colour)
        if reach > 0:
            self._draw_scroll_bar(reach)

    def _layout(self, text: str, top: float = 0.0) -> TextLayout:
        return TextLayout(text, FRect(self._box.left + STAR_ROOM, top, self._box.width - STAR_ROOM, math.inf), TYPE)

    def _height_of(self, text: str) -> float:
        *_, last = self._layout(text).rows()
        return last.box.bottom + 2 * PADDING

    def _tail_height(self, sheet: Sheet, note: str) -> float:
        if sheet.searching:
            return LINE + 2 * PADDING
        if note:
            return len(self._widgets.canvas.wrap(note, self._box.width, SMALL)) * SMALL * PARAGRAPH_LEADING + PADDING
        return 0.0

    def _draw_row(self, place: FRect, row: Row, falling: int | None) -> None:
        """Draw a row's ground and text. Only the chosen one has a count of characters that are `falling`."""
        controls = self._widgets.controls
        canvas = self._widgets.canvas
        theme = canvas.theme
        in_view = place.clip(self._box.inflate(2 * BLEED, 0))
        controls.all.append(Control("", in_view, partial(self._choose, row)))
        canvas.rule(self._box.left, place.bottom - 1, self._box.width, 1, mix(theme.panel, theme.line, 0.7))
        ground = FRect(place.left, place.top + 1, place.width, place.height - 3)
        if falling is not None:
            canvas.box(ground, theme.control, RADIUS)
        elif self._points_at(in_view):
            canvas.box(ground, mix(theme.panel, theme.control, 0.5), RADIUS)
        landed = len(row.text) - (falling or 0)
        for line in self._layout(row.text, place.top + PADDING).rows():
            ink = self._faded(theme.ink, line.box)
            to_come = self._faded(mix(theme.control, theme.muted, 0.8), line.box)
            colours = tuple(ink if offset < landed else to_come for offset in range(line.start, line.end))
            canvas.line(line.line, line.box.left, line.baseline, colours, line.size)

    def _draw_star(self, place: FRect, row: Row, *, on: bool) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        in_view = FRect(place.topleft, (BLEED + STAR_ROOM - 4, place.height)).clip(self._box.inflate(2 * BLEED, 0))
        self._widgets.hotspot(in_view, partial(self._toggle_star, row))
        colour = theme.surprise if on or self._points_at(in_view) else mix(theme.panel, theme.muted, 0.7)
        line = FRect(self._box.left, place.top + PADDING, STAR_ROOM, LINE)
        draw_star(canvas, line.left + STAR_RADIUS + 1, line.centery, STAR_RADIUS, self._faded(colour, line), filled=on)

    def _draw_in_progress(self, text: str, top: float) -> None:
        """Draw the last line of what is being written, so that its height never changes."""
        canvas = self._widgets.canvas
        theme = canvas.theme
        line = self._layout(text).row_at(len(text), top)
        colours = (self._faded(theme.muted, line.box),) * (line.end - line.start)
        canvas.line(line.line, line.box.left, line.baseline, colours, line.size)
        canvas.rule(line.x_of(line.end) + 1, top + 3, 1.5, LINE - 5, theme.surprise)

    def _draw_scroll_bar(self, reach: float) -> None:
        def scroll_to(share: float) -> None:
            self._scrolled = reach * share

        track = FRect(self._box.right + BLEED - 2, self._box.top, 12, self._box.height)
        draw_scroll_bar(self._widgets, track, track.height / (track.height + reach), self._scrolled / reach, scroll_to)

    def _faded(self, colour: Colour, line: FRect) -> Colour:
        """The colour for a line, which fades out at the list's ends rather than be cut in half."""
        hidden = max(self._box.top - line.top, line.bottom - self._box.bottom, 0)
        return mix(colour, self._widgets.canvas.theme.panel, 2.5 * hidden / line.height)

    def _points_at(self, box: FRect) -> bool:
        hovered = self._widgets.controls.hovered
        return hovered is not None and box.contains(hovered.box) and box.collidepoint(self._widgets.controls.mouse)

    def _scroll(self, notches: float) -> None:
        self._scrolled += notches * NOTCH
