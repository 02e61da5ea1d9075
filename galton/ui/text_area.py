"""A box in which a text of many lines is typed."""

from pygame import Event, FRect

from galton.draw.canvas import BODY
from galton.draw.page import PageView
from galton.draw.text_layout import TextLayout
from galton.draw.theme import mix
from galton.ui.controls import Control
from galton.ui.entry import Entry
from galton.ui.widgets import RADIUS, Widgets

TYPE, PADDING = 18.0, 13.0
WHEEL = 48.0  # points to a notch


class TextArea(Entry):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.name, self.hint = name, hint
        self._view, self._box = PageView(), FRect()
        self._given = ""  # by `set_text`

    @property
    def own_words(self) -> str:
        """The text, unless it is just as it was taken from somewhere else."""
        return "" if self.text == self._given else self.text

    def set_text(self, text: str) -> None:
        """In the place of all of it, which undo brings back."""
        self.insert(text, slice(0, len(self.text)))
        self._given = self.text
        self.move_caret(0)

    def move_caret(self, offset: int, *, select: bool = False) -> None:
        super().move_caret(offset, select=select)
        self._view.following = True

    def key(self, event: Event, layout: TextLayout | None = None) -> bool:
        return super().key(event, layout or self._view.layout)

    def update(self, box: FRect, dt: float) -> None:
        self._box = box
        self._view.update(TextLayout(self.shown, box.inflate(-2 * PADDING, -2 * PADDING), TYPE), self.shown_caret, dt)

    def draw(self, widgets: Widgets) -> None:
        canvas, theme, view, box = widgets.canvas, widgets.canvas.theme, self._view, self._box
        control = Control(
            self.name, box, point=lambda at: self.point(view.offset_at(*at)), drags=True, release=self.release,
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
                in_view = row.box.clip(inner).height / row.box.height
                ink = theme.faded(theme.ink, 2 * in_view - 0.9)  # a row fades at the edge, rather than be cut
                canvas.line(row.line, row.box.left, row.baseline, (ink,) * (row.end - row.start), row.size)
            if widgets.controls.focus == self.name and (caret := view.caret_box(self.shown_caret)):
                canvas.rule(*caret.topleft, *caret.size, theme.ink)
