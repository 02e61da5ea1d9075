"""A view as a picture, with no window."""

import io
from collections import deque
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pygame

from galton.app.inside.look import Look, Picks
from galton.app.inside.views import VIEWS, question_for
from galton.app.widgets import Widgets, take
from galton.draw.canvas import Canvas
from galton.draw.theme import Theme
from galton.writing.options import Options
from galton.writing.writers import EXAMPLES, writer_for
from galton_model.looking import look
from galton_model.mistakes import Mistake
from galton_model.model import Model

USUAL_SIZE = "1800x1300"


def picture_of(
    view: str, path: Path, options: Options, length: int | None, theme: Theme, pixels: tuple[int, int]
) -> bytes:
    """A PNG of the moment after `length` characters: by default, right after the prompt if there is one."""
    model = Model.load(path)
    task = model.card.config.task
    writer = writer_for(model.card, replace(options, prompt=options.prompt or EXAMPLES[task]), model.reader())
    usual = len(writer.words) or {"next": 0 if options.prompt else 60, "blank": 0, "translate": 5}[task]
    drops = deque(islice(writer.drops(writer.start()), (length or usual) + 1), maxlen=1)
    if not drops:
        raise Mistake("There is nothing to look at: give this model a line to work on with --prompt.")
    insight = look(model, question_for(view, writer, drops[0].place, picks := Picks()))
    canvas = Canvas(pygame.Surface(pixels, depth=32), theme, min(pixels[0] / 860, pixels[1] / 650))
    canvas.surface.fill(theme.panel)
    widgets, box = Widgets(canvas), canvas.area.inflate(-64, -52)
    canvas.text(view.title(), box.left, take(box, 30).centery, theme.ink, 20)
    widgets.words(box, VIEWS[view].about)
    VIEWS[view].draw(Look(widgets, writer, insight, picks, lambda: None), box)
    pygame.image.save(canvas.surface, png := io.BytesIO(), "png")
    return png.getvalue()
