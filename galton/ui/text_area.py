"""A box in which a text of many lines is typed."""

from pygame import Event, FRect

from galton.draw.canvas import BODY
from galton.draw.page import PageView
from galton.draw.text_layout import TextLayout
from galton.draw.theme import mix
from galton.ui.controls import Control
from galton.ui.entry import Entry
from galton.ui.widgets import RADIUS, Widgets

TYPE_SIZE = 18.0
PADDING = 13.0
WHEEL = 48.0  # points to a notch


class TextArea(Entry):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__()
        self.name = name
        self.hint = hint
        self._view = PageView()
        self._box = FRect()
        self._given = ""  # by `set_text`

    @property
    def own_words(self) -> str:
        """The text, unless it is just as it was taken from somewhere else."""
        return "" if self.text == self._given else self.text

    def set_text(self, text: str) -> None:
        """Replace all of the text, in a way that undo can take back."""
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
        layout = TextLayout(self.shown, box.inflate(-2 * PADDING, -2 * PADDING), TYPE_SIZE)
        self._view.update(layout, self.shown_caret, dt)

    def draw(self, widgets: Widgets) -> None:
        canvas = widgets.canvas
        theme = canvas.theme
        view = self._view
        widgets.add(self._control(), theme.line)
        canvas.box(canvas.inset(self._box), theme.background, RADIUS - 1)
        inner = view.layout.box
        if not view.layout.text:
            canvas.paragraph(self.hint, inner.left + 3, inner.top + 1, inner.width, theme.faded(theme.muted, 0.8), BODY)
        with canvas.clipped(self._box.inflate(-4, -4)):
            for row in view.rows:
                for offset in row.overlap(self.selection.start, self.selection.stop):
                    canvas.box(row.box_of(offset).inflate(0.5, 0), mix(theme.background, theme.focus, 0.35))
                in_view = row.box.clip(inner).height / row.box.height
                ink = theme.faded(theme.ink, 2 * in_view - 0.9)  # a row fades at the edge, rather than be cut
                canvas.line(row.line, row.box.left, row.baseline, (ink,) * (row.end - row.start), row.size)
            caret = view.caret_box(self.shown_caret) if widgets.controls.focus == self.name else None
            if caret:
                canvas.rule(*caret.topleft, *caret.size, theme.ink)

    def _control(self) -> Control:
        return Control(
            self.name,
            self._box,
            point=lambda at: self.point(self._view.offset_at(*at)),
            drags=True,
            release=self.release,
            key=self.key,
            scroll=lambda notches: self._view.scroll(WHEEL * notches),
            types=True,
        )
