"""A frame says what is where, and is all that a painter needs."""

import dataclasses
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from boards import new_board, play
from galton.board.pegs import solve
from galton.scene.frame import Frame
from galton.scene.paces import PACES
from galton.scene.seesaws import lean

WITHOUT_PYGAME = """
import sys
sys.modules["pygame"] = sys.modules["galton.draw"] = None  # so that importing either fails

from boards import new_board, play
from galton.scene.frame import Frame

scene, layout = new_board("flow")
play(scene, 1)
frame = Frame.of(scene, layout)
print(len(frame.balls), sum(len(beads.x) for beads in frame.beads))
"""


def leaves(value):
    """Everything in a frozen value that has no parts of its own."""
    if dataclasses.is_dataclass(value):
        assert value.__dataclass_params__.frozen
        return leaves(tuple(getattr(value, field.name) for field in dataclasses.fields(value)))
    if isinstance(value, tuple):
        return [leaf for part in value for leaf in leaves(part)]
    return [value]


def at_rest(**options):
    scene, layout = new_board("single", **options)
    scene.paused = True
    play(scene, 2)
    return scene, layout


def test_a_frame_is_built_where_pygame_cannot_be_imported():
    tests = Path(__file__).parent
    path = os.pathsep.join(map(str, (tests, tests.parent, tests.parent / "model")))
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_PYGAME], env=os.environ | {"PYTHONPATH": path})
    balls, beads = map(int, printed.split())
    assert balls == 5  # a second's worth
    assert beads > 1000


@pytest.mark.parametrize("pace", PACES)
def test_a_frame_is_plain_data_that_stays_as_it_was(pace):
    scene, layout = new_board(pace)
    play(scene, 1.6)
    frame = Frame.of(scene, layout)
    for leaf in leaves(frame):
        assert leaf.dtype.kind in "fi" if isinstance(leaf, np.ndarray) else isinstance(leaf, int | float | str | None)
    before = pickle.dumps(frame)
    play(scene, 1.6)
    assert pickle.dumps(frame) == before


def test_at_rest_the_pegs_and_the_marks_show_the_waiting_drop():
    scene, layout = at_rest()
    frame = Frame.of(scene, layout)
    odds = scene.page.waiting.odds
    assert frame.pegs.tilt == pytest.approx(solve(odds).right, abs=1e-6)
    assert frame.pegs.angle[-50:] == pytest.approx(lean(solve(odds).right[-50:]), abs=0.1)
    assert frame.heaps.odds == pytest.approx(odds)
    assert frame.heaps.marks / frame.heaps.marks.sum() == pytest.approx(odds, abs=1e-6)
    (ball,) = frame.balls
    assert ball.x[-1] == pytest.approx(frame.pegs.x[0])
    assert 0 < frame.pegs.y[0] - ball.y[-1] <= 1.5 * layout.ball_radius


def test_the_arcs_are_lit_on_the_side_that_the_balls_take():
    frame = Frame.of(*at_rest())
    left, right = frame.pegs.arc_light
    telling = (frame.pegs.light > 0.1) & (abs(frame.pegs.tilt - 0.5) > 0.01) & (np.minimum(left, right) < 1)
    assert telling.sum() > 50
    assert np.array_equal((right > left)[telling], (frame.pegs.tilt > 0.5)[telling])


def test_a_fine_board_has_no_arcs():
    scene, layout = at_rest(bins="all")
    assert layout.bins > 65
    assert Frame.of(scene, layout).pegs.arc_light is None


def test_a_trail_touches_each_peg_of_its_drop_and_ends_in_its_bin():
    scene, layout = new_board("single")
    drop = scene.page.waiting
    while not scene.page.written:
        frame = Frame.of(scene, layout)
        scene.advance(1 / 240)
    (ball,) = frame.balls
    for peg in drop.path[:-1]:
        assert np.hypot(ball.x - frame.pegs.x[peg], ball.y - frame.pegs.y[peg]).min() < 1.5 * layout.ball_radius
    assert layout.bin_at(ball.x[-1], ball.y[-1]) == drop.bin
    flashes = Frame.of(scene, layout).flashes
    assert dict(zip(flashes.bins, flashes.strengths, strict=True)) == {drop.bin: 1}


def test_beads_stay_on_the_board_and_vanish_into_their_piles():
    scene, layout = new_board("pour", beads=20_000)
    play(scene, 4)
    frame = Frame.of(scene, layout)
    x = np.concatenate([beads.x for beads in frame.beads])
    y = np.concatenate([beads.y for beads in frame.beads])
    bins = ((x - layout.piles.left) // layout.pitch).astype(int)
    assert 0 <= bins.min() < bins.max() < layout.bins
    assert (y < layout.piles.bottom - layout.piles.height * frame.heaps.heights[bins] + 0.01).all()
    assert (y > layout.piles.top).sum() > 100
    assert 0.9 * scene.beads < len(x) < scene.beads


def test_a_pile_holds_only_beads_that_have_landed_and_drains_when_the_odds_change():
    scene, layout = new_board("single")
    most = draining = 0
    for _ in range(300):
        scene.advance(1 / 60)
        (wave,) = scene.waves
        landed = np.bincount(wave.beads.bins[: wave.beads.landed], minlength=layout.bins)
        assert np.array_equal(scene.piles.counts, landed)
        heaps = Frame.of(scene, layout).heaps
        if scene.piles.drains:
            draining += heaps.floor > 0 and (heaps.marbles.y > layout.piles.bottom).any()
        else:
            assert len(heaps.marbles.x) <= landed.sum()
            most = max(most, len(heaps.marbles.x))
    assert most > 50
    assert draining > 10


def test_a_board_at_rest_fills_its_bins_once_and_then_stands_still():
    scene, layout = new_board("single")
    scene.paused = True
    play(scene, 0.5)
    assert scene.resting
    assert Frame.of(scene, layout).beads
    assert not scene.piles.counts.any()
    play(scene, 2)
    assert (scene.settling, scene.piles.counts.sum()) == (False, scene.piles.enough)


@pytest.mark.parametrize("across", [0.1, 0.5, 0.8])
def test_beads_pour_from_the_hand_and_meet_marks_of_their_own(across):
    scene, layout = at_rest()
    x, y = layout.piles.left + across * layout.piles.width, layout.plate.centery
    scene.hand = layout.hand_at(x, y)
    play(scene, 0.1)
    newest = Frame.of(scene, layout).beads[-1]
    assert np.hypot(newest.x - x, newest.y - y).min() < layout.pitch
    play(scene, 4)
    assert scene.piles.counts.sum() > 1000
    assert scene.piles.distance < 0.08


def test_a_ball_knocks_its_pegs_and_its_tile_flies_to_the_page_unless_the_board_is_calm():
    for calm in (False, True):
        scene, layout = new_board("single", beads=0)
        scene.calm = calm
        drop = scene.page.waiting
        dip = 0
        while not scene.page.written:
            dip = abs(scene.see_saws.angles - lean(scene.right))[list(drop.path[-6:-1])].max()
            scene.advance(1 / 120)
        flying = [(tile.label, tile.start, tile.stop) for tile in Frame.of(scene, layout).flying]
        assert flying == ([] if calm else [(drop.character, 0, 1)])
        assert (dip > 0.1) != calm


def test_a_torrent_has_small_balls_and_no_flashes():
    scene, layout = new_board("torrent")
    play(scene, 0.5)
    frame = Frame.of(scene, layout)
    assert sum(len(balls.x) for balls in frame.small_balls) > 100
    play(scene, 1.2)
    assert scene.landings
    assert Frame.of(scene, layout).flashes.bins.size == 0


def test_a_typed_ball_is_told_apart_and_falls_to_its_bin():
    scene, layout = at_rest()
    scene.drop_typed(4)
    scene.advance(0.29)
    (ball,) = [ball for ball in Frame.of(scene, layout).balls if ball.typed]
    assert layout.bin_at(ball.x[-1], ball.y[-1]) == 4


def test_a_calm_scene_has_no_trails_or_flashes():
    scene, layout = new_board("flow")
    play(scene, 2)
    lively = Frame.of(scene, layout)
    scene.calm = True
    calm = Frame.of(scene, layout)
    assert max(len(ball.x) for ball in lively.balls) > 10
    assert lively.flashes.bins.size
    assert {len(ball.x) for ball in calm.balls} == {1}
    assert not calm.flashes.bins.size


def test_a_ban_shows_on_its_bin():
    scene, layout = at_rest()
    banned = scene.bins.labels.index("e")
    scene.scales = (scene.bins.of != banned).astype(float)
    assert np.flatnonzero(Frame.of(scene, layout).heaps.scales == 0).tolist() == [banned]
