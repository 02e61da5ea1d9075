"""The type at the foot of a poster: its title, its author and its small print."""

from typing import NamedTuple

from pygame import FRect

from galton.draw.fonts import Face
from galton.draw.theme import Colour
from galton.export.vector.canvas import CENTRE, LEFT, VectorCanvas, measure
from galton.export.vector.typesetting import wrapped_lines

LEADING = 1.38  # ems
DESCENT = 0.3
MOST_SHARE = 0.4  # of the height inside the margins
PICTURE_GAP = 34
LONGEST_TEXT = 1000  # characters
HEADING_ROWS = 2
LEAST_SHRINKING = 0.7  # a heading shrinks so far to stay on one row, before it wraps
AUTHOR_SHARE = 0.76  # of the title's size
LARGEST_AUTHOR = 24
NOTE_SIZE = 11.5
NOTE_ROWS = 8
NOTES_GAP = 12
WIDEST_CENTRED_NOTE = 760


class Caption(NamedTuple):
    title: str
    author: str
    notes: list[str]  # the small print
    title_size: float
    centred: bool


class _Line(NamedTuple):
    text: str
    size: float
    face: Face
    colour: Colour
    space_above: float = 0

    @property
    def height(self) -> float:
        return self.size * LEADING + self.space_above


def set_caption(canvas: VectorCanvas, box: FRect, caption: Caption) -> FRect:
    """Set the caption at the foot of `box`, and return what is left for the picture."""
    author_size = min(LARGEST_AUTHOR, AUTHOR_SHARE * caption.title_size)
    lines = [
        *_heading_lines(canvas, caption.title, caption.title_size, canvas.face, room=box.width),
        *_heading_lines(canvas, caption.author, author_size, canvas.emphasis, room=box.width),
        *_note_lines(canvas, caption, room=box.width),
    ]
    if not lines:
        return box
    height = sum(line.height for line in lines)
    scale = min(1, MOST_SHARE * box.height / (height + PICTURE_GAP))
    at = CENTRE if caption.centred else LEFT
    x = box.left + at * box.width
    y = box.bottom - height * scale
    for line in lines:
        y += line.height * scale
        baseline = y - DESCENT * line.size * scale
        canvas.text(line.text, x, baseline, line.size * scale, line.colour, line.face, at=at)
    return FRect(box.topleft, (box.width, box.height - (height + PICTURE_GAP) * scale))


def _heading_lines(canvas: VectorCanvas, text: str, size: float, face: Face, room: float) -> list[_Line]:
    text = " ".join(text.split())
    if not text:
        return []
    size *= min(1, max(LEAST_SHRINKING, room / (measure(text, size, face) + 1)))
    rows = wrapped_lines(text[:LONGEST_TEXT], face, room / size, HEADING_ROWS)
    return [_Line(row, size, face, canvas.theme.ink) for row in rows]


def _note_lines(canvas: VectorCanvas, caption: Caption, room: float) -> list[_Line]:
    face = canvas.face
    if canvas.for_plotter or (face == "serif" and not caption.centred):
        face = "sans"
    size = NOTE_SIZE
    if face in ("serif", "italic"):  # they look smaller
        size *= 1.12
    if canvas.for_plotter:
        size *= 1.1
    if caption.centred:
        room = min(room, WIDEST_CENTRED_NOTE)
    rows = [row for note in caption.notes for row in wrapped_lines(note[:LONGEST_TEXT], face, room / size, NOTE_ROWS)]
    return [
        _Line(row, size, face, canvas.theme.muted, space_above=NOTES_GAP if number == 0 else 0)
        for number, row in enumerate(rows)
    ]
