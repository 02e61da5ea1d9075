"""The likeliest next words, and their chances."""

import math
from collections import Counter

import pytest

import galton
from galton.writing.next_words import next_words
from galton.writing.options import Options
from galton.writing.writers import writer_for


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


def test_a_beam_that_may_have_missed_a_word_is_widened():
    writer = writer_for(galton.load("shakespeare"), Options(prompt="the ", temperature=1))

    def found(*beams):
        writer.beams = beams
        return [word.word for word in next_words(writer, writer.start(), 1)]

    assert found(1) != found(1, 300) == found(300)
