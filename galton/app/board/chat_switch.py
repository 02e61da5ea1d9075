"""The switch between a conversation and the plain page, at the head of the page's column."""

from functools import partial

from pygame import FRect

from galton.app.board.geometry import EDGE, TOP
from galton.app.chat import Chat
from galton.draw.boxes import take_left
from galton.draw.canvas import CENTRE, SMALL
from galton.ui.controls import Control
from galton.ui.widgets import Widgets

HEIGHT = 26.0
ROW_TOP = TOP + 4
BOTTOM = ROW_TOP + HEIGHT + 8  # of the room that it takes
TITLES = frozendict({False: "Chat", True: "Plain page"})


def draw_chat_switch(widgets: Widgets, chat: Chat) -> None:
    canvas = widgets.canvas
    theme = canvas.theme
    row = FRect(EDGE + 4, ROW_TOP, canvas.area.width, HEIGHT)
    for plain, title in TITLES.items():
        box = take_left(row, canvas.measure(title, SMALL) + 20, 2)
        on = plain == chat.plain
        widgets.add(Control(title, box, partial(chat.set_plain, plain)), theme.control if on else theme.panel)
        canvas.text(title, *box.center, theme.ink if on else theme.muted, SMALL, at=CENTRE)
