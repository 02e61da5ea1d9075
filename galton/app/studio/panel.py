"""The studio as a whole: the words on the left, the picture in the middle, and the design on the right."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import Event, FRect

from galton import model_store
from galton.app.panels.chooser import Chooser
from galton.app.session import Session
from galton.app.studio.clip_view import ClipView
from galton.app.studio.design_controls import DesignControls
from galton.app.studio.draft import Draft
from galton.app.studio.print_view import ZOOM_KEYS, PrintView
from galton.app.studio.thumbnails import Thumbnails
from galton.app.studio.words import WordsColumn
from galton.app.ui_state import Panel, UiState
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.theme import Theme
from galton.export.jobs import ClipPreview, PrintPreview, save_film, save_poster
from galton.export.poster.artwork import SUFFIXES, Artwork, is_poster, read_artwork
from galton.export.poster.colours import theme_for
from galton.export.poster.design import CHOICES
from galton.scene.page import TYPED
from galton.ui.controls import Control
from galton.ui.keyboard import name_of
from galton.writing.options import Options
from galton.writing.recording import Recording
from galton_model.card import SUFFIX
from galton_model.errors import Mistake

KINDS = {False: "Print", True: "Clip"}
PADDING, BAR, MESSAGE = 18.0, 68.0, 46.0
SAVING = 76.0  # the height of the buttons that save, with the folder
SLOW_SECONDS = 0.4  # after which a preview shows that it is being drawn
# The window's keys that make sense here. The others would change the board or the page unseen.
WINDOW_KEYS = ("escape", "f1", "f11", "ctrl+/", "ctrl+q", "ctrl+s", "ctrl+d", "ctrl+l", "ctrl+shift+k", "ctrl+shift+t")


class StudioPanel(Panel):
    side, hint = "whole", ""

    def __init__(self, ui: UiState) -> None:
        self.draft = Draft(_session(ui).active.model, _board_options(ui), sound=bool(ui.state.speaker))
        self.print, self.clip, self.thumbnails = PrintView(), ClipView(), Thumbnails()
        self.words = WordsColumn(self.draft, partial(self._ask, ui))
        self.controls = DesignControls(ui.widgets, self.draft, partial(self._ask, ui))
        self.tab = "Style"
        self.chooser: Chooser | None = None
        self.stage = FRect()  # the middle, as far down as the line for messages
        self._left, self._right = FRect(), FRect()
        self._board = self.draft.options
        self._theme: Theme | None = None  # of the picture
        self._notice, self._reader, self._waited = "", "", 0.0

    @property
    def view(self) -> PrintView | ClipView:
        return self.clip if self.draft.is_clip else self.print

    @property
    def drawing(self) -> bool:
        """Whether the picture is behind the choices."""
        return self.view.previews.share is not None

    def reopen(self, ui: UiState, artwork: Artwork) -> None:
        self._follow_board(ui)
        self.draft.reopen(artwork)

    def advance(self, ui: UiState, dt: float) -> None:
        """In the place of `update`, since a clip plays by the clock."""
        canvas, draft = ui.widgets.canvas, self.draft
        self._lay_out(canvas.area)
        self._follow_board(ui)
        self.words.update(ui, self._inside(self._left, 0), dt)
        draft.update()
        room = FRect(self.stage.left, BAR, self.stage.width, self.stage.height - BAR).inflate(-2 * PADDING, -4)
        if draft.is_clip:
            self.clip.update(canvas, room, draft.clip_request(), dt)
        else:
            self.print.update(canvas, room, draft.print_request())
        self.tab = self.tab if self.tab in self._tabs else "Style"
        pictured = self.tab == "Style"
        self.thumbnails.update(canvas, self._inside(self._right, SAVING), draft, waiting=self.drawing or not pictured)
        self._notice = self._reader = ""
        if isinstance(result := self.view.result, PrintPreview | ClipPreview):
            self._notice, self._reader = result.notice, result.reader
            self._theme = theme_for(result.colours, draft.design)
        self._waited = (self._waited + dt) * self.drawing
        working = self.drawing or self.words.busy or self.thumbnails.previews.share is not None
        self.busy = working or (draft.is_clip and self.clip.playing) or bool(self.chooser and self.chooser.busy)
        if self.chooser:
            self.chooser.update(ui)

    def draw(self, ui: UiState, box: FRect) -> None:
        widgets, canvas = ui.widgets, ui.widgets.canvas
        canvas.surface.fill(canvas.theme.background)
        for column in (self._left, self._right):
            canvas.box(column, canvas.theme.panel)
        row = _bar_of(self._left)
        widgets.button(take_left(row, 84), "‹  Board", partial(ui.show, None), name="close")
        kinds = FRect(row.right - 150, row.top, 150, row.height)
        widgets.choice(kinds, KINDS, self.draft.is_clip, partial(setattr, self.draft, "is_clip"))
        self.words.draw(ui, self._inside(self._left, 0), self._reader)
        self._draw_tabs(ui, _bar_of(self._right))
        if self.tab == "Style":
            self.thumbnails.draw(widgets, self.draft)
        elif self.tab == "Motion":
            self.controls.draw_clip(self._inside(self._right, SAVING))
        else:
            self.controls.draw(self._inside(self._right, SAVING), self.tab, self._theme)
        self._draw_saving(ui, FRect(self._inside(self._right, SAVING).bottomleft, (_bar_of(self._right).width, SAVING)))
        self._draw_stage(ui)
        if self.chooser:
            self._draw_chooser(ui, self.chooser)

    def handle(self, ui: UiState, event: Event) -> bool:
        """A key that no control wanted. Say whether it is to be kept from the window's own keys."""
        controls, name = ui.widgets.controls, name_of(event) if event.type == pygame.KEYDOWN else ""
        if name == "escape" and not ui.popup and (self.chooser or controls.focus):
            self._end_choosing(ui)
        elif name in WINDOW_KEYS:
            return False
        elif name in ZOOM_KEYS:
            self.print.zoom_by(ZOOM_KEYS[name])
        elif not (self.chooser or ui.popup) and (not name or name.startswith("ctrl+")) and self.draft.area.key(event):
            controls.focus = self.draft.area.name
        return True

    def receive(self, ui: UiState, paths: list[Path]) -> bool:
        """Say whether dropped files were taken. Posters and models are left to the window."""
        path, suffix = paths[0], paths[0].suffix.lower()
        if suffix == SUFFIX or model_store.is_token_model(path) or _is_poster(path):
            return False
        if self.chooser:
            self.chooser.choose(path)
            self._end_choosing(ui)
        elif name := next((name for name, choice in CHOICES.items() if suffix in choice.suffixes), None):
            self.controls.take_file(name, path)
        else:
            self.words.read(paths)
        return True

    def close(self) -> None:
        for part in (self.print, self.clip, self.thumbnails, self.words, self.chooser):
            if part:
                part.close()
        self.chooser, self.busy = None, False

    @property
    def _tabs(self) -> list[str]:
        groups = dict.fromkeys(choice.group for choice in CHOICES.values())
        return ["Style", *("Motion" if self.draft.is_clip and group == "Printing" else group for group in groups)]

    def _lay_out(self, area: FRect) -> None:
        width = min(max(0.24 * area.width, 320), 360)
        self._left, self._right = FRect(0, 0, width - 24, area.height), FRect(area.right - width, 0, width, area.height)
        self.stage = FRect(self._left.right, 0, self._right.left - self._left.right, area.height - MESSAGE)

    def _inside(self, column: FRect, below: float) -> FRect:
        return FRect(column.left + PADDING, BAR, column.width - 2 * PADDING, column.height - BAR - PADDING - below)

    def _follow_board(self, ui: UiState) -> None:
        if (options := _board_options(ui)) != self._board:
            self.draft.options = self._board = options
        self.draft.model = _session(ui).active.model

    def _draw_tabs(self, ui: UiState, row: FRect) -> None:
        canvas, theme, tabs = ui.widgets.canvas, ui.widgets.canvas.theme, self._tabs
        spare = (row.width + 12 - sum(map(canvas.measure, tabs))) / len(tabs)
        canvas.rule(row.left, row.bottom + 4, row.width, 1, theme.line)
        row = row.inflate(12, 0)
        for tab in tabs:
            box, on = take_left(row, canvas.measure(tab) + spare, 0), tab == self.tab
            ui.widgets.add(Control(tab, box.inflate(-2, -4), partial(setattr, self, "tab", tab)), theme.panel)
            width = canvas.text(tab, *box.center, theme.ink if on else theme.muted, at=CENTRE)
            if on:
                canvas.rule(box.centerx - width / 2, box.bottom + 3, width, 2, theme.ink)

    def _draw_saving(self, ui: UiState, box: FRect) -> None:
        widgets, ready = ui.widgets, not isinstance(self.view.result, Mistake)
        take(box, 0, 8)
        choose = partial(self._ask, ui, "Where to save", ui.set_gallery, (), folder=True)
        widgets.row(
            take(box, 28).inflate(20, 0), "gallery", f"Folder: {ui.gallery.name or ui.gallery}", "change…", choose
        )
        suffixes, row = (".mp4", ".gif") if self.draft.is_clip else SUFFIXES, take(box, 34)
        for cell, suffix in zip(split(row, len(suffixes)), suffixes, strict=True):
            save = partial(self._save, ui, suffix) if ready else None
            widgets.button(cell, f"Save {suffix[1:].upper()}", save, on=ready and suffix == suffixes[0])
        if ui.saving:
            widgets.meter(FRect(row.left, row.bottom + 7, row.width, 4), max(0.03, ui.saving[0].share))

    def _draw_stage(self, ui: UiState) -> None:
        widgets, canvas, stage = ui.widgets, ui.widgets.canvas, self.stage
        if isinstance(trouble := self.view.result, Mistake):
            for number, line in enumerate(canvas.wrap(str(trouble), min(380, stage.width - 60))[:8]):
                canvas.text(line, stage.centerx, stage.centery + 22 * number, canvas.theme.warning, at=CENTRE)
        else:
            self.view.draw_controls(widgets, _bar_of(stage))
            self.view.draw(widgets)
        lines = [] if ui.state.message else canvas.wrap(self._notice, stage.width - 2 * PADDING, 11.5)[:3]
        for number, line in enumerate(lines):
            y = stage.bottom + MESSAGE / 2 + 14 * (number - (len(lines) - 1) / 2)
            canvas.text(line, stage.centerx, y, canvas.theme.muted, 11.5, at=CENTRE)
        if self._waited > SLOW_SECONDS:
            canvas.card(card := FRect(0, 0, 130, 32).move_to(midbottom=(stage.centerx, stage.bottom - 16)))
            share = self.view.previews.share
            canvas.text(
                f"Drawing… {share:.0%}" if share else "Drawing…", *card.center, canvas.theme.ink, SMALL, at=CENTRE
            )

    def _draw_chooser(self, ui: UiState, chooser: Chooser) -> None:
        canvas = ui.widgets.canvas
        canvas.veil()
        ui.widgets.popup(card := FRect(0, 0, 460, 560).move_to(center=canvas.area.center), chooser.leave)
        inside = card.inflate(-44, -36)
        canvas.text(chooser.title, inside.left, take(inside, 30, 10).centery, canvas.theme.ink, 17)
        chooser.draw(ui, inside)

    def _ask(
        self, ui: UiState, title: str, choose: Callable[[Path], object], suffixes: tuple[str, ...], folder: bool = False
    ) -> None:
        self.chooser = Chooser(
            ui, title, choose, folder=folder, suffixes=suffixes, leave=partial(self._end_choosing, ui)
        )

    def _end_choosing(self, ui: UiState) -> None:
        if self.chooser:
            self.chooser.close()
        self.chooser, ui.widgets.controls.focus = None, ""

    def _save(self, ui: UiState, suffix: str) -> None:
        draft = self.draft
        path = ui.in_gallery(f"{'film' if draft.is_clip else draft.design.style}-{draft.options.seed}{suffix}")
        if draft.is_clip:
            ui.export(partial(save_film, draft.clip_request(gif=suffix == ".gif"), path))
        else:
            ui.export(partial(save_poster, draft.print_request(), path))


def open_studio(ui: UiState) -> StudioPanel:
    """With its choices as they were left."""
    studio = ui.studio = ui.studio if isinstance(ui.studio, StudioPanel) else StudioPanel(ui)
    ui.show(studio)
    ui.state.message = None
    return studio


def toggle_studio(ui: UiState) -> None:
    """What is selected on the page goes with it, or else a passage that the user has typed in."""
    if isinstance(ui.panel, StudioPanel):
        ui.show(None)
        return
    page, area = ui.state.player.page, open_studio(ui).draft.area
    typed_in = ui.state.endless and TYPED in page.authors[page.caret - len(page.passage) : page.caret]
    if (text := (page.text[page.selection] or page.passage * typed_in).strip()) and not area.text:
        area.set_text(text)


def make_card(ui: UiState, text: str) -> None:
    draft = open_studio(ui).draft
    draft.area.set_text(text)
    draft.change(style="card", size="1080x1080")
    draft.is_clip = False


def _session(ui: UiState) -> Session:
    """The one on show, unless that replays a recording, which can write nothing else."""
    return ui.state.own if isinstance(ui.state.active.model, Recording) else ui.state.session


def _board_options(ui: UiState) -> Options:
    """The opening starts in `random`, but the user didn't choose that."""
    player = _session(ui).player
    return replace(player.options, mode="gpt" if ui.state.opening else player.mode)


def _bar_of(column: FRect) -> FRect:
    return FRect(column.left + PADDING, PADDING, column.width - 2 * PADDING, 32)


def _is_poster(path: Path) -> bool:
    """A PNG without a description is a photo."""
    try:
        return is_poster(path) and (path.suffix.lower() != ".png" or bool(read_artwork(path)))
    except Mistake:
        return False
