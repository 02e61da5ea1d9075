"""The page as it is seen: the part of the text that is scrolled into view, in the colours of its authors."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from pygame import FRect

from galton.draw.canvas import Canvas
from galton.draw.text_layout import LEADING, Row, TextLayout
from galton.draw.theme import Colour, Theme, mix
from galton.scene.page import BREAK, COPIED, TYPED, WRITTEN, Page
from galton.scene.piles import easing
from galton.scene.scene import Scene

FRESH = 6  # so many of the newest characters still have their bin's colour
MOST_SURPRISE = 7.0  # bits, at which an underline is brightest
LONGEST_TOKEN = 64  # characters. A longer stretch is text that no token model read
SCROLL_SECONDS = 0.25


class PageView:
    """It owns only the scrolling. `update` lays the rows out, and `paint` draws them."""

    def __init__(self) -> None:
        self.layout, self.rows = TextLayout("", FRect(0, 0, 1, 1), 1), list[Row]()
        self.following = True  # the caret is kept in view
        self._top, self._inset = 0, 0.0  # an offset in the first line, and how much of that line is above the box
        self._coasting = 0.0  # points that are still to be scrolled

    def update(self, layout: TextLayout, caret: int, dt: float, room_below: float = 0.0) -> None:
        """At the end of the text, `room_below` is left under the caret."""
        self.layout, self._top = layout, min(self._top, len(layout.text))
        self._move(step := self._coasting * easing(dt, SCROLL_SECONDS))
        self._coasting -= step
        lowest = layout.box.bottom - room_below * (caret == len(layout.text))
        if self.following:
            if (row := self.row_of(caret)) is None:
                self._top, self._inset = caret, 0.0
                self._move(layout.box.top + LEADING * layout.size - lowest if caret > self.rows[0].start else 0)
            elif row.box.top < layout.box.top or row.box.bottom > layout.box.bottom:
                self._move(min(row.box.top - layout.box.top, max(0, row.box.bottom - layout.box.bottom)))
            elif row.box.bottom > lowest:
                self._move((row.box.bottom - lowest + 0.5) * easing(dt, SCROLL_SECONDS))
        if layout.is_last(last := self.rows[-1]) and (spare := layout.box.bottom - room_below - last.box.bottom) > 1:
            self._move(-spare)
            self.following = self.following or self._coasting > 0

    def scroll(self, points: float) -> None:
        self.following, self._coasting = False, self._coasting + points

    def scroll_to(self, share: float) -> None:
        self.following, self._top, self._inset = share >= 1, round(share * len(self.layout.text)), 0.0

    def row_of(self, offset: int) -> Row | None:
        """On which a caret is in view."""
        return next((r for r in self.rows if r.start <= offset < r.end + self.layout.is_last(r)), None)

    def caret_box(self, offset: int) -> FRect | None:
        row = self.row_of(offset)
        return row and FRect(row.x_of(offset), row.box.top + 0.1 * row.size, 1.6, min(row.box.height, 1.1 * row.size))

    def offset_at(self, x: float, y: float) -> int:
        """The caret's nearest place. From above or below the box, it is on the next line out of view."""
        first, last = self.rows[0], self.rows[-1]
        if y < first.box.top:
            return max(0, first.start - 1)
        row = next((row for row in self.rows if y < row.box.bottom), None)
        return self.layout.offset_in(row, x) if row else last.end

    def character_at(self, x: float, y: float) -> int | None:
        rows = (row for row in self.rows if row.box.collidepoint(x, y))
        return next((at for row in rows for at in range(row.start, row.end) if row.box_of(at).collidepoint(x, y)), None)

    def paint(self, canvas: Canvas, scene: Scene, speakers: Sequence[str] = (), *, exact: bool = False) -> None:
        """With `exact`, each character is underlined as brightly as it was unlikely."""
        page, theme = scene.page, canvas.theme
        with canvas.clipped(self.layout.box.inflate(24, 0)):
            for row in self.rows:
                _mark_tokens(canvas, page, row)
                for at in range(max(row.start, page.selection.start), min(row.end, page.selection.stop)):
                    canvas.box(row.box_of(at).inflate(0.5 + 5 * (page.text[at] == "\n"), 0), _selected(theme))
                colours, shown = _colours(theme, scene, row, speakers), row.box.clip(self.layout.box).height
                if shown < row.box.height - 1:  # it fades out, rather than be cut in half
                    colours = tuple(mix(theme.panel, colour, 2.5 * shown / row.box.height - 1.5) for colour in colours)
                canvas.line(row.line, row.box.left, row.baseline, colours, row.size)
                if exact:
                    _underline(canvas, page, row)
            if caret := self.caret_box(page.caret):
                canvas.rule(*caret.topleft, *caret.size, theme.ink)

    def _move(self, points: float) -> None:
        layout, self._inset = self.layout, self._inset + points
        row = layout.row_at(self._top)
        while self._inset < 0 < row.start:
            row = layout.row_at(row.start - 1)
            self._inset += row.box.height
        while self._inset >= row.box.height and not layout.is_last(row):
            row, self._inset = layout.row_at(row.end), self._inset - row.box.height
        self._top, self._inset = row.start, min(max(0.0, self._inset), row.box.height)
        self.rows = [*layout.rows(self._top, layout.box.top - self._inset)] or [row]


def author_colours(theme: Theme) -> dict[str, Colour]:
    return {WRITTEN: theme.ink, BREAK: theme.ink, TYPED: theme.surprise, COPIED: mix(theme.focus, theme.ink, 0.25)}


def speaker_colour(theme: Theme, number: int) -> Colour:
    """Neighbours in the list are far apart on the ramp, and none is at the end that the user's own words are."""
    return mix(theme.of_bin((0, 4, 2, 6, 1, 5, 3)[number % 7], 9), theme.ink, 0.3)


def _selected(theme: Theme) -> Colour:
    return mix(theme.panel, theme.focus, 0.35)


def _colours(theme: Theme, scene: Scene, row: Row, speakers: Sequence[str]) -> tuple[Colour, ...]:
    page, palette = scene.page, author_colours(theme)
    if speakers:
        opening = page.text.rfind("\n", 0, row.start) + 1
        if (name := page.text[opening : opening + 40].partition(": ")[0]) in speakers:
            palette[WRITTEN] = speaker_colour(theme, speakers.index(name))
    if page.authors.find(BREAK, row.start, page.caret) >= 0:  # an earlier passage
        palette = {author: mix(theme.panel, colour, 0.6) for author, colour in palette.items()}
    colours = [*map(palette.__getitem__, page.authors[row.start : row.end])]
    for at in range(max(row.start, page.caret - FRESH), min(row.end, page.caret)) if not scene.paused else ():
        if drop := page.drop_at(at):
            own = theme.of_bin(drop.bin, len(scene.bins))
            colours[at - row.start] = mix(own, colours[at - row.start], (page.caret - at) / FRESH)
    return tuple(colours)


def _mark_tokens(canvas: Canvas, page: Page, row: Row) -> None:
    """A tile behind each token of a token model, in two tints by turns."""
    starts, theme = page.token_starts, canvas.theme
    for number in range(max(0, bisect_right(starts, row.start) - 1), bisect_left(starts, row.end)):
        start, end = starts[number], starts[number + 1] if number + 1 < len(starts) else len(page.text)
        end = start + len(page.authors[start : min(end, start + LONGEST_TOKEN + 1)].partition(BREAK)[0])
        boxes = [*map(row.box_of, range(max(start, row.start), min(end, row.end)))]
        if boxes and end - start <= LONGEST_TOKEN and (box := boxes[0].unionall(boxes)).width > 2:
            tint = mix(theme.panel, theme.focus, 0.3) if number % 2 else mix(theme.panel, theme.ink, 0.18)
            canvas.box(box.inflate(-1.5, -0.14 * row.size), tint, 3)


def _underline(canvas: Canvas, page: Page, row: Row) -> None:
    for at in range(row.start, row.end):
        if (drop := page.drop_at(at)) and (surprise := drop.surprise / MOST_SURPRISE) > 0.06:
            box, colour = row.box_of(at), mix(canvas.theme.panel, canvas.theme.surprise, min(1, surprise) ** 1.3)
            canvas.rule(box.left + 0.5, row.baseline + 0.27 * row.size, box.width - 1, 1.5, colour)
