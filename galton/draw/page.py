"""The page: the text, how unlikely each character was, and the newest characters on their way to it."""

from pygame import FRect

from galton.draw.canvas import CENTRE, Canvas
from galton.draw.layout import Layout
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour, Theme, mix
from galton.scene.page import Page
from galton.scene.scene import FLIGHT_SECONDS, Landing, Scene
from galton.writing.drop import Drop
from galton_model.text.cleaning import sign

FRESH = 7  # so many of the newest characters still have their bin's colour
MOST_SURPRISE = 7.0  # bits, at which an underline is brightest


class PagePainter:
    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.text_layout = TextLayout(canvas, layout)
        self._set = 0  # how many drops are in the layout, counted from the very first
        self._last: Drop | None = None

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        page, theme, text_layout = scene.page, canvas.theme, self.text_layout
        self._follow(page)
        cursor = page.written - sum(landing.flies for landing in scene.landings)
        text_layout.scroll_to(page.forgotten + cursor)
        rewound = page.written < page.reached and scene.paused
        caret = text_layout.box_of(page.forgotten + cursor).inflate(0, -7)
        canvas.box(caret, theme.ink if rewound else theme.faded(theme.ink, 0.85), 2)
        for box, cell, form in text_layout.shown():
            index = cell.number - page.forgotten
            if index < 0 or (cell.own and cursor <= index < page.written):
                continue
            if not cell.own:
                self._letter(canvas, form.strip(), box, theme.faded(theme.muted, 0.8))
                continue
            strength = _strength(page, index)
            if rewound and index == page.written:
                self._letter(canvas, form, box, theme.background)
            else:
                self._letter(canvas, form.strip(), box, theme.faded(_colour(theme, scene, index, cursor), strength))
            if (surprise := page.drops[index].surprise / MOST_SURPRISE) > 0.06:
                underline = theme.faded(theme.surprise, strength * min(1, surprise) ** 1.3)
                canvas.rule(box.left + 1, box.bottom - 2.5, box.width - 2, 2, underline)
        for back, landing in enumerate(reversed(scene.landings), 1):
            if landing.flies:
                paint_flight(
                    canvas, text_layout.layout, scene, landing, text_layout.box_of(page.forgotten + page.written - back)
                )

    def index_at(self, scene: Scene, x: float, y: float) -> int | None:
        """Which of the page's drops wrote the character at a point."""
        found = (cell.number for box, cell, _ in self.text_layout.shown() if cell.own and box.collidepoint(x, y))
        index = next(found, -1) - scene.page.forgotten
        return index if 0 <= index < scene.page.reached else None

    def _follow(self, page: Page) -> None:
        """Set what is new, or everything if the text has forked."""
        text_layout, last = self.text_layout, self._set - 1 - page.forgotten
        if not (0 <= last < page.reached and page.drops[last] is self._last):
            text_layout.clear()
            self._set = page.forgotten
            for character in page.older[-8 * text_layout.columns :]:
                text_layout.add(self._set, character, own=False)
        for index in range(self._set - page.forgotten, page.reached):
            for character in page.lead(index):
                text_layout.add(self._set, character, own=False)
            self._last = page.drops[index]
            text_layout.add(self._set, self._last.character, own=True)
            self._set += 1
        while text_layout.lines[0] and text_layout.lines[0][-1].number < page.forgotten:
            del text_layout.lines[0]

    def _letter(self, canvas: Canvas, form: str, box: FRect, colour: Colour) -> None:
        if form:
            canvas.text(sign(form), *box.center, colour, self.text_layout.layout.type, "mono", CENTRE)


def _strength(page: Page, index: int) -> float:
    """Earlier passages are fainter, and what has been rewound is fainter still."""
    if index >= page.written:
        return 0.3
    return 1 if page.written - 1 - index <= page.drops[page.written - 1].place.position else 0.55


def _colour(theme: Theme, scene: Scene, index: int, cursor: int) -> Colour:
    age = (cursor - 1 - index) / FRESH
    if not 0 <= age < 1:
        return theme.ink
    return mix(theme.of_bin(scene.page.drops[index].bin, len(scene.bins)), theme.ink, 0.2 + 0.8 * age)


def paint_flight(canvas: Canvas, layout: Layout, scene: Scene, landing: Landing, goal: FRect) -> None:
    """A character rises from its bin, large and bright, and shrinks into its place."""
    theme, share = canvas.theme, (scene.time - landing.time) / FLIGHT_SECONDS
    way = share * share * (3 - 2 * share)
    start = layout.bin_middle(landing.drop.bin), layout.piles.bottom - 8
    x, y = start[0] + (goal.centerx - start[0]) * way**0.85, start[1] + (goal.centery - start[1]) * way**1.25
    size = round(layout.type + 5 * (1 - way))
    if share < 0.9:
        canvas.disc(x, y, round(size * 0.72 * min(1, 0.5 + 5 * share) + 1), theme.ball)
    ink = theme.background if share < 0.9 else theme.ink
    canvas.text(sign(landing.drop.character), x, y - 1, ink, size, "mono", CENTRE)
