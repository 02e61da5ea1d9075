"""Paints a frame's bins: their walls, piles, marks and labels."""

import numpy as np
import pygame
from pygame import FRect

from galton.board.flight import Floats32
from galton.board.pegs import Floats
from galton.draw import sprites
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.lettering import percent
from galton.draw.theme import Colour, mix
from galton.scene.frame import Flashes, Heaps
from galton.scene.layout import BoardLayout
from galton_model.text.cleaning import sign

PILE_WIDTH = 0.88  # of a bin's
BEAD_SPACING = 5.4  # points, roughly: a whole number of beads fills a row
ROW_RISE = 0.9  # of the spacing, since each row sits in the hollows of the one below
WALL_GAP = 8.0  # between the last pegs and the top of the walls
LOW_MARK = 0.04  # of a bin's height. A lower mark is only a hairline
MOST_PERCENTAGES = 4
LEAST_PERCENTAGE = 0.05
PERCENTAGE_SIZE = 11.0


class PilePainter:
    """Holds the sprites for one size of bin.

    Beads lie in staggered rows. A pile is so many whole rows of a full column, and a few loose beads on top.
    """

    def __init__(self, canvas: Canvas, layout: BoardLayout) -> None:
        self.layout = layout
        # In pixels:
        room = (layout.pitch * PILE_WIDTH - 1) * canvas.scale
        self.width = int(room) + 2
        self.per_row = max(1, round(room / (BEAD_SPACING * canvas.scale) - 0.5))
        self.spacing = room / (self.per_row + 0.5)
        self.rise = max(2, round(self.spacing * ROW_RISE))
        self.rows = int(layout.piles.height * canvas.scale / self.rise)

        self.colours = [canvas.theme.of_bin(bin, layout.bins) for bin in range(layout.bins)]
        self.strips = sprites.sheet(self._row_covers(), self.colours)  # (stagger, beads in the row, bin)
        self.columns = [self._full_column(self.strips[:, -1, bin]) for bin in range(layout.bins)]

    @property
    def full_height(self) -> float:
        """The height of a full pile, in pixels."""
        return self.rows * self.rise

    def paint(self, canvas: Canvas, heaps: Heaps, flashes: Flashes) -> None:
        """Paint everything that lies behind the falling beads."""
        theme = canvas.theme
        strengths = dict(zip(flashes.bins.tolist(), flashes.strengths.tolist(), strict=True))
        if not flashes.labels_only:
            for bin, strength in strengths.items():
                self._paint_flash(canvas, bin, strength)
        self._paint_walls(canvas)
        self._paint_piles(canvas, heaps.heights)
        for bin, mark in enumerate(heaps.marks.tolist()):
            middle = self.layout.bin_middle(bin)
            colour = mix(theme.muted, self.colours[bin], 8 * mark)
            colour = mix(colour, theme.ink, strengths.get(bin, 0))
            self._paint_label(canvas, heaps.labels[bin], middle, colour)
            if heaps.scales is not None:
                self._paint_scale(canvas, float(heaps.scales[bin]), middle)

    def paint_marks(self, canvas: Canvas, heaps: Heaps) -> None:
        """Paint the marks, with a dark edge so that they show against any pile."""
        layout = self.layout
        theme = canvas.theme
        full_height = self.full_height / canvas.scale
        width = PILE_WIDTH * layout.pitch
        for bin, mark in enumerate(heaps.marks.tolist()):
            x = layout.bin_middle(bin) - width / 2 + 0.5
            y = layout.piles.bottom - mark * full_height
            ink = theme.faded(theme.ink, min(0.9, 0.25 + 16 * mark))
            if mark > LOW_MARK:
                canvas.rule(x, y - 1, width, 3.6, theme.background)
                canvas.rule(x, y, width, 1.6, ink)
            else:
                canvas.rule(x, y, width, 1, ink)

    def paint_percentages(self, canvas: Canvas, heaps: Heaps) -> None:
        """Write the odds over the tallest marks, as far as they have room."""
        if heaps.odds is None:
            return
        layout = self.layout
        heights = np.maximum(heaps.marks, heaps.heights) * self.full_height / canvas.scale
        piles = [
            FRect(layout.bin_middle(bin) - 4, layout.piles.bottom - height, 8, height)
            for bin, height in enumerate(heights)
        ]
        taken: list[FRect] = []
        for bin in np.argsort(-heaps.odds)[:MOST_PERCENTAGES].tolist():
            chance = float(heaps.odds[bin])
            text = percent(chance) if chance > 0.1 else f"{chance:.0%}"
            box = FRect(0, 0, canvas.measure(text, PERCENTAGE_SIZE), 13)
            box.midbottom = piles[bin].centerx, piles[bin].top - 4
            above_neighbours = [piles[other].top - 4 for other in box.collidelistall(piles)]
            box.bottom = min([box.bottom, *above_neighbours])
            if chance >= LEAST_PERCENTAGE and box.collidelist(taken) < 0:
                canvas.box(box.inflate(2, 0), canvas.theme.background, radius=3)
                canvas.text(text, *box.center, canvas.theme.ink, PERCENTAGE_SIZE, at=CENTRE)
                taken.append(box.inflate(4, 0))

    def _paint_flash(self, canvas: Canvas, bin: int, strength: float) -> None:
        layout = self.layout
        column = FRect(0, layout.piles.top + WALL_GAP, layout.pitch, layout.piles.height + 22)  # with the label
        column.centerx = layout.bin_middle(bin)
        canvas.box(column, canvas.theme.faded(self.colours[bin], 0.3 * strength), radius=4)

    def _paint_walls(self, canvas: Canvas) -> None:
        top = self.layout.piles.top + WALL_GAP
        height = self.layout.piles.height - WALL_GAP
        colour = canvas.theme.faded(canvas.theme.line, 0.75)
        for wall in range(self.layout.bins + 1):
            canvas.rule(self.layout.bin_left(wall), top, 1, height, colour)

    def _paint_piles(self, canvas: Canvas, heights: Floats) -> None:
        floor = round(self.layout.piles.bottom * canvas.scale) - 1
        counts = (heights * self.rows * self.per_row).round().astype(int)
        blits = []
        for bin, count in enumerate(counts.tolist()):
            rows, loose = divmod(count, self.per_row)
            left = round(self.layout.bin_middle(bin) * canvas.scale - self.width / 2 + 0.5)
            top = floor - rows * self.rise
            if rows:
                column = self.columns[bin]
                unused = (self.rows - rows) * self.rise + 1
                blits.append((column.subsurface(0, unused, self.width, column.height - unused), (left, top)))
            if loose:
                blits.append((self.strips[rows % 2, loose, bin], (left, top - self.rise - 1)))
        canvas.surface.fblits(blits, pygame.BLEND_PREMULTIPLIED)

    def _paint_label(self, canvas: Canvas, label: str, middle: float, colour: Colour) -> None:
        """Write a bin's label, or only its first character if the whole would be too small to read."""
        room = self.layout.pitch
        label = sign(label)
        if len(label) > 1 and canvas.measure(label, 9, "mono") > room - 2:
            label = label[0]
        size = min(16.0, 1.25 * room) if len(label) == 1 else min(12.0, 0.9 * room)
        width = max(1, canvas.measure(label, size, "mono"))
        size = min(size, size * 0.82 * room / width)
        canvas.text(label, middle, self.layout.labels, colour, size, "mono", CENTRE)

    def _paint_scale(self, canvas: Canvas, scale: float, middle: float) -> None:
        """Strike out a banned bin's label, or put a dot under one whose odds were moved."""
        if not scale:
            reach = np.array([-5.0, 5.0])
            canvas.curve(middle + reach, self.layout.labels + 1 - 1.3 * reach, canvas.theme.warning, thickness=1.6)
        elif scale != 1:
            canvas.disc(middle, self.layout.labels + 13, 2, canvas.theme.surprise)

    def _row_covers(self) -> Floats32:
        """A row's picture with each number of beads in it, set to the left and to the right."""
        y, x = np.ogrid[: self.rise + 2, : self.width]
        centre_y = (self.rise + 1) / 2
        radius = 0.45 * min(self.spacing, self.rise / ROW_RISE)
        covers = np.zeros((2, self.per_row + 1, self.rise + 2, self.width), np.float32)
        for stagger in (0, 1):
            for bead in range(self.per_row):
                centre_x = (bead + 0.5 + stagger / 2) * self.spacing
                covers[stagger, bead + 1 :] += sprites.within(np.hypot(x - centre_x, y - centre_y), radius)
        return covers.clip(max=1)

    def _full_column(self, strips: sprites.Sheet) -> pygame.Surface:
        column = pygame.Surface((self.width, self.rows * self.rise + 2), pygame.SRCALPHA)
        rows = [(strips[row % 2], (0, (self.rows - 1 - row) * self.rise)) for row in range(self.rows)]
        column.fblits(rows, pygame.BLEND_PREMULTIPLIED)
        return column
