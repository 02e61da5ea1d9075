"""The page's column for a filler or a translator: a field for the line, and the work on it."""

from typing import override

import pygame
from pygame import Event, FRect

from galton.app.board.page_column import PageColumn
from galton.draw.line import line_text, paint_line
from galton.draw.text_layout import TextLayout
from galton.scene.line_player import LinePlayer
from galton.ui.controls import Point
from galton.ui.keyboard import name_of

FIELD = "line"  # its name
FIELD_ROOM = 48.0  # the height that is left for it, over the line


class LineColumn(PageColumn):
    player: LinePlayer
    is_text = False

    @override
    def handle(self, event: Event) -> bool:
        """Send typing to the field. The arrows rewind the line, and step through it."""
        controls = self._widgets.controls
        if event.type == pygame.TEXTINPUT:
            controls.focus = FIELD
            return controls.handle(event)
        if event.type != pygame.KEYDOWN or controls.focused:
            return False
        match name_of(event):
            case "return":
                controls.focus = FIELD
            case "left":
                self.player.seek(self.player.page.written - 1)
            case "right":
                self.player.step()
            case _:
                return False
        return True

    @override
    def receive_text(self, text: str) -> bool:
        return False

    @override
    def _point(self, at: Point) -> None:
        """Rewind to a character that a ball wrote. A filler blanks one that was given."""
        clicked = self._view.character_at(*at)
        if self._dragging or clicked is None:
            return
        player = self.player
        drops = player.writer.drops_since(player.place, clicked)
        if drops is not None:
            player.seek(player.page.written - drops)
        elif prompt := player.writer.prompt_on_click(player.place, clicked):
            self._state.set_prompt(prompt)

    @override
    def _update_suggestions(self) -> None:
        self._suggestions.update(with_words=False)

    @override
    def _lay_out(self, box: FRect, size: float, dt: float) -> None:
        if not self._strip_height:
            box = FRect(box.left, box.top + FIELD_ROOM, box.width, box.height - FIELD_ROOM)
        place = self.player.place
        self._view.update(TextLayout(line_text(place), box, size), self.player.writer.cursor(place), dt)

    @override
    def _draw_text(self) -> None:
        """Draw the field over the line. A strip has room for only one of them."""
        top = self._view.layout.box.top
        if not self._strip_height:
            self._draw_field(top - FIELD_ROOM)
            self._draw_line()
        elif self._widgets.controls.focus == FIELD:
            self._draw_field(top)
        else:
            self._draw_line()

    def _draw_field(self, top: float) -> None:
        box = self._view.layout.box
        field = FRect(box.left, top, min(box.width, 420), 34)
        self._widgets.field(field, FIELD, self.player.options.prompt, self._state.set_prompt, "Type a line, then Enter")

    def _draw_line(self) -> None:
        paint_line(self._widgets.canvas, self._view, self.player.scene, type(self.player.writer))
