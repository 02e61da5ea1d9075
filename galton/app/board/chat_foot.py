"""Under a conversation: the box to type in, the button beside it, and who answers."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, islice
from typing import NamedTuple, override

import pygame
from pygame import Event, FRect

from galton.app.chat import Chat
from galton.draw.boxes import GAP
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.text_layout import LEADING, TextLayout
from galton.draw.theme import speaker_colours
from galton.ui.controls import Control
from galton.ui.keyboard import name_of
from galton.ui.text_area import PADDING, TYPE_SIZE, TextArea
from galton.ui.widgets import Widgets

BOX = "message"  # its name
LONGEST_MESSAGE = 2000  # characters
WHO, ANYONE = "Who answers", "Anyone"
TALK = "Let them talk"
CHIP = 28.0  # its height
CHIP_PADDING = 20.0
CHIP_TYPE = 13.0
CHIP_ROWS = 3  # names are shortened to fit in so many
LONGEST_NAMES = (170, 130, 110, 90, 75, 60)  # in points, each tried in turn
SHORTEST_NAME = 5  # characters, so that a title such as Mrs doesn't stand alone
LINE = LEADING * TYPE_SIZE


class MessageBox(TextArea):
    """The box in which the chat's draft is typed. Enter sends it."""

    def __init__(self, chat: Chat) -> None:
        super().__init__(BOX, "Say something…")
        self.longest = LONGEST_MESSAGE
        self._chat = chat

    @override
    def key(self, event: Event, layout: TextLayout | None = None) -> bool:
        name = name_of(event) if event.type == pygame.KEYDOWN and not self.composing else ""
        if name == "return":
            self._chat.send()
            self.follow_draft()
            return True
        if name == "ctrl+c" and self.caret == self.anchor:  # it copies the conversation
            return False
        used = super().key(event, layout)
        self._chat.draft = self.text
        return used

    @override
    def insert(self, text: str, span: slice | None = None) -> None:
        super().insert(" ".join(text.splitlines()), span)  # a message is one line of a chat
        self._chat.draft = self.text

    def follow_draft(self) -> None:
        if self.text != self._chat.draft:
            self.insert(self._chat.draft, slice(0, len(self.text)))


class _Chip(NamedTuple):
    speaker: str | None
    title: str
    box: FRect


class ChatFoot:
    def __init__(self, widgets: Widgets, chat: Chat) -> None:
        self._widgets = widgets
        self._chat = chat
        self.box = MessageBox(chat)
        self._chips: list[_Chip] = []
        self._button: FRect | None = None
        self._left = 0.0

    def update(self, room: FRect, dt: float, *, compact: bool) -> float:
        """Lay it out at the bottom of `room`, and return its top. If `compact`, there is only the box."""
        self.box.follow_draft()
        self._left = room.left
        self._chips = [] if compact else self._fitted_chips(room)
        bottom = self._chips[0].box.top - 10 if self._chips else room.bottom
        beside = 0 if compact else self._widgets.canvas.measure(TALK) + 20
        width = room.width - beside - GAP if beside else room.width
        layout = TextLayout(self.box.shown, FRect(0, 0, width - 2 * PADDING, room.height), TYPE_SIZE)
        rows = len(list(islice(layout.rows(), 2 if compact else 5)))
        height = rows * LINE + 2 * PADDING + 1
        self.box.update(FRect(room.left, bottom - height, width, height), dt)
        one_row = LINE + 2 * PADDING + 1
        self._button = FRect(room.right - beside, bottom - one_row, beside, one_row) if beside else None
        return bottom - height

    def draw(self) -> None:
        self.box.draw(self._widgets)
        if self._button:
            self._draw_button(self._button)
        if self._chips:
            self._draw_chips()

    def _draw_button(self, box: FRect) -> None:
        chat = self._chat
        if chat.draft.strip():
            self._widgets.button(box, "Send", chat.send, on=True, name="talk")
        else:
            self._widgets.button(box, "Stop" if chat.talking else TALK, chat.toggle_talk, on=chat.talking, name="talk")

    def _draw_chips(self) -> None:
        chat = self._chat
        canvas = self._widgets.canvas
        theme = canvas.theme
        canvas.text(WHO, self._left + 2, self._chips[0].box.centery, theme.muted, SMALL)
        colours = (theme.ink, *speaker_colours(theme, len(chat.speakers)))
        for (speaker, title, box), colour in zip(self._chips, colours, strict=False):
            on = speaker == chat.answerer
            choose = partial(setattr, chat, "answerer", speaker)
            self._widgets.add(Control(f"who {speaker or ''}".strip(), box, choose), colour if on else theme.control)
            canvas.text(title, *box.center, theme.background if on else colour, CHIP_TYPE, at=CENTRE)

    def _fitted_chips(self, room: FRect) -> list[_Chip]:
        """The chips, in as few rows as will do, of which the last is at the bottom of `room`."""
        canvas = self._widgets.canvas
        speakers = self._chat.speakers
        chips = self._flow_chips(room, [canvas.shorten(name, LONGEST_NAMES[0], CHIP_TYPE) for name in speakers])
        if chips[-1].box.top > 0:
            names = [_short_name(name, speakers) for name in speakers]
            for longest in LONGEST_NAMES:
                chips = self._flow_chips(room, [canvas.shorten(name, longest, CHIP_TYPE) for name in names])
                if chips[-1].box.top < CHIP_ROWS * CHIP:
                    break
        down = room.bottom - chips[-1].box.bottom
        return [chip._replace(box=chip.box.move(0, down)) for chip in chips]

    def _flow_chips(self, room: FRect, names: list[str]) -> list[_Chip]:
        canvas = self._widgets.canvas
        speakers = self._chat.speakers
        x = room.left + canvas.measure(WHO, SMALL) + 10
        y = 0.0
        chips = []
        for speaker, title in zip((None, *speakers), (ANYONE, *names), strict=True):
            width = canvas.measure(title, CHIP_TYPE) + CHIP_PADDING
            if x + width > room.right:
                x = room.left
                y += CHIP + 4
            chips.append(_Chip(speaker, title, FRect(x, y, width, CHIP)))
            x += width + 4
        return chips


def _short_name(name: str, speakers: Sequence[str]) -> str:
    """As few of a name's first words as tell it from the others."""
    others = [other for other in speakers if other != name]
    for beginning in accumulate(name.split(), "{} {}".format):
        if len(beginning) >= SHORTEST_NAME and not any(other.startswith(beginning) for other in others):
            return beginning
    return name
