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
from galton.board.pegs import Floats, Paths, lattice
from galton.scene.layout import BoardLayout
from galton.scene.scene import FLASH_SECONDS, TYPED_SECONDS, Scene
from galton.scene.waves import EXIT, Wave

MOST_ARC_ROWS = 64  # finer boards have no room between their pegs
TRAIL = 0.2  # of a fall
READABLE_SECONDS = 0.3  # a quicker ball's percentages would only flicker


@dataclass(frozen=True, eq=False)
class Pegs:
    x: Floats32
    y: Floats32
    tilt: Floats  # the chance of going right. At 0 a peg leans by `STEEPEST` to the left, and at 1 to the right
    light: Floats  # from 0 to 1, by how many balls come this way
    colour: Floats32  # of the arcs that leave it
    arc_light: Floats | None  # (2, pegs): of the hop to the left and to the right. None on a board too fine for arcs


@dataclass(frozen=True, eq=False)
class Beads:
    """The beads of one wave that are in sight. Each is drawn the layout's `bead_lift` above its position."""

    x: Floats32
    y: Floats32
    peg: NDArray[np.int16]  # the one that each last touched
    peg_colours: Floats32  # a bead's colour is `peg_colours[peg]`. There are far fewer pegs than beads to convert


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
    heights: Floats  # of the piles, from 0 to 1 of a bin's height
    marks: Floats  # the heights that the odds foretell
    odds: Floats | None  # to write over the marks, if they stay long enough to be read
    scales: Floats | None  # by which the user has changed the odds. 0 is a ban


@dataclass(frozen=True, eq=False)
class Flashes:
    """The bins in which a ball has just landed."""

    bins: NDArray[np.intp]
    strengths: Floats  # from 1 down to 0
    labels_only: bool  # the piles are already the next character's


@dataclass(frozen=True, eq=False)
class Frame:
    layout: BoardLayout
    pegs: Pegs
    beads: tuple[Beads, ...]
    most_beads: int  # in the air at this pace, by which a painter can choose how finely to draw them
    small_balls: tuple[SmallBalls, ...]
    balls: tuple[Ball, ...]
    heaps: Heaps
    flashes: Flashes

    @classmethod
    def of(cls, scene: Scene, layout: BoardLayout) -> Frame:
        crowded = [wave for wave in scene.waves if len(wave.balls) > 1]
        return cls(
            layout=layout,
            pegs=_pegs(scene, layout),
            beads=tuple(_beads(scene, layout, wave) for wave in scene.waves),
            most_beads=scene.pace.beads,
            small_balls=tuple(_small_balls(scene, layout, wave) for wave in crowded),
            balls=(*_falling_balls(scene, layout), *_typed_balls(scene, layout), *_waiting_ball(scene, layout)),
            heaps=_heaps(scene),
            flashes=_flashes(scene),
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
    return Pegs(x, y, tilt=scene.right.copy(), light=light, colour=scene.expected_position.copy(), arc_light=arc_light)


def _beads(scene: Scene, layout: BoardLayout, wave: Wave) -> Beads:
    """Place a wave's beads. Each is seen until it meets its pile."""
    sideways, down, peg = wave.beads.at(scene.clock - wave.start)
    x, y = layout.place(sideways, down)
    if len(y) and y[0] - layout.bead_lift > layout.piles.top:  # the first to start is the lowest
        pile_tops = layout.piles.bottom - layout.piles.height * scene.piles.heights
        bins = (sideways + layout.bins / 2).astype(np.intp)
        in_sight = y < (pile_tops + layout.bead_lift).take(bins, mode="clip")
        x, y, peg = x[in_sight], y[in_sight], peg[in_sight]
    return Beads(x, y, peg, wave.setting.expected_position)


def _small_balls(scene: Scene, layout: BoardLayout, wave: Wave) -> SmallBalls:
    sideways, down, _ = wave.balls.at(scene.clock - wave.start)
    return SmallBalls(*layout.place(sideways, down))


def _falling_balls(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    """The balls that have a wave to themselves. One by one each leaves its whole path, and otherwise a comet's tail."""
    for wave in scene.waves:
        age = scene.clock - wave.start
        if len(wave.balls) != 1 or not wave.balls.count_airborne(age):
            continue
        hops = (age - float(wave.balls.starts[0])) * layout.rows
        if scene.calm:
            yield _ball(layout, wave.balls.paths, hops, trail=0, fading=True)
        elif scene.pace.single:
            yield _ball(layout, wave.balls.paths, hops, trail=hops)
        else:
            stretch = min(1.6, 0.3 + scene.pace.interval * 2)  # the closer the balls, the shorter their tails
            yield _ball(layout, wave.balls.paths, hops, trail=TRAIL * layout.rows * stretch, fading=True)


def _typed_balls(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    for ball in scene.typed:
        hops = (scene.time - ball.time) / TYPED_SECONDS * (1 + EXIT) * layout.rows
        yield _ball(layout, ball.path, hops, trail=0 if scene.calm else hops, typed=True)


def _waiting_ball(scene: Scene, layout: BoardLayout) -> Iterator[Ball]:
    """The ball of a board at rest. A new one waits at the top, and one that fell before shows the path that it took."""
    if scene.resting and scene.page.waiting and scene.focus:
        fell_before = scene.page.written < scene.page.reached
        hops = layout.rows * (1 + EXIT) if fell_before else 0
        path = np.array(scene.focus.path, np.int16)[:, None]
        yield _ball(layout, path, hops, trail=hops)


def _ball(
    layout: BoardLayout, path: Paths, hops: float, *, trail: float, fading: bool = False, typed: bool = False
) -> Ball:
    """Place one ball after so many hops, with the last `trail` hops of its way."""
    points_per_hop = 8 if layout.rows <= MOST_ARC_ROWS else 2
    first_point = np.ceil(max(0, hops - trail) * points_per_hop)
    trail_times = np.arange(first_point, hops * points_per_hop) / points_per_hop
    times = np.append(trail_times, hops).astype(np.float32)
    sideways, down, _ = fly(path, np.zeros(len(times), np.intp), times)
    x, y = layout.place(sideways, down)
    y -= 0.7 * layout.ball_radius  # it bounces on the top of a peg
    return Ball(x, y, fading, typed)


def _heaps(scene: Scene) -> Heaps:
    readable = scene.resting or (scene.pace.single and scene.fall_seconds > READABLE_SECONDS)
    odds = scene.focus.odds if scene.focus and readable else None
    scales = None
    if scene.focus and scene.focus.words:
        scales = np.array(scene.focus.words.scales)
    elif scene.scales is not None:
        scales = scene.scales[[group[0] for group in scene.bins.groups]]
    return Heaps(scene.labels, scene.piles.heights.copy(), scene.piles.marks.copy(), odds, scales)


def _flashes(scene: Scene) -> Flashes:
    one_by_one = scene.replaying or (scene.pace.single and not scene.paused)
    seconds = FLASH_SECONDS / 3 if one_by_one else FLASH_SECONDS
    last_landed: dict[int, float] = {}
    if not scene.calm and scene.pace.characters <= 1:
        last_landed = {landing.bin: landing.time for landing in scene.landings}
    ages = scene.time - np.array(list(last_landed.values()))
    return Flashes(np.array(list(last_landed), np.intp), (1 - ages / seconds).clip(min=0), labels_only=one_by_one)
