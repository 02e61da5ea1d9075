"""Which text a poster is drawn from, and which model reads it."""

import re
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pytest

import galton
from galton import model_store
from posters import POEM, SECRET, poster

JAPANESE = "古池や\n蛙飛び込む\n水の音"


def test_a_poster_draws_the_text_that_generate_writes(model, model_file):
    (falls,) = galton.poster(model_file, seed=1, length=90, prompt="Wind").drops
    assert falls.text == galton.write(model, 90, seed=1, prompt="Wind")


def test_own_words_land_in_their_bins_with_the_models_own_surprise(model):
    (falls,) = galton.poster(model, text=SECRET, seed=1).drops
    assert falls.text == SECRET.strip()
    assert falls.landed.tolist() == falls.bins.of[model.card.alphabet.encode(SECRET)[1:-1]].tolist()
    for place in (0, 1, 31, 32, 33, 200):
        assert 2 ** -falls.surprise[place] == pytest.approx(
            model.probabilities(SECRET[:place])[SECRET[place]], rel=1e-3
        )


def test_after_the_given_words_the_board_writes_on(model):
    drops = list(islice(galton.drops(model, words="Lamp lit at ", seed=1), 20))
    assert [drop.forced for drop in drops] == [True] * 12 + [False] * 8
    assert drops[12].place.seen == "\nLamp lit at "


def test_words_are_drawn_as_typed_and_read_as_the_nearest_that_the_model_knows():
    typed, plain = "Noël’s café — “it’s open” 👍", "Noel's cafe - \"it's open\"  "
    with pytest.warns(match="never saw"):
        (falls,) = galton.poster("english", "multiples", text=typed + ".", with_words=True).drops
    (expected,) = galton.poster("english", "multiples", text=plain + ".", with_words=True).drops
    assert falls.text == typed + "."
    assert falls.surprise == pytest.approx(expected.surprise)


def test_the_model_that_suits_the_text_is_picked_unless_one_is_named(monkeypatch):
    monkeypatch.setattr(model_store, "BASES", ("names", "english"))
    assert poster(None, "card", POEM).artwork.model_name == "english"
    assert poster(None, "card", "emma\nolivia\nava\nisabella\nsophia\nmia\namelia").artwork.model_name == "names"
    assert poster("shakespeare", "card").artwork.model_name == "shakespeare"


def test_a_script_that_no_model_knows_is_counted_and_the_poster_says_so(cli):
    Path("ja.txt").write_text(JAPANESE, encoding="utf-8")
    assert "counted from the text" in cli("render --text ja.txt --style meadow -o a.svg").err
    assert re.search("counted from the text.*水の", ElementTree.parse("a.svg").find("{*}desc").text)
    cli("render --text ja.txt -o private.svg")
    assert cli("info --json private.svg").records[0]["fingerprint"] == "counted"
    assert cli("render --from private.svg --text ja.txt -o again.svg").status == 0
    assert Path("again.svg").read_bytes() == Path("private.svg").read_bytes()


@pytest.mark.parametrize("name", ["a.svg", "a.gif"])
def test_a_text_in_a_script_that_the_model_never_saw_gets_one_line(refused, name):
    Path("hindi.txt").write_text("रविवार को छोटी लड़की, 2 बजे.\n" * 5, encoding="utf-8")
    assert "Train one on it first" in refused(f"render -m english --text hindi.txt --size 320x200 -o {name}")
