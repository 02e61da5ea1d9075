"""Paints a frame's triangle: arcs lit by their flow, tilted pegs, beads and balls."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from galton.board.flight import Floats32
from galton.draw import sprites
from galton.draw.canvas import Canvas
from galton.draw.theme import SHADES, Colour
from galton.scene.frame import MOST_ARC_ROWS, Ball, Beads, Frame, Pegs, SmallBalls
from galton.scene.layout import STEEPEST, BoardLayout

# How many sprites are made of each kind:
TILTS = 33
PEG_LIGHTS = 12
ARC_LIGHTS = 14
COMET_DOTS = 16

MOST_LARGE_BEADS = 6000  # more are drawn small
MOST_ROUND_BEADS = 24_000  # more are drawn as single pixels
ARC_CENTRE = 0.3  # rows below its peg, where the middle of an arc's sprite is
COMET_SPACING = 0.9  # points from one dot to the next


class BoardPainter:
    """Holds the sprites for one size of board."""

    def __init__(self, canvas: Canvas, layout: BoardLayout) -> None:
        self.layout = layout
        ramp = canvas.theme.ramp
        bead_radius = layout.bead_radius * canvas.scale
        self.beads = sprites.sheet(sprites.round_cover(bead_radius), ramp)
        self.small_beads = sprites.sheet(sprites.round_cover(0.68 * bead_radius), ramp)
        self.pixel_values = np.array([canvas.surface.map_rgb(colour) for colour in ramp]).astype(np.uint32)
        self.pegs = sprites.sheet(_peg_covers(layout, canvas.scale), [canvas.theme.peg])[..., 0]
        self.arcs = None  # (side, light, every other shade)
        if layout.rows <= MOST_ARC_ROWS:
            self.arcs = sprites.sheet(_arc_covers(layout, canvas.scale), ramp[1::2])

    def paint(self, canvas: Canvas, frame: Frame) -> None:
        self._paint_arcs(canvas, frame.pegs)
        self._paint_pegs(canvas, frame.pegs)
        for beads in frame.beads:
            self._paint_beads(canvas, beads, frame.most_beads)
        for small_balls in frame.small_balls:
            self._paint_small_balls(canvas, small_balls)
        for ball in frame.balls:
            self._paint_ball(canvas, ball)

    def _paint_arcs(self, canvas: Canvas, pegs: Pegs) -> None:
        if self.arcs is None or pegs.arc_light is None:
            return
        layout = self.layout
        scale = canvas.scale
        shades = _quantise(pegs.colour, SHADES) // 2
        for side, light in enumerate(_quantise(pegs.arc_light, ARC_LIGHTS)):
            lit = np.flatnonzero(light)
            x = pegs.x[lit] * scale + (side - 0.5) * layout.pitch * scale / 2
            y = pegs.y[lit] * scale + ARC_CENTRE * layout.gap * scale - layout.bead_lift * scale
            sprites.scatter(canvas.surface, self.arcs[side, light[lit], shades[lit]], x, y)

    def _paint_pegs(self, canvas: Canvas, pegs: Pegs) -> None:
        tilted = self.pegs[_quantise(pegs.light, PEG_LIGHTS), _quantise(pegs.tilt, TILTS)]
        sprites.scatter(canvas.surface, tilted, pegs.x * canvas.scale, pegs.y * canvas.scale)

    def _paint_beads(self, canvas: Canvas, beads: Beads, most_beads: int) -> None:
        x = beads.x * canvas.scale
        y = beads.y * canvas.scale
        y -= self.layout.bead_lift * canvas.scale
        shades = _quantise(beads.peg_colours, SHADES)
        if most_beads > MOST_ROUND_BEADS:
            _set_pixels(canvas, x, y, self.pixel_values[shades].take(beads.peg))
        else:
            sheet = self.beads if most_beads < MOST_LARGE_BEADS else self.small_beads
            sprites.scatter(canvas.surface, sheet[shades[beads.peg]], x, y)

    def _paint_small_balls(self, canvas: Canvas, balls: SmallBalls) -> None:
        radius = self.layout.ball_radius * canvas.scale / 2
        discs = np.full(len(balls.x), sprites.disc(radius, canvas.theme.ball, halo=0.3))
        sprites.scatter(canvas.surface, discs, balls.x * canvas.scale, balls.y * canvas.scale - radius)

    def _paint_ball(self, canvas: Canvas, ball: Ball) -> None:
        colour = canvas.theme.surprise if ball.typed else canvas.theme.ball
        if ball.fading:
            _paint_comet(canvas, ball.x, ball.y)
        else:
            canvas.curve(ball.x, ball.y, colour, thickness=1.8)
        canvas.disc(ball.x[-1], ball.y[-1], self.layout.ball_radius, colour, halo=0.55)


def _quantise(values: NDArray[np.floating], steps: int) -> NDArray[np.intp]:
    """Round values from 0 to 1 to the nearest of so many steps."""
    return np.asarray(values * (steps - 1) + 0.5, np.intp)


def _peg_covers(layout: BoardLayout, scale: float) -> Floats32:
    """A peg's picture at each light and tilt."""
    half_length = layout.peg_reach * scale
    radius = layout.peg_radius * scale
    reach = int(half_length + radius + 1), int(half_length * np.sin(STEEPEST) + radius + 1)
    covers = []
    for angle in np.linspace(-STEEPEST, STEEPEST, TILTS):
        x = half_length * np.cos(angle)
        y = half_length * np.sin(angle)
        covers.append(sprites.within(sprites.distance_to_path([(-x, -y), (x, y)], reach), radius))
    lights = np.linspace(0.17, 0.85, PEG_LIGHTS, dtype=np.float32)
    return np.multiply.outer(lights, np.stack(covers))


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
    lights = np.linspace(0, 0.9, ARC_LIGHTS, dtype=np.float32)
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
