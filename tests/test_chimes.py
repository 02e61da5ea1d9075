"""The board's sounds say where a ball is."""

import numpy as np
import pytest

from boards import new_board
from galton.scene.chimes import NOTES, SAMPLE_RATE, SoundEvents, samples


def test_a_note_comes_from_the_side_of_its_bin_and_ticks_from_the_middle():
    scene, _ = new_board("flow")
    events = SoundEvents()
    pans = {}
    tick_pans = set()
    for _ in range(200):
        scene.advance(1 / 30)
        for note, pan in events.since_last_frame(scene):
            if note is None:
                tick_pans.add(pan)
            else:
                pans[scene.landings[-1].bin] = pan
    left_to_right = [pans[bin] for bin in sorted(pans)]
    assert left_to_right == sorted(left_to_right)
    assert 0 < left_to_right[0] < 0.5 < left_to_right[-1] < 1
    assert tick_pans == {0.5}


@pytest.mark.parametrize(("note", "hertz"), [(0, 196), (3, 294), (5, 392), (NOTES - 1, 1568)])
def test_the_notes_are_a_pentatonic_scale_on_g(note, hertz):
    sound = samples(note)
    frequencies = np.fft.rfftfreq(len(sound), 1 / SAMPLE_RATE)
    assert frequencies[np.abs(np.fft.rfft(sound)).argmax()] == pytest.approx(hertz, abs=1)
