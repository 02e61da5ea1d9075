"""Where the parts of the board stand, in points. The corner, and any page, take the room beside the triangle."""

from dataclasses import dataclass

from pygame import FRect

from galton.board.flight import Floats32, across
from galton.board.pegs import lattice, peg_number
from galton.scene.waves import EXIT

MARGIN = 30.0
WIDEST_BIN = 64.0


@dataclass(frozen=True)
class Layout:
    bins: int
    apex: tuple[float, float]  # the top peg
    pitch: float  # from one bin to the next
    gap: float  # from one row to the next
    piles: FRect
    labels: float  # the height of their middle
    page: FRect  # for its last few lines, when it has no column of its own
    corner: FRect
    area: FRect

    @classmethod
    def of(cls, area: FRect, bins: int, *, with_page: bool) -> Layout:
        room = area.inflate(-2 * MARGIN, 0)
        pitch = min(room.width / bins, WIDEST_BIN)
        piles = FRect(0, 0, pitch * bins, min(0.215 * room.height, 200))
        piles.midbottom = room.centerx, room.bottom - 32
        # On a tall or narrow board the page goes above the triangle, and not beside it.
        above = with_page and (room.height > 0.95 * room.width or room.width < 520)
        page = FRect(room.left, room.top + 14, room.width, (0.2 if above else 0.25) * room.height)
        top = page.bottom + 30 if above else room.top + 34
        gap = min((piles.top - top) / (bins - 1), 1.25 * pitch)
        apex = room.centerx, piles.top - gap * (bins - 1)
        corner = FRect(0, apex[1] - 20 if above else page.top, 0, 170)
        depth = max(0.0, max(corner.bottom, page.bottom * with_page) - apex[1])
        beside = room.width / 2 - depth * pitch / gap / 2 - 12
        page.width, corner.width = room.width if above else min(beside, 640), min(220, beside)
        corner.right = room.right
        return cls(bins, apex, pitch, gap, piles, piles.bottom + 16, page, corner, area)

    def place(self, sideways: Floats32, down: Floats32) -> tuple[Floats32, Floats32]:
        """From the board's own units. Below the last peg, a ball gathers speed so as to reach the floor in time."""
        y = down * self.gap + self.apex[1]
        rows = self.bins - 1
        if len(down) and down.max() > rows:
            sunk = (down - rows).clip(min=0) / (EXIT * rows)
            y += sunk * sunk * (self.piles.height - EXIT * rows * self.gap)
        return sideways * self.pitch + self.apex[0], y

    def peg(self, peg: int) -> tuple[float, float]:
        row = int(lattice(self.bins).row[peg])
        return float(across(self.bins)[peg]) * self.pitch + self.apex[0], row * self.gap + self.apex[1]

    def bin_middle(self, bin: int) -> float:
        return self.piles.left + (bin + 0.5) * self.pitch

    def bin_at(self, x: float, y: float) -> int | None:
        inside = self.piles.left <= x < self.piles.right and self.piles.top <= y < self.labels + 12
        return min(int((x - self.piles.left) / self.pitch), self.bins - 1) if inside else None

    def peg_at(self, x: float, y: float) -> int | None:
        row = round((y - self.apex[1]) / self.gap)
        column = round((x - self.apex[0]) / self.pitch + row / 2)
        return peg_number(row, column) if 0 <= column <= row < self.bins - 1 else None
