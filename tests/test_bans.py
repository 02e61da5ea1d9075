"""Bans and scales change the odds of the characters that they name."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton.writing.sampling import apply_sampling


@pytest.mark.parametrize("mode", ["random", "pairs", "gpt"])
def test_a_ban_takes_a_letter_and_its_capital_out_of_the_text(cli, mode):
    text = cli(f"generate --seed 1 --length 400 --ban e! --mode {mode}").out
    assert {*"eE!"}.isdisjoint(text)
    assert "a" in text


def test_a_ban_holds_for_the_next_words_and_when_greedy_but_cant_take_everything(model):
    assert not any("e" in word for word, _ in galton.next_words(model, "Wind from th", ban="E"))
    assert " " not in galton.write(model, 50, temperature=0, ban=" ")
    with pytest.raises(galton.Mistake, match="every character"):
        galton.write(model, ban=model.card.alphabet.characters)


@given(st.lists(st.tuples(st.floats(1e-9, 1), st.sampled_from([0, 0.5, 1, 30])), min_size=2), st.floats(0.2, 3))
def test_scales_multiply_the_odds_after_the_temperature(pairs, temperature):
    probs, scales = np.array([*pairs, (0.1, 1)]).T
    expected = apply_sampling(probs, temperature, 0, 1) * scales
    assert apply_sampling(probs, temperature, 0, 1, scales) == pytest.approx(expected / expected.sum())
