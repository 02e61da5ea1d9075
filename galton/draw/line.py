"""The page of a filler or a translator: one line that is worked on, instead of a text that grows."""

from pygame import FRect

from galton.draw.canvas import CENTRE, Canvas
from galton.draw.layout import Layout
from galton.draw.page import paint_flight
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour, mix
from galton.scene.scene import Scene
from galton.writing.line_writer import LineWriter, Mark
from galton_model.text.cleaning import BLANK_SIGN


class LinePainter:
    def __init__(self, canvas: Canvas, layout: Layout, presenter: type[LineWriter]) -> None:
        self.text_layout, self.presenter = TextLayout(canvas, layout), presenter
        self._text: str | None = None

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        text_layout, page = self.text_layout, scene.page
        flying = [landing for landing in scene.landings if landing.flies]
        place = flying[0].drop.place if flying else page.place_at(page.written)
        if self._text != place.seen:
            self._text = place.seen
            text_layout.clear()
            for at, character in enumerate(place.seen.replace("\t", "\n")):
                text_layout.add(at, character, own=True)
        text_layout.scroll_to(self.presenter.cursor(place))
        for box, cell, form in text_layout.shown():
            ink = _paint_ground(canvas, self.presenter.mark(place, cell.number, scene.focus), box)
            if not form.isspace() and form != BLANK_SIGN:
                canvas.text(form, *box.center, ink, text_layout.layout.type, "mono", CENTRE)
        for landing in flying:
            goal = text_layout.box_of(self.presenter.cursor(landing.drop.place))
            paint_flight(canvas, text_layout.layout, scene, landing, goal)

    def slot_at(self, x: float, y: float) -> int | None:
        return next((cell.number for box, cell, _ in self.text_layout.shown() if box.collidepoint(x, y)), None)

    def index_at(self, scene: Scene, x: float, y: float) -> int | None:
        """Which drop wrote the character at a point, if a click should go back to it."""
        at, page = self.slot_at(x, y), scene.page
        since = None if at is None else self.presenter.drops_since(page.place_at(page.written), at)
        return None if since is None else page.written - since


def _paint_ground(canvas: Canvas, mark: Mark, box: FRect) -> Colour:
    """Paint what lies behind a character, and give the colour for it."""
    theme = canvas.theme
    if mark.role in ("blank", "current blank"):
        canvas.box(box.inflate(-1, -5), theme.line if mark.role == "blank" else theme.ink, 3)
        return theme.surprise
    if mark.glow:
        canvas.box(box.inflate(0, -4), theme.faded(theme.surprise, 0.7 * mark.glow), 2)
    return theme.ink if mark.role == "written" else mix(theme.muted, theme.ink, 0.7)
