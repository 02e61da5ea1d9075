"""A view as a picture, with no window."""

from collections import deque
from itertools import islice

import pygame

from galton.app.boxes import take
from galton.app.inside.look import Look, Picks
from galton.app.inside.views import VIEWS, question_for
from galton.app.widgets import Widgets
from galton.draw.canvas import Canvas, as_png
from galton.draw.theme import Theme
from galton.writing.author import Author
from galton.writing.options import Options
from galton_model.looking import look
from galton_model.mistakes import Mistake

USUAL_SIZE = "1800x1300"
USUAL_LENGTHS = {"next": 60, "blank": 0, "translate": 5}


def picture_of(
    view: str, author: Author, options: Options, length: int | None, theme: Theme, pixels: tuple[int, int]
) -> bytes:
    """A PNG of the moment after `length` characters: by default, right after the prompt if there is one."""
    writer = author.writer(options)
    writer = writer.but(prompt=options.prompt or writer.example)
    usual = len(writer.words) or (0 if writer.endless and options.prompt else USUAL_LENGTHS[author.card.config.task])
    drops = deque(islice(writer.drops(writer.start()), (length or usual) + 1), maxlen=1)
    if not drops:
        raise Mistake("There is nothing to look at: give this model a line to work on with --prompt.")
    insight = look(author.model, question_for(view, writer, drops[0].place, picks := Picks()))
    canvas = Canvas(pygame.Surface(pixels, depth=32), theme, min(pixels[0] / 860, pixels[1] / 650))
    canvas.surface.fill(theme.panel)
    widgets, box = Widgets(canvas), canvas.area.inflate(-64, -52)
    canvas.text(view.title(), box.left, take(box, 30).centery, theme.ink, 20)
    widgets.words(box, VIEWS[view].about)
    VIEWS[view].draw(Look(widgets, writer, insight, picks, lambda: None), box)
    return as_png(canvas.surface)
