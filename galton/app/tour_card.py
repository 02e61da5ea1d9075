"""The tour's card, along the foot of the window: the idea on the left, and the thing to do on the right."""

from functools import partial

from pygame import FRect

from galton.app import tour
from galton.app.ui_state import UiState
from galton.draw.boxes import take, take_left
from galton.draw.canvas import Canvas
from galton.ui.controls import Control

TYPE, LINE = 15.0, 22.5
PADDING, GAP, WAY = 30.0, 34.0, 196.0  # the last is the width of the buttons that turn the steps
WORDS = 0.62  # of the width that is left


def height(canvas: Canvas) -> float:
    """As much as the longest step needs, so that the board stays still."""
    room = canvas.area.width - 2 * PADDING - 2 * GAP - WAY
    words = max(len(canvas.wrap(step.words, WORDS * room, TYPE)) for step in tour.steps())
    to_do = max(len(canvas.wrap(step.to_do, (1 - WORDS) * room, TYPE)) for step in tour.steps())
    return max(66 + LINE * words, 70 + LINE * to_do, 140)


def draw(ui: UiState, number: int) -> None:
    widgets, canvas, theme, step = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme, tour.steps()[number]
    card = FRect(0, ui.area.bottom, ui.area.width, canvas.area.bottom - ui.area.bottom + 1)
    widgets.add(Control("", card))
    canvas.box(card, theme.control)
    box = card.inflate(-2 * PADDING, -30)
    room = box.width - 2 * GAP - WAY
    words, to_do = take_left(box, WORDS * room, GAP), take_left(box, (1 - WORDS) * room, GAP)
    canvas.text(step.title, words.left, take(words, 26, 6).centery, theme.ink, 19)
    canvas.paragraph(step.words, words.left, words.top, words.width, theme.faded(theme.ink, 0.85), TYPE)
    take(to_do, canvas.paragraph(step.to_do, to_do.left, to_do.top + 2, to_do.width, theme.surprise, TYPE), 10)
    action = FRect(to_do.topleft, (min(to_do.width, 220), 32))
    if step.action == "name":
        widgets.field(action, "name", "", partial(tour.set_name, ui), "Another name, then Enter")
    elif step.action:
        action.width = canvas.measure(step.button) + 36
        widgets.add(Control("do it", action, partial(tour.act, ui, step)), theme.surprise)
        canvas.text(step.button, action.left + 18, action.centery, theme.background)
    _draw_navigation(ui, number, box)


def _draw_navigation(ui: UiState, number: int, box: FRect) -> None:
    widgets, canvas, theme, path = ui.widgets, ui.widgets.canvas, ui.widgets.canvas.theme, tour.path(ui)
    row, here = take(box, 32, 10), sum(other < number for other in path)
    widgets.button(take_left(row, 34), "‹", partial(tour.turn, ui, -1), name="back")
    onward = "Done" if number >= path[-1] else "Next"
    widgets.button(take_left(row, row.width - 40), onward, partial(tour.turn, ui, 1), on=True, name="next")
    widgets.button(row, "×", partial(tour.go_to, ui, None), name="leave the tour")
    marks = take(box, 20, 10)
    pitch = marks.width / len(path)
    for place, other in enumerate(path):
        colour = theme.ink if other == number else theme.muted
        canvas.disc(marks.left + (place + 0.5) * pitch, marks.centery, 3.6 if other == number else 2, colour)
    widgets.grid(
        marks,
        "steps",
        (1, len(path)),
        (0, min(here, len(path) - 1)),
        lambda _, at: tour.go_to(ui, path[at]),
        marked=False,
    )
    switch = partial(tour.switch_path, ui)
    widgets.switch(take(box, 26), "Ten-minute path", ui.short_tour, switch)
