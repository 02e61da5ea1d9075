"""The bins: their walls, piles, marks and labels."""

import numpy as np
import pygame
from pygame import FRect

from galton.board.flight import Floats32
from galton.draw import sprites
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.layout import Layout
from galton.draw.lettering import percent
from galton.draw.theme import Colour, mix
from galton.scene.scene import FLASH_SECONDS, Scene
from galton_model.text.cleaning import sign

READABLE_SECONDS = 0.3  # a quicker ball's figures would only flicker


class PilePainter:
    """Beads lie in staggered rows. A pile is so many whole rows of a full column, and a few loose beads on top."""

    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.layout = layout
        room, height = (layout.pitch * 0.88 - 1) * canvas.scale, layout.piles.height * canvas.scale
        self.per_row = max(1, round(room / (5.4 * canvas.scale) - 0.5))
        self.spacing = room / (self.per_row + 0.5)
        self.rise = max(2, round(self.spacing * 0.9))
        self.rows = int(height / self.rise)
        self.width = int(room) + 2
        colours = [canvas.theme.of_bin(bin, layout.bins) for bin in range(layout.bins)]
        self.strips = sprites.sheet(self._row_covers(), colours)  # (stagger, beads in the row, bin)
        self.columns = [self._column(self.strips[:, -1, bin]) for bin in range(layout.bins)]

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        layout, theme, piles = self.layout, canvas.theme, scene.piles
        seconds = FLASH_SECONDS / (3 if scene.pace.single and not scene.paused else 1)
        flashes = {landing.bin: max(0, 1 - (scene.time - landing.time) / seconds) for landing in scene.landings}
        if scene.calm or scene.pace.characters > 1:
            flashes = {}
        # One by one, the piles are already the next character's, so only the label of the last one lights up.
        for bin, flash in flashes.items() if scene.paused or not scene.pace.single else ():
            glow = theme.faded(theme.of_bin(bin, layout.bins), 0.3 * flash)
            column = FRect(0, layout.piles.top + 8, layout.pitch, layout.piles.height + 22)
            canvas.box(column.move_to(centerx=layout.bin_middle(bin)), glow, 4)
        for wall in range(layout.bins + 1):
            x = layout.piles.left + wall * layout.pitch
            canvas.rule(x, layout.piles.top + 8, 1, layout.piles.height - 8, theme.faded(theme.line, 0.75))
        self._beads(canvas, piles.heights)
        for bin, mark in enumerate(piles.marks.tolist()):
            colour = mix(mix(theme.muted, theme.of_bin(bin, layout.bins), 8 * mark), theme.ink, flashes.get(bin, 0))
            self._label(canvas, scene.bins.labels[bin], layout.bin_middle(bin), colour)
            if scene.scales is not None:
                self._scale(canvas, float(scene.scales[scene.bins.groups[bin][0]]), layout.bin_middle(bin))

    @property
    def full_height(self) -> float:
        """Of a pile, in pixels."""
        return self.rows * self.rise

    def paint_marks(self, canvas: Canvas, scene: Scene) -> None:
        """Over the falling beads, with a dark edge so that they show against any pile."""
        layout, theme, full = self.layout, canvas.theme, self.full_height / canvas.scale
        for bin, mark in enumerate(scene.piles.marks.tolist()):
            x, y = layout.bin_middle(bin) - 0.44 * layout.pitch + 0.5, layout.piles.bottom - mark * full
            if mark > 0.04:
                canvas.rule(x, y - 1, 0.88 * layout.pitch, 3.6, theme.background)
            ink = theme.faded(theme.ink, min(0.9, 0.25 + 16 * mark))
            canvas.rule(x, y, 0.88 * layout.pitch, 1.6 if mark > 0.04 else 1, ink)

    def paint_percentages(self, canvas: Canvas, scene: Scene) -> None:
        if scene.focus and (scene.resting or (scene.pace.single and scene.fall_seconds > READABLE_SECONDS)):
            self._percentages(canvas, scene, scene.focus.odds)

    def _percentages(self, canvas: Canvas, scene: Scene, odds: np.typing.NDArray[np.float64]) -> None:
        """Over the tallest marks, as far as they have room."""
        taken: list[FRect] = []
        tops = np.maximum(scene.piles.marks, scene.piles.heights) * self.full_height / canvas.scale
        piles = [
            FRect(self.layout.bin_middle(bin) - 4, self.layout.piles.bottom - top, 8, top)
            for bin, top in enumerate(tops)
        ]
        for bin in np.argsort(-odds)[:4].tolist():
            text = percent(float(odds[bin])) if odds[bin] > 0.1 else f"{odds[bin]:.0%}"
            box = FRect(0, 0, canvas.measure(text, 11), 13).move_to(midbottom=(piles[bin].centerx, piles[bin].top - 4))
            box.bottom = min([box.bottom, *(piles[other].top - 4 for other in box.collidelistall(piles))])
            if odds[bin] >= 0.05 and box.collidelist(taken) < 0:
                canvas.box(box.inflate(2, 0), canvas.theme.background, 3)
                canvas.text(text, *box.center, canvas.theme.ink, 11, at=CENTRE)
                taken.append(box.inflate(4, 0))

    def _scale(self, canvas: Canvas, scale: float, middle: float) -> None:
        """A banned bin's label is struck out, and one whose odds were moved has a dot."""
        if not scale:
            reach = np.array([-5.0, 5.0])
            canvas.curve(middle + reach, self.layout.labels + 1 - 1.3 * reach, canvas.theme.warning, 1.6)
        elif scale != 1:
            canvas.disc(middle, self.layout.labels + 13, 2, canvas.theme.surprise)

    def _beads(self, canvas: Canvas, heights: np.typing.NDArray[np.float64]) -> None:
        floor = round(self.layout.piles.bottom * canvas.scale) - 1
        blits = []
        for bin, count in enumerate((heights * self.rows * self.per_row).round().astype(int).tolist()):
            rows, loose = divmod(count, self.per_row)
            left = round(self.layout.bin_middle(bin) * canvas.scale - self.width / 2 + 0.5)
            column = self.columns[bin]
            if rows:
                top = (self.rows - rows) * self.rise + 1
                whole = column.subsurface(0, top, self.width, column.height - top)
                blits.append((whole, (left, floor - rows * self.rise)))
            if loose:
                blits.append((self.strips[rows % 2, loose, bin], (left, floor - (rows + 1) * self.rise - 1)))
        canvas.surface.fblits(blits, pygame.BLEND_PREMULTIPLIED)

    def _label(self, canvas: Canvas, label: str, middle: float, colour: Colour) -> None:
        label, room = sign(label), self.layout.pitch
        size = min(16.0, 1.25 * room) if len(label) == 1 else min(12.0, 0.9 * room)
        if len(label) > 1 and canvas.measure(label, 9, "mono") > room - 2:
            label, size = label[0], min(16.0, 1.25 * room)
        size = min(size, size * 0.82 * room / max(1, canvas.measure(label, size, "mono")))
        canvas.text(label, middle, self.layout.labels, colour, size, "mono", CENTRE)

    def _row_covers(self) -> Floats32:
        y, x = np.ogrid[: self.rise + 2, : self.width]
        covers = np.zeros((2, self.per_row + 1, self.rise + 2, self.width), np.float32)
        for stagger in (0, 1):
            for bead in range(self.per_row):
                distance = np.hypot(x - (bead + 0.5 + stagger / 2) * self.spacing, y - (self.rise + 1) / 2)
                covers[stagger, bead + 1 :] += sprites.within(distance, 0.45 * min(self.spacing, self.rise / 0.9))
        return covers.clip(max=1)

    def _column(self, strips: sprites.Sheet) -> pygame.Surface:
        column = pygame.Surface((self.width, self.rows * self.rise + 2), pygame.SRCALPHA)
        rows = [(strips[row % 2], (0, (self.rows - 1 - row) * self.rise)) for row in range(self.rows)]
        column.fblits(rows, pygame.BLEND_PREMULTIPLIED)
        return column
