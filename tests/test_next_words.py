"""The likeliest next words, and bans."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton.writing.sampling import apply_sampling


def chance_of(model, text, addition):
    """Character by character, each read afresh, and then anything but a letter."""
    ending = sum(p for c, p in model.probabilities(text + addition).items() if not (c.isalnum() or c in "'’"))
    return ending * math.prod(model.probabilities(text + addition[:at])[c] for at, c in enumerate(addition))


@pytest.mark.parametrize(
    "text", ["", "Wind from the ", "It was a long night and the ", "The lamp was lit at six and I "]
)
def test_each_word_has_its_true_chance_even_as_the_context_overflows(model, text):
    words = galton.next_words(model, text, 8)
    assert len(words) == 8
    assert words == sorted(words, key=lambda word: -word[1])
    for word, chance in words:
        assert not word.isalnum() or chance == pytest.approx(chance_of(model, text, word), rel=1e-3)


def test_the_board_writes_the_words_that_often(cli, model_file):
    asked = "--prompt", "Wind from the ", "-m", model_file
    texts = cli("generate --json --count 1000 --length 9 --seed 1", *asked).records
    written = Counter("".join(c if c.isalnum() else " " for c in text["text"]).split(" ")[0] for text in texts)
    words = cli("next --json --count 3 --temperature 0.8", *asked[1:]).records[0]["words"]
    assert max(filter(None, written), key=written.get) in dict(words)
    for word, chance in words:
        assert written[word] == pytest.approx(1000 * chance, abs=4 * (1000 * chance) ** 0.5)


def test_a_word_that_is_begun_is_finished_and_a_whole_one_is_followed():
    assert galton.next_words("shakespeare", "To be, or not to b", 1)[0][0] == "be"
    after, spaced = (dict(galton.next_words("shakespeare", "I would give my" + end)) for end in ("", " "))
    assert 0.5 * spaced["life"] < after["life"] < spaced["life"]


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
