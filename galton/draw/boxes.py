"""Lays things out by cutting boxes."""

from pygame import FRect

GAP = 6.0


def take(box: FRect, height: float, gap: float = GAP) -> FRect:
    """Cut a row from the top of `box`."""
    row = FRect(box.left, box.top, box.width, height)
    box.top = box.top + height + gap
    box.height = box.height - height - gap
    return row


def take_left(box: FRect, width: float, gap: float = GAP) -> FRect:
    """Cut a column from the left of `box`."""
    column = FRect(box.left, box.top, width, box.height)
    box.left = box.left + width + gap
    box.width = box.width - width - gap
    return column


def split(box: FRect, count: int, gap: float = GAP) -> list[FRect]:
    """Divide `box` into equal boxes side by side."""
    width = (box.width + gap) / count
    return [FRect(box.left + number * width, box.top, width - gap, box.height) for number in range(count)]


def stack(box: FRect, count: int) -> list[FRect]:
    """Divide `box` into equal boxes, one above another."""
    height = box.height / count
    return [FRect(box.left, box.top + number * height, box.width, height) for number in range(count)]
