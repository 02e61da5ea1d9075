"""Where the parts of the board stand, in points. The corner, and any page, take the room beside the triangle."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from galton.board.flight import BOUNCE, Floats32, across
from galton.board.pegs import Floats, lattice, peg_number
from galton.scene.piles import FEWEST_BINS, PILE_HEIGHT, PILE_WIDTH, ROW_RISE, PileShape
from galton.scene.waves import EXIT, Hand

MARGIN = 16.0  # beside the frame
FRAME = 17.0  # its width at the top and sides
RAIL = 60.0  # and at the foot, where the tiles are
TILE_HEIGHT = 40.0
PADDING = 7.0  # between the frame and the outer bins
HOPPER = 46.0  # the room above the top peg
WIDEST_BIN = 104.0
TALLEST_PILES = 0.245  # of the plate's height
FLATTEST, TALLEST_ROWS = 0.4, 1.05  # the gap between rows, in bins
CORNER_INSET = 22.0
WIDEST_PAGE = 640.0
NARROW_BOARD = 520.0  # has no room for a page beside it
CORNER_WIDTH = 220.0
CORNER_HEIGHT = 170.0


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
    frame: Box
    plate: Box

    @property
    def rows(self) -> int:
        return self.bins - 1

    @cached_property
    def ball_radius(self) -> float:
        return max(1.45 * self.bead_radius, 5.5)

    @cached_property
    def bead_radius(self) -> float:
        """As large as lets a whole number of beads, and a half, lie side by side in a bin."""
        return PILE_WIDTH * self.pitch / (2 * PileShape.of(self.bins).per_row + 1)

    @cached_property
    def peg_reach(self) -> float:
        """The distance from a peg's middle to either end. A peg is a bar with round ends."""
        return min(0.3 * self.pitch, 0.58 * self.gap)

    @cached_property
    def peg_radius(self) -> float:
        """Half of a peg's thickness."""
        return max(0.3 * self.peg_reach**0.8, 0.5)

    @cached_property
    def slots(self) -> tuple[Floats32, Floats32]:
        """The x and the y of each bead in a full pile, as (bins, beads), in the order in which the gaps are filled."""
        shape = PileShape.of(self.bins)
        radius = self.bead_radius
        rows = min(shape.rows, max(1, round(self.piles.height / (2 * ROW_RISE * radius))))
        random = np.random.default_rng(self.bins)  # so that no two piles grow alike
        places = random.random((self.bins, rows, shape.per_row)).argsort()
        row = np.arange(rows)[:, None]
        bin = np.arange(self.bins)[:, None, None]
        x = self.piles.left + (bin + 0.5) * self.pitch + (2 * places + (row + bin) % 2 - shape.per_row + 0.5) * radius
        y = self.piles.bottom - radius - row * (self.piles.height - radius) / rows + np.zeros_like(x)
        x += random.uniform(-0.08, 0.08, x.shape) * radius
        return x.reshape(self.bins, -1).astype(np.float32), y.reshape(self.bins, -1).astype(np.float32)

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

    def place(self, sideways: Floats32, down: Floats32, exit: float = EXIT) -> tuple[Floats32, Floats32]:
        """Convert from the board's own units to points.

        Below the last peg, a ball gathers speed so as to reach the floor in `exit` of the time that the pegs took.
        """
        x = sideways * self.pitch
        x += self.apex[0]  # in place, since there may be a million beads
        y = down * self.gap
        y += self.apex[1]
        if len(down) and down.max() > self.rows:
            exit_rows = exit * self.rows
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
        if not (self.piles.left <= x < self.piles.right and self.piles.top <= y < self.labels + TILE_HEIGHT / 2):
            return None
        return min(int((x - self.piles.left) / self.pitch), self.bins - 1)

    def peg_at(self, x: float, y: float) -> int | None:
        """The nearest peg, if the point is in the triangle."""
        row = round((y - self.apex[1]) / self.gap)
        column = round((x - self.apex[0]) / self.pitch + row / 2)
        return peg_number(row, column) if 0 <= column <= row < self.rows else None

    def hand_at(self, x: float, y: float) -> Hand:
        """The place nearest to a point from which beads can be poured. They meet the first peg below it."""
        widest = (self.rows - 1) / 2
        sideways = min(max((x - self.apex[0]) / self.pitch, -widest), widest)
        down = min((max(y, self.plate.top + self.bead_radius) - self.apex[1]) / self.gap, self.rows - 1)
        row = min(max(math.ceil(down), round(2 * abs(sideways))), self.rows - 1)
        column = min(max(round(sideways + row / 2), 0), row)
        return Hand(sideways, down, peg_number(row, column))


class Arrangement(NamedTuple):
    board: BoardLayout
    page: Box  # for its last few lines, when it has no column of its own
    corner: Box  # for the legend or the odds
    close_up: Box  # for the top peg, many times as large. It has no width if the page is there


def arrange(area: Box, bins: int, *, with_page: bool) -> Arrangement:
    """Fit a board into `area`. On a tall or narrow board the page goes above the triangle, and not beside it."""
    frame = _box(area.left + MARGIN, area.top + 6, area.width - 2 * MARGIN, area.height - 6)
    page_above = with_page and (frame.height > 0.95 * frame.width or frame.width < NARROW_BOARD)
    page = _box(frame.left + 14, area.top + 14, frame.width - 28, 0.2 * area.height)
    if page_above:
        frame = _box(frame.left, page.bottom + 12, frame.width, frame.bottom - page.bottom - 12)
    board = _fit_board(frame, bins)

    plate = board.plate
    top = plate.top + CORNER_INSET
    left = plate.left + CORNER_INSET + 6
    height = min(CORNER_HEIGHT, board.piles.top - top)
    triangle_width = max(0.0, top + height - board.apex[1]) * board.pitch / board.gap  # at that depth
    beside = max(0.0, plate.centerx - left - triangle_width / 2 - 6)
    width = min(beside, CORNER_WIDTH)
    corner = _box(2 * plate.centerx - left - width, top, width, height)
    close_up = _box(left, top, width, height)
    if with_page and not page_above:
        page = _box(left, top, min(beside, WIDEST_PAGE), height)
        close_up = close_up._replace(width=0.0)
    return Arrangement(board, page, corner, close_up)


def _fit_board(frame: Box, bins: int) -> BoardLayout:
    """Stand the piles at the foot of a plate, under a triangle that reaches its top, in a frame no larger than this."""
    across = max(bins, FEWEST_BINS)
    sides = 2 * (FRAME + PADDING)
    tallest = frame.height - FRAME - RAIL
    widest = (tallest * (1 - TALLEST_PILES) - HOPPER) / FLATTEST  # so that the pegs have room to swing
    width = max(min(frame.width - sides, widest, WIDEST_BIN * across), 1.0)
    pile_height = min(PILE_HEIGHT * width, TALLEST_PILES * tallest)
    height = min(tallest, pile_height + HOPPER + TALLEST_ROWS * width)
    top = frame.top + (tallest - height) / 2
    frame = _box(frame.centerx - (width + sides) / 2, top, width + sides, height + FRAME + RAIL)
    plate = _box(frame.left + FRAME, top + FRAME, frame.width - 2 * FRAME, height)

    pitch = min(width / bins, WIDEST_BIN)
    piles = _box(plate.centerx - pitch * bins / 2, plate.bottom - pile_height, pitch * bins, pile_height)
    rows = bins - 1
    hopper = HOPPER + min(0.25 * pitch, 16)
    gap = max(min((piles.top - plate.top - hopper) / rows, 1.25 * pitch), 0.1)
    apex = plate.centerx, piles.top - gap * rows
    return BoardLayout(bins, apex, pitch, gap, piles, plate.bottom + RAIL / 2 - 1, frame, plate)


def _box(left: float, top: float, width: float, height: float) -> Box:
    return Box(_float32(left), _float32(top), _float32(width), _float32(height))


def _float32(length: float) -> float:
    """Round to single precision, which pygame's rectangles have, so that a painter's boxes are exactly these."""
    return float(np.float32(length))
