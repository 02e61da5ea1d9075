"""The whole scene, painted into a part of a canvas."""

from pygame import FRect

from galton.draw.board import BoardPainter
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.corner import paint_corner
from galton.draw.layout import Layout
from galton.draw.line import LinePainter
from galton.draw.page import PagePainter
from galton.draw.piles import PilePainter
from galton.draw.theme import Colour
from galton.scene.scene import Scene
from galton.writing.line_writer import LineWriter


class SceneRenderer:
    """Making one takes a few hundredths of a second, so keep it for as long as it `suits`."""

    def __init__(self, canvas: Canvas, area: FRect, scene: Scene) -> None:
        self._made_for = (canvas.scale, canvas.theme, area, scene.bins)
        self.layout = Layout.of(area, len(scene.bins))
        self.board = BoardPainter(canvas, self.layout)
        self.piles = PilePainter(canvas, self.layout)
        self.page: PagePainter | LinePainter = PagePainter(canvas, self.layout)
        if issubclass(scene.presenter, LineWriter):
            self.page = LinePainter(canvas, self.layout, scene.presenter)

    def suits(self, canvas: Canvas, area: FRect, scene: Scene) -> bool:
        return self._made_for == (canvas.scale, canvas.theme, area, scene.bins)

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        self.piles.paint(canvas, scene)
        self.board.paint(canvas, scene)
        self.piles.paint_marks(canvas, scene)
        if self.layout.corner.width > 110:
            paint_corner(canvas, self.layout, scene)
        self.page.paint(canvas, scene)

    def caption(self, canvas: Canvas, text: str, colour: Colour) -> None:
        """A sentence over the foot of the triangle."""
        size = 17 if len(text) < 60 else 14
        lines = canvas.wrap(text, self.layout.area.width - 90, size)[:5]
        box = FRect(0, 0, max(canvas.measure(line, size) for line in lines) + 44, 22 * len(lines) + 22)
        box.midbottom = self.layout.apex[0], self.layout.piles.top - 44
        canvas.card(box, 14)
        for number, line in enumerate(lines):
            canvas.text(line, box.centerx, box.top + 22 + 22 * number, colour, size, at=CENTRE)
