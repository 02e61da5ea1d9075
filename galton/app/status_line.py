"""The line at the foot of a screen, in which messages appear."""

from pygame import FRect

from galton.app.messages import Messages
from galton.app.saved_pages import SavedPages
from galton.draw.canvas import CENTRE, Canvas

HEIGHT = 46.0
LARGE_TYPE = 16
SMALL_TYPE = 13
LINE = 18
MOST_LINES = 6


def row_under(area: FRect) -> FRect:
    return FRect(area.left + 16, area.bottom, area.width - 32, HEIGHT - 6)


def draw_news(canvas: Canvas, row: FRect, messages: Messages, pages: SavedPages) -> bool:
    """Draw the message, or else the warning that pages aren't being saved. Say whether there was either."""
    if message := messages.current:
        draw_text(canvas, row, message.text, trouble=message.trouble)
    elif pages.trouble:
        draw_text(canvas, row, pages.trouble, trouble=True)
    else:
        return False
    return True


def draw_text(canvas: Canvas, row: FRect, text: str, *, trouble: bool = False) -> None:
    """Draw a text in the middle of the row. A long one grows upwards, over the piles at most."""
    size = LARGE_TYPE if canvas.measure(text, LARGE_TYPE) < row.width else SMALL_TYPE
    lines = canvas.wrap(text, row.width - 16, size)[:MOST_LINES]
    height = max(row.height, LINE * len(lines) + 4)
    box = FRect(0, 0, row.width, height).move_to(midbottom=row.midbottom)
    if len(lines) > 2:
        canvas.card(box.inflate(0, 6))
    colour = canvas.theme.warning if trouble else canvas.theme.ink
    first_y = box.centery - LINE * (len(lines) - 1) / 2
    for number, line in enumerate(lines):
        canvas.text(line, box.centerx, first_y + LINE * number, colour, size, at=CENTRE)
