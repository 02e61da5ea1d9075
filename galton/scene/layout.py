"""Where the parts of the board stand, in points. The corner, and any page, take the room beside the triangle."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from galton.board.flight import BOUNCE, Floats32, across
from galton.board.pegs import Floats, lattice, peg_number
from galton.scene.waves import EXIT

MARGIN = 30.0
WIDEST_BIN = 64.0
TALLEST_PILES = 200.0
LABELS_HEIGHT = 32.0
WIDEST_PAGE = 640.0
NARROW_BOARD = 520.0  # has no room for a page beside it
CORNER_WIDTH = 220.0
CORNER_HEIGHT = 170.0
STEEPEST = 0.62  # radians by which a peg leans when it sends every ball one way


class Box(NamedTuple):
    """A rectangle, with the names that pygame's have. y grows downwards."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centerx(self) -> float:
        return self.left + self.width / 2

    @property
    def centery(self) -> float:
        return self.top + self.height / 2


@dataclass(frozen=True)
class BoardLayout:
    """The places and sizes of the pegs and bins, which stay the same from frame to frame."""

    bins: int
    apex: tuple[float, float]  # the top peg
    pitch: float  # from one bin to the next
    gap: float  # from one row to the next
    piles: Box
    labels: float  # the y of their middle

    @property
    def rows(self) -> int:
        return self.bins - 1

    @property
    def ball_radius(self) -> float:
        return min(max(0.18 * self.pitch, 4.0), 7.5)

    @property
    def bead_radius(self) -> float:
        return min(max(0.062 * self.pitch, 1.15), 3.2)

    @property
    def bead_lift(self) -> float:
        """How far above its position a bead is drawn, so that it bounces on the top of a peg and not in its middle."""
        return 1.5 * self.bead_radius

    @property
    def peg_reach(self) -> float:
        """The distance from a peg's middle to either end. A peg is a short bar with round ends."""
        return 0.17 * self.pitch + 0.4

    @property
    def peg_radius(self) -> float:
        """Half of a peg's thickness."""
        return min(max(0.034 * self.pitch, 0.5), 1.5)

    @cached_property
    def pegs(self) -> tuple[Floats32, Floats32]:
        """The x and the y of every peg."""
        board = lattice(self.bins)
        return self.place(across(self.bins)[: board.pegs], board.row[: board.pegs].astype(np.float32))

    def arc(self, points: int) -> Floats:
        """The curve of a hop to the right, as so many (x, y) from the peg that it leaves."""
        phase = np.linspace(0, 1, points)
        down = phase - phase * (1 - phase) * (1 + BOUNCE)
        return np.column_stack([phase * self.pitch / 2, down * self.gap])

    def place(self, sideways: Floats32, down: Floats32) -> tuple[Floats32, Floats32]:
        """Convert from the board's own units to points.

        Below the last peg, a ball gathers speed so as to reach the floor in time.
        """
        x = sideways * self.pitch
        x += self.apex[0]  # in place, since there may be a million beads
        y = down * self.gap
        y += self.apex[1]
        if len(down) and down.max() > self.rows:
            exit_rows = EXIT * self.rows
            sunk = (down - self.rows).clip(min=0) / exit_rows
            y += sunk * sunk * (self.piles.height - exit_rows * self.gap)
        return x, y

    def peg(self, peg: int) -> tuple[float, float]:
        """Where a peg is. The bins' mouths continue the numbering."""
        sideways = float(across(self.bins)[peg])
        row = int(lattice(self.bins).row[peg])
        return sideways * self.pitch + self.apex[0], row * self.gap + self.apex[1]

    def bin_left(self, bin: int) -> float:
        return self.piles.left + bin * self.pitch

    def bin_middle(self, bin: int) -> float:
        return self.piles.left + (bin + 0.5) * self.pitch

    def bin_at(self, x: float, y: float) -> int | None:
        """The bin whose pile or label is at a point."""
        if not (self.piles.left <= x < self.piles.right and self.piles.top <= y < self.labels + 12):
            return None
        return min(int((x - self.piles.left) / self.pitch), self.bins - 1)

    def peg_at(self, x: float, y: float) -> int | None:
        """The nearest peg, if the point is in the triangle."""
        row = round((y - self.apex[1]) / self.gap)
        column = round((x - self.apex[0]) / self.pitch + row / 2)
        return peg_number(row, column) if 0 <= column <= row < self.rows else None


class Arrangement(NamedTuple):
    board: BoardLayout
    page: Box  # for its last few lines, when it has no column of its own
    corner: Box  # for the legend or the odds


def arrange(area: Box, bins: int, *, with_page: bool) -> Arrangement:
    """Fit a board into `area`. On a tall or narrow board the page goes above the triangle, and not beside it."""
    room = _box(area.left + MARGIN, area.top, area.width - 2 * MARGIN, area.height)
    page_above = with_page and (room.height > 0.95 * room.width or room.width < NARROW_BOARD)
    page_share = 0.2 if page_above else 0.25
    page = _box(room.left, room.top + 14, room.width, page_share * room.height)
    board = _fit_board(room, bins, top=page.bottom + 30 if page_above else room.top + 34)

    apex_y = board.apex[1]
    corner_top = _float32(apex_y - 20 if page_above else page.top)
    lowest = corner_top + CORNER_HEIGHT
    if with_page:
        lowest = max(lowest, page.bottom)
    triangle_width = max(0.0, lowest - apex_y) * board.pitch / board.gap  # at that depth
    beside = room.width / 2 - triangle_width / 2 - 12
    if not page_above:
        page = page._replace(width=_float32(min(beside, WIDEST_PAGE)))
    corner_width = _float32(min(beside, CORNER_WIDTH))
    corner = _box(_float32(room.right) - corner_width, corner_top, corner_width, CORNER_HEIGHT)
    return Arrangement(board, page, corner)


def _fit_board(room: Box, bins: int, top: float) -> BoardLayout:
    """Stand the piles at the foot of `room`, under a triangle that reaches no higher than `top`."""
    pitch = min(room.width / bins, WIDEST_BIN)
    width = _float32(pitch * bins)
    height = _float32(min(0.215 * room.height, TALLEST_PILES))
    floor = _float32(room.bottom - LABELS_HEIGHT)
    piles = _box(_float32(room.centerx) - width / 2, floor - height, width, height)
    rows = bins - 1
    gap = min((piles.top - top) / rows, 1.25 * pitch)
    apex = room.centerx, piles.top - gap * rows
    return BoardLayout(bins, apex, pitch, gap, piles, labels=piles.bottom + LABELS_HEIGHT / 2)


def _box(left: float, top: float, width: float, height: float) -> Box:
    return Box(_float32(left), _float32(top), _float32(width), _float32(height))


def _float32(length: float) -> float:
    """Round to single precision, which pygame's rectangles have, so that a painter's boxes are exactly these."""
    return float(np.float32(length))
