"""A private print's words stay out of the pictures folder, and are found again."""

import json
import shutil
from pathlib import Path

import pytest

from galton.export.poster.artwork import read_artwork

SAVED = Path(__file__).with_name("saved")
SECRET = "Meet me by the quince tree"


def save_in_studio(window, *clicks):
    pictures = Path("Pictures").absolute()
    pictures.mkdir()
    window.ui.gallery.set_folder(pictures)
    for name in clicks:
        window.click(name)
    window.until(lambda: not window.ui.gallery.saving)
    (file,) = pictures.iterdir()
    return file


@pytest.mark.parametrize("kind", ["PNG", "SVG", "PDF"])
def test_a_private_print_is_alone_in_its_folder_and_is_drawn_again_from_anywhere(open_window, cli, model_file, kind):
    window = open_window()
    window.key("ctrl+s")
    window.type(SECRET)
    window.studio.draft.change(style="threads", size="300x300")
    poster = save_in_studio(window, f"Save {kind}")
    assert b"quince" not in poster.read_bytes()
    moved = poster.rename(f"moved{poster.suffix}")
    assert cli(f"render --from {moved} -o again{moved.suffix} -m", model_file).status == 0
    assert moved.with_stem("again").read_bytes() == moved.read_bytes()


def test_a_dropped_print_brings_back_its_prompt(open_window):
    window = open_window("shakespeare", prompt=SECRET)
    window.key("ctrl+s")
    window.studio.draft.area.set_text("")
    window.studio.draft.change(style="card", size="300x300")
    poster = save_in_studio(window, "Save SVG")
    assert read_artwork(poster).withheld == ("prompt",)
    window = open_window()
    window.drop(poster)
    assert window.studio.draft.options.prompt == SECRET


def test_a_print_of_the_first_release_finds_the_words_beside_it(open_window):
    window = open_window()
    window.drop(SAVED / "poster-3-private.svg")
    assert window.studio.draft.area.text.startswith("Zoë, meet me")


@pytest.mark.parametrize("stored", ["{", json.dumps({"format": 1, "prompt": "", "words": "Other words"})])
def test_other_words_or_a_damaged_file_are_passed_over(refused, home, stored):
    poster = Path(shutil.copy(SAVED / "poster-3-private.svg", "print.svg"))
    Path("print.svg.txt").write_text("Other words", encoding="utf-8")
    (home / "prints").mkdir(parents=True)
    (home / "prints" / f"{read_artwork(poster).text_hash}.json").write_text(stored, encoding="utf-8")
    assert "Give them again" in refused("render --from print.svg -o again.svg")


def test_words_that_cant_be_kept_are_reported_and_the_print_is_saved(open_window, home):
    home.mkdir()
    (home / "prints").touch()
    window = open_window()
    window.key("ctrl+s")
    window.type(SECRET)
    window.studio.draft.change(style="threads", size="300x300")
    save_in_studio(window, "Save SVG")
    assert "but not its words" in window.message.text
