"""A writer turns odds into text, and a seed repeats it."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import galton
from galton.writing.modes import MODES
from galton.writing.options import Options
from galton.writing.sampling import apply_sampling
from galton.writing.writer import Writer

beliefs = st.lists(st.floats(1e-40, 1), min_size=2, max_size=60).map(lambda values: np.array([values]) / sum(values))


@given(beliefs, st.floats(0, 100), st.integers(0, 100), st.floats(0, 1))
def test_any_sliders_give_a_distribution_that_keeps_the_favourite(belief, temperature, top_k, top_p):
    (chances,) = apply_sampling(belief, temperature, top_k, top_p)
    assert chances.sum() == pytest.approx(1)
    assert chances.min() >= 0
    assert belief[0, chances.argmax()] == pytest.approx(belief.max())
    assert not top_k or np.count_nonzero(chances) <= top_k


@pytest.mark.parametrize(
    ("sliders", "expected"),
    [
        ((1, 0, 1), [2, 5, 3]),
        ((0.5, 0, 1), [4, 25, 9]),
        ((0, 0, 1), [0, 1, 0]),
        ((1, 2, 1), [0, 5, 3]),
        ((1, 999, 1), [2, 5, 3]),
        ((1, 0, 0.6), [0, 5, 3]),
        ((1, 0, 1e-9), [0, 1, 0]),
    ],
)
def test_what_each_slider_does(sliders, expected):
    assert apply_sampling(np.array([[0.2, 0.5, 0.3]]), *sliders)[0] == pytest.approx(np.array(expected) / sum(expected))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("bins", ["folded", "all"])
def test_the_character_is_in_the_bin_where_the_ball_landed(model, mode, bins):
    groups = Writer(model, Options(bins=bins)).bins.groups
    for drop in islice(galton.drops(model, mode=mode, bins=bins, seed=1), 50):
        assert drop.token in groups[drop.bin]
        assert set(np.diff(drop.path) - np.arange(1, len(groups))) <= {0, 1}


def test_the_writers_own_coins_match_the_softmax(model):
    writer = Writer(model, Options(prompt="The ", temperature=1.5, top_k=30))
    drops = next(writer.batched([writer.start()._replace(seed=seed) for seed in range(20_000)]))
    chances = drops[0].sampling_probs
    found = np.bincount([drop.token for drop in drops], minlength=chances.size)
    assert not found[chances == 0].any()
    assert chisquare(found[chances > 0], chances[chances > 0] * len(drops)).pvalue > 0.001


@pytest.mark.parametrize("mode", ["random", "bell"])
def test_the_sliders_leave_random_and_bell_alone(model, mode):
    assert galton.write(model, 80, mode=mode, seed=1) == galton.write(model, 80, mode=mode, seed=1, temperature=0)


def test_any_place_can_be_returned_to_even_past_the_context(model):
    drops = list(galton.drops(model, 120, seed=2))
    for position in (0, 31, 32, 33, 49, 100):
        again = next(Writer(model, Options(seed=2)).drops(drops[position].place))
        assert again.path == drops[position].path
        assert again.model_probs == pytest.approx(drops[position].model_probs, abs=1e-5)


def test_each_of_many_texts_is_what_its_seed_writes_alone(cli, model, model_file):
    records = cli("generate --json --count 34 --length 40 --seed 5 -m", model_file).records
    assert [record["seed"] for record in records] == list(range(5, 39))
    assert len({record["text"] for record in records}) == 34
    for record in records[::11]:
        assert record["text"] == galton.write(model, 40, seed=record["seed"])


def test_the_probabilities_are_the_models(cli, model, model_file):
    (record,) = cli("generate --json --length 9 --temperature 1 --prompt Wind --seed 3 -m", model_file).records
    text = record["text"]
    expected = [model.probabilities("Wind" + text[:place])[text[place]] for place in range(9)]
    assert record["probabilities"] == pytest.approx(expected, rel=1e-4)


def test_an_unknown_character_in_the_prompt_is_named_and_writing_goes_on(cli, model, model_file):
    result = cli("generate --json --length 30 --seed 1 --prompt Жthe -m", model_file)
    assert "Ж" in result.err
    assert result.records[0]["text"] == galton.write(model, 30, seed=1, prompt="the")


def test_the_bundled_models_write_real_words_and_whole_names(cli, prose):
    words = galton.write(galton.load("shakespeare"), 600, seed=1).lower().split()
    assert sum(word in prose.lower().split() for word in words) > len(words) / 3
    names = cli("generate -m names --seed 1 --prompt Ma").out.splitlines()
    assert len(names) == 10
    assert all(name.startswith("Ma") and name.isalpha() and len(name) < 14 for name in names)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"length": "ROMEO:"}, "prompt="),
        ({"temperature": "0.5"}, "^temperature must be a number"),
        ({"top_k": -1}, "^top_k must be from"),
        ({"top_k": 2.5}, "^top_k must be a whole number"),
        ({"prompt": None}, "^prompt must be a string"),
        ({"temp": 1}, "temperature, top_k.*'temp'"),
    ],
)
def test_a_slip_in_python_is_named_in_pythons_words(model, options, cause):
    with pytest.raises(galton.Mistake, match=cause):
        galton.write(model, **options)


def test_each_text_stops_before_the_stop(cli, model_file):
    whole, cut = (
        cli(f"generate --json --count 3 --length 200 --seed 1 {stop} -m", model_file) for stop in ("", "--stop he")
    )
    for long, short in zip(whole.records, cut.records, strict=True):
        assert short["text"] == long["text"].partition("he")[0] != long["text"]
        assert len(short["probabilities"]) == len(short["text"])


def test_an_item_that_has_stopped_still_ends_at_the_length(cli):
    assert cli("generate -m names --stop a --prompt M --temperature 0 --length 9 --count 1 --ban", "\n").out == "M\n"


def test_unlike_passes_over_the_items_of_a_list(cli, refused, tmp_path):
    first = cli("generate -m names --seed 1 --count 12").out.split()
    (tmp_path / "known.txt").write_text("\r\n".join(first[:6]).upper(), encoding="utf-8")
    new = cli("generate -m names --seed 1 --count 6 --unlike known.txt").out.split()
    assert new[0] == first[6]
    assert len({*new} - {*first[:6]}) == 6
    assert "--temperature" in cli("generate -m names --temperature 0 --unlike known.txt").err
    assert "list" in refused("generate --unlike known.txt")
