"""Give me 20: suggestions to star, copy and print, with a board beside them that replays the chosen one."""

from collections.abc import Callable
from functools import partial
from typing import override

import pygame
from pygame import Event, FRect

from galton.app.navigation import Panel
from galton.app.notebook import Notebook
from galton.app.panels.suggest_fields import FIELDS_HEIGHT, WishFields
from galton.app.panels.suggest_listing import LIST, Listing
from galton.app.panels.suggest_sheet import Row, Sheet
from galton.app.state import AppState
from galton.bundled_hashes import hashes_of
from galton.draw.boxes import GAP, take, take_left
from galton.draw.canvas import SMALL
from galton.draw.renderer import SceneRenderer
from galton.scene.page import Page
from galton.scene.scene import Scene
from galton.scene.text_player import TextPlayer
from galton.ui.controls import Action
from galton.ui.keyboard import name_of
from galton.ui.widgets import Widgets
from galton.writing.suggestions import Wish
from galton_model.errors import Mistake

TITLE = f"Give me {Wish().count}"
TO_THE_PAGE = "Put it on the page"
FOOT = 84.0  # its height
MOVES = frozendict({"up": -1, "down": 1, "page up": -8, "page down": 8, "home": -1000, "end": 1000})  # in rows


class SuggestPanel(Panel):
    """The window has one, so that a model's stars and what it has already offered outlast a closing."""

    side = "left"
    hint = "Click a line to see its balls fall.   ↑ ↓ choose, Space stars, Enter puts it on the page."

    def __init__(
        self, widgets: Widgets, state: AppState, notebook: Notebook, *, leave: Action, print_text: Callable[[str], None]
    ) -> None:
        self._widgets = widgets
        self._state = state
        self._notebook = notebook
        self._leave = leave
        self._print_text = print_text
        self._listing = Listing(widgets, choose=self._choose, toggle_star=self._toggle_star, key=self._key)
        self._renderer: SceneRenderer | None = None
        self._is_open = False
        self._tells_copies = True  # the model has its text's hashes
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._model_id = self._state.active.id
        self.sheet = Sheet(self._state.sessions.background, lambda row: self._notebook.kept.has(row.text))
        self.chosen: Row | None = None
        self._fields = WishFields(self._widgets, self._ask)
        self._will_return = False  # it was left to use a row, so the same ones should be there next time

    @override
    def width(self, room: float) -> float:
        return 0

    @override
    def update(self) -> None:
        player = self._state.player
        if self._is_open and self._state.active.id != self._model_id:
            self._leave()
            return
        if not isinstance(player, TextPlayer):
            self._leave()
            raise Mistake(f"{TITLE} needs a model that writes on. This one works on the line that it is given.")
        player.hold(call_back=True)
        if not self._is_open:
            self._open(player)
        controls = self._widgets.controls
        if controls.focused is None:
            controls.focus = LIST
        self._take_in_rows()
        assert self.scene is not None
        self.scene.paused = not self.scene.replaying
        self.scene.calm = player.scene.calm
        self.scene.pace = player.scene.pace
        self.busy = self.sheet.searching or self.scene.moving

    @override
    def close(self) -> None:
        self.sheet.stop()
        self._is_open = False

    def _open(self, player: TextPlayer) -> None:
        self._is_open = True
        if self._state.active.id != self._model_id:
            self._start_afresh()
        self.scene = Scene(player.writer.bins, Page(player.place), type(player.writer))
        self.scene.preview = player.upcoming
        self._notebook.kept.refresh()
        self._widgets.controls.focus = LIST
        if self._will_return:
            self._will_return = False
            return
        self._fields.beginning = player.typed_beginning or self._fields.beginning
        self._ask()

    def _take_in_rows(self) -> None:
        """Follow the search. The board plays the first row that comes, so that it has something to show."""
        sheet = self.sheet
        was_empty = not sheet.latest
        rows_to_chosen = sheet.rows.index(self.chosen) + 1 if self.chosen else 0
        sheet.update(in_use=max(rows_to_chosen, self._listing.rows_to_pointer))
        if was_empty and sheet.latest and not self.chosen:
            self._replay(sheet.latest[0])

    # What can be done

    def _ask(self, like: tuple[str, ...] = ()) -> None:
        writer = self._state.player.writer.with_options(mode="gpt", prompt=self._fields.beginning.lstrip(), words="")
        self.sheet.ask(writer, self._fields.wish(like), avoiding=[line.text for line in self._notebook.kept.lines])
        self._tells_copies = hashes_of(writer.model) is not None
        self.chosen = None
        self._listing.begin_round()
        if writer.notice:
            self._state.messages.complain(writer.notice)

    def _choose(self, row: Row) -> None:
        if row in self.sheet.rows:
            self.chosen = row
            self._replay(row)

    def _replay(self, row: Row) -> None:
        if not row.drops:
            return
        if self.scene is None or self.scene.bins is not row.bins:
            self.scene = Scene(row.bins, Page(row.drops[0].place), type(self._state.player.writer))
        self.scene.preview = row.drops[0]
        self.scene.replay(row.drops)

    def _toggle_star(self, row: Row) -> None:
        kept = self._notebook.kept
        if kept.has(row.text):
            kept.remove(row.text)
        else:
            kept.add(row.text, self._state.active.name)

    def _put_on_page(self, row: Row) -> None:
        player = self._state.player
        if isinstance(player, TextPlayer):
            self._state.end_opening()
            player.accept_line(row.text, row.beginning)
        self._will_return = not self.sheet.searching
        self._leave()

    def _print(self, text: str) -> None:
        self._will_return = not self.sheet.searching
        self._print_text(text)

    def _key(self, event: Event) -> bool:
        if event.type != pygame.KEYDOWN:
            return False
        name = name_of(event)
        if name in MOVES:
            self._move(MOVES[name])
        elif name == "ctrl+r":
            self._ask()
        elif name not in ("space", "ctrl+k", "ctrl+c", "return"):
            return False
        elif self.chosen is None:
            self._move(1)
        elif name == "return":
            self._put_on_page(self.chosen)
        elif name == "ctrl+c":
            self._notebook.copy_text(self.chosen.text)
        else:
            self._toggle_star(self.chosen)
        return True

    def _move(self, by: int) -> None:
        rows = self.sheet.rows
        if not rows:
            return
        at = rows.index(self.chosen) if self.chosen else len(self.sheet.earlier) - 1
        number = min(max(0, at + by), len(rows) - 1)
        self._choose(rows[number])
        self._listing.reveal(number)

    # Drawing

    @override
    def draw(self, box: FRect) -> None:
        foot = FRect(box.left, box.bottom + 10 - FOOT, box.width, FOOT)
        self._draw_heading(take(box, 44, 14))
        self._fields.draw(take(box, FIELDS_HEIGHT, 10))
        box.height = foot.top - box.top
        self._listing.draw(box, self.sheet, self.chosen, self._falling, _note(self.sheet))
        self._draw_foot_line(FRect(foot.left, foot.top + 4, foot.width, 22))
        self._draw_buttons(FRect(foot.left, foot.top + 32, foot.width, 32))

    @override
    def cover(self, area: FRect) -> bool:
        """Draw its board, which is only to be watched: the balls fell long ago."""
        canvas = self._widgets.canvas
        if self.scene:
            if not (self._renderer and self._renderer.suits(canvas, area, self.scene, with_page=False)):
                self._renderer = SceneRenderer(canvas, area, self.scene, with_page=False)
            self._renderer.paint(canvas, self.scene, exact=self._state.settings["exact"])
        return True

    @property
    def _falling(self) -> int:
        """How many of the chosen row's characters have yet to land."""
        if not (self.chosen and self.scene and self.scene.replaying):
            return 0
        return max(0, len(self.chosen.text) - len(self.chosen.beginning) - self.scene.replayed)

    def _draw_heading(self, box: FRect) -> None:
        canvas = self._widgets.canvas
        sheet = self.sheet
        self._widgets.button(FRect(box.right - 28, box.top, 28, 28), "×", self._leave, name="close")
        canvas.text(_heading(sheet), box.left, box.top + 12, canvas.theme.ink, 17)
        if sheet.written:
            left_out = "copies and repeats" if self._tells_copies else "repeats"
            about = f"from {sheet.written:,} written; {left_out} left out"
            canvas.text(about, box.left, box.top + 35, canvas.theme.muted, SMALL)

    def _draw_foot_line(self, line: FRect) -> None:
        widgets = self._widgets
        canvas = widgets.canvas
        if self.chosen:
            widgets.link(line, TO_THE_PAGE, partial(self._put_on_page, self.chosen))
        stars = len(self.sheet.starred)
        text = f"{stars} starred, and kept" if stars else "Star the ones to keep."
        canvas.text(canvas.shorten(text, line.width, SMALL), *line.midleft, canvas.theme.muted, SMALL)

    def _draw_buttons(self, row: FRect) -> None:
        widgets = self._widgets
        starred = tuple(each.text for each in self.sheet.starred)
        text = "\n".join(starred)
        actions: dict[str, Action] = {
            TITLE: self._ask,
            "More like ★": partial(self._ask, starred),
            "Copy ★": partial(self._notebook.copy_text, text),
            "Print ★": partial(self._print, text),
        }
        widths = {title: widgets.canvas.measure(title) for title in actions}
        padding = (row.width + GAP - sum(widths.values())) / len(widths) - GAP
        for title, press in actions.items():
            usable = title == TITLE or bool(starred)
            widgets.button(take_left(row, widths[title] + padding), title, press if usable else None, on=title == TITLE)


def _heading(sheet: Sheet) -> str:
    found = len(sheet.latest)
    if sheet.searching:
        return f"Writing… {found} so far" if found else "Writing…"
    if found == 0:
        return "None found"
    if found < sheet.wish.count:
        return f"Only {found} of {sheet.wish.count} found"
    return f"{found} more like your stars" if sheet.wish.like else f"{found} new suggestions"


def _note(sheet: Sheet) -> str:
    """Why there are fewer than were asked for, and what may help."""
    if sheet.trouble or len(sheet.latest) >= sheet.wish.count:
        return sheet.trouble
    others = "The rest were" if sheet.latest else "All that it wrote were"
    if sheet.wish.containing or sheet.wish.longest:
        return f"{others} copies, repeats, broken, or not what you asked for. Try again, or ask for less."
    return f"{others} copies, repeats or broken. Try again, or move the slider towards Wild."
