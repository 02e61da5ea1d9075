"""The user's text in every style, and in other arrangements of the chosen one, to pick from."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from itertools import batched

import pygame
from pygame import FRect

from galton import model_store
from galton.app.studio.draft import Draft
from galton.app.studio.previews import Previews, Wanted
from galton.app.studio.print_view import WHOLE
from galton.draw.boxes import split, take
from galton.draw.canvas import CENTRE, SMALL, Canvas
from galton.export.jobs import PrintPreview, preview_print
from galton.export.poster.design import CHOICES
from galton.export.poster.material import gather_drops
from galton.export.poster.styles import STYLES
from galton.export.requests import PrintRequest
from galton.ui.controls import Control
from galton.ui.widgets import Widgets
from galton_model.tokens.model import TokenModel

COLUMNS = 3
NAME, HEADING, ABOUT = 22.0, 30.0, 46.0  # heights
TALLEST = 130.0  # of a picture
LONGEST = 4  # times its style's usual length, of a long text


class Thumbnails:
    def __init__(self) -> None:
        self.previews: Previews[PrintPreview] = Previews()
        self._pictures: dict[Hashable, pygame.Surface] = {}
        self._cells: dict[str | int, FRect] = {}  # by a style's name, or a place in the row of variations
        self._about = FRect()
        self._heading = FRect()

    def update(self, canvas: Canvas, box: FRect, draft: Draft, *, waiting: bool) -> None:
        """Have the pictures drawn. While `waiting` for the large preview, no other is begun."""
        self._lay_out(box.copy())
        request = draft.print_request()
        if isinstance(request.model, TokenModel):  # a dozen pictures would take it minutes, and gigabytes more
            request = replace(request, model=model_store.load_bundled(model_store.DEFAULT))
        if draft.is_clip:
            request = replace(request, design=draft.clip_request().design, with_words=True)
        wanted: dict[Hashable, Wanted] = {}
        for slot in sorted(self._cells, key=_is_slow):
            room = canvas.pixels(_picture_room(self._cells[slot], named=isinstance(slot, str))).size
            wanted[slot] = Wanted(preview_print, _varied(request, slot), (room, WHOLE))
        fresh = self.previews.update({} if waiting else wanted)
        if fresh is None:
            return
        result = self.previews.results[fresh]
        if isinstance(result, PrintPreview):
            self._pictures[fresh] = result.pixels.surface()
        else:
            self._pictures.pop(fresh, None)

    def draw(self, widgets: Widgets, draft: Draft) -> None:
        design = draft.design
        for name in STYLES:
            self._draw_cell(widgets, name, name.title(), partial(draft.change, style=name), on=name == design.style)
        widgets.words(self._about.copy(), STYLES[design.style].about)
        widgets.label(self._heading, "Variations")
        button = FRect(self._heading.right - 64, self._heading.top + 2, 64, 26)
        widgets.button(button, "More", partial(draft.change, variation=_variation(design.variation, COLUMNS)))
        for place in range(COLUMNS):
            number = _variation(design.variation, place)
            pick = partial(draft.change, variation=number)
            self._draw_cell(widgets, place, f"variation {place + 1}", pick, on=number == design.variation)

    def close(self) -> None:
        self.previews.close()
        self._pictures = {}

    def _lay_out(self, box: FRect) -> None:
        rows = list(batched(STYLES, COLUMNS, strict=False))
        room = box.height - ABOUT - HEADING - 10 - (NAME + 4) * len(rows)
        height = min(TALLEST, room / (len(rows) + 1))  # the variations have a row too
        for row in rows:
            self._cells.update(zip(row, split(take(box, height + NAME, 4), COLUMNS, 4), strict=False))
        self._about = take(box, ABOUT, 0).move(0, 4)
        self._heading = take(box, HEADING, 4)
        self._cells.update(enumerate(split(take(box, height), COLUMNS, 4)))

    def _draw_cell(self, widgets: Widgets, slot: str | int, name: str, pick: partial[None], *, on: bool) -> None:
        canvas = widgets.canvas
        theme = canvas.theme
        cell = self._cells[slot]
        widgets.add(Control(name, cell, pick), theme.line if on else theme.panel)
        room = _picture_room(cell, named=isinstance(slot, str))
        if picture := self._pictures.get(slot):
            place = picture.get_rect(center=canvas.pixels(room).center)
            with canvas.clipped(cell):
                canvas.surface.fill(theme.muted if on else theme.line, place.inflate(2, 2))
                canvas.surface.blit(picture, place)
        else:
            a4 = FRect(0, 0, 210, 297)
            canvas.box(a4.fit(room), theme.control, 3)
        if isinstance(slot, str):
            canvas.text(name, cell.centerx, cell.bottom - 14, theme.ink if on else theme.muted, SMALL, at=CENTRE)


def _picture_room(cell: FRect, *, named: bool) -> FRect:
    height = cell.height - NAME if named else cell.height
    return FRect(cell.topleft, (cell.width, height)).inflate(-12, -12)


def _is_slow(slot: str | int) -> bool:
    """Whether a slot is drawn last: a variation, or a style that needs more than one ball for each character."""
    return not isinstance(slot, str) or STYLES[slot].gather is not gather_drops


def _varied(request: PrintRequest, slot: str | int) -> PrintRequest:
    chosen = request.design
    if isinstance(slot, str):
        design = replace(chosen, style=slot, variation=0)
    else:
        design = replace(chosen, variation=_variation(chosen.variation, slot))
    return replace(request, design=design, longest=LONGEST * STYLES[design.style].length)


def _variation(chosen: int, place: int) -> int:
    """The variation at a place in the row that has the chosen one. After the last comes the first."""
    first_in_row = chosen - chosen % COLUMNS
    _, last = CHOICES["variation"].limits
    return (first_in_row + place) % int(last + 1)
