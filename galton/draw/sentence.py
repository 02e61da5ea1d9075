"""The page of a filler or a translator: one line that is worked on, instead of a text that grows."""

from pygame import FRect

from galton.draw.canvas import CENTRE, Canvas
from galton.draw.layout import Layout
from galton.draw.page import paint_flight
from galton.draw.theme import Colour, Theme, mix
from galton.draw.typesetting import Galley
from galton.scene.scene import Scene
from galton.writing.drop import Place
from galton_model.text import BLANK_SIGN


class SentencePainter:
    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.galley = Galley(canvas, layout)
        self._text: str | None = None

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        galley, page = self.galley, scene.page
        flying = [landing for landing in scene.landings if landing.flies]
        place = flying[0].drop.place if flying else page.place_at(page.written)
        if self._text != place.seen:
            self._text = place.seen
            galley.clear()
            for at, character in enumerate(place.seen.replace("\t", "\n")):
                galley.add(at, character, own=True)
        galley.scroll_to(self.cursor(place))
        for box, cell, form in galley.shown():
            ink = self.paint_ground(canvas, scene, place, cell.number, box)
            if not form.isspace() and form != BLANK_SIGN:
                canvas.text(form, *box.center, ink, galley.layout.type, "mono", CENTRE)
        for landing in flying:
            paint_flight(canvas, galley.layout, scene, landing, galley.box_of(self.cursor(landing.drop.place)))

    def slot_at(self, x: float, y: float) -> int | None:
        return next((cell.number for box, cell, _ in self.galley.shown() if box.collidepoint(x, y)), None)

    def index_at(self, scene: Scene, x: float, y: float) -> int | None:
        """Which drop wrote the character at a point, if a click should go back to it."""
        return None

    def cursor(self, place: Place) -> int:
        """Where the next character goes."""
        raise NotImplementedError

    def paint_ground(self, canvas: Canvas, scene: Scene, place: Place, at: int, box: FRect) -> Colour:
        """Paint what lies behind a character, and give the colour for it."""
        raise NotImplementedError


class BlanksPainter(SentencePainter):
    def cursor(self, place: Place) -> int:
        return max(0, place.slot)

    def paint_ground(self, canvas: Canvas, scene: Scene, place: Place, at: int, box: FRect) -> Colour:
        theme = canvas.theme
        if place.prompt[at] != BLANK_SIGN:
            return _given(theme)
        canvas.box(box.inflate(-1, -5), theme.ink if at == place.slot else theme.line, 3)
        return theme.surprise


class TranslationPainter(SentencePainter):
    def index_at(self, scene: Scene, x: float, y: float) -> int | None:
        at, page = self.slot_at(x, y), scene.page
        place = page.place_at(page.written)
        return (
            page.written - len(place.seen) + at
            if at is not None and len(place.prompt) <= at < len(place.seen)
            else None
        )

    def cursor(self, place: Place) -> int:
        return len(place.seen)

    def paint_ground(self, canvas: Canvas, scene: Scene, place: Place, at: int, box: FRect) -> Colour:
        theme, focus = canvas.theme, scene.focus
        if at >= len(place.prompt):
            return theme.ink
        if focus and focus.heeded is not None and focus.place.prompt == place.prompt and place.prompt[at] != "\t":
            canvas.box(box.inflate(0, -4), theme.faded(theme.surprise, 0.7 * focus.heeded[at] / focus.heeded.max()), 2)
        return _given(theme)


def _given(theme: Theme) -> Colour:
    return mix(theme.muted, theme.ink, 0.7)
