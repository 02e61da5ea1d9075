"""The bundled themes, and those that users write."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton.draw.theme import bundled_themes, find_theme, speaker_colours, theme_of, to_oklab


@pytest.mark.parametrize("name", bundled_themes())
def test_a_themes_ramp_is_even_and_its_text_is_legible(name):
    theme = bundled_themes()[name]
    steps = np.linalg.norm(np.diff(to_oklab(theme.ramp), axis=0), axis=1)
    assert np.abs(steps / np.median(steps) - 1).mean() < 0.1
    ink, muted, background = to_oklab([theme.ink, theme.muted, theme.background])[:, 0]
    assert abs(ink - background) > abs(muted - background) > 0.4


@pytest.mark.parametrize("name", bundled_themes())
def test_eight_speakers_differ_from_each_other_and_from_typed_text(name):
    theme = bundled_themes()[name]
    speakers = to_oklab(speaker_colours(theme, 8))
    colours = [*speakers, to_oklab(theme.surprise)]
    assert min(np.linalg.norm(first - second) for first, second in combinations(colours, 2)) > 0.11
    assert np.abs(speakers[:, 0] - to_oklab(theme.control)[0]).min() > 0.33


@given(
    st.dictionaries(
        st.sampled_from(["ink", "ramp", "inc"]), st.recursive(st.text() | st.integers() | st.just("#00ff00"), st.lists)
    )
)
def test_any_theme_loads_or_gets_one_line(entries):
    try:
        assert len(theme_of(bundled_themes()["night"].entries | entries).ramp) == 48
    except galton.Mistake as mistake:
        assert "\n" not in str(mistake)


def test_a_theme_of_ones_own_may_have_materials_and_what_is_drawn_on_them_shows():
    Path("mine.toml").write_text('plate = "#fafafa"\ntile = "#101030"\npage = "#202020"', encoding="utf-8")
    theme = find_theme("mine.toml")
    assert (theme.wood, theme.on_plate.background) == (None, (250, 250, 250))
    for ground in (theme.on_plate, theme.on_tile, theme.on_page):
        background, *marks = to_oklab([ground.background, ground.ink, ground.peg, ground.ball])[:, 0]
        assert min(abs(mark - background) for mark in marks) > 0.4


@given(st.from_regex("#[0-9a-f]{6}", fullmatch=True) | st.just("#f7f3ea"))
def test_what_a_theme_leaves_out_shows_on_its_background(background):
    Path("mine.toml").write_text(f'background = "{background}"', encoding="utf-8")
    theme = find_theme("mine.toml")
    ground, panel, *marks = to_oklab([theme.background, theme.panel, theme.ink, theme.muted, theme.ball])[:, 0]
    assert abs(panel - ground) < 0.15 < 0.2 < min(abs(mark - ground) for mark in marks)
