"""What is where at one moment, as arrays and plain numbers. It is all that a painter needs to draw the board.

Positions are in points, with y downwards. A colour is a place on the theme's ramp, from 0 for the leftmost bin to 1 for
the rightmost. A frame doesn't change when its scene moves on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from galton.board.flight import Floats32, fly
from galton.board.pegs import Floats, Paths, bins_of, lattice
from galton.scene.layout import BoardLayout
from galton.scene.piles import DRAIN_SECONDS
from galton.scene.scene import FLASH_SECONDS, FLIGHT_SECONDS, TYPED_SECONDS, Scene
from galton.scene.waves import EXIT, Wave

MOST_ARC_ROWS = 64  # finer boards have no room between their pegs
TRAIL = 0.2  # of a fall
READABLE_SECONDS = 0.3  # a quicker ball's percentages would only flicker
MOST_SETTLING = 6000  # beads in the air. More are too small for anyone to see each find its gap
REBOUND_SECONDS = 0.2
TOUCHDOWN = 0.68  # of a bead's time in its bin, after which it hops into its gap
DRAIN_LAG = 0.3  # of a drain's time, by which the top of a full pile follows its foot


@dataclass(frozen=True, eq=False)
class Pegs:
    x: Floats32
    y: Floats32
    tilt: Floats  # the chance of going right
    angle: Floats  # in radians, clockwise. It swings about a lean that shows the chance
    light: Floats  # from 0 to 1, by how many balls come this way
    colour: Floats32  # of the arcs that leave it
    arc_light: Floats | None  # (2, pegs): of the hop to the left and to the right. None on a board too fine for arcs


@dataclass(frozen=True, eq=False)
class Beads:
    """The beads of one wave that are in sight."""

    x: Floats32
    y: Floats32
    peg: NDArray[np.int16]  # the one that each last touched
    peg_colours: Floats32  # a bead's colour is `peg_colours[peg]`. There are far fewer pegs than beads to convert
    crowd: int  # how many are in the air at this pace, by which a painter can choose how finely to draw them


@dataclass(frozen=True, eq=False)
class Marbles:
    """Beads that have landed. Those that are draining reach below the floor, which is to hide them."""

    x: Floats32
    y: Floats32
    colour: Floats


@dataclass(frozen=True, eq=False)
class SmallBalls:
    """The balls of a wave that has several. They are half the size, stand on their positions, and leave no trail."""

    x: Floats32
    y: Floats32


@dataclass(frozen=True, eq=False)
class Ball:
    """A ball and its trail. The ball's centre is the last point."""

    x: Floats32
    y: Floats32
    fading: bool  # the trail thins to nothing, like a comet's
    typed: bool  # the user chose its bin


@dataclass(frozen=True, eq=False)
class Heaps:
    """What each bin shows."""

    labels: tuple[str, ...]
    marbles: Marbles
    floor: float  # from 0 when it is shut to 1 when it is wide open
    heights: Floats  # of the piles, from 0 to 1 of a bin's height
    marks: Floats  # the heights that the odds foretell
    odds: Floats | None  # to write over the marks, if they stay long enough to be read
    scales: Floats | None  # by which the user has changed the odds. 0 is a ban


@dataclass(frozen=True, eq=False)
class Flashes:
    """The bins in which a ball has just landed."""

    bins: NDArray[np.intp]
    strengths: Floats  # from 1 down to 0


@dataclass(frozen=True, eq=False)
class FlyingTile:
    """A tile between its bin and the page. The page is to leave out its text, from `start` on, until it arrives."""

    label: str
    x: float  # where it set off
    y: float
    colour: float
    progress: float  # from 0 to 1
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class Frame:
    layout: BoardLayout
    pegs: Pegs
    beads: tuple[Beads, ...]
    small_balls: tuple[SmallBalls, ...]
    balls: tuple[Ball, ...]
    heaps: Heaps
    flashes: Flashes
    flying: tuple[FlyingTile, ...]

    @classmethod
    def of(cls, scene: Scene, layout: BoardLayout) -> Frame:
        crowded = [wave for wave in scene.waves if len(wave.balls) > 1]
        return cls(
            layout=layout,
            pegs=_pegs(scene, layout),
            beads=tuple(_beads(scene, layout)),
            small_balls=tuple(_small_balls(scene, layout, wave) for wave in crowded),
            balls=(
                *_landed_balls(scene, layout),
                *_falling_balls(scene, layout),
                *_typed_balls(scene, layout),
                *_waiting_ball(scene, layout),
            ),
            heaps=_heaps(scene, layout),
            flashes=_flashes(scene),
            flying=flying_tiles(scene, layout),
        )


def flying_tiles(scene: Scene, layout: BoardLayout) -> tuple[FlyingTile, ...]:
    return tuple(
        FlyingTile(
            flight.label,
            x=layout.piles.left + (flight.bin + 0.5) / flight.bins * layout.piles.width,
            y=layout.labels,
            colour=flight.bin / (flight.bins - 1),
            progress=(scene.time - flight.time) / FLIGHT_SECONDS,
            start=flight.start,
            stop=flight.stop,
        )
        for flight in scene.flights
    )


@cache
def light_gain(bins: int) -> Floats:
    """What each peg's flow is multiplied by to light it. Flow thins as it spreads, so lower rows get more."""
    board = lattice(bins)
    return (board.row[: board.pegs] + 1.0) ** 0.8


def _pegs(scene: Scene, layout: BoardLayout) -> Pegs:
    x, y = layout.pegs
    gain = light_gain(layout.bins)
    light = np.sqrt(scene.flows.sum(0) * gain).clip(max=1)
    arc_light = None
    if layout.rows <= MOST_ARC_ROWS:
        arc_light = (1.5 * scene.flows * gain).clip(max=1) ** 0.6
    angle = scene.see_saws.angles.copy()
    return Pegs(x, y, scene.right.copy(), angle, light, colour=scene.expected_position.copy(), arc_light=arc_light)


def _beads(scene: Scene, layout: BoardLayout) -> Iterator[Beads]:
    """Place the beads of each wave. They bounce on the tops of the pegs."""
    claimed = scene.piles.counts.copy()  # with the beads that are dropping into each bin
    for wave in (*scene.showers, *scene.waves):
        age = scene.clock - wave.start
        sideways, down, peg = wave.beads.at(age)
        if not len(down):
            continue
        x, y = layout.place(sideways, down, EXIT * wave.beads.speed)
        y -= layout.bead_radius + layout.peg_radius
        if down[0] > layout.rows:  # the first to start is the lowest
            if wave.crowd <= MOST_SETTLING:
                sunk = (down[down > layout.rows] - layout.rows) / (EXIT * wave.beads.speed * layout.rows)
                _settle(scene, layout, wave, x[: len(sunk)], y[: len(sunk)], sunk, claimed)
            else:
                pile_tops = layout.piles.bottom - layout.piles.height * scene.piles.heights
                in_sight = y < pile_tops.take((sideways + layout.bins / 2).astype(np.intp), mode="clip")
                x, y, peg = x[in_sight], y[in_sight], peg[in_sight]
        yield Beads(x, y, peg, wave.setting.expected_position, wave.crowd)


def _settle(
    scene: Scene, layout: BoardLayout, wave: Wave, x: Floats32, y: Floats32, sunk: Floats32, claimed: Floats
) -> None:
    """Move the beads that have `sunk` so far into their bins: each falls on its pile, and hops into the next gap."""
    first = wave.beads.landed
    bins = bins_of(wave.beads.paths[:, first : first + len(sunk)])
    heights = scene.piles.heights[bins]
    if wave.piled:
        in_bin = bins[:, None] == np.arange(layout.bins)
        ahead = in_bin.cumsum(0)[in_bin] - 1
        heights = (claimed[bins] + ahead) * scene.piles.bead_height
        claimed += in_bin.sum(0)
    slots_x, slots_y = layout.slots
    slots = np.minimum((heights * slots_x.shape[1]).round().astype(np.intp), slots_x.shape[1] - 1)
    mouth = layout.piles.top - layout.bead_radius - layout.peg_radius
    fallen = (sunk / TOUCHDOWN).clip(max=1)
    hop = ((sunk - TOUCHDOWN) / (1 - TOUCHDOWN)).clip(0, 1)
    x += (slots_x[bins, slots] - x) * (0.4 * fallen + 0.6 * hop)
    y[:] = mouth + (slots_y[bins, slots] - mouth) * fallen * (0.4 + 0.6 * fallen)
    y -= 4 * hop * (1 - hop) * layout.bead_radius


def _small_balls(scene: Scene, layout: BoardLayout, wave: Wave) -> SmallBalls:
    sideways, down, _ = wave.balls.at(scene.clock - wave.start)
    return SmallBalls(*layout.place(sideways, down))


def _falling_balls(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    """The balls that have a wave to themselves. One by one each leaves its whole path, and otherwise a comet's tail."""
    for wave in scene.waves:
        age = scene.clock - wave.start
        if len(wave.balls) != 1 or not wave.balls.count_airborne(age):
            continue
        hops = float(wave.balls.hops(age)[0])
        if scene.calm:
            yield _ball(scene, layout, wave.balls.paths, hops, trail=0, fading=True)
        elif scene.pace.single:
            yield _ball(scene, layout, wave.balls.paths, hops, trail=hops)
        else:
            stretch = min(1.6, 0.3 + scene.pace.interval * 2)  # the closer the balls, the shorter their tails
            yield _ball(scene, layout, wave.balls.paths, hops, trail=TRAIL * layout.rows * stretch, fading=True)


def _landed_balls(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    """A single ball rebounds from its pile, and goes down with it if the floor opens."""
    for landing in () if scene.calm else scene.landings:
        age = scene.time - landing.time
        if landing.height is None or age > DRAIN_SECONDS:
            continue
        rebound = min(1.0, age / REBOUND_SECONDS)
        drained = next((drain.age for drain in scene.piles.drains if drain.age <= age + 0.1), 0.0) / DRAIN_SECONDS
        y = layout.piles.bottom - landing.height * layout.piles.height - layout.ball_radius
        y -= 6 * rebound * (1 - rebound) * layout.ball_radius
        y += drained**2 * 1.3 * (layout.piles.height + layout.ball_radius)
        yield Ball(np.float32([layout.bin_middle(landing.bin)]), np.float32([y]), fading=False, typed=False)


def _typed_balls(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    for ball in scene.typed:
        hops = (scene.time - ball.time) / TYPED_SECONDS * (1 + EXIT) * layout.rows
        yield _ball(scene, layout, ball.path, hops, trail=0 if scene.calm else hops, typed=True)


def _waiting_ball(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    """The ball of a board at rest. A new one waits at the top, and one that fell before shows the path that it took."""
    if scene.resting and scene.page.waiting and scene.focus:
        fell_before = scene.page.written < scene.page.reached
        hops = layout.rows * (1 + EXIT) if fell_before else 0
        path = np.array(scene.focus.path, np.int16)[:, None]
        yield _ball(scene, layout, path, hops, trail=hops)


def _ball(
    scene: Scene,
    layout: BoardLayout,
    path: Paths,
    hops: float,
    *,
    trail: float,
    fading: bool = False,
    typed: bool = False,
) -> Ball:
    """Place one ball after so many hops, with the last `trail` hops of its way."""
    points_per_hop = 8 if layout.rows <= MOST_ARC_ROWS else 2
    first_point = np.ceil(max(0, hops - trail) * points_per_hop)
    trail_times = np.arange(first_point, hops * points_per_hop) / points_per_hop
    times = np.append(trail_times, hops).astype(np.float32)
    sideways, down, _ = fly(path, np.zeros(len(times), np.intp), times)
    x, y = layout.place(sideways, down)
    y -= (y - layout.piles.top).clip(min=0) * scene.piles.heights[bins_of(path)[0]]  # it ends on top of its pile
    y -= layout.ball_radius + layout.peg_radius  # and bounces on top of the pegs
    return Ball(x, y, fading, typed)


def _heaps(scene: Scene, layout: BoardLayout) -> Heaps:
    readable = scene.resting or (scene.pace.single and scene.fall_seconds > READABLE_SECONDS)
    odds = scene.piles.odds if scene.focus and readable else None
    scales = None
    if scene.focus and scene.focus.words:
        scales = np.array(scene.focus.words.scales)
    elif scene.scales is not None:
        scales = scene.scales[[group[0] for group in scene.bins.groups]]
    piles = scene.piles
    shares = [drain.age / DRAIN_SECONDS for drain in piles.drains if not scene.calm]
    floor = max((min(1.0, 8 * share, 4 * (1 - share)) for share in shares), default=0.0)
    marbles = _marbles(scene, layout)
    return Heaps(scene.labels, marbles, floor, piles.heights.copy(), piles.marks.copy(), odds, scales)


def _marbles(scene: Scene, layout: BoardLayout) -> Marbles:
    """The beads in the piles, after any that are falling through the floor."""
    slots_x, slots_y = layout.slots
    count = slots_x.shape[1]
    parts = []
    for heights, age in (*(() if scene.calm else scene.piles.drains), (scene.piles.heights, 0.0)):
        bins, slots = np.nonzero(np.arange(count) < (heights * count).round()[:, None])
        falling = ((age / DRAIN_SECONDS - DRAIN_LAG * slots / count) / (1 - DRAIN_LAG)).clip(min=0)
        y = slots_y[bins, slots] + (falling**2 * (layout.piles.height + layout.bead_radius)).astype(np.float32)
        in_sight = y < layout.piles.bottom + 2 * layout.bead_radius
        parts.append((slots_x[bins, slots][in_sight], y[in_sight], bins[in_sight] / layout.rows))
    return Marbles(*map(np.concatenate, zip(*parts, strict=True)))


def _flashes(scene: Scene) -> Flashes:
    one_by_one = scene.replaying or (scene.pace.single and not scene.paused)
    seconds = FLASH_SECONDS / 2 if one_by_one else FLASH_SECONDS
    last_landed: dict[int, float] = {}
    if not scene.calm and scene.pace.characters <= 1:
        last_landed = {landing.bin: landing.time for landing in scene.landings}
    ages = scene.time - np.array(list(last_landed.values()))
    return Flashes(np.array(list(last_landed), np.intp), (1 - ages / seconds).clip(min=0))
