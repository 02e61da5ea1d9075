"""The page's column for a conversation: its bubbles, and what can be done with them."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import Event, FRect

from galton.app.board import chat_switch, offer
from galton.app.board.chat_foot import BOX, LONGEST_MESSAGE, ChatFoot
from galton.app.board.geometry import EDGE
from galton.app.board.page_column import ColumnParts
from galton.app.board.text_column import PAGE_KEYS
from galton.app.notebook import Notebook
from galton.app.panels.kept import KeptPanel
from galton.app.transcript import own_name, transcript_of
from galton.draw.boxes import take_left
from galton.draw.bubbles import Bubble, BubbleView
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.layout import Layout
from galton.draw.theme import speaker_colours
from galton.ui.controls import Action, Control, Point
from galton.ui.keyboard import name_of
from galton.ui.scroll_bar import draw_scroll_bar
from galton.writing.chat import Message
from galton_model.errors import Mistake
from galton_model.training.dataset import FEWEST_CHARACTERS

TYPE, FOLDED_TYPE = 20.0, 17.0
WHEEL = 64.0  # points to a notch
LINKS = 26.0  # the height of their row
BUBBLES = "bubbles"  # their control's name
AGAIN, CARD, KEEP, COPY = "Another answer", "Make a card", "Keep", "Copy"
PAGE_ONLY_KEYS = ("ctrl+.", "ctrl+shift+r")  # they drop one of the page's balls, so they turn to it
INVITATION = "Say something, and one of them answers."
MADE_UP = "The answers are made up by a model of their chat."


class ChatColumn:
    def __init__(
        self, parts: ColumnParts, notebook: Notebook, page_offer: offer.Offer, make_card: Callable[[str], None]
    ) -> None:
        self._widgets = parts.widgets
        self._state = parts.state
        self._navigation = parts.navigation
        self._regions = parts.regions
        self._notebook = notebook
        self._offer = page_offer
        self._make_card = make_card
        self._chat = parts.state.chat
        self.view = BubbleView()
        self._foot = ChatFoot(parts.widgets, self._chat)
        self._links = FRect()
        self._focus = 0  # the message that the arrow keys are on
        self._autosave = notebook.chat_autosave
        self._saved_messages = self._chat.messages
        self._saved_draft = ""

    # Input

    def handle(self, event: Event) -> bool:
        """Take the page's keys for the conversation, and send typing from anywhere to the box."""
        controls = self._widgets.controls
        if event.type == pygame.KEYDOWN:
            if self._press(name_of(event)):
                return True
            if controls.focused:
                return False
        used = self._foot.box.key(event)
        if used:
            controls.focus = BOX
        return used

    def receive_text(self, text: str) -> bool:
        """Type a text that is too short to learn."""
        if len(text) > min(FEWEST_CHARACTERS, LONGEST_MESSAGE):
            return False
        self._foot.box.insert(text)
        self._widgets.controls.focus = BOX
        return True

    def caret_box(self) -> FRect | None:
        """None, since typing gives the box the focus."""
        return None

    def _press(self, key: str) -> bool:
        chat = self._chat
        actions: dict[str, Action] = {
            "ctrl+r": chat.again,
            "ctrl+k": self._keep,
            "ctrl+n": chat.clear,
            "ctrl+p": chat.toggle_talk,
            "ctrl+return": chat.toggle_talk,
        }
        if chat.messages and not self._foot.box.text[self._foot.box.selection]:
            actions["ctrl+c"] = self._copy
        if (chat.talking or chat.answering) and not self._navigation.panel:
            actions["escape"] = chat.stop
        if key in actions:
            actions[key]()
        elif key in PAGE_KEYS:
            self.view.scroll(PAGE_KEYS[key] * self.view.box.height)
        else:
            chat.plain = key in PAGE_ONLY_KEYS
            return False
        return True

    def _point(self, at: Point) -> None:
        number = self.view.bubble_at(*at)
        if number is None:
            self._chat.picked.clear()
        elif number < len(self._chat.messages):
            self._chat.pick(number)

    def _scroll(self, notches: float) -> None:
        self.view.scroll(WHEEL * notches)

    def _key(self, event: Event) -> bool:
        """Move among the bubbles with the arrows."""
        step = {"up": -1, "down": 1}.get(name_of(event)) if event.type == pygame.KEYDOWN else None
        if step is None or not self._chat.messages:
            return False
        self._focus = min(max(0, self._focus + step), len(self._chat.messages) - 1)
        self.view.bring_into_view(self._focus)
        return True

    def _copy(self) -> None:
        """Copy the messages that are picked, or else all."""
        chat = self._chat
        picked = [chat.messages[number] for number in sorted(chat.picked)]
        self._notebook.copy_text(transcript_of(picked or chat.messages, chat.members).text)

    def _keep(self) -> None:
        chat = self._chat
        if not chat.messages:
            raise Mistake("Nothing has been said yet, so there is nothing to keep.")
        self._notebook.kept.add(chat.exchange_text, self._state.active.name)
        count = len(chat.exchange)
        news = f"Kept {count} messages." if count > 1 else "Kept the message."
        self._state.messages.say(news if chat.picked else f"{news} Click bubbles to choose others.")

    def _card(self) -> None:
        self._chat.stop()
        self._make_card(self._chat.exchange_text)

    # Each frame

    def autosave(self) -> None:
        """Have the conversation saved as a page if it has changed, with what is in the box."""
        chat = self._chat
        if chat.messages is self._saved_messages and chat.draft == self._saved_draft:
            return
        if len(chat.messages) != len(self._saved_messages) and not chat.talking:
            self.view.following = True
        self._saved_messages = chat.messages
        self._saved_draft = chat.draft
        unsent = [Message("", chat.draft)] if chat.draft else []
        transcript = transcript_of([*chat.messages, *unsent], chat.members)
        self._autosave.follow(*transcript)
        self._autosave.flush()
        if transcript.typed:
            self._state.has_typed = True

    def update(self, board: Layout, dt: float) -> None:
        column = self._regions.column
        if column:
            top = chat_switch.BOTTOM
            room = FRect(EDGE + 4, top, column.width - 2 * EDGE - 8, column.height - top - 20)
        else:
            room = board.page.copy()
        bottom = self._foot.update(room, dt, compact=column is None) - 6
        if column:
            self._links = FRect(room.left, bottom - LINKS, room.width, LINKS)
            bottom = self._links.top - 4
        room.height = bottom - room.top
        self.view.update(self._bubbles(), room, TYPE if column else FOLDED_TYPE, dt)
        last = len(self._chat.messages) - 1
        self._focus = min(self._focus, last) if self._widgets.controls.focus == BUBBLES else last

    def _bubbles(self) -> list[Bubble]:
        chat = self._chat
        theme = self._widgets.canvas.theme
        colours = dict(zip(chat.speakers, speaker_colours(theme, len(chat.speakers)), strict=True))
        own = own_name(chat.speakers)
        bubbles = []
        for message in chat.messages:
            if message.speaker:
                bubbles.append(Bubble(message.speaker, message.text, colours.get(message.speaker, theme.muted)))
            else:
                bubbles.append(Bubble(own, message.text, theme.surprise, own=True))
        if chat.landed is not None:
            bubbles[-1] = bubbles[-1]._replace(shown=chat.landed)
        if chat.typing:
            name = f"{chat.typist or 'Someone'} is typing"
            bubbles.append(Bubble(name, "", colours.get(chat.typist or "", theme.muted)))
        return bubbles

    # Drawing

    def draw(self, *, with_controls: bool) -> None:
        chat = self._chat
        widgets = self._widgets
        controls = widgets.controls
        theme = widgets.canvas.theme
        column = self._regions.column
        view = self.view
        if with_controls and column:
            chat_switch.draw_chat_switch(widgets, chat)
            self._draw_head_links(column)
        if chat.messages:
            pick = partial(chat.pick, self._focus)
            controls.all.append(Control(BUBBLES, view.box, pick, self._point, key=self._key, scroll=self._scroll))
        about_to_take = controls.hovers(CARD) or controls.hovers(KEEP) or controls.focus in (CARD, KEEP)
        marked = chat.exchange if about_to_take else chat.picked
        focus = self._focus if controls.focus == BUBBLES else None
        view.paint(widgets.canvas, theme.panel if column else theme.background, marked if with_controls else (), focus)
        if not with_controls:
            return
        if column and view.height:
            self._draw_scroll_bar(column)
            self._draw_links(self._links.copy())
        elif column:
            self._draw_invitation()
        self._foot.draw()

    def _draw_invitation(self) -> None:
        canvas = self._widgets.canvas
        room = self.view.box
        if page := self._offer.page:
            self._offer.draw(page, FRect(room.left, self._links.bottom - 6 - offer.HEIGHT, room.width, offer.HEIGHT))
        y = room.top + 0.3 * room.height
        canvas.text(INVITATION, room.centerx, y, canvas.theme.ink, 19, "serif", CENTRE)
        canvas.text(MADE_UP, room.centerx, y + 28, canvas.theme.muted, SMALL, at=CENTRE)

    def _draw_scroll_bar(self, column: FRect) -> None:
        """Draw the bar, and a line along each edge that bubbles have scrolled past."""
        view = self.view
        canvas = self._widgets.canvas
        if view.top:
            canvas.rule(0, view.box.top - 1, column.width, 1, canvas.theme.line)
        if view.top < view.overflow and not view.following:
            canvas.rule(0, view.box.bottom, column.width, 1, canvas.theme.line)
        if view.overflow:
            track = FRect(column.right - 16, view.box.top, 16, view.box.height)
            draw_scroll_bar(
                self._widgets, track, view.box.height / view.height, view.top / view.overflow, view.scroll_to
            )

    def _draw_links(self, row: FRect) -> None:
        if not self._chat.messages:
            return
        links: dict[str, Action] = {AGAIN: self._chat.again, CARD: self._card, KEEP: self._keep, COPY: self._copy}
        for title, press in links.items():
            self._draw_link(take_left(row, self._link_width(title), 4), title, press)

    def _draw_head_links(self, column: FRect) -> None:
        """Draw the links that stand opposite the switch between the chat and the page."""
        links: list[tuple[str, str, Action]] = []
        if kept := len(self._notebook.kept.lines) + len(self._notebook.earlier_pages):
            links.append(("kept", f"{kept} kept", partial(self._navigation.toggle, KeptPanel)))
        if self._chat.messages:
            links.append(("clear", "Clear", self._chat.clear))
        width = sum(self._link_width(title) + 4 for _, title, _ in links) - 4
        row = FRect(column.right - EDGE - 4 - width, chat_switch.ROW_TOP, width, LINKS)
        for name, title, press in links:
            self._draw_link(take_left(row, self._link_width(title), 4), title, press, name)

    def _link_width(self, title: str) -> float:
        return self._widgets.canvas.measure(title, SMALL) + 16

    def _draw_link(self, box: FRect, title: str, press: Action, name: str = "") -> None:
        canvas = self._widgets.canvas
        self._widgets.add(Control(name or title, box, press), canvas.theme.panel)
        canvas.text(title, *box.center, canvas.theme.ink, SMALL, at=CENTRE)
