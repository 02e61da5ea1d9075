"""Paints a frame's triangle: the tracks that balls wear, the see-saws, marbles and balls."""

from functools import lru_cache
from itertools import groupby

import numpy as np
import pygame
from numpy.typing import NDArray

from galton.board.flight import Floats32
from galton.draw import materials, sprites
from galton.draw.canvas import Canvas
from galton.draw.theme import SHADES, Colour
from galton.scene.frame import MOST_ARC_ROWS, Ball, Beads, Frame, Pegs, SmallBalls
from galton.scene.layout import BoardLayout
from galton.scene.seesaws import FURTHEST

# How many sprites are made of each kind:
TILTS = 37
PEG_LIGHTS = 0.42, 0.55, 0.7, 0.85, 1.0
ARC_LIGHTS = 8
COMET_DOTS = 16

ARC_STRENGTH = 0.3
BEAD_SIZES = 1.0, 0.7, 0.5, 0.33, 0.22  # the more beads there are, the smaller they are drawn
MOST_COVER = 0.3  # of the triangle, that they may take up
SMALLEST_BEAD = 0.9  # its radius
MOST_ROUND_BEADS = 24_000  # more are drawn as single pixels
ARC_CENTRE = 0.3  # rows below its peg, where the middle of an arc's sprite is
COMET_SPACING = 0.9  # points from one dot to the next


class BoardPainter:
    """Holds the sprites for one size of board."""

    def __init__(self, canvas: Canvas, layout: BoardLayout) -> None:
        self.layout = layout
        ramp = canvas.theme.ramp
        scale = canvas.scale
        self.pixel_values = np.array([canvas.surface.map_rgb(colour) for colour in ramp]).astype(np.uint32)
        angles = np.linspace(-FURTHEST, FURTHEST, TILTS, dtype=np.float32)
        pegs = materials.see_saws(layout.peg_reach * scale, layout.peg_radius * scale, angles, canvas.theme)
        self.pegs = np.array([[sprites.faded(peg, light) for peg in pegs] for light in PEG_LIGHTS])
        self.arcs = None  # (side, light, every fourth shade)
        if layout.rows <= MOST_ARC_ROWS:
            self.arcs = sprites.sheet(_arc_covers(layout, scale), ramp[2::4])

    def paint_hopper(self, canvas: Canvas) -> None:
        """Paint the two rails between which balls come to the top peg."""
        layout = self.layout
        x, y = layout.apex
        mouth = layout.ball_radius + 3.5
        bottom = y - 2 * layout.ball_radius - layout.peg_radius - 2
        top = max(layout.plate.top, bottom - 40)
        along = np.linspace(0, 1, 24)
        flare = mouth + 1.5 * (bottom - top) * along**2.4
        height = bottom + (top - bottom) * along
        theme = canvas.theme
        for side in (-1, 1):
            canvas.curve(x + side * flare, height, theme.faded(theme.peg, 0.6), thickness=3.2)
            canvas.curve(x + side * flare - 0.4, height - 0.6, theme.peg, thickness=1.4)

    def paint_pegs(self, canvas: Canvas, pegs: Pegs) -> None:
        self._paint_arcs(canvas, pegs)
        tilts = _quantise((pegs.angle / FURTHEST + 1) / 2, TILTS)
        tilted = self.pegs[_quantise(pegs.light, len(PEG_LIGHTS)), tilts]
        sprites.scatter(canvas.surface, tilted, pegs.x * canvas.scale, pegs.y * canvas.scale)

    def paint_beads(self, canvas: Canvas, frame: Frame) -> None:
        for crowd, waves in groupby(frame.beads, key=lambda beads: beads.crowd):
            if crowd <= MOST_ROUND_BEADS:
                self._paint_marbles(canvas, list(waves), crowd)
                continue
            for beads in waves:
                values = self.pixel_values[_quantise(beads.peg_colours, SHADES)].take(beads.peg)
                _set_pixels(canvas, beads.x * canvas.scale, beads.y * canvas.scale, values)

    def paint_balls(self, canvas: Canvas, frame: Frame) -> None:
        for small_balls in frame.small_balls:
            self._paint_small_balls(canvas, small_balls)
        for ball in frame.balls:
            self._paint_ball(canvas, ball)

    def _paint_arcs(self, canvas: Canvas, pegs: Pegs) -> None:
        if self.arcs is None or pegs.arc_light is None:
            return
        layout = self.layout
        scale = canvas.scale
        shades = _quantise(pegs.colour, SHADES) // 4
        for side, light in enumerate(_quantise(pegs.arc_light, ARC_LIGHTS)):
            lit = np.flatnonzero(light)
            x = pegs.x[lit] * scale + (side - 0.5) * layout.pitch * scale / 2
            y = pegs.y[lit] * scale + ARC_CENTRE * layout.gap * scale - layout.bead_radius * scale
            sprites.scatter(canvas.surface, self.arcs[side, light[lit], shades[lit]], x, y)

    def _paint_marbles(self, canvas: Canvas, waves: list[Beads], crowd: int) -> None:
        theme = canvas.theme
        x = np.concatenate([beads.x for beads in waves]) * canvas.scale
        y = np.concatenate([beads.y for beads in waves]) * canvas.scale
        shades = _quantise(np.concatenate([beads.peg_colours.take(beads.peg) for beads in waves]), SHADES)
        sheet = materials.marbles(self._bead_radius(crowd) * canvas.scale, theme.ramp, materials.shadow_strength(theme))
        sprites.scatter(canvas.surface, sheet[shades], x, y)

    def _bead_radius(self, crowd: int) -> float:
        """The largest size at which so many beads leave the pegs in sight."""
        layout = self.layout
        room = MOST_COVER * layout.piles.width * layout.rows * layout.gap / 2
        radii = (size * layout.bead_radius for size in BEAD_SIZES)
        return max(next((radius for radius in radii if crowd * np.pi * radius**2 <= room), 0), SMALLEST_BEAD)

    def _paint_small_balls(self, canvas: Canvas, balls: SmallBalls) -> None:
        radius = self.layout.ball_radius * canvas.scale / 2
        picture = materials.ball(radius, canvas.theme.ball, materials.shadow_strength(canvas.theme))
        pictures = np.full(len(balls.x), picture)
        sprites.scatter(canvas.surface, pictures, balls.x * canvas.scale, balls.y * canvas.scale - radius)

    def _paint_ball(self, canvas: Canvas, ball: Ball) -> None:
        theme = canvas.theme
        radius = self.layout.ball_radius
        colour = theme.surprise if ball.typed else theme.ball
        if ball.fading:
            _paint_comet(canvas, ball.x, ball.y)
        else:
            canvas.curve(ball.x, ball.y, theme.faded(colour, 0.85), thickness=1.2 + radius / 12)
        x, y = float(ball.x[-1]), float(ball.y[-1])
        canvas.disc(x, y, 0.8 * radius, colour, halo=0.6 if theme.is_dark else 0.2)
        picture = materials.ball(radius * canvas.scale, colour, materials.shadow_strength(theme))
        place = picture.get_rect(center=(round(x * canvas.scale), round(y * canvas.scale)))
        canvas.surface.blit(picture, place, special_flags=pygame.BLEND_PREMULTIPLIED)


def _quantise(values: NDArray[np.floating], steps: int) -> NDArray[np.intp]:
    """Round values from 0 to 1 to the nearest of so many steps."""
    return np.asarray(values * (steps - 1) + 0.5, np.intp)


def _arc_covers(layout: BoardLayout, scale: float) -> Floats32:
    """The hop to the left and the hop to the right at each light, as a long exposure would show them."""
    pitch = layout.pitch * scale
    gap = layout.gap * scale
    blur = 0.05 * pitch
    points = layout.arc(12) * scale - (pitch / 4, ARC_CENTRE * gap)
    reach = int(pitch / 4 + 2.5 * blur), int((1 - ARC_CENTRE) * gap + 2.5 * blur)
    distance = sprites.distance_to_path(points, reach)
    core = np.exp(-((distance / blur) ** 3))
    glow = (1 - distance / (3 * blur)).clip(0, 1)
    rightwards = 0.85 * core + 0.15 * glow
    lights = np.linspace(0, ARC_STRENGTH, ARC_LIGHTS, dtype=np.float32)
    return np.stack([np.multiply.outer(lights, side) for side in (rightwards[:, ::-1], rightwards)])


def _paint_comet(canvas: Canvas, x: Floats32, y: Floats32) -> None:
    """Paint a tail that thins to nothing, as overlapping dots."""
    along = np.hypot(np.diff(x, prepend=x[0]), np.diff(y, prepend=y[0])).cumsum()
    length = along[-1]
    spots = np.arange(length, 0, -COMET_SPACING)[::-1]
    sizes = _quantise(spots / max(length, 1e-6), COMET_DOTS)
    dots = _comet_dots(canvas.scale, canvas.theme.ball)[sizes]
    dots_x = np.interp(spots, along, x) * canvas.scale
    dots_y = np.interp(spots, along, y) * canvas.scale
    sprites.scatter(canvas.surface, dots, dots_x, dots_y)


@lru_cache(maxsize=4)
def _comet_dots(scale: float, colour: Colour) -> sprites.Sheet:
    """Soft dots, from the faint tip of a tail to its bright head."""
    distance = sprites.distance_to_centre(int(3 * scale))
    covers = []
    for share in np.linspace(0, 1, COMET_DOTS):
        radius = scale * (0.9 + 0.7 * share)
        covers.append(np.exp(-((distance / radius) ** 2)) * 0.8 * share**1.5)
    return sprites.sheet(np.stack(covers), [colour])[:, 0]


def _set_pixels(canvas: Canvas, x: Floats32, y: Floats32, values: NDArray[np.uint32]) -> None:
    """Colour one pixel at each (x, y). The steps are in place, since there may be a million beads."""
    pixels = sprites.pixels_of(canvas.surface)
    places = y.astype(np.int32)
    places *= pixels.shape[1]
    places += x.astype(np.int32)
    places.clip(0, pixels.size - 1, out=places)
    pixels.reshape(-1)[places.astype(np.intp)] = values  # twice as quick as `put`
