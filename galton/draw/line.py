"""The page of a filler or a translator: one line that is worked on, instead of a text that grows."""

from galton.draw.canvas import Canvas
from galton.draw.page import PageView
from galton.draw.theme import mix
from galton.scene.scene import Scene
from galton.writing.drop import Place
from galton.writing.line_writer import LineWriter
from galton_model.text.cleaning import BLANK_SIGN


def line_text(place: Place) -> str:
    """The line as it is laid out, with a character for each of the place's. A blank is a gap."""
    return place.seen.replace("\t", "\n").replace(BLANK_SIGN, "\u2007")  # a figure space, at which no line breaks


def paint_line(canvas: Canvas, view: PageView, scene: Scene, writer_class: type[LineWriter]) -> None:
    theme = canvas.theme
    place = scene.page.place_at(scene.page.written)
    with canvas.clipped(view.layout.box.inflate(24, 0)):
        for row in view.rows:
            colours = []
            for at in range(row.start, row.end):
                mark = writer_class.mark(place, at, scene.focus)
                box = row.box_of(at).inflate(0, -0.25 * row.size)
                if place.seen[at] == BLANK_SIGN:
                    canvas.box(box.inflate(-1, 0), theme.ink if mark.role == "current blank" else theme.line, 2)
                elif mark.glow:
                    canvas.box(box, mix(theme.panel, theme.focus, 0.7 * mark.glow), 2)
                colours.append(theme.surprise if mark.role == "given" else theme.ink)
            canvas.line(row.line, row.box.left, row.baseline, tuple(colours), row.size)
