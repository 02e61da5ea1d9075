"""The tour's card, along the foot of the window: the idea on the left, and the thing to do on the right."""

from functools import partial

from pygame import FRect

from galton.app.tour import Step, Tour, steps
from galton.draw.boxes import take, take_left
from galton.ui.controls import Control
from galton.ui.widgets import Widgets

TYPE = 15.0
LINE = 22.5
PADDING = 30.0
GAP = 34.0
NAVIGATION = 196.0  # the width of the buttons that turn the steps
WORDS = 0.62  # of the width that is left
LOWEST = 140


class TourCard:
    def __init__(self, widgets: Widgets, tour: Tour) -> None:
        self._widgets = widgets
        self._tour = tour

    def height(self) -> float:
        """The height that the longest step needs, so that the board stays still; or 0 outside the tour."""
        if not self._tour.running:
            return 0
        canvas = self._widgets.canvas
        room = canvas.area.width - 2 * PADDING - 2 * GAP - NAVIGATION
        words = max(len(canvas.wrap(step.words, WORDS * room, TYPE)) for step in steps())
        to_do = max(len(canvas.wrap(step.to_do, (1 - WORDS) * room, TYPE)) for step in steps())
        return max(66 + LINE * words, 70 + LINE * to_do, LOWEST)

    def draw(self, above: FRect) -> None:
        number = self._tour.number
        if number is None:
            return
        canvas = self._widgets.canvas
        theme = canvas.theme
        step = steps()[number]
        card = FRect(0, above.bottom, above.width, canvas.area.bottom - above.bottom + 1)
        self._widgets.add(Control("", card))
        canvas.box(card, theme.control)
        box = card.inflate(-2 * PADDING, -30)
        room = box.width - 2 * GAP - NAVIGATION
        words = take_left(box, WORDS * room, GAP)
        canvas.text(step.title, words.left, take(words, 26, 6).centery, theme.ink, 19)
        canvas.paragraph(step.words, words.left, words.top, words.width, theme.faded(theme.ink, 0.85), TYPE)
        self._draw_to_do(take_left(box, (1 - WORDS) * room, GAP), step)
        self._draw_navigation(box, number)

    def _draw_to_do(self, box: FRect, step: Step) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        height = canvas.paragraph(step.to_do, box.left, box.top + 2, box.width, canvas.theme.surprise, TYPE)
        take(box, height, 10)
        if step.action == "name":
            field = FRect(box.topleft, (min(box.width, 220), 32))
            widgets.field(field, "name", "", self._tour.set_name, "Another name, then Enter")
        elif step.action:
            button = FRect(box.topleft, (canvas.measure(step.button) + 36, 32))
            widgets.add(Control("do it", button, partial(self._tour.act, step)), canvas.theme.surprise)
            canvas.text(step.button, button.left + 18, button.centery, canvas.theme.background)

    def _draw_navigation(self, box: FRect, number: int) -> None:
        widgets = self._widgets
        tour = self._tour
        row = take(box, 32, 10)
        widgets.button(take_left(row, 34), "‹", tour.back, name="back")
        onward = "Done" if number >= tour.path[-1] else "Next"
        widgets.button(take_left(row, row.width - 40), onward, tour.forward, on=True, name="next")
        widgets.button(row, "×", tour.leave, name="leave the tour")
        self._draw_dots(take(box, 20, 10), number)
        widgets.switch(take(box, 26), "Ten-minute path", tour.short, tour.switch_path)

    def _draw_dots(self, row: FRect, number: int) -> None:
        """Draw a dot for each step of the path, which leads to it."""
        canvas = self._widgets.canvas
        path = self._tour.path
        pitch = row.width / len(path)
        for place, other in enumerate(path):
            x = row.left + (place + 0.5) * pitch
            if other == number:
                canvas.disc(x, row.centery, 3.6, canvas.theme.ink)
            else:
                canvas.disc(x, row.centery, 2, canvas.theme.muted)

        def go_to(_row: int, place: int) -> None:
            self._tour.go_to(path[place])

        here = min(sum(other < number for other in path), len(path) - 1)
        self._widgets.grid(row, "steps", shape=(1, len(path)), at=(0, here), choose=go_to, marked=False)
