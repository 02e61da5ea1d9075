"""The triangle: arcs lit by their flow, tilted pegs, beads and the white ball."""

from functools import lru_cache

import numpy as np

from galton.board.flight import BOUNCE, Floats32, across, fly
from galton.board.pegs import Paths, lattice
from galton.draw import sprites
from galton.draw.canvas import Canvas
from galton.draw.layout import Layout
from galton.draw.theme import SHADES, Colour
from galton.scene.scene import TYPED_SECONDS, Scene
from galton.scene.waves import EXIT

TILTS, STEEPEST = 33, 0.62  # a peg that always sends balls one way leans by this many radians
PEG_LIGHTS, ARC_LIGHTS = 12, 14
MOST_ARC_ROWS = 64  # finer boards have no room between their pegs
MOST_LARGE_BEADS, MOST_ROUND_BEADS = 6000, 24_000  # more are drawn small, and then as points
TRAIL = 0.2  # of a fall
COMET_DOTS = 16  # sizes of the dots that make it


class BoardPainter:
    """Holds the sprites for one size of board."""

    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        self.layout, self.lattice = layout, lattice(layout.bins)
        pegs = slice(self.lattice.pegs)
        self.x, self.y = self._pixels(canvas, across(layout.bins)[pegs], self.lattice.row[pegs].astype(np.float32))
        self.crowding = (self.lattice.row[pegs] + 1.0) ** 0.8  # flow thins as it spreads; this evens out the light
        pitch, gap, ramp = layout.pitch * canvas.scale, layout.gap * canvas.scale, canvas.theme.ramp
        self.bead_radius = float(np.clip(0.062 * pitch, 1.15 * canvas.scale, 3.2 * canvas.scale))
        self.ball_radius = float(np.clip(0.18 * layout.pitch, 4.0, 7.5))
        self.beads = sprites.sheet(sprites.round_cover(self.bead_radius), ramp)
        self.small_beads = sprites.sheet(sprites.round_cover(0.68 * self.bead_radius), ramp)
        self.pegs = sprites.sheet(_peg_covers(pitch, canvas.scale), [canvas.theme.peg])[..., 0]
        self.arcs = sprites.sheet(_arc_covers(pitch, gap), ramp[1::2]) if self.lattice.rows <= MOST_ARC_ROWS else None
        self.pixel_values = np.array([canvas.surface.map_rgb(colour) for colour in ramp]).astype(np.uint32)
        self.lift = 1.5 * self.bead_radius  # balls bounce on the top of a peg, not in its middle

    def paint(self, canvas: Canvas, scene: Scene) -> None:
        self._arcs(canvas, scene)
        light = np.sqrt(scene.flows.sum(0) * self.crowding).clip(max=1)
        tilted = self.pegs[_step(light, PEG_LIGHTS), _step(scene.right, TILTS)]
        sprites.scatter(canvas.surface, tilted, self.x, self.y)
        self._beads(canvas, scene)
        self._balls(canvas, scene)

    def _pixels(self, canvas: Canvas, sideways: Floats32, down: Floats32, lift: float = 0) -> tuple[Floats32, Floats32]:
        x, y = self.layout.place(sideways, down)
        return x * canvas.scale, y * canvas.scale - lift

    def _arcs(self, canvas: Canvas, scene: Scene) -> None:
        if self.arcs is None:
            return
        shades = _step(scene.expected_position, SHADES) // 2
        for side, flow in enumerate(scene.flows):
            light = _step((1.5 * flow * self.crowding).clip(max=1) ** 0.6, ARC_LIGHTS)
            lit = np.flatnonzero(light)
            x = self.x[lit] + (side - 0.5) * self.layout.pitch * canvas.scale / 2
            y = self.y[lit] + 0.3 * self.layout.gap * canvas.scale - self.lift
            sprites.scatter(canvas.surface, self.arcs[side, light[lit], shades[lit]], x, y)

    def _beads(self, canvas: Canvas, scene: Scene) -> None:
        beads = self.beads if scene.pace.beads < MOST_LARGE_BEADS else self.small_beads
        floor, depth = self.layout.piles.bottom * canvas.scale, self.layout.piles.height * canvas.scale
        tops = floor - depth * scene.piles.heights
        for wave in scene.waves:
            sideways, down, peg = wave.beads.at(scene.clock - wave.start)
            x, y = self._pixels(canvas, sideways, down, self.lift)
            if len(y) and y[0] > floor - depth:  # a bead is seen until it meets its pile
                above = y < tops.take((sideways + self.layout.bins / 2).astype(np.intp), mode="clip")
                x, y, peg = x[above], y[above], peg[above]
            shades = _step(wave.setting.expected_position, SHADES)
            if scene.pace.beads <= MOST_ROUND_BEADS:
                sprites.scatter(canvas.surface, beads[shades[peg]], x, y)
            else:
                _points(canvas, x, y, self.pixel_values[shades].take(peg))

    def _balls(self, canvas: Canvas, scene: Scene) -> None:
        lift = self.ball_radius * canvas.scale
        for wave in scene.waves:
            age = scene.clock - wave.start
            if len(wave.balls) > 1:
                x, y = self._pixels(canvas, *wave.balls.at(age)[:2], lift / 2)
                sprites.scatter(canvas.surface, np.full(len(x), sprites.disc(lift / 2, canvas.theme.ball, 0.3)), x, y)
            elif len(wave.balls.starts[wave.balls.airborne(age)]):
                hops = (age - float(wave.balls.starts[0])) * self.lattice.rows
                length = 0 if scene.calm else TRAIL * self.lattice.rows * min(1.6, 0.3 + scene.pace.interval * 2)
                whole = scene.pace.single and not scene.calm
                self._ball(canvas, wave.balls.paths, hops, hops if whole else length, fading=not whole)
        for ball in scene.typed:
            hops = (scene.time - ball.time) / TYPED_SECONDS * (1 + EXIT) * self.lattice.rows
            self._ball(canvas, ball.path, hops, hops * (not scene.calm), fading=False, colour=canvas.theme.surprise)
        if scene.resting and scene.page.waiting and (drop := scene.focus):
            fell = scene.page.written < scene.page.reached  # show the path that it took; a new one waits at the top
            hops = self.lattice.rows * (1 + EXIT) if fell else 0
            self._ball(canvas, np.array(drop.path, np.int16)[:, None], hops, hops, fading=False)

    def _ball(
        self, canvas: Canvas, path: Paths, hops: float, trail: float, *, fading: bool, colour: Colour | None = None
    ) -> None:
        """One ball after so many hops, and the last `trail` hops of its way."""
        steps = 8 if self.lattice.rows <= MOST_ARC_ROWS else 2
        times = np.append(np.arange(np.ceil(max(0, hops - trail) * steps), hops * steps) / steps, hops)
        sideways, down, _ = fly(path, np.zeros(len(times), np.intp), times.astype(np.float32))
        x, y = self.layout.place(sideways, down)
        y -= 0.7 * self.ball_radius
        colour = colour or canvas.theme.ball
        if fading:
            _comet(canvas, x, y)
        else:
            canvas.curve(x, y, colour, 1.8)
        canvas.disc(x[-1], y[-1], self.ball_radius, colour, halo=0.55)


def _step(values: np.typing.NDArray[np.floating], steps: int) -> np.typing.NDArray[np.intp]:
    """From 0..1 to the nearest of so many steps."""
    return np.asarray(values * (steps - 1) + 0.5, np.intp)


def _peg_covers(pitch: float, scale: float) -> Floats32:
    half, radius = 0.17 * pitch + 0.4 * scale, float(np.clip(0.034 * pitch, 0.5 * scale, 1.5 * scale))
    reach = int(half + radius + 1), int(half * np.sin(STEEPEST) + radius + 1)
    ends = [(half * np.cos(angle), half * np.sin(angle)) for angle in np.linspace(-STEEPEST, STEEPEST, TILTS)]
    covers = np.stack([sprites.within(sprites.distance_to_path([(-x, -y), (x, y)], reach), radius) for x, y in ends])
    return np.multiply.outer(np.linspace(0.17, 0.85, PEG_LIGHTS, dtype=np.float32), covers)


def _arc_covers(pitch: float, gap: float) -> Floats32:
    """The hop to the left and the hop to the right, as a long exposure would show them."""
    phase, blur = np.linspace(0, 1, 12), 0.05 * pitch
    points = np.column_stack([(phase - 0.5) * pitch / 2, (phase - phase * (1 - phase) * (1 + BOUNCE) - 0.3) * gap])
    distance = sprites.distance_to_path(points, (int(pitch / 4 + 2.5 * blur), int(0.7 * gap + 2.5 * blur)))
    cover = 0.85 * np.exp(-((distance / blur) ** 3)) + 0.15 * (1 - distance / (3 * blur)).clip(0, 1)
    lights = np.linspace(0, 0.9, ARC_LIGHTS, dtype=np.float32)
    return np.stack([np.multiply.outer(lights, side) for side in (cover[:, ::-1], cover)])


def _comet(canvas: Canvas, x: Floats32, y: Floats32) -> None:
    """A tail that thins to nothing, made of overlapping dots."""
    along = np.hypot(np.diff(x, prepend=x[0]), np.diff(y, prepend=y[0])).cumsum()
    spots = np.arange(along[-1], 0, -0.9)[::-1]
    dots = _comet_dots(canvas.scale, canvas.theme.ball)[_step(spots / max(along[-1], 1e-6), COMET_DOTS)]
    sprites.scatter(canvas.surface, dots, *(np.interp(spots, along, axis) * canvas.scale for axis in (x, y)))


@lru_cache(maxsize=4)
def _comet_dots(scale: float, colour: Colour) -> sprites.Sheet:
    reach = int(3 * scale)
    distance = sprites.distance_to_path([(0, 0), (0, 0)], (reach, reach))
    shares = np.linspace(0, 1, COMET_DOTS)
    covers = [np.exp(-((distance / (scale * (0.9 + 0.7 * share))) ** 2)) * 0.8 * share**1.5 for share in shares]
    return sprites.sheet(np.stack(covers), [colour])[:, 0]


def _points(canvas: Canvas, x: Floats32, y: Floats32, values: np.typing.NDArray[np.uint32]) -> None:
    pixels = sprites.pixels_of(canvas.surface)
    places = (y.astype(np.int32) * pixels.shape[1] + x.astype(np.int32)).clip(0, pixels.size - 1)
    pixels.reshape(-1)[places.astype(np.intp)] = values  # twice as quick as `put`
