"""The filler and the translator."""

import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton import number_words
from galton_model.network.transformer import forward
from galton_model.tasks import TASKS
from galton_model.text.pieces import BLANK, NO_TARGET, PADDING, Pieces
from quick_training import quick_training  # noqa: F401


@pytest.fixture(scope="module")
def filler():
    return galton.load("blanks")


@pytest.fixture(scope="module")
def translator():
    return galton.load("numbers")


def ids_of(model, text, padding=0):
    return np.array([[*(model.card.alphabet.token_of.get(c, BLANK) for c in text), *[PADDING] * padding]])


def test_the_filler_uses_the_right_hand_context(cli):
    assert cli("fill", "it was a _ood idea").out == "it was a good idea\n"
    assert cli("fill", "it was a _ong time").out == "it was a long time\n"


@given(st.integers(0, 99))
def test_the_filler_cannot_see_the_hidden_character(filler, prose, seed):
    ids = filler.card.alphabet.encode(prose[:200])
    batch = TASKS["blank"].batch(Pieces.consecutive(ids, 64), np.random.default_rng(seed))
    hidden = batch.targets != NO_TARGET
    assert hidden.any(1).all()
    assert ((batch.inputs == BLANK) == hidden).all()
    assert np.where(hidden, batch.targets, batch.inputs)[batch.inputs != PADDING].tolist() == ids[1:].tolist()


@given(st.integers(1, 20))
def test_padding_changes_nothing(filler, translator, padding):
    plain, padded = (forward(filler.transformer, ids_of(filler, "the qu\0ck", more))[:, :9] for more in (0, padding))
    assert plain == pytest.approx(padded, abs=1e-3)
    net, written = translator.transformer, ids_of(translator, "\tdo")
    plain, padded = (forward(net, written, ids_of(translator, "two\t", more)) for more in (0, padding))
    assert plain == pytest.approx(padded, abs=1e-3)


def test_the_decoder_cannot_see_its_future_but_sees_all_of_the_source(translator):
    def logits(source, written):
        return forward(translator.transformer, ids_of(translator, written), ids_of(translator, source))[0]

    assert np.array_equal(logits("two\t", "\tdos")[:2], logits("two\t", "\tdie")[:2])
    assert not np.allclose(logits("two\t", "\t"), logits("ten\t", "\t"), atol=0.1)


def test_blanks_are_filled_surest_first_and_the_rest_is_left_alone(cli, filler):
    first, second = galton.drops(filler, prompt="He had _ of them, and the q_een had none.", seed=1)
    assert (first.place.slot, second.place.slot) == (27, 7)
    assert first.model_probs.max() > second.model_probs.max()
    assert cli("fill", r"my\_file, \\ and th_ 龍").out == "my_file, \\ and the 龍\n"


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("zero", "cero"),
        ("forty two", "cuarenta y dos"),
        ("FORTY-Six", "cuarenta y seis"),
        ("One Hundred", "cien"),
        ("twenty-one thousand and one", "veintiún mil uno"),
        ("seven hundred and one thousand five hundred sixteen", "setecientos un mil quinientos dieciséis"),
    ],
)
def test_numbers_are_translated(cli, english, spanish):
    assert cli("translate --json", english).records[0]["text"] == spanish


def test_the_generator_spells_numbers_rightly_and_keeps_its_test_apart():
    assert number_words.english(115_040, " and ") == "one hundred and fifteen thousand and forty"
    spelled = [number_words.spanish(number) for number in (101, 1000, 31_000, 100_021, 999_999)]
    assert spelled[:4] == ["ciento uno", "mil", "treinta y un mil", "cien mil veintiuno"]
    assert spelled[4] == "novecientos noventa y nueve mil novecientos noventa y nueve"
    learned, tested = ({target for _, target in number_words.pairs(2000, held_out=held)} for held in (False, True))
    assert not learned & tested


def test_eval_reports_accuracy(cli, text_file):
    Path("part.txt").write_bytes(text_file.read_bytes()[100:600])
    (marks,) = cli("eval part.txt --json -m blanks").records
    assert marks["accuracy"] > marks["gpt_accuracy"] + 0.1
    Path("test.tsv").write_text("Two\tdos\nten\tdiez\nsix\tsiete\nten\tdiezЖ\n", encoding="utf-8")
    assert cli("eval test.tsv --json -m numbers").records[0]["accuracy"] == 0.5


def test_the_same_trainer_learns_another_translation(cli):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcde", k=3)) for _ in range(600)]
    Path("pairs.csv").write_text("".join(f"{word},{word[::-1].upper()}\n" for word in words), encoding="utf-8")
    cli("train pairs.csv --task translate --steps 150 --layers 1")
    assert cli("translate abd -m pairs").out == "DBA\n"
    assert "cut off" in cli("translate abd -m pairs --length 2").err
    assert cli("train pairs.csv --task translate --steps 2 --from numbers").status == 0


def test_the_same_trainer_learns_to_fill(cli):
    Path("song.txt").write_text("Row, row, row your boat, gently down the stream.\n" * 40, encoding="utf-8")
    cli("train song.txt --task blank --steps 300")
    assert cli("fill -m song", "row your _oat, gent_y down").out == "row your boat, gently down\n"
    assert cli("train song.txt --task blank --steps 2 --from blanks").status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("generate -m blanks", "galton fill"),
        ("generate -m numbers", "galton translate"),
        ("render -o a.png -m numbers", "galton translate"),
        ("fill a_c -m shakespeare", "galton generate"),
        ("translate two -m blanks", "galton fill"),
        ("embed bad.tsv -m names", "galton generate"),
        ("fill abc", "no blanks"),
        ("translate 龍", "none of the characters"),
        ("translate " + "x" * 999, "999 characters"),
        ("train bad.tsv --task translate", "Line 4 of bad.tsv has 3 columns"),
        ("train diary.txt --from blanks", "--task blank"),
    ],
)
def test_the_wrong_job_or_a_bad_row_gets_one_line(refused, text_file, arguments, cause):
    Path("bad.tsv").write_text("\none\tuno\n\ntwo\tdos\tzwei\nten\tdiez\n", encoding="utf-8")
    assert cause in refused(arguments)
