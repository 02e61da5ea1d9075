"""Suggestions, by command and from Python, and the hashes by which they know a text."""

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton.bundled_hashes import english_words
from galton.writing.options import Options
from galton.writing.suggestions import Wish, shortlists
from galton.writing.variety import likeness, varied
from galton.writing.writers import writer_for
from galton_model.text.hashes import TextHashes, words_in

COLOURS = ["Red", "Blue", "Green", "Black", "White", "Golden"]
BEASTS = ["Lion", "Horse", "Swan", "Dragon", "Hart", "Bull"]
INNS = random.Random(0).sample([f"The {colour} {beast}" for colour in COLOURS for beast in BEASTS], 24)


@pytest.fixture(scope="module")
def inns(tmp_path_factory):
    """The file of a model that mostly recites its list."""
    model = galton.train("\n".join(INNS), "scratch", lines=True, steps=200, batch=256, layers=1, width=32, holdout=0)
    return model.save(tmp_path_factory.mktemp("inns") / "inns.safetensors")


def texts(*arguments, **options):
    return [each.text for each in galton.suggest(*arguments, **{"seed": 1} | options)]


def test_a_reopened_model_leaves_out_copies_repeats_and_non_words(inns):
    written = galton.write(inns, 600, seed=1, temperature=1.2).split("\n")
    assert set(written) & set(INNS)
    assert not english_words().has_words(words_in(" ".join(written))).all()

    found = texts(inns, 5, temperature=1.2)
    assert len(set(found)) == 5
    assert not set(found) & set(INNS)
    assert english_words().has_words(words_in(" ".join(found))).all()
    assert b"Dragon" not in inns.read_bytes()


def test_the_command_gives_the_best_first_and_says_how_many_were_written(cli):
    result = cli("suggest -m names --json --seed 3")
    scores = [record["score"] for record in result.records]
    assert len(scores) == 20
    assert scores == sorted(scores, reverse=True)
    assert result.err.startswith(f"20 of {result.records[0]['written']} written.")
    assert [record["text"] for record in result.records] == texts("names", seed=3)


def test_a_bundled_list_is_not_recited():
    real = {"Maria", "Marian", "Marina", "Marie"}
    assert real & {f"Mar{rest}" for rest in galton.write("names", 300, prompt="Mar", seed=1).split()}
    assert not real & set(texts("names", 20, prompt="Mar"))


def test_a_beginning_a_word_and_a_length_are_all_kept_to():
    found = texts("shakespeare", 2, prompt="My", containing="moon", longest=48)
    assert len(found) == 2
    assert all(text.startswith("My ") and "moon" in words_in(text) and len(text) <= 48 for text in found)


def test_a_first_letter_is_no_word_and_letters_can_be_anywhere_in_a_name():
    assert not any(text.startswith("W ") for text in texts("shakespeare", 2, prompt="W", longest=30))
    found = texts("names", 8, containing="élla")
    assert all("ella" in name.lower() for name in found)
    assert not all(name.startswith("Ella") for name in found)


def test_prose_comes_in_whole_sentences():
    for text in texts("prose", 4, longest=50):
        assert text.rstrip("\"'”’")[-1] in ".!?"
        assert not text[0].islower()


def test_more_like_a_line_are_more_like_it():
    def resemblance(found):
        return sum(likeness(text, "Rosalind") for text in found)

    assert resemblance(texts("names", 8, like="Rosalind")) > 3 * resemblance(texts("names", 8))


def test_asking_again_gives_new_ones_that_balls_wrote():
    writer = writer_for(galton.load("names"), Options(seed=1))
    *earlier, first = shortlists(writer, Wish(8))
    *_, second = shortlists(writer, Wish(8), seen=[each.text for each in first.best], round=1)
    assert any(shortlist.best and shortlist.written < first.written for shortlist in earlier)
    assert not {each.text for each in first.best} & {each.text for each in second.best}
    assert all(writer.text_of(each.drops).strip() == each.text for each in first.best)


def test_too_few_are_said_to_be_too_few():
    with pytest.warns(UserWarning, match="Only 1 were found"):
        assert len(texts("names", 2, prompt="Zq", temperature=0)) == 1


def test_an_older_file_says_that_it_cannot_tell_copies(cli):
    assert (
        "Train it again" in cli("suggest --count 1 -m", Path(__file__).with_name("saved") / "model-2.safetensors").err
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--count 0", "--count"),
        ("--longest 3 --containing lighthouse", "--containing"),
        ("--longest 3 --prompt Once", "beginning"),
        ("--containing 😀", "--containing"),
        ("-m numbers", "numbers"),
    ],
)
def test_what_cannot_be_met_gets_one_line(refused, words, cause):
    assert cause in refused(f"suggest {words}")


def test_a_near_twin_gives_way_to_a_different_line():
    ranked = varied(["Coconut Soup", "Coconut Soups", "Rhubarb Tart"], [1.0, 0.95, 0.9], 2)
    assert [index for index, _ in ranked] == [0, 2]


@given(st.lists(st.text(), min_size=1), st.booleans())
def test_the_hashes_miss_nothing_of_their_text(lines, is_list):
    text = "\n".join(lines)
    hashes = TextHashes.of(text, is_list=is_list)
    assert all(hashes.has_line(line) for line in text.split("\n"))
    assert hashes.has_words(words_in(text)).all()


def test_the_hashes_know_a_quotation_and_few_strangers(prose):
    hashes = TextHashes.of(prose, is_list=False)
    words = prose.split()[100:112]
    assert hashes.quoted_share(" ".join(words).upper()) == 1
    assert hashes.quoted_share(" ".join(reversed(words))) < 0.5
    assert hashes.has_words(f"word{number}" for number in range(5000)).mean() < 0.02
