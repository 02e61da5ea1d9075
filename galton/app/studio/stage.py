"""The middle of the studio: the print or the clip, and what there is to say about it."""

from pygame import FRect

from galton.app import status_line
from galton.app.studio.clip_view import ClipView
from galton.app.studio.draft import Draft
from galton.app.studio.geometry import BAR, PADDING, bar_of
from galton.app.studio.print_view import PrintView
from galton.draw.canvas import CENTRE, SMALL
from galton.draw.theme import Theme
from galton.export.jobs import ClipPreview, PrintPreview
from galton.export.poster.colours import theme_for
from galton.ui.widgets import Widgets
from galton_model.errors import Mistake

SLOW_SECONDS = 0.4  # after which a preview shows that it is being drawn
NOTICE_TYPE = 11.5
NOTICE_LINE = 14
NOTICE_LINES = 3
TROUBLE_LINE = 22
TROUBLE_LINES = 8


class Stage:
    def __init__(self, widgets: Widgets, draft: Draft) -> None:
        self._widgets = widgets
        self._draft = draft
        self.print = PrintView()
        self.clip = ClipView()
        self.theme: Theme | None = None  # that the latest picture came out in
        self.reader = ""  # the name of the model that read its words
        self._notice = ""
        self._seconds_drawing = 0.0

    @property
    def drawing(self) -> bool:
        """Whether the picture is behind the choices."""
        return self._view.previews.share is not None

    @property
    def busy(self) -> bool:
        return self.drawing or (self._draft.is_clip and self.clip.playing)

    @property
    def failed(self) -> bool:
        return isinstance(self._view.result, Mistake)

    @property
    def _view(self) -> PrintView | ClipView:
        return self.clip if self._draft.is_clip else self.print

    def update(self, area: FRect, dt: float) -> None:
        canvas = self._widgets.canvas
        draft = self._draft
        room = FRect(area.left, BAR, area.width, area.height - BAR).inflate(-2 * PADDING, -4)
        if draft.is_clip:
            self.clip.update(canvas, room, draft.clip_request(), dt)
        else:
            self.print.update(canvas, room, draft.print_request())
        result = self._view.result
        self._notice = self.reader = ""
        if isinstance(result, PrintPreview | ClipPreview):
            self._notice = result.notice
            self.reader = result.reader
            self.theme = theme_for(result.colours, draft.design)
        self._seconds_drawing = self._seconds_drawing + dt if self.drawing else 0.0

    def draw(self, area: FRect, *, with_notice: bool) -> None:
        view = self._view
        if isinstance(view.result, Mistake):
            self._draw_trouble(area, view.result)
        else:
            view.draw_controls(self._widgets, bar_of(area))
            view.draw(self._widgets)
        if with_notice:
            self._draw_notice(area)
        if self._seconds_drawing > SLOW_SECONDS:
            self._draw_progress(area)

    def close(self) -> None:
        self.print.close()
        self.clip.close()

    def _draw_trouble(self, area: FRect, trouble: Mistake) -> None:
        canvas = self._widgets.canvas
        lines = canvas.wrap(str(trouble), min(380, area.width - 60))[:TROUBLE_LINES]
        for number, line in enumerate(lines):
            canvas.text(line, area.centerx, area.centery + TROUBLE_LINE * number, canvas.theme.warning, at=CENTRE)

    def _draw_notice(self, area: FRect) -> None:
        canvas = self._widgets.canvas
        lines = canvas.wrap(self._notice, area.width - 2 * PADDING, NOTICE_TYPE)[:NOTICE_LINES]
        first_y = area.bottom + status_line.HEIGHT / 2 - NOTICE_LINE * (len(lines) - 1) / 2
        for number, line in enumerate(lines):
            canvas.text(line, area.centerx, first_y + NOTICE_LINE * number, canvas.theme.muted, NOTICE_TYPE, at=CENTRE)

    def _draw_progress(self, area: FRect) -> None:
        canvas = self._widgets.canvas
        card = FRect(0, 0, 130, 32).move_to(midbottom=(area.centerx, area.bottom - 16))
        canvas.card(card)
        share = self._view.previews.share
        text = f"Drawing… {share:.0%}" if share else "Drawing…"
        canvas.text(text, *card.center, canvas.theme.ink, SMALL, at=CENTRE)
