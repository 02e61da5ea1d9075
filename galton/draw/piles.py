"""Paints a frame's bins: their walls and floor, and the piles with their marks."""

import numpy as np
import pygame
from pygame import FRect

from galton.draw import materials, sprites
from galton.draw.canvas import CENTRE, Canvas
from galton.draw.lettering import percent
from galton.draw.theme import SHADES
from galton.scene.frame import Heaps, Marbles
from galton.scene.layout import BoardLayout

WALL_GAP = 0.25  # rows between the bins' mouths and the top of the walls
MARK_LIGHTS = 8
DASH = 7.0  # points from one dash of a mark to the next, roughly
MOST_PERCENTAGES = 6  # on a board whose bins are narrower than a percentage
LEAST_PERCENTAGE = 0.045
SMALLEST_TYPE, LARGEST_TYPE = 12.0, 19.0  # of a percentage
FLOOR = 2.5  # its thickness
FLOOR_STEPS = 6


class PilePainter:
    """Holds the sprites for one size of bin."""

    def __init__(self, canvas: Canvas, layout: BoardLayout) -> None:
        theme = canvas.theme
        self.layout = layout
        self._marbles = materials.marbles(
            layout.bead_radius * canvas.scale, theme.ramp, materials.shadow_strength(theme)
        )
        self._middles = layout.piles.left + (np.arange(layout.bins) + 0.5) * layout.pitch
        self._marks = _mark_sprites(canvas, layout.pitch)
        self._floors = _floor_sprites(canvas, layout)

    def paint_walls(self, canvas: Canvas) -> None:
        layout = self.layout
        theme = canvas.theme
        scale = canvas.scale
        top = round((layout.piles.top + WALL_GAP * layout.gap) * scale)
        length = max(1, round(layout.piles.bottom * scale) - top)
        radius = min(max(0.045 * layout.pitch, 0.5), 2.2) * scale
        colour = theme.faded(theme.peg, (0.5 + min(0.4, 0.012 * layout.pitch)) * (1 if theme.is_dark else 0.5))
        wall = materials.rod(length, radius, colour, 0.7 * materials.shadow_strength(theme))
        places = [(round(layout.bin_left(bin) * scale) - wall.width // 2, top) for bin in range(layout.bins + 1)]
        canvas.surface.fblits([(wall, place) for place in places], pygame.BLEND_PREMULTIPLIED)

    def paint_flash(self, canvas: Canvas, bin: int, strength: float) -> None:
        """Light the bin in which a ball has landed."""
        layout = self.layout
        piles = layout.piles
        column = canvas.pixels(FRect(layout.bin_left(bin), piles.top, layout.pitch, piles.height))
        shades = np.linspace(0, 0.42 * strength, max(1, column.height))[:, None]
        colour = np.array(canvas.theme.of_bin(bin, layout.bins))
        strip = sprites.shaded(shades[..., None] * colour, shades).item()
        glow = pygame.transform.scale(strip, column.size)
        canvas.surface.blit(glow, column, special_flags=pygame.BLEND_PREMULTIPLIED)

    def paint_marbles(self, canvas: Canvas, marbles: Marbles) -> None:
        shades = (marbles.colour * (SHADES - 1) + 0.5).astype(np.intp)
        sprites.scatter(canvas.surface, self._marbles[shades], marbles.x * canvas.scale, marbles.y * canvas.scale)

    def paint_floor(self, canvas: Canvas, opening: float) -> None:
        """Paint the floor, which slides apart under the middle of each bin."""
        piles = self.layout.piles
        floor = self._floors[round(opening * (FLOOR_STEPS - 1))]
        place = round(piles.left * canvas.scale), round(piles.bottom * canvas.scale)
        canvas.surface.blit(floor, place, special_flags=pygame.BLEND_PREMULTIPLIED)

    def paint_marks(self, canvas: Canvas, heaps: Heaps) -> None:
        """Paint the dashed marks. The lowest are faint, so that they don't crowd the floor."""
        piles = self.layout.piles
        lights = ((heaps.marks * 14).clip(max=1) * (MARK_LIGHTS - 1) + 0.5).astype(np.intp)
        y = piles.bottom - heaps.marks * piles.height
        sprites.scatter(canvas.surface, self._marks[lights], self._middles * canvas.scale, y * canvas.scale)

    def paint_percentages(self, canvas: Canvas, heaps: Heaps) -> None:
        """Write the odds over the tallest marks, as far as they have room."""
        if heaps.odds is None:
            return
        layout = self.layout
        size = min(max(0.28 * layout.pitch, SMALLEST_TYPE), LARGEST_TYPE)
        all_fit = canvas.measure("100%", size) < layout.pitch
        tops = heaps.heights * layout.piles.height + 1.6 * layout.bead_radius * (heaps.heights > 0)  # of a loose row
        heights = np.maximum(heaps.marks * layout.piles.height, tops).clip(min=2.2 * layout.bead_radius)
        piles = [
            FRect(middle - 4, layout.piles.bottom - height, 8, height)
            for middle, height in zip(self._middles.tolist(), heights.tolist(), strict=True)
        ]
        taken: list[FRect] = []
        for bin in np.argsort(-heaps.odds)[: None if all_fit else MOST_PERCENTAGES].tolist():
            chance = float(heaps.odds[bin])
            if chance < (0.005 if all_fit else LEAST_PERCENTAGE):
                break
            text = percent(chance) if chance > 0.1 else f"{chance:.0%}"
            box = FRect(0, 0, canvas.measure(text, size), size + 2)
            box.midbottom = piles[bin].centerx, piles[bin].top - 3
            above_neighbours = [piles[other].top - 3 for other in box.collidelistall(piles)]
            box.bottom = min([box.bottom, *above_neighbours])
            box.clamp_ip(FRect(layout.plate).inflate(-6, 0))
            if box.collidelist(taken) < 0:
                if all_fit:  # an edge is enough against the beads that fall behind it
                    for dx, dy in ((-1, -1), (1, 1.5)):
                        canvas.text(text, box.centerx + dx, box.centery + dy, canvas.theme.background, size, at=CENTRE)
                else:  # it lies across the walls
                    canvas.box(box.inflate(4, 1), canvas.theme.background, radius=4)
                canvas.text(text, *box.center, canvas.theme.ink, size, at=CENTRE)
                taken.append(box.inflate(2, 0))


def _floor_sprites(canvas: Canvas, layout: BoardLayout) -> sprites.Sheet:
    """The floor, from shut to wide open."""
    theme = canvas.theme
    across = (np.arange(round(layout.piles.width * canvas.scale)) + 0.5) / (layout.pitch * canvas.scale)
    is_metal = abs(across % 1 - 0.5) >= np.linspace(0, 0.43, FLOOR_STEPS)[:, None]
    colours = np.where(is_metal[:, None, :, None], theme.faded(theme.peg, 0.8), theme.background).astype(np.float32)
    colours = colours.repeat(max(1, round(FLOOR * canvas.scale)), axis=1)
    return sprites.shaded(colours, np.ones(colours.shape[:-1]))


def _mark_sprites(canvas: Canvas, pitch: float) -> sprites.Sheet:
    """A mark at each light, with a dark edge so that it shows against any pile."""
    theme = canvas.theme
    width = max(2, round(0.84 * pitch * canvas.scale))
    thickness = max(1, round(min(1.2 + pitch / 60, 2.2) * canvas.scale))
    dashes = max(1, round(pitch / DASH / (1 + pitch / 150)))
    along = (np.arange(width) + 0.5) / width * (dashes - 0.35) % 1 < 0.65
    ink = np.zeros((thickness + 2, width), np.float32)
    ink[1:-1] = along
    edge = np.maximum(ink, 0.6 * along)
    lights = np.linspace(0, 0.95, MARK_LIGHTS)
    colours = ink[..., None] * theme.ink + (edge - ink)[..., None] * theme.background
    return sprites.shaded(np.multiply.outer(lights, colours), np.multiply.outer(lights, edge))
