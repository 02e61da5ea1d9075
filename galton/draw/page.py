"""The page as it is seen: the part of the text that is scrolled into view, in the colours of its authors."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from pygame import FRect

from galton.draw.canvas import Canvas
from galton.draw.text_layout import LEADING, Row, TextLayout
from galton.draw.theme import Colour, Theme, mix, speaker_colours
from galton.scene.frame import FlyingTile
from galton.scene.page import BREAK, COPIED, TYPED, WRITTEN, Page
from galton.scene.piles import easing
from galton.scene.scene import Scene

FRESH = 6  # so many of the newest characters still have their bin's colour
MOST_SURPRISE = 7.0  # bits, at which an underline is brightest
LONGEST_TOKEN = 64  # characters. A longer stretch is text that no token model read
SCROLL_SECONDS = 0.25
LONGEST_NAME = 40  # characters at the start of a line that are searched for a speaker


class PageView:
    """A scrolling view of a text. `update` lays the rows out, and `paint` draws them."""

    def __init__(self) -> None:
        self.layout = TextLayout("", FRect(0, 0, 1, 1), size=1)
        self.rows: list[Row] = []
        self.following = True  # the caret is kept in view
        self._top = 0  # an offset in the first line
        self._inset = 0.0  # how much of that line is above the box
        self._coasting = 0.0  # points that are still to be scrolled

    def update(self, layout: TextLayout, caret: int, dt: float, room_below: float = 0.0) -> None:
        """Scroll on, and lay out the rows in view. At the end of the text, `room_below` is left under the caret."""
        self.layout = layout
        self._top = min(self._top, len(layout.text))
        step = self._coasting * easing(dt, SCROLL_SECONDS)
        self._move(step)
        self._coasting -= step
        if self.following:
            self._follow(caret, dt, room_below if caret == len(layout.text) else 0.0)
        last = self.rows[-1]
        spare = layout.box.bottom - room_below - last.box.bottom
        if layout.is_last(last) and spare > 1:  # it has scrolled past the end
            self._move(-spare)
            if self._coasting > 0:
                self.following = True

    def scroll(self, points: float) -> None:
        self.following = False
        self._coasting += points

    def scroll_to(self, share: float) -> None:
        self.following = share >= 1
        self._top = round(share * len(self.layout.text))
        self._inset = 0.0

    def row_of(self, offset: int) -> Row | None:
        """The row of a caret at `offset`, if that is in view."""
        for row in self.rows:
            if row.start <= offset < row.end or (offset == row.end and self.layout.is_last(row)):
                return row
        return None

    def caret_box(self, offset: int) -> FRect | None:
        row = self.row_of(offset)
        if row is None:
            return None
        return FRect(row.x_of(offset), row.box.top + 0.1 * row.size, 1.6, min(row.box.height, 1.1 * row.size))

    def offset_at(self, x: float, y: float) -> int:
        """The caret's nearest place. From above or below the box, it is on the next line out of view."""
        first, last = self.rows[0], self.rows[-1]
        if y < first.box.top:
            return max(0, first.start - 1)
        row = next((row for row in self.rows if y < row.box.bottom), None)
        return self.layout.offset_in(row, x) if row else last.end

    def character_at(self, x: float, y: float) -> int | None:
        for row in self.rows:
            if row.box.collidepoint(x, y):
                for offset in range(row.start, row.end):
                    if row.box_of(offset).collidepoint(x, y):
                        return offset
        return None

    def paint(
        self,
        canvas: Canvas,
        scene: Scene,
        speakers: Sequence[str] = (),
        *,
        exact: bool = False,
        flying: Sequence[FlyingTile] = (),
    ) -> None:
        """Draw the rows and the caret, but not the text of tiles that are still `flying`.

        With `exact`, each character is underlined as brightly as it was unlikely.
        """
        page = scene.page
        theme = canvas.theme
        until = flying[0].start if flying else None
        with canvas.clipped(self.layout.box.inflate(24, 0)):
            for whole in self.rows:
                row = whole if until is None else whole._replace(end=min(max(until, whole.start), whole.end))
                _mark_tokens(canvas, page, row)
                _mark_selection(canvas, page, row)
                colours = _colours(theme, scene, row, speakers)
                height_in_view = row.box.clip(self.layout.box).height
                if height_in_view < row.box.height - 1:  # it fades out, rather than be cut in half
                    strength = 2.5 * height_in_view / row.box.height - 1.5
                    colours = tuple(mix(theme.panel, colour, strength) for colour in colours)
                canvas.line(row.line, row.box.left, row.baseline, colours, row.size)
                if exact:
                    _underline(canvas, page, row)
            if caret := self.caret_box(page.caret if until is None else until):
                canvas.rule(*caret.topleft, *caret.size, theme.ink)

    def _follow(self, caret: int, dt: float, room_below: float) -> None:
        """Bring the caret into view at once, and then ease it up until it has `room_below`."""
        box = self.layout.box
        lowest = box.bottom - room_below
        row = self.row_of(caret)
        if row is None:
            was_below = caret > self.rows[0].start
            self._top = caret
            self._inset = 0.0
            self._move(box.top + LEADING * self.layout.size - lowest if was_below else 0)
        elif row.box.top < box.top or row.box.bottom > box.bottom:
            overhang = max(0, row.box.bottom - box.bottom)
            self._move(min(row.box.top - box.top, overhang))
        elif row.box.bottom > lowest:
            self._move((row.box.bottom - lowest + 0.5) * easing(dt, SCROLL_SECONDS))

    def _move(self, points: float) -> None:
        """Scroll down by so many points, and lay the rows out again."""
        layout = self.layout
        inset = self._inset + points
        row = layout.row_at(self._top)
        while inset < 0 and row.start > 0:
            row = layout.row_at(row.start - 1)
            inset += row.box.height
        while inset >= row.box.height and not layout.is_last(row):
            inset -= row.box.height
            row = layout.row_at(row.end)
        self._top = row.start
        self._inset = min(max(0.0, inset), row.box.height)
        self.rows = list(layout.rows(self._top, layout.box.top - self._inset)) or [row]


def author_colours(theme: Theme) -> dict[str, Colour]:
    return {WRITTEN: theme.ink, BREAK: theme.ink, TYPED: theme.surprise, COPIED: mix(theme.focus, theme.ink, 0.25)}


def _colours(theme: Theme, scene: Scene, row: Row, speakers: Sequence[str]) -> tuple[Colour, ...]:
    """The colour of each character in a row."""
    page = scene.page
    palette = author_colours(theme)
    if speakers:
        line_start = page.text.rfind("\n", 0, row.start) + 1
        name = page.text[line_start : line_start + LONGEST_NAME].partition(": ")[0]
        if name in speakers:
            palette[WRITTEN] = speaker_colours(theme, len(speakers))[speakers.index(name)]
    if page.authors.find(BREAK, row.start, page.caret) >= 0:  # an earlier passage
        palette = {author: mix(theme.panel, colour, 0.6) for author, colour in palette.items()}
    colours = [palette[author] for author in page.authors[row.start : row.end]]
    if not scene.paused:
        for offset in row.overlap(page.caret - FRESH, page.caret):
            if drop := page.drop_at(offset):
                age = (page.caret - offset) / FRESH
                index = offset - row.start
                colours[index] = mix(theme.of_bin(drop.bin, len(drop.odds)), colours[index], age)
    return tuple(colours)


def _mark_selection(canvas: Canvas, page: Page, row: Row) -> None:
    colour = mix(canvas.theme.panel, canvas.theme.focus, 0.35)
    for offset in row.overlap(page.selection.start, page.selection.stop):
        extra_width = 5.5 if page.text[offset] == "\n" else 0.5  # a newline has none of its own
        canvas.box(row.box_of(offset).inflate(extra_width, 0), colour)


def _mark_tokens(canvas: Canvas, page: Page, row: Row) -> None:
    """Draw a tile behind each token of a token model, in two tints by turns."""
    theme = canvas.theme
    starts = page.token_starts
    first = max(0, bisect_right(starts, row.start) - 1)
    for number in range(first, bisect_left(starts, row.end)):
        start = starts[number]
        end = starts[number + 1] if number + 1 < len(starts) else len(page.text)
        authors = page.authors[start : min(end, start + LONGEST_TOKEN + 1)]
        length = len(authors.partition(BREAK)[0])  # a token ends with its passage
        boxes = [row.box_of(offset) for offset in row.overlap(start, start + length)]
        if not boxes or length > LONGEST_TOKEN:
            continue
        tile = boxes[0].unionall(boxes)
        if tile.width > 2:
            tint = mix(theme.panel, theme.focus, 0.3) if number % 2 else mix(theme.panel, theme.ink, 0.18)
            canvas.box(tile.inflate(-1.5, -0.14 * row.size), tint, radius=3)


def _underline(canvas: Canvas, page: Page, row: Row) -> None:
    for offset in range(row.start, row.end):
        drop = page.drop_at(offset)
        surprise = drop.surprise / MOST_SURPRISE if drop else 0.0
        if surprise > 0.06:
            box = row.box_of(offset)
            colour = mix(canvas.theme.panel, canvas.theme.surprise, min(1, surprise) ** 1.3)
            canvas.rule(box.left + 0.5, row.baseline + 0.27 * row.size, box.width - 1, 1.5, colour)
