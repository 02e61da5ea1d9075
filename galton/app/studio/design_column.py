"""The studio's right column: the tabs of the design, and the buttons that save."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from galton.app.gallery import Gallery
from galton.app.panels.chooser import FileRequest
from galton.app.studio.design_controls import DesignControls
from galton.app.studio.draft import Draft
from galton.app.studio.geometry import bar_of, inside
from galton.app.studio.thumbnails import Thumbnails
from galton.draw.boxes import split, take, take_left
from galton.draw.canvas import CENTRE
from galton.draw.theme import Theme
from galton.export.jobs import save_film, save_poster
from galton.export.poster.design import CHOICES
from galton.export.poster.poster_file import SUFFIXES
from galton.ui.controls import Control
from galton.ui.widgets import Widgets

SAVING = 76.0  # the height of the buttons that save, with the folder
CLIP_SUFFIXES = ".mp4", ".gif"
LEAST_METER = 0.03  # so that a save shows from its start


class DesignColumn:
    def __init__(self, widgets: Widgets, draft: Draft, gallery: Gallery, ask: Callable[[FileRequest], None]) -> None:
        self._widgets = widgets
        self._draft = draft
        self._gallery = gallery
        self._ask = ask
        self.controls = DesignControls(widgets, draft, ask)
        self.thumbnails = Thumbnails()
        self.tab = "Style"

    @property
    def busy(self) -> bool:
        return self.thumbnails.previews.share is not None

    def update(self, column: FRect, *, waiting: bool) -> None:
        """Have the thumbnails drawn, unless they are hidden or `waiting` for the large picture."""
        if self.tab not in self._tabs:
            self.tab = "Style"
        waiting = waiting or self.tab != "Style"
        self.thumbnails.update(self._widgets.canvas, inside(column, SAVING), self._draft, waiting=waiting)

    def draw(self, column: FRect, theme: Theme | None, *, can_save: bool) -> None:
        """Draw the column. `theme` has the colours that the picture came out in."""
        box = inside(column, SAVING)
        saving = FRect(box.bottomleft, (box.width, SAVING))
        self._draw_tabs(bar_of(column))
        if self.tab == "Style":
            self.thumbnails.draw(self._widgets, self._draft)
        elif self.tab == "Motion":
            self.controls.draw_clip(box)
        else:
            self.controls.draw(box, self.tab, theme)
        self._draw_saving(saving, can_save=can_save)

    def close(self) -> None:
        self.thumbnails.close()

    @property
    def _tabs(self) -> list[str]:
        tabs = ["Style", *dict.fromkeys(choice.group for choice in CHOICES.values())]
        if self._draft.is_clip:
            tabs[tabs.index("Printing")] = "Motion"
        return tabs

    def _draw_tabs(self, row: FRect) -> None:
        canvas = self._widgets.canvas
        theme = canvas.theme
        tabs = self._tabs
        canvas.rule(row.left, row.bottom + 4, row.width, 1, theme.line)
        row = row.inflate(12, 0)
        spare = (row.width - sum(map(canvas.measure, tabs))) / len(tabs)
        for tab in tabs:
            box = take_left(row, canvas.measure(tab) + spare, 0)
            on = tab == self.tab
            self._widgets.add(Control(tab, box.inflate(-2, -4), partial(setattr, self, "tab", tab)), theme.panel)
            width = canvas.text(tab, *box.center, theme.ink if on else theme.muted, at=CENTRE)
            if on:
                canvas.rule(box.centerx - width / 2, box.bottom + 3, width, 2, theme.ink)

    def _draw_saving(self, box: FRect, *, can_save: bool) -> None:
        widgets = self._widgets
        gallery = self._gallery
        folder = gallery.folder
        take(box, 0, 8)
        choose = partial(self._ask, FileRequest("Where to save", gallery.set_folder, wants_folder=True))
        widgets.row(take(box, 28).inflate(20, 0), "gallery", f"Folder: {folder.name or folder}", "change…", choose)
        suffixes = CLIP_SUFFIXES if self._draft.is_clip else SUFFIXES
        row = take(box, 34)
        for cell, suffix in zip(split(row, len(suffixes)), suffixes, strict=True):
            save = partial(self._save, suffix) if can_save else None
            widgets.button(cell, f"Save {suffix[1:].upper()}", save, on=can_save and suffix == suffixes[0])
        if gallery.saving:
            widgets.meter(FRect(row.left, row.bottom + 7, row.width, 4), max(LEAST_METER, gallery.saving[0].share))

    def _save(self, suffix: str) -> None:
        draft = self._draft
        gallery = self._gallery
        if draft.is_clip:
            path = gallery.path_for(f"film-{draft.options.seed}{suffix}")
            gallery.save(partial(save_film, draft.clip_request(gif=suffix == ".gif"), path))
        else:
            path = gallery.path_for(f"{draft.design.style}-{draft.options.seed}{suffix}")
            gallery.save(partial(save_poster, draft.print_request(), path))
