import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from galton.board.bins import folded, one_each
from galton.board.flight import across, fly
from galton.board.pegs import expected_position, lattice, solve, walk, walk_each
from galton.writing.modes import MODES, binomial
from galton.writing.options import Options
from galton.writing.writer import Writer

weights = st.lists(st.just(0.0) | st.floats(1e-30, 1), min_size=2, max_size=128).filter(any)
one_hot = st.integers(2, 128).flatmap(lambda bins: st.sampled_from(np.eye(bins).tolist()))
distributions = (weights | one_hot).map(lambda values: np.array(values) / sum(values))


def landing_chances(right, bins):
    """Pour all the probability in at the top, and follow it down through the pegs."""
    row = np.ones(1)
    for first in np.cumsum(range(bins - 1)):
        goes_right = row * right[first : first + len(row)]
        row = np.append(row - goes_right, 0) + np.append(0, goes_right)
    return row


@given(distributions)
def test_the_pegs_reproduce_any_distribution(odds):
    assert np.abs(landing_chances(solve(odds).right, len(odds)) - odds).max() < 1e-12


@given(distributions, st.sampled_from([0.0, 0.5, 1 - 2**-53]))
def test_even_the_most_extreme_coins_never_reach_an_impossible_bin(odds, coin):
    paths = walk(solve(odds).right, np.full((len(odds) - 1, 1), coin))
    assert odds[paths[-1, 0] - lattice(len(odds)).pegs] > 0


@given(st.integers(2, 128), st.floats(0.1, 0.9))
def test_the_binomial_gives_every_peg_the_same_odds(bins, bias):
    assert solve(binomial(bins, 0.5)).right == pytest.approx(0.5, abs=1e-12)
    assert solve(binomial(bins, bias)).right == pytest.approx(bias, abs=1e-12)


@pytest.mark.parametrize("mode", MODES)
def test_a_million_balls_match_the_odds(model, mode):
    writer = Writer(model, Options(mode=mode, prompt="Wind from the ", seed=0))
    odds = next(writer.drops(writer.start())).odds
    coins = np.random.default_rng(0).random((len(odds) - 1, 10**6), np.float32)
    found = np.bincount(walk(solve(odds).right, coins)[-1] - lattice(len(odds)).pegs, minlength=len(odds))
    order = np.argsort(odds)
    starts = np.append(0, np.arange(np.searchsorted(odds[order], 2e-5) + 1, len(odds)))  # pool the rarest bins
    assert chisquare(*(np.add.reduceat(counts[order], starts) for counts in (found, odds * 10**6))).pvalue > 0.001


@given(distributions)
def test_a_ball_falls_the_same_way_alone_and_in_a_crowd(odds):
    right, coins = solve(odds).right, np.random.default_rng(1).random((len(odds) - 1, 5))
    assert walk_each(np.tile(right, (5, 1)), coins.T) == list(map(tuple, walk(right, coins).T.tolist()))


@given(distributions)
def test_the_outlook_from_the_top_peg_is_the_mean_bin(odds):
    assert expected_position(odds)[0] == pytest.approx(odds @ np.linspace(0, 1, len(odds)))


def test_a_ball_touches_each_peg_of_its_path_and_never_jumps():
    paths = walk(solve(binomial(12, 0.5)).right, np.random.default_rng(2).random((11, 1)))
    time = np.arange(-100, 1300, dtype=np.float32) / 100
    x, y, _ = fly(paths, np.zeros(len(time), np.intp), time)
    assert x[100:1201:100] == pytest.approx(across(12)[paths[:, 0]])
    assert y[100:1201:100] == pytest.approx(range(12))
    assert np.hypot(np.diff(x), np.diff(y)).max() < 0.04
    assert y[120] < 0, "it bounces up before it comes down"


@given(st.text(min_size=1, max_size=400), st.randoms())
def test_every_character_is_in_exactly_one_bin(text, random):
    characters = "".join(dict.fromkeys("\n" + text + "a"))
    counts = np.array([random.choice([0, 1, 50]) for _ in characters], float)
    for bins, most in ((folded(characters, counts), 40), (one_each(characters, counts), 128)):
        assert sorted(sum(bins.groups, ())) == list(range(len(characters)))
        assert 2 <= len(bins) <= most
        assert all(bins.of[number] == bin for bin, group in enumerate(bins.groups) for number in group)


def test_a_letter_shares_its_bin_with_its_capital_and_its_accents():
    bins = folded("\neEéÈf12", np.ones(8))
    assert dict(zip(bins.labels, bins.groups, strict=True)) == {"0-9": (6, 7), "\n": (0,), "e": (1, 2, 3, 4), "f": (5,)}


def test_letters_that_the_text_lacks_get_no_bin_of_their_own():
    bins = folded("\n" + string.ascii_letters + "абвй", np.array([1] + [0] * 52 + [9] * 4))
    assert bins.labels == ("\n", "а", "б", "в", "й", "…")


def test_a_large_alphabet_spreads_its_rare_characters_over_several_bins():
    characters = "\n" + "".join(map(chr, range(0x4E00, 0x4E00 + 5000)))
    counts = 1 / np.arange(1, 5002)
    for bins in (folded(characters, counts), one_each(characters, counts)):
        assert bins.gather(counts / counts.sum()).max() < 0.12


def test_a_bin_lists_its_commonest_character_first():
    bins = folded("\nEeé", np.array([1.0, 2, 50, 7]))
    assert [bins.characters[token] for token in bins.groups[bins.labels.index("e")]] == ["e", "é", "E"]
