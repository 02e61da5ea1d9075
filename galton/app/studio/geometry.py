"""How the studio is shared out between its two columns and the stage."""

from pygame import FRect

from galton.app import status_line

PADDING = 18.0
BAR = 68.0  # the height of the controls at the top of each part
NARROWEST_COLUMN = 320
WIDEST_COLUMN = 360


def lay_out(area: FRect) -> tuple[FRect, FRect, FRect]:
    """The left column, the stage as far down as the line for messages, and the right column."""
    width = min(max(0.24 * area.width, NARROWEST_COLUMN), WIDEST_COLUMN)
    left = FRect(0, 0, width - 24, area.height)
    right = FRect(area.right - width, 0, width, area.height)
    middle = FRect(left.right, 0, right.left - left.right, area.height - status_line.HEIGHT)
    return left, middle, right


def bar_of(part: FRect) -> FRect:
    return FRect(part.left + PADDING, PADDING, part.width - 2 * PADDING, 32)


def inside(column: FRect, reserved_below: float = 0) -> FRect:
    """The room in a column, under its bar."""
    return FRect(column.left + PADDING, BAR, column.width - 2 * PADDING, column.height - BAR - PADDING - reserved_below)
