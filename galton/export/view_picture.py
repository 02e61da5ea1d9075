"""A view as a picture, with no window."""

from collections import deque
from itertools import islice

import pygame

from galton.draw.boxes import take
from galton.draw.canvas import Canvas, as_png
from galton.draw.theme import Theme
from galton.draw.views import VIEWS, inspection_for
from galton.draw.views.painter import Selection, ViewPainter
from galton.draw.views.training import NO_BATCH
from galton.export.jobs import take_training_step
from galton.ui.widgets import Widgets
from galton.writing.options import Options
from galton.writing.writers import writer_for
from galton_model.activations import inspect
from galton_model.errors import Field, Mistake
from galton_model.model import Model

DEFAULT_SIZE = "1800x1300"


def picture_of(
    view: str, model: Model, options: Options, length: int | None, theme: Theme, pixels: tuple[int, int]
) -> bytes:
    """A PNG of the moment after `length` characters: by default, right after the prompt if there is one."""
    writer = writer_for(model, options)
    writer = writer.with_options(prompt=options.prompt or writer.example)
    usual = len(writer.words) or (0 if writer.endless and options.prompt else writer.picture_length)
    drops = deque(islice(writer.drops(writer.start()), (length or usual) + 1), maxlen=1)
    if not drops:
        raise Mistake("There is nothing to look at: give this model a line to work on with ", Field("prompt"), ".")
    activations = inspect(model.checkpoint(), inspection_for(view, writer, drops[0].place, selection := Selection()))
    rows = writer.example_batch(drops[0].place, 0) if view == "training" else ()
    step = take_training_step(model, rows) if rows else NO_BATCH
    canvas = Canvas(pygame.Surface(pixels, depth=32), theme, min(pixels[0] / 860, pixels[1] / 650))
    canvas.surface.fill(theme.panel)
    widgets, box = Widgets(canvas), canvas.area.inflate(-64, -52)
    canvas.text(view.title(), box.left, take(box, 30).centery, theme.ink, 20)
    widgets.words(box, VIEWS[view].about)
    VIEWS[view].draw(ViewPainter(widgets, writer, activations, step, selection), box)
    return as_png(canvas.surface)
