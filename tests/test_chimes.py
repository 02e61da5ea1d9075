"""The board's sound says where a ball is and how many marbles fall, and never clicks or clips."""

import numpy as np
import pytest

from boards import new_board
from galton.export.film.soundtrack import SAMPLE_RATE, Soundtrack
from galton.scene.chimes import Chime, SoundEvents, pitch_of
from galton.scene.timbres import BRASS, WOOD, Handful, Note, samples


def listen(pace, seconds, beads=None, speed=1):
    """The chimes of each frame of a board."""
    scene, _ = new_board(pace, beads=beads)
    scene.pace = scene.pace.faster(speed)
    events = SoundEvents()
    for _ in range(round(30 * seconds)):
        scene.advance(1 / 30)
        yield scene, events.since_last_frame(scene)


def record(pace, seconds, **board):
    track = Soundtrack(30)
    frames = [chimes for _, chimes in listen(pace, seconds, **board)]
    return np.hstack([track.frame(chimes, last=chimes is frames[-1]) for chimes in frames])


def spectrum(sound, rate):
    power = np.abs(np.fft.rfft(sound, 2 * max(rate, len(sound)))) ** 2
    return np.linspace(0, rate / 2, len(power)), power / power.sum()


@pytest.mark.parametrize("bins", [2, 12, 24, 40, 128])
def test_every_bin_has_a_pitch_of_its_own_that_rises_to_the_right(bins):
    pitches = [pitch_of(bin, bins) for bin in range(bins)]
    assert pitches == sorted(set(pitches))
    assert 190 < pitches[0] < pitches[-1] < 2300


def test_each_landing_sounds_its_bins_note_from_its_side():
    heard = []
    for scene, chimes in listen("flow", 6):
        for chime in chimes:
            if WOOD in chime.timbre:
                heard.append((chime.timbre.pitch, chime.pan))
                assert chime.timbre.pitch == pitch_of(scene.landings[-1].bin, len(scene.labels))
    assert len(heard) == scene.page.written
    pans = [pan for _, pan in sorted(heard)]
    assert pans == sorted(pans)
    assert 0 < pans[0] < 0.5 < pans[-1] < 1


def test_a_ball_is_heard_even_if_its_landing_changes_the_board(new_player):
    player = new_player(mode="gpt", bins="words")
    events = SoundEvents()
    pitches = []
    while player.page.written < 20:
        player.advance(1 / 30)
        pitches += [chime.timbre.pitch for chime in events.since_last_frame(player.scene) if WOOD in chime.timbre]
    drops = player.page.drops[:20]
    assert len({len(drop.odds) for drop in drops}) == 2
    assert pitches == [pitch_of(drop.bin, len(drop.odds)) for drop in drops]


@pytest.mark.parametrize("rate", [8000, 44_100, 96_000])
@pytest.mark.parametrize("timbre", [Note(WOOD, 196), Note(WOOD, 2200), Note(BRASS, 1568), Handful(128, 0)])
def test_a_sound_begins_and_ends_at_rest_and_keeps_its_pitch_at_any_rate(timbre, rate):
    sound = samples(timbre, rate)
    assert sound[0] == sound[-1] == 0
    assert abs(sound.mean()) < 1e-5
    hertz, power = spectrum(sound, rate)
    assert power[hertz > 15_000].sum() < 1e-6, "a click would reach up there"
    if isinstance(timbre, Note):
        assert hertz[power.argmax()] == pytest.approx(timbre.pitch, rel=0.015)


@pytest.mark.parametrize(("pace", "beads", "speed"), [("single", 0, 1), ("flow", 20_000, 4), ("torrent", None, 1)])
def test_a_board_is_heard_without_clipping_clicks_or_an_offset(pace, beads, speed):
    sound = record(pace, 3, beads=beads, speed=speed)
    assert 0.2 < np.abs(sound).max() < 0.9
    assert np.abs(sound.mean(1)).max() < 1e-4
    assert not sound[:, -1].any()
    hertz, power = spectrum(sound[0], SAMPLE_RATE)
    assert power[hertz > 15_000].sum() < 1e-6


def test_the_patter_thickens_with_the_marbles_and_stays_in_bounds():
    sounds = [record("pour", 2, beads=beads) for beads in (0, 50, 2000, 500_000)]
    levels = [sound.std() for sound in sounds]
    assert levels[0] == 0
    assert levels == sorted(set(levels))
    assert np.abs(sounds[-1]).max() < 0.4


def test_one_loudspeaker_gets_both_sides_and_more_than_two_get_only_left_and_right():
    chime = Chime(Note(WOOD, 440), level=0.4, pan=1)
    assert chime.samples(48_000, channels=1).max() > 0.2
    assert chime.samples(48_000, channels=6).any(0).tolist() == [False, True, False, False, False, False]
