"""The words of a film. They are laid out once, as large as they fit, so that none moves as it is written."""

from functools import lru_cache, reduce

from pygame import FRect

from galton.draw.canvas import CENTRE, LEFT, Canvas
from galton.draw.fonts import Face
from galton.draw.shaping import break_lines, shape
from galton.draw.text_layout import LEADING, Row, TextLayout
from galton.draw.theme import Colour, mix
from galton.export.film.layout import TITLE_ROOM, TITLE_SIZE
from galton.export.vector.canvas import emphasis_of
from galton.scene.film_scripts import FRESH_SECONDS, Playback
from galton.scene.piles import easing

LARGEST = 64  # points
SMALLEST = 34  # a text that doesn't fit at this size scrolls
SAMPLE = 2000  # characters that stand for a long text
VERSE_SHARE = 0.8  # keeping each line whole is worth type that is this much smaller
MOST_BALANCED = 3  # rows of a paragraph
UNWRITTEN = 0.2  # the strength of ink for given words that are still to come
PASSED = 0.45  # and for the opening's gibberish, once it is over
FRESH_STEPS = 8  # in which a new character goes from its bin's colour to the ink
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
    """The least width, in ems, at which a paragraph has no more rows than in `room`, and no word is broken."""
    rows = len(break_lines(paragraph, face, room))
    if not 1 < rows <= MOST_BALANCED:
        return room
    longest = max((shape(word, face).width for word in paragraph.split() if word.isascii()), default=0)
    for percent in range(50, 100, 4):
        width = room * percent / 100
        if width > longest and len(break_lines(paragraph, face, width)) == rows:
            return width
    return room


class FilmText:
    """The title and the text, which scrolls if it must."""

    def __init__(self, playback: Playback, box: FRect, title: str, face: Face, *, centred: bool) -> None:
        self._playback = playback
        self._title = " ".join(title.split())
        self._face = face
        text = playback.text.rstrip()
        head = TITLE_ROOM if self._title else 0
        room = FRect(box.left, box.top + head, box.width, box.height - head)
        self._size = _fitted_size(text, room, face)
        layout = BalancedLayout(text, room, self._size, face)
        self._scrolls = not layout.holds_all
        longest = max(text[:SAMPLE].split("\n"), key=len)
        self._centred = centred and len(break_lines(longest, face, room.width / self._size)) <= MOST_BALANCED
        if self._scrolls:
            room.height -= room.height % (LEADING * self._size)
        else:
            rows = list(layout.rows())
            room.y += (room.bottom - rows[-1].box.bottom) / 2
            room.height = rows[-1].box.bottom - rows[0].box.top + 1
        self._room = room
        self._first = 0  # an offset in the first row
        self._inset = 0.0  # how much of that row has scrolled away
        self._rows: list[Row] = []
        self.update(0)

    def update(self, dt: float) -> None:
        """Find the rows that are in view."""
        if self._rows and not self._scrolls:
            return
        layout = BalancedLayout(self._playback.text, self._room, self._size, self._face)
        if self._scrolls:
            self._scroll(layout, dt)
        self._rows = list(layout.rows(self._first, self._room.top - self._inset))
        if self._centred:
            self._rows = [row._replace(box=row.box.move_to(centerx=self._room.centerx)) for row in self._rows]

    def _scroll(self, layout: BalancedLayout, dt: float) -> None:
        """Keep the row that is being written in view, with one more below it."""
        row_height = LEADING * self._size
        row = layout.row_at(self._first, self._room.top - self._inset)
        while row.end <= self._playback.written and not layout.is_last(row):
            row = layout.row_at(row.end, row.box.bottom)
        lowest = self._room.bottom if layout.is_last(row) else self._room.bottom - row_height
        behind = max(0.0, row.box.bottom - lowest)
        self._inset += max(behind * easing(dt, SCROLL_SECONDS), behind - row_height)

        first = layout.row_at(self._first)
        while self._inset >= first.box.height and not layout.is_last(first):
            self._first = first.end
            self._inset -= first.box.height
            first = layout.row_at(self._first)

    def paint(self, canvas: Canvas) -> None:
        self._paint_title(canvas)
        written = self._playback.written
        given = bool(self._playback.script.options.words)
        for row in self._rows:
            shown = self._room.inflate(self._size, self._size)
            if not given and written < row.end:  # nobody knows yet what the balls will write
                if written <= row.start:
                    break
                boxes = [row.box_of(offset) for offset in range(row.start, written)]
                shown = reduce(FRect.union, boxes).inflate(8, self._size)
            with canvas.clipped(shown):
                canvas.line(row.line, row.box.left, row.baseline, self._colours(canvas, row), row.size)

    def _paint_title(self, canvas: Canvas) -> None:
        face = emphasis_of(self._face)
        room = self._room
        width = shape(self._title, face).width
        size = max(0.7 * TITLE_SIZE, min(TITLE_SIZE, room.width / max(width, 1)))
        x, at = (room.centerx, CENTRE) if self._centred else (room.left, LEFT)
        title = canvas.shorten(self._title, room.width, size, face)
        canvas.text(title, x, room.top - 0.65 * TITLE_ROOM, canvas.theme.surprise, size, face, at)

    def _colours(self, canvas: Canvas, row: Row) -> tuple[Colour, ...]:
        """The colour of each character of a row."""
        playback = self._playback
        theme = canvas.theme
        written = playback.written
        prompt = playback.prompt
        waiting = theme.faded(theme.ink, UNWRITTEN if playback.script.options.words else 0)
        gibberish = theme.faded(theme.ink, PASSED) if written > prompt.stop else theme.ink

        def settled_colour(offset: int) -> Colour:
            if offset >= written:
                return waiting
            if offset in prompt:
                return theme.surprise
            return gibberish if offset < prompt.start else theme.ink

        colours = [settled_colour(offset) for offset in range(row.start, row.end)]
        for offset, bin, bins, time in playback.fresh:
            if row.start <= offset < row.end:
                age = (playback.time - time) / FRESH_SECONDS
                settled = round(FRESH_STEPS * age * age) / FRESH_STEPS
                own = theme.of_bin(bin, bins)
                colours[offset - row.start] = mix(own, colours[offset - row.start], settled)
        # A row fades as it scrolls in or out, so that none is cut through.
        outside = max(self._room.top - row.box.top, row.box.bottom - self._room.bottom, 0) / (0.6 * row.size)
        faded = {colour: theme.faded(colour, 1 - outside) for colour in set(colours)}
        return tuple(faded[colour] for colour in colours)


def _fitted_size(text: str, room: FRect, face: Face) -> float:
    """The largest size at which the text fits, or a little less if that keeps its lines whole."""

    def fits(size: int) -> bool:
        return TextLayout(text, room, size, face).holds_all

    largest = next(filter(fits, range(LARGEST, SMALLEST, -2)), SMALLEST)
    lines = text[:SAMPLE].split("\n")
    if len(lines) == 1:
        return largest
    unbroken = int(room.width / max(1, *(shape(line, face).width for line in lines)))
    verse_sizes = range(min(unbroken, LARGEST), round(VERSE_SHARE * largest), -1)
    return next(filter(fits, verse_sizes), largest)
