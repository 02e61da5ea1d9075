"""The bar's button for the modes that are simpler than the GPT, and the menu behind it."""

from functools import partial

from pygame import FRect

from galton.app.navigation import Navigation
from galton.app.state import AppState
from galton.draw.boxes import take
from galton.draw.canvas import CENTRE, SMALL
from galton.ui.controls import Control
from galton.ui.widgets import RADIUS, Widgets, soft_ink
from galton.writing.modes import MODES

SIMPLER = tuple(name for name in MODES if name != "gpt")
ARROW = "simpler modes"  # the name of the control that opens the menu
ARROW_WIDTH = 22.0
ROW = 50.0
PADDING = 6.0
INDENT = 12.0


class ModeMenu:
    """Its title is the simpler mode that was last in use, so that one click goes between that and the GPT."""

    def __init__(self, widgets: Widgets, state: AppState, navigation: Navigation) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._mode = SIMPLER[0]
        self._button = FRect()
        self._focus_before: str | None = None  # while the menu is open

    @property
    def width(self) -> float:
        """The button's width, which suits every title, so that the bar stands still."""
        return INDENT + max(self._widgets.canvas.measure(MODES[name].title) for name in SIMPLER) + ARROW_WIDTH

    def draw_button(self, box: FRect) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        theme = canvas.theme
        self._button = box
        self._give_back_focus()
        on = self._state.player.mode in SIMPLER
        if on:
            self._mode = self._state.player.mode
        title = MODES[self._mode].title
        ground = theme.ink if on else theme.control
        ink = theme.background if on else soft_ink(theme)
        words = FRect(box.left, box.top, box.width - ARROW_WIDTH, box.height)
        arrow = FRect(words.right, box.top, ARROW_WIDTH, box.height)
        canvas.box(box, ground, RADIUS)
        widgets.add(Control(f"{self._mode} mode", words, self._open if on else self._choose_last), ground)
        widgets.add(Control(ARROW, arrow, self._open), ground)
        canvas.text(title, words.centerx + INDENT / 3, box.centery, ink, at=CENTRE)
        canvas.text("▾", arrow.centerx - 1, box.centery, ink, at=CENTRE)

    def _choose_last(self) -> None:
        self._state.set_mode(self._mode)

    def _open(self) -> None:
        controls = self._widgets.controls
        self._focus_before = controls.focus and ARROW
        controls.focus = MODES[self._mode].title
        self._navigation.popup = self._draw_menu

    def _close(self) -> None:
        self._navigation.popup = None

    def _choose(self, mode: str) -> None:
        self._close()
        self._state.set_mode(mode)

    def _give_back_focus(self) -> None:
        """Once the menu has closed, in whatever way, put the focus where it was."""
        controls = self._widgets.controls
        if self._focus_before is None or self._navigation.popup == self._draw_menu:
            return
        if controls.focus in (MODES[name].title for name in SIMPLER):
            controls.focus = self._focus_before
        self._focus_before = None

    def _draw_menu(self) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        theme = canvas.theme
        width = max(canvas.measure(MODES[name].caption, SMALL) for name in SIMPLER) + 2 * (INDENT + PADDING)
        card = FRect(self._button.left, self._button.bottom + 8, width, ROW * len(SIMPLER) + 2 * PADDING)
        widgets.popup(card, self._close)
        box = card.inflate(-2 * PADDING, -2 * PADDING)
        for name in SIMPLER:
            mode = MODES[name]
            row = take(box, ROW, 0).inflate(0, -4)
            on = name == self._state.player.mode
            widgets.add(Control(mode.title, row, partial(self._choose, name)), theme.line if on else theme.panel)
            canvas.text(mode.title, row.left + INDENT, row.centery - 9, theme.ink)
            canvas.text(mode.caption, row.left + INDENT, row.centery + 10, theme.muted, SMALL)
