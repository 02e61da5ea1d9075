"""Paints the board, its piles and its figures into a part of a canvas."""

from pygame import FRect

from galton.draw.board import BoardPainter
from galton.draw.canvas import Canvas
from galton.draw.corner import paint_corner
from galton.draw.layout import Layout
from galton.draw.piles import PilePainter
from galton.scene.frame import Frame
from galton.scene.scene import Scene

NARROWEST_CORNER = 110.0


class SceneRenderer:
    """Paints scenes at one size and in one theme.

    Making one takes a few hundredths of a second, so keep it for as long as it `suits`.
    """

    def __init__(self, canvas: Canvas, area: FRect, scene: Scene, *, with_page: bool) -> None:
        self._made_for = (canvas.scale, canvas.theme, area, scene.bins, with_page)
        self._area = area
        self._with_page = with_page
        self._boards: dict[int, tuple[Layout, BoardPainter, PilePainter]] = {}  # by their number of bins
        self._follow(canvas, scene)

    def _follow(self, canvas: Canvas, scene: Scene) -> None:
        """Take up the painters for the board on show. With bins of words, two boards take turns."""
        bins = len(scene.labels)
        if bins not in self._boards:
            layout = Layout.of(self._area, bins, with_page=self._with_page)
            self._boards[bins] = layout, BoardPainter(canvas, layout), PilePainter(canvas, layout)
        self.layout, self.board, self.piles = self._boards[bins]

    def suits(self, canvas: Canvas, area: FRect, scene: Scene, *, with_page: bool) -> bool:
        return self._made_for == (canvas.scale, canvas.theme, area, len(scene.labels), with_page)

    def paint(
        self, canvas: Canvas, scene: Scene, *, exact: bool = False, corner: bool = True, percentages: bool = True
    ) -> None:
        """Paint the scene as it is now. With `exact`, the corner has the figures and their technical names."""
        self._follow(canvas, scene)
        frame = Frame.of(scene, self.layout)
        self.piles.paint(canvas, frame.heaps, frame.flashes)
        self.board.paint(canvas, frame)
        self.piles.paint_marks(canvas, frame.heaps)
        if percentages:
            self.piles.paint_percentages(canvas, frame.heaps)
        if corner and self.layout.corner.width > NARROWEST_CORNER:
            paint_corner(canvas, self.layout, scene, exact=exact)
