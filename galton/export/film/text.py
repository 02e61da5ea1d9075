"""The words of a film. They are laid out once, as large as they fit, so that none moves as it is written."""

from functools import lru_cache, reduce

from pygame import FRect

from galton.draw.canvas import CENTRE, LEFT, Canvas
from galton.draw.fonts import Face
from galton.draw.shaping import break_lines, shape
from galton.draw.text_layout import LEADING, Row, TextLayout
from galton.draw.theme import Colour, mix
from galton.export.film.layout import TITLE_ROOM, TITLE_SIZE
from galton.scene.film_scripts import FRESH_SECONDS, Playback
from galton.scene.piles import easing

LARGEST, SMALLEST = 64, 34  # points. A text that doesn't fit at the smallest scrolls
VERSE_SHARE = 0.8  # keeping each line whole is worth type that is this much smaller
MOST_BALANCED = 3  # rows of a paragraph
UNWRITTEN, PASSED = 0.2, 0.45  # strengths of ink: given words that are still to come, and the opening's gibberish
SCROLL_SECONDS = 0.5


class BalancedLayout(TextLayout):
    """A short paragraph is broken into rows of about one length, so that no word is left alone on the last."""

    def row_at(self, offset: int, top: float = 0.0) -> Row:
        first, last = self._block_at(offset)
        width = _balanced_width(self.text[first:last].removesuffix("\n"), self.face, self.box.width / self.size)
        narrow = FRect(self.box.topleft, (width * self.size, self.box.height))
        row = TextLayout(self.text, narrow, self.size, self.face).row_at(offset, top)
        return row._replace(box=row.box.move_to(right=self.box.right)) if row.line.rtl else row


@lru_cache(maxsize=256)
def _balanced_width(paragraph: str, face: Face, room: float) -> float:
    rows = len(break_lines(paragraph, face, room))
    widths = [room * percent / 100 for percent in range(50, 100, 4)] if 1 < rows <= MOST_BALANCED else []
    longest = max((shape(word, face).width for word in paragraph.split() if word.isascii()), default=0)
    return next((w for w in widths if w > longest and len(break_lines(paragraph, face, w)) == rows), room)


class FilmText:
    def __init__(self, playback: Playback, box: FRect, title: str, face: Face, *, centred: bool) -> None:
        self._playback, self._title, self._face = playback, " ".join(title.split()), face
        head, text = TITLE_ROOM * bool(self._title), playback.text.rstrip()
        room = FRect(box.left, box.top + head, box.width, box.height - head)
        self._size = _fitted_size(text, room, face)
        layout = BalancedLayout(text, room, self._size, face)
        self._scrolls, rows = not layout.holds_all, [*layout.rows()]
        longest = max(text[:2000].split("\n"), key=len)
        self._centred = centred and len(break_lines(longest, face, room.width / self._size)) <= MOST_BALANCED
        if self._scrolls:
            room.height -= room.height % (LEADING * self._size)
        else:
            room.y += (room.bottom - rows[-1].box.bottom) / 2
            room.height = rows[-1].box.bottom - rows[0].box.top + 1
        self._room = room
        self._first, self._inset = 0, 0.0  # an offset in the first row, and how much of that row has scrolled away
        self._rows: list[Row] = []
        self.update(0)

    def update(self, dt: float) -> None:
        """Keep the row that is being written in view, with one more below it."""
        if self._rows and not self._scrolls:
            return
        written = self._playback.written
        layout = BalancedLayout(self._playback.text, self._room, self._size, self._face)
        row = layout.row_at(self._first, self._room.top - self._inset)
        while row.end <= written and not layout.is_last(row):
            row = layout.row_at(row.end, row.box.bottom)
        lowest = self._room.bottom - LEADING * self._size * (not layout.is_last(row))
        behind = max(0.0, row.box.bottom - lowest) * self._scrolls
        self._inset += max(behind * easing(dt, SCROLL_SECONDS), behind - LEADING * self._size)
        while self._inset >= (first := layout.row_at(self._first)).box.height and not layout.is_last(first):
            self._first, self._inset = first.end, self._inset - first.box.height
        self._rows = [*layout.rows(self._first, self._room.top - self._inset)]
        if self._centred:
            self._rows = [row._replace(box=row.box.move_to(centerx=self._room.centerx)) for row in self._rows]

    def paint(self, canvas: Canvas) -> None:
        self._paint_title(canvas)
        written, given = self._playback.written, bool(self._playback.script.options.words)
        for row in self._rows:
            shown = self._room.inflate(self._size, self._size)
            if not given and written < row.end:  # nobody knows yet what the balls will write
                if written <= row.start:
                    break
                shown = reduce(FRect.union, map(row.box_of, range(row.start, written))).inflate(8, self._size)
            with canvas.clipped(shown):
                canvas.line(row.line, row.box.left, row.baseline, self._colours(canvas, row), row.size)

    def _paint_title(self, canvas: Canvas) -> None:
        face: Face = "italic" if self._face == "serif" else self._face
        room, width = self._room, shape(self._title, face).width
        size = max(0.7 * TITLE_SIZE, min(TITLE_SIZE, room.width / max(width, 1)))
        x, at = (room.centerx, CENTRE) if self._centred else (room.left, LEFT)
        title = canvas.shorten(self._title, room.width, size, face)
        canvas.text(title, x, room.top - 0.65 * TITLE_ROOM, canvas.theme.surprise, size, face, at)

    def _colours(self, canvas: Canvas, row: Row) -> tuple[Colour, ...]:
        playback, theme = self._playback, canvas.theme
        written, prompt = playback.written, playback.prompt
        waiting = theme.faded(theme.ink, UNWRITTEN * bool(playback.script.options.words))
        noise = theme.faded(theme.ink, PASSED) if written > prompt.stop else theme.ink
        colours = [
            waiting if at >= written else theme.surprise if at in prompt else noise if at < prompt.start else theme.ink
            for at in range(row.start, row.end)
        ]
        for offset, bin, time in playback.fresh:
            if row.start <= offset < row.end:
                own, age = theme.of_bin(bin, len(playback.scene.bins)), (playback.time - time) / FRESH_SECONDS
                colours[offset - row.start] = mix(own, colours[offset - row.start], round(8 * age * age) / 8)
        # A row fades as it scrolls in or out, so that none is cut through.
        outside = max(self._room.top - row.box.top, row.box.bottom - self._room.bottom, 0) / (0.6 * row.size)
        faded = {colour: theme.faded(colour, 1 - outside) for colour in set(colours)}
        return tuple(map(faded.__getitem__, colours))


def _fitted_size(text: str, room: FRect, face: Face) -> float:
    def fits(size: int) -> bool:
        return TextLayout(text, room, size, face).holds_all

    largest, lines = next(filter(fits, range(LARGEST, SMALLEST, -2)), SMALLEST), text[:2000].split("\n")
    unbroken = int(room.width / max(1, *(shape(line, face).width for line in lines)))
    verse = range(min(unbroken, LARGEST), round(VERSE_SHARE * largest), -1) if len(lines) > 1 else ()
    return next(filter(fits, verse), largest)
