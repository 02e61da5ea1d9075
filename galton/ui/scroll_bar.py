"""A thin scroll bar."""

from collections.abc import Callable

from pygame import FRect

from galton.ui.controls import Control, Point
from galton.ui.widgets import Widgets, clamp_share

SHORTEST_THUMB = 28.0


def draw_scroll_bar(
    widgets: Widgets, track: FRect, in_view: float, scrolled: float, scroll_to: Callable[[float], None]
) -> None:
    """Draw a bar that can be dragged. `in_view`, `scrolled` and what `scroll_to` is given are shares from 0 to 1."""
    thumb = max(SHORTEST_THUMB, track.height * in_view)
    travel = track.height - thumb
    canvas = widgets.canvas
    canvas.box(FRect(track.centerx - 2, track.top + travel * scrolled, 4, thumb), canvas.theme.line, 2)

    def drag(at: Point) -> None:
        scroll_to(clamp_share((at[1] - track.top - thumb / 2) / max(1.0, travel)))

    widgets.controls.all.append(Control("", track, point=drag, drags=True))
