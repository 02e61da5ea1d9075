"""The page of a filler or a translator: one line that is worked on, instead of a text that grows."""

from pygame import FRect

from galton.draw.canvas import CENTRE, Canvas
from galton.draw.fonts import cells
from galton.draw.layout import Layout
from galton.draw.page import paint_flight
from galton.draw.theme import mix
from galton.scene.scene import Scene
from galton.writing.drop import Place
from galton_model.text import BLANK_SIGN


class SentencePainter:
    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.layout = layout
        self.advance = canvas.measure("m", layout.type, "mono")
        self.boxes: dict[int, FRect] = {}  # of the characters in view, by their place in the line

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        theme, page = canvas.theme, scene.page
        flying = [landing for landing in scene.landings if landing.flies]
        place = flying[0].drop.place if flying else page.place_at(page.written)
        text, focus = place.seen, scene.focus
        boxes = self._set(text + " " * (len(flying) + 1), _slot(place))
        heeded = focus.aside if scene.task == "translate" and focus and focus.place.prompt == place.prompt else None
        for at, character in enumerate(text):
            if (box := boxes.get(at)) is None:
                continue
            if heeded is not None and at < len(heeded) - 1:
                canvas.box(box.inflate(0, -4), theme.faded(theme.surprise, 0.7 * heeded[at] / heeded.max()), 2)
            fell = at >= len(place.prompt) or place.prompt[at] == BLANK_SIGN
            if fell and scene.task == "blank":
                lit = character == BLANK_SIGN and at == place.slot
                canvas.box(box.inflate(-1, -5), theme.ink if lit else theme.line, 3)
            if not character.isspace() and character != BLANK_SIGN:
                written = theme.surprise if scene.task == "blank" else theme.ink
                ink = written if fell else mix(theme.muted, theme.ink, 0.7)
                canvas.text(character, *box.center, ink, self.layout.type, "mono", CENTRE)
        for landing in flying:
            paint_flight(canvas, self.layout, scene, landing, boxes.get(_slot(landing.drop.place), self.layout.page))
        self.boxes = {at: box for at, box in boxes.items() if at < len(text)}

    def index_at(self, scene: Scene, x: float, y: float) -> int | None:
        """Which drop wrote the character at a point. A filler's line is clicked to blank it instead."""
        at, page = self.slot_at(x, y), scene.page
        place = page.place_at(page.written)
        if at is None or scene.task == "blank" or at < len(place.prompt):
            return None
        return page.written - len(place.seen) + at

    def slot_at(self, x: float, y: float) -> int | None:
        return next((at for at, box in self.boxes.items() if box.collidepoint(x, y)), None)

    def _set(self, text: str, slot: int) -> dict[int, FRect]:
        """Break at spaces and after a source, and keep the line with `slot` in view."""
        page, height = self.layout.page, self.layout.line
        columns, row, column, places = max(4, int(page.width / self.advance)), 0, 0, []
        for at, character in enumerate(text):
            word = len(text[at : at + columns].replace("\t", " ").partition(" ")[0]) if text[at - 1].isspace() else 1
            if column + max(cells(character), word % columns) > columns and character != " ":
                row, column = row + 1, 0
            places.append((row, column))
            row, column = (row + 1, 0) if character in "\t\n" else (row, column + cells(character))
        rows = round(page.height / height)
        top = max(0, places[min(slot, len(places) - 1)][0] - rows + 1)
        return {
            at: FRect(
                page.left + column * self.advance,
                page.top + (row - top) * height,
                cells(text[at]) * self.advance,
                height,
            )
            for at, (row, column) in enumerate(places)
            if top <= row < top + rows
        }


def _slot(place: Place) -> int:
    """Where the next character goes."""
    return len(place.seen) if "\t" in place.prompt[-1:] else max(0, place.slot)
