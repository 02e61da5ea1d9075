"""`saved/` holds a small file of each format, as it was released. Every later release must open them."""

import json
import shutil
from pathlib import Path

import pytest

import galton
from galton.app.kept import Kept, KeptLine
from galton.app.saved_pages import SavedPages
from galton.app.settings import Settings
from galton.export.poster.artwork import read_artwork

SAVED = Path(__file__).with_name("saved")


def test_a_model_of_format_1_writes_what_it_wrote():
    model = galton.load(SAVED / "model-1.safetensors")
    assert galton.write(model, 40, seed=1) == "Aver fishe wens harn the nine a shorth o"
    assert model.card.loss == pytest.approx(1.8061, abs=1e-3)


def test_a_model_of_format_2_knows_what_it_has_not_read():
    card = galton.load(SAVED / "model-2.safetensors").card
    assert (card.format, card.steps) == (2, 60)
    assert 0 < card.unseen < 0.01


@pytest.mark.parametrize("poster", ["poster-1.svg", "poster-1.png", "poster-2.svg", "poster-3.pdf"])
def test_a_poster_of_each_format_is_drawn_again(cli, poster):
    assert cli(f"render -o {poster} --from", SAVED / poster, "-m", SAVED / "model-1.safetensors").status == 0
    assert cli("info --json", poster).records == cli("info --json", SAVED / poster).records


def test_a_private_poster_of_format_1_still_knows_its_words(cli):
    Path("words.txt").write_text("Noël’s café — “it’s open”, she said.", encoding="utf-8")
    command = "render --prompt Ça --text words.txt -o again.svg --from"
    assert cli(command, SAVED / "poster-1-private.svg", "-m", SAVED / "model-1.safetensors").status == 0


@pytest.mark.parametrize("format", [1, 2, 3])
def test_settings_of_each_format_are_all_kept(home, format):
    home.mkdir()
    stored = json.loads(shutil.copy(SAVED / f"settings-{format}.json", home / "settings.json").read_bytes())
    assert {"format": format} | {name: Settings()[name] for name in stored.keys() - {"format"}} == stored


def test_kept_lines_of_format_1_are_read(home):
    home.mkdir()
    shutil.copy(SAVED / "kept-1.json", home / "kept.json")
    assert Kept().lines == [KeptLine("My cat is the king’s, and I am his.", "shakespeare")]


def test_a_page_of_format_1_is_read(home):
    (home / "pages").mkdir(parents=True)
    shutil.copy(SAVED / "page-1.json", home / "pages")
    (page,) = SavedPages().newest_first
    assert (page.source, page.words, page.authors.count("t")) == ("page", "Dear Zoë,\nthe tide is out", 9)


@pytest.mark.parametrize("beside", [False, True], ids=["in the user's folder", "beside it, as 0.1 saved them"])
def test_a_private_print_finds_its_words(cli, home, beside):
    shutil.copy(SAVED / "poster-3-private.svg", "print.svg")
    if beside:
        shutil.copy(SAVED / "poster-3-private.svg.txt", "print.svg.txt")
    else:
        (home / "prints").mkdir(parents=True)
        shutil.copy(SAVED / "print-words-1.json", home / "prints" / f"{read_artwork(Path('print.svg')).seal}.json")
    assert cli("render --from print.svg -o again.svg").status == 0
    assert cli("info --json again.svg").records == cli("info --json print.svg").records


def test_the_bundled_gpts_are_the_files_by_which_earlier_posters_know_them():
    known = {name: galton.load(name).fingerprint for name in ("english", "names", "shakespeare")}
    assert known == {"english": "7af5df85bc0c6867", "names": "5bc70191c55dc229", "shakespeare": "9add69741c006464"}
