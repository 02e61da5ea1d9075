"""`saved/` holds a small file of each format, as it was released. Every later release must open them.

Its posters are in test_redrawing.py.
"""

import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest

import galton
from galton.app.kept import Kept, KeptLine
from galton.app.saved_pages import SavedPages
from galton.app.settings import Settings

SAVED = Path(__file__).with_name("saved")


def test_a_model_of_format_1_writes_what_it_wrote():
    model = galton.load(SAVED / "model-1.safetensors")
    assert galton.write(model, 40, seed=1) == "Aver fishe wens harn the nine a shorth o"
    assert model.card.loss == pytest.approx(1.8061, abs=1e-3)


def test_a_model_of_format_2_knows_what_it_has_not_read():
    card = galton.load(SAVED / "model-2.safetensors").card
    assert (card.format, card.steps) == (2, 60)
    assert 0 < card.unseen < 0.01


def test_a_model_of_format_3_knows_its_speakers_and_its_lines():
    model = galton.load(SAVED / "model-3.safetensors")
    assert galton.write(model, 24, seed=1) == "Ann: eix\nAnne onnnts tid"
    assert model.card.speakers == ("Ann", "Bo")
    assert model.card.hashes.has_line("Bo: Not until six.")
    assert not model.card.hashes.has_line("Bo: Not until ten.")


def test_a_fine_tuned_model_of_format_3_writes_what_it_wrote(tmp_path, monkeypatch):
    shutil.copytree(SAVED / "base", tmp_path / "hub" / "models--galton--tiny" / "snapshots" / ("0" * 40))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    assert galton.write(SAVED / "model-3-tuned.safetensors", 24, seed=1) == "aba a ababab  a\nab babaa"


@pytest.mark.parametrize("format", [1, 2, 3])
def test_settings_of_each_format_are_all_kept(home, format):
    home.mkdir()
    stored = json.loads(shutil.copy(SAVED / f"settings-{format}.json", home / "settings.json").read_bytes())
    del stored["fresh_start"]  # which is no longer a setting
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


def test_the_bundled_gpts_are_the_files_by_which_earlier_posters_know_them():
    known = {name: galton.load(name).fingerprint for name in ("english", "names", "shakespeare")}
    assert known == {"english": "7af5df85bc0c6867", "names": "5bc70191c55dc229", "shakespeare": "9add69741c006464"}
