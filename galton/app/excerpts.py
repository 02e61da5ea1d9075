"""Showing a kept line or a saved page in brief."""

from datetime import datetime
from itertools import islice

from pygame import FRect

from galton.app.saved_pages import SavedPage
from galton.draw.canvas import Canvas
from galton.draw.text_layout import TextLayout
from galton.draw.theme import Colour

TYPE = 16.5
LONGEST = 300  # characters, which is more than any excerpt shows


def draw_excerpt(canvas: Canvas, text: str, box: FRect, lines: int, colour: Colour) -> None:
    """Draw the start of a text, in at most so many lines."""
    text = " ".join(text[:LONGEST].split())
    rows = islice(TextLayout(text, box, TYPE).rows(), lines)
    for number, row in enumerate(rows, 1):
        words = text[row.start : row.end]
        if number == lines:
            words = canvas.shorten(text[row.start :], box.width, TYPE, "serif")
        canvas.text(words, row.box.left, row.box.centery, colour, TYPE, "serif")


def when_typed(page: SavedPage) -> str:
    """When a page was last typed on, as a person would say it."""
    then = page.typed_at.astimezone()
    days_ago = (datetime.now().date() - then.date()).days
    if days_ago == 0:
        return f"today, {then:%H:%M}"
    if days_ago == 1:
        return f"yesterday, {then:%H:%M}"
    return f"{then.day} {then:%b %Y}"
