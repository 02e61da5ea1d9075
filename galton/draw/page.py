"""The page: the text, how unlikely each character was, and the newest characters on their way to it."""

from pygame import FRect

from galton.draw.canvas import CENTRE, Canvas
from galton.draw.fonts import cells, sign
from galton.draw.layout import Layout
from galton.draw.theme import Colour, mix
from galton.draw.typesetting import Cell, Lines
from galton.scene.scene import FLIGHT_SECONDS, Landing, Scene

FRESH = 7  # so many of the newest characters still have their bin's colour
MOST_SURPRISE = 7.0  # bits, at which an underline is brightest


class PagePainter:
    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.layout = layout
        self.advance = canvas.measure("m", layout.type, "mono")
        self.lines = Lines(max(4, int(layout.page.width / self.advance) - 1))
        self.rows = round(layout.page.height / layout.line)
        self.top = 0  # the first line that is shown

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        page, theme = scene.page, canvas.theme
        self.lines.follow(page)
        cursor = page.forgotten + page.written
        flying = sum(landing.flies for landing in scene.landings)
        row, column = self.lines.find(cursor - flying)
        self.top = max(0, min(self.top, row, len(self.lines.lines) - self.rows), row - self.rows + 1)
        passage = page.written - page.drops[page.written - 1].place.position - 1 if page.written else 0
        rewound = page.written < page.reached and scene.paused
        under = page.drops[page.written].character if rewound else " "
        caret = self._box(row, column, cells(under)).inflate(0, -7)
        canvas.box(caret, theme.ink if rewound else theme.faded(theme.ink, 0.85), 2)
        for box, cell in self._shown():
            index = cell.number - page.forgotten
            if index < 0 or (cell.fell and page.written - flying <= index < page.written):
                continue
            strength = 0.8 if not cell.fell else 0.3 if index >= page.written else 1 if index >= passage else 0.55
            colour = self._colour(canvas, scene, index, page.written - flying) if cell.fell else theme.muted
            chosen = rewound and cell.fell and index == page.written
            colour = theme.background if chosen else theme.faded(colour, strength)
            if chosen or not cell.character.isspace():
                canvas.text(sign(cell.character), *box.center, colour, self.layout.type, "mono", CENTRE)
            if cell.fell and (surprise := page.drops[index].surprise / MOST_SURPRISE) > 0.06:
                underline = theme.faded(theme.surprise, strength * min(1, surprise) ** 1.3)
                canvas.rule(box.left + 1, box.bottom - 2.5, box.width - 2, 2, underline)
        self._flights(canvas, scene)

    def index_at(self, scene: Scene, x: float, y: float) -> int | None:
        """Which of the page's drops wrote the character at a point."""
        found = (cell.number for box, cell in self._shown() if cell.fell and box.collidepoint(x, y))
        index = next(found, -1) - scene.page.forgotten
        return index if 0 <= index < scene.page.reached else None

    def _shown(self) -> list[tuple[FRect, Cell]]:
        lines = enumerate(self.lines.lines[self.top : self.top + self.rows], self.top)
        return [(self._box(row, cell.column, cells(cell.character)), cell) for row, line in lines for cell in line]

    def _box(self, row: int, column: int, columns: int = 1) -> FRect:
        left, top = self.layout.page.topleft
        return FRect(
            left + column * self.advance,
            top + (row - self.top) * self.layout.line,
            columns * self.advance,
            self.layout.line,
        )

    def _colour(self, canvas: Canvas, scene: Scene, index: int, newest: int) -> Colour:
        age = (newest - 1 - index) / FRESH
        if not 0 <= age < 1:
            return canvas.theme.ink
        return mix(canvas.theme.of_bin(scene.page.drops[index].bin, len(scene.bins)), canvas.theme.ink, 0.2 + 0.8 * age)

    def _flights(self, canvas: Canvas, scene: Scene) -> None:
        for back, landing in enumerate(reversed(scene.landings), 1):
            if landing.flies:
                row, column = self.lines.find(scene.page.forgotten + scene.page.written - back)
                goal = self._box(min(row, self.top + self.rows - 1), column, cells(landing.drop.character))
                paint_flight(canvas, self.layout, scene, landing, goal)


def paint_flight(canvas: Canvas, layout: Layout, scene: Scene, landing: Landing, goal: FRect) -> None:
    """A character rises from its bin, large and bright, and shrinks into its place."""
    theme, share = canvas.theme, (scene.time - landing.time) / FLIGHT_SECONDS
    way = share * share * (3 - 2 * share)
    start = layout.bin_middle(landing.drop.bin), layout.piles.bottom - 8
    x, y = start[0] + (goal.centerx - start[0]) * way**0.85, start[1] + (goal.centery - start[1]) * way**1.25
    size = round(layout.type + 5 * (1 - way))
    if share < 0.9:
        canvas.disc(x, y, round(size * 0.72 * min(1, 0.5 + 5 * share) + 1), theme.ball)
    canvas.text(
        sign(landing.drop.character), x, y - 1, theme.background if share < 0.9 else theme.ink, size, "mono", CENTRE
    )
