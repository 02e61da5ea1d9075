"""The studio as a whole: the words on the left, the picture in the middle, and the design on the right."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import override

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app import status_line
from galton.app.gallery import Gallery
from galton.app.navigation import Navigation, Screen
from galton.app.notebook import Notebook
from galton.app.panels.chooser import Chooser, Choosers, FileRequest
from galton.app.session import Session
from galton.app.state import AppState
from galton.app.studio.design_column import DesignColumn
from galton.app.studio.draft import Draft
from galton.app.studio.geometry import bar_of, inside, lay_out
from galton.app.studio.print_view import ZOOM_KEYS
from galton.app.studio.stage import Stage
from galton.app.studio.words import WordsColumn
from galton.draw.boxes import take, take_left
from galton.export.poster.artwork import read_artwork
from galton.export.poster.design import CHOICES
from galton.export.poster.poster_file import is_poster
from galton.ui.keyboard import name_of
from galton.ui.widgets import Widgets
from galton.writing.options import Options
from galton.writing.recording import Recording
from galton_model.card import SUFFIX
from galton_model.errors import Mistake

KINDS = frozendict({False: "Print", True: "Clip"})
# The window's keys that make sense here. The others would change the board or the page unseen.
WINDOW_KEYS = ("escape", "f1", "f11", "ctrl+/", "ctrl+q", "ctrl+s", "ctrl+d", "ctrl+l", "ctrl+shift+k", "ctrl+shift+t")


class StudioScreen(Screen):
    """While it is open, the board stands still. While it is closed, it keeps its choices."""

    def __init__(
        self,
        widgets: Widgets,
        state: AppState,
        navigation: Navigation,
        notebook: Notebook,
        gallery: Gallery,
        choosers: Choosers,
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._navigation = navigation
        self._notebook = notebook
        self._choosers = choosers
        self.draft = Draft(self._session.active.model, self._board_options())
        self.stage = Stage(widgets, self.draft)
        self.words = WordsColumn(widgets, self.draft, state, notebook, self._ask)
        self.design = DesignColumn(widgets, self.draft, gallery, self._ask)
        self.chooser: Chooser | None = None
        self._followed = self.draft.options  # the board's, when they were last taken over
        self._has_opened = False

    @property
    def is_open(self) -> bool:
        return self._navigation.screen is self

    @property
    @override
    def busy(self) -> bool:
        choosing = self.chooser is not None and self.chooser.busy
        return self.stage.busy or self.words.busy or self.design.busy or choosing

    def open(self) -> None:
        if not self._has_opened:
            self._has_opened = True
            self.draft.sound = self._state.speaker is not None
        self._follow_board()
        self._navigation.show_screen(self)
        self._state.messages.clear()

    def toggle(self) -> None:
        """Open or close it. With it goes a chat's exchange, or the page's selection, or else a typed passage."""
        if self.is_open:
            self._navigation.show(None)
            return
        self.open()
        chat = self._state.chat
        player = self._state.player
        text = (player.page.text[player.page.selection] or player.typed_passage).strip()
        if self.draft.area.text:
            return
        if chat.shown and chat.messages:
            self.make_card(chat.exchange_text)
        elif text and not chat.shown:
            self.draft.area.set_text(text)

    def make_card(self, text: str) -> None:
        self.open()
        self.draft.area.set_text(text)
        self.draft.change(style="card", size="1080x1080")
        self.draft.is_clip = False

    @override
    def close(self) -> None:
        self.stage.close()
        self.words.close()
        self.design.close()
        self._close_chooser()

    @override
    def handle(self, event: Event) -> bool:
        controls = self._widgets.controls
        popup = self._navigation.popup
        name = name_of(event) if event.type == pygame.KEYDOWN else ""
        edits_text = not name or name.startswith("ctrl+")  # a plain key needs the focus there first
        if name == "escape" and not popup and (self.chooser or controls.focus):
            self._end_choosing()
        elif name in WINDOW_KEYS:
            return False
        elif name in ZOOM_KEYS:
            self.stage.print.zoom_by(ZOOM_KEYS[name])
        elif edits_text and not (self.chooser or popup) and self.draft.area.key(event):
            controls.focus = self.draft.area.name
        return True

    @override
    def receive_files(self, paths: list[Path]) -> bool:
        """Take a font, colours or a text. Posters and models are left to the window."""
        path = paths[0]
        suffix = path.suffix.lower()
        if suffix == SUFFIX or model_store.is_token_model(path) or _is_poster(path):
            return False
        takers = [name for name, choice in CHOICES.items() if suffix in choice.suffixes]
        if self.chooser:
            self.chooser.request.choose(path)
            self._end_choosing()
        elif takers:
            self.design.controls.take_file(takers[0], path)
        else:
            self.words.read(paths)
        return True

    @override
    def receive_text(self, text: str) -> bool:
        self.draft.area.insert(text)
        return True

    @override
    def advance(self, dt: float) -> None:
        left, middle, right = lay_out(self._widgets.canvas.area)
        self._state.messages.advance(dt)
        self._follow_board()
        self.words.update(inside(left), dt)
        self.draft.update()
        self.stage.update(middle, dt)
        self.design.update(right, waiting=self.stage.drawing)
        if self.chooser:
            self.chooser.update()

    @override
    def draw(self, dt: float) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        messages = self._state.messages
        left, middle, right = lay_out(canvas.area)
        widgets.controls.begin_frame()
        canvas.surface.fill(canvas.theme.background)
        canvas.box(left, canvas.theme.panel)
        canvas.box(right, canvas.theme.panel)
        self._draw_bar(bar_of(left))
        self.words.draw(inside(left), self.stage.reader)
        self.design.draw(right, self.stage.theme, can_save=not self.stage.failed)
        self.stage.draw(middle, with_notice=messages.current is None)
        if self.chooser:
            self._draw_chooser(self.chooser)
        status_line.draw_news(canvas, status_line.row_under(middle), messages, self._notebook.pages)

    @property
    def _session(self) -> Session:
        """The session on show, unless that replays a recording, which can write nothing else."""
        sessions = self._state.sessions
        return sessions.own if isinstance(sessions.active.model, Recording) else sessions.shown

    def _board_options(self) -> Options:
        """The board's options. The opening starts in `random`, but the user didn't choose that."""
        player = self._session.player
        return replace(player.options, mode="gpt" if self._state.opening else player.mode)

    def _follow_board(self) -> None:
        options = self._board_options()
        if options != self._followed:
            self._followed = options
            self.draft.options = options
        self.draft.model = self._session.active.model

    def _draw_bar(self, row: FRect) -> None:
        self._widgets.button(take_left(row, 84), "‹  Board", self.toggle, name="close")
        kinds = FRect(row.right - 150, row.top, 150, row.height)
        self._widgets.choice(kinds, KINDS, self.draft.is_clip, partial(setattr, self.draft, "is_clip"))

    def _draw_chooser(self, chooser: Chooser) -> None:
        canvas = self._widgets.canvas
        card = FRect(0, 0, 460, 560).move_to(center=canvas.area.center)
        canvas.veil()
        self._widgets.popup(card, chooser.leave)
        box = card.inflate(-44, -36)
        canvas.text(chooser.title, box.left, take(box, 30, 10).centery, canvas.theme.ink, 17)
        chooser.draw(box)

    def _ask(self, request: FileRequest) -> None:
        self.chooser = Chooser(self._choosers, request, leave=self._end_choosing)

    def _end_choosing(self) -> None:
        self._close_chooser()
        self._widgets.controls.focus = ""

    def _close_chooser(self) -> None:
        if self.chooser:
            self.chooser.close()
        self.chooser = None


def _is_poster(path: Path) -> bool:
    """Whether a file is one of Galton's posters. A PNG without a description is a photo."""
    try:
        return is_poster(path) and (path.suffix.lower() != ".png" or bool(read_artwork(path)))
    except Mistake:
        return False
