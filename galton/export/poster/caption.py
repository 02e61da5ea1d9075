"""The type at the foot of a poster: its title, its author and its small print."""

from pygame import FRect

from galton.draw.fonts import Face
from galton.draw.theme import Colour
from galton.export.vector.canvas import VectorCanvas, measure
from galton.export.vector.typesetting import wrapped_lines

SMALL_PRINT, LEADING = 11.5, 1.38
MOST_SHARE = 0.4  # of the height inside the margins


def set_caption(canvas: VectorCanvas, box: FRect, title: str, notes: list[str], title_size: float, at: float) -> FRect:
    """Return what is left of `box`. `at` is 0 for type on the left, and 0.5 for centred."""
    theme, author = canvas.theme, " ".join(canvas.design.author.split())
    small_face: Face = "sans" if canvas.design.pens or (canvas.face == "serif" and not at) else canvas.face
    small = SMALL_PRINT * (1.12 if small_face in ("serif", "italic") else 1) * (1.1 if canvas.design.pens else 1)
    lines: list[tuple[str, float, Face, Colour, float]] = []  # each ends in the space above it

    def add(text: str, size: float, face: Face, colour: Colour, space: float, most: int, room: float) -> None:
        size *= min(1, max(0.7, room / (measure(text, size, face) + 1))) if most < 4 else 1
        rows = wrapped_lines(text[:1000], face, room / size, most) if text else []
        lines.extend((row, size, face, colour, space * (not number)) for number, row in enumerate(rows))

    add(" ".join(title.split()), title_size, canvas.face, theme.ink, 0, 2, box.width)
    add(author, min(24, 0.76 * title_size), canvas.emphasis, theme.ink, 0, 2, box.width)
    for number, note in enumerate(notes):
        add(note, small, small_face, theme.muted, 0 if number else 12, 8, min(box.width, 760 if at else box.width))
    if not lines:
        return box
    height = sum(size * LEADING + space for _, size, _, _, space in lines)
    scale = min(1, MOST_SHARE * box.height / (height + 34))
    y = box.bottom - height * scale
    for text, size, face, colour, space in lines:
        y += (size * LEADING + space) * scale
        canvas.text(text, box.left + at * box.width, y - 0.3 * size * scale, size * scale, colour, face, at)
    return FRect(box.topleft, (box.width, box.height - (height + 34) * scale))
