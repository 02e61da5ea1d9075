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
from galton.writing.drop import Place
from galton.writing.options import Options
from galton.writing.writer import Writer
from galton.writing.writers import writer_for
from galton_model.activations import inspect
from galton_model.errors import Field, Mistake
from galton_model.model import Model

DEFAULT_SIZE = "1800x1300"
LEAST_POINTS = 860, 650  # the room that a view is laid out in
MARGINS = 32, 26


def picture_of(
    view: str, model: Model, options: Options, length: int | None, theme: Theme, pixels: tuple[int, int]
) -> bytes:
    """Draw a view as a PNG, at the moment after `length` characters."""
    writer = writer_for(model, options)
    writer = writer.with_options(prompt=options.prompt or writer.example)
    place = _place_after(writer, length or _default_length(writer, prompted=bool(options.prompt)))
    selection = Selection()
    activations = inspect(model.checkpoint(), inspection_for(view, writer, place, selection))
    rows = writer.example_batch(place, 0) if view == "training" else ()
    step = take_training_step(model, rows) if rows else NO_BATCH

    scale = min(pixels[0] / LEAST_POINTS[0], pixels[1] / LEAST_POINTS[1])
    canvas = Canvas(pygame.Surface(pixels, depth=32), theme, scale)
    canvas.surface.fill(theme.panel)
    widgets = Widgets(canvas)
    box = canvas.area.inflate(-2 * MARGINS[0], -2 * MARGINS[1])
    canvas.text(view.title(), box.left, take(box, 30).centery, theme.ink, 20)
    widgets.words(box, VIEWS[view].about)
    VIEWS[view].draw(ViewPainter(widgets, writer, activations, step, selection), box)
    return as_png(canvas.surface)


def _default_length(writer: Writer, *, prompted: bool) -> int:
    """How far to go: to the end of given words, or no further than a prompt, or else as far as suits the model."""
    if writer.words:
        return len(writer.words)
    return 0 if writer.endless and prompted else writer.picture_length


def _place_after(writer: Writer, length: int) -> Place:
    last = deque(islice(writer.drops(writer.start()), length + 1), maxlen=1)
    if not last:
        raise Mistake("There is nothing to look at: give this model a line to work on with ", Field("prompt"), ".")
    return last[0].place
