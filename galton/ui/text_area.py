"""A box in which a text of many lines is typed."""

from collections import deque

import pygame
from pygame import Event, FRect

from galton.draw.canvas import BODY
from galton.draw.page import PageView
from galton.draw.text_layout import TextLayout
from galton.draw.theme import mix
from galton.ui import clipboard, editing
from galton.ui.controls import Control, Point
from galton.ui.widgets import RADIUS, Widgets
from galton_model.text.cleaning import tidy

TYPE, PADDING = 18.0, 13.0
UNDO_DEPTH = 50
WHEEL = 48.0  # points to a notch


class TextArea:
    def __init__(self, name: str, hint: str) -> None:
        self.name, self.hint = name, hint
        self.text, self.caret, self.anchor = "", 0, 0  # the selection lies between the two
        self._composing = ""  # what an input method has not yet settled
        self._past: deque[tuple[str, int]] = deque(maxlen=UNDO_DEPTH)
        self._future: deque[tuple[str, int]] = deque()
        self._typed_to = -1  # where the word that is being typed ends
        self._view, self._box = PageView(), FRect()
        self._dragging = False

    @property
    def selection(self) -> slice:
        return slice(*sorted((self.caret, self.anchor)))

    def set_text(self, text: str) -> None:
        """In the place of all of it, which undo brings back."""
        self.insert(text, slice(0, len(self.text)))
        self._move_to(0)

    def insert(self, text: str, span: slice | None = None) -> None:
        span, text = span or self.selection, tidy(text.replace("\r\n", "\n").replace("\r", "\n"))
        if not (text.isalnum() and len(text) == 1 and span.start == span.stop == self._typed_to):  # undo takes a word
            self._past.append((self.text, self.caret))
        self._future.clear()
        self.text, self._composing = self.text[: span.start] + text + self.text[span.stop :], ""
        self._move_to(span.start + len(text))
        self._typed_to = self.caret if len(text) == 1 else -1

    def update(self, box: FRect, dt: float) -> None:
        self._box, shown = box, self.text[: self.caret] + self._composing + self.text[self.caret :]
        layout = TextLayout(shown if self._composing else self.text, box.inflate(-2 * PADDING, -2 * PADDING), TYPE)
        self._view.update(layout, self.caret + len(self._composing), dt)

    def draw(self, widgets: Widgets) -> None:
        canvas, theme, view, box = widgets.canvas, widgets.canvas.theme, self._view, self._box
        control = Control(
            self.name, box, point=self._point, drags=True, release=lambda: setattr(self, "_dragging", False),
            key=self.key, scroll=lambda by: view.scroll(WHEEL * by), types=True,
        )  # fmt: skip
        widgets.add(control, theme.line)
        canvas.box(canvas.inset(box), theme.background, RADIUS - 1)
        inner, chosen = view.layout.box, self.selection
        if not view.layout.text:
            canvas.paragraph(self.hint, inner.left + 3, inner.top + 1, inner.width, theme.faded(theme.muted, 0.8), BODY)
        with canvas.clipped(box.inflate(-4, -4)):
            for row in view.rows:
                for at in range(max(row.start, chosen.start), min(row.end, chosen.stop)):
                    canvas.box(row.box_of(at).inflate(0.5, 0), mix(theme.background, theme.focus, 0.35))
                ink = theme.faded(
                    theme.ink, 2 * row.box.clip(inner).height / row.box.height - 0.9
                )  # rather than be cut
                canvas.line(row.line, row.box.left, row.baseline, (ink,) * (row.end - row.start), row.size)
            if widgets.controls.focus == self.name and (caret := view.caret_box(self.caret + len(self._composing))):
                canvas.rule(*caret.topleft, *caret.size, theme.ink)

    def key(self, event: Event) -> bool:
        """Say whether the event was used."""
        if event.type == pygame.TEXTEDITING:
            self._composing = event.text
        elif event.type == pygame.TEXTINPUT:
            self.insert(event.text)
        elif not self._composing:
            return self._press(editing.key_name(event), select=bool(event.mod & pygame.KMOD_SHIFT))
        return True

    def _press(self, name: str, *, select: bool) -> bool:
        chosen = self.text[self.selection]
        if (offset := editing.destination(self._view, self.text, self.caret, name)) is not None:
            if chosen and not select and name in ("left", "right"):
                offset = self.selection.start if offset < self.caret else self.selection.stop
            self._move_to(offset, select=select)
        elif name.removeprefix("ctrl+") in ("backspace", "delete"):
            other = editing.step(self.text, self.caret, forwards="delete" in name, by_word="ctrl" in name)
            self.insert("", None if chosen else slice(*sorted((self.caret, other))))
        elif name in ("return", "ctrl+v"):
            self.insert("\n" if name == "return" else clipboard.read())
        elif name in ("ctrl+c", "ctrl+x") and chosen:
            clipboard.write(chosen)
            if name == "ctrl+x":
                self.insert("")
        elif name == "ctrl+a":
            self.anchor, self.caret = 0, len(self.text)
        elif name in ("ctrl+z", "ctrl+shift+z", "ctrl+y"):
            source, target = (self._past, self._future) if name == "ctrl+z" else (self._future, self._past)
            if source:
                target.append((self.text, self.caret))
                self.text, caret = source.pop()
                self._move_to(caret)
        else:
            return False
        return True

    def _point(self, at: Point) -> None:
        self._move_to(min(self._view.offset_at(*at), len(self.text)), select=self._dragging)
        self._dragging = True

    def _move_to(self, offset: int, *, select: bool = False) -> None:
        self.caret, self.anchor = offset, self.anchor if select else offset
        self._typed_to, self._view.following = -1, True
