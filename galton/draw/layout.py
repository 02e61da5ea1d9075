"""The board's layout, with the room around it as pygame's rectangles."""

from dataclasses import dataclass

from pygame import FRect

from galton.scene.layout import BoardLayout, Box, arrange


@dataclass(frozen=True)
class Layout(BoardLayout):
    page: FRect  # for its last few lines, when it has no column of its own
    corner: FRect
    close_up: FRect
    area: FRect

    @classmethod
    def of(cls, area: FRect, bins: int, *, with_page: bool) -> Layout:
        board, page, corner, close_up = arrange(Box(*area), bins, with_page=with_page)
        return cls(**vars(board), page=FRect(page), corner=FRect(corner), close_up=FRect(close_up), area=area)
