"""A poster is drawn again from its file, whichever release saved it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pygame
import pypdfium2
import pytest

from galton.export.poster.artwork import read_artwork

SAVED = Path(__file__).with_name("saved")
SMALL = "--size 300x420"


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_a_poster_is_drawn_again_exactly(cli, suffix):
    Path("mine.toml").write_text('background = "#203040"', encoding="utf-8")
    cli(f"render {SMALL} --length 70 --temperature 1.1 --theme mine.toml -o first.{suffix}")
    Path("mine.toml").unlink()
    assert cli(f"render --from first.{suffix} -o second.{suffix}").status == 0
    assert Path(f"second.{suffix}").read_bytes() == Path(f"first.{suffix}").read_bytes()
    (facts,) = cli(f"info --json first.{suffix}").records
    assert (facts["model"], facts["temperature"], facts["length"]) == ("shakespeare", 1.1, 70)


@pytest.mark.parametrize("beside", [False, True], ids=["in the user's folder", "beside it, as 0.1 saved them"])
def test_a_private_print_finds_its_words(cli, home, beside):
    shutil.copy(SAVED / "poster-3-private.svg", "print.svg")
    if beside:
        shutil.copy(SAVED / "poster-3-private.svg.txt", "print.svg.txt")
    else:
        (home / "prints").mkdir(parents=True)
        shutil.copy(SAVED / "print-words-1.json", home / "prints" / f"{read_artwork(Path('print.svg')).text_hash}.json")
    assert cli("render --from print.svg -o again.svg").status == 0
    assert cli("info --json again.svg").records == cli("info --json print.svg").records
    assert likeness(Path("again.svg"), Path("print.svg")) > 0.9999


def redraw(cli, source, name, *more):
    assert cli(f"render -o {name} --from", source, "-m", SAVED / "model-1.safetensors", *more).status == 0
    return Path(name)


def picture(path):
    """A poster's pixels, as (x, y, RGB)."""
    if path.suffix == ".pdf":
        return pypdfium2.PdfDocument(path.read_bytes())[0].render(scale=4).to_numpy().swapaxes(0, 1).astype(float)
    surface = pygame.image.load_sized_svg(path, (400, 400)) if path.suffix == ".svg" else pygame.image.load(path)
    return pygame.surfarray.array3d(surface).astype(float)


def likeness(first, second, top=0.0, bottom=1.0):
    """The correlation of two posters' marks, blurred so that it doesn't matter how their edges were smoothed."""
    blurred = []
    for pixels in (picture(first), picture(second)):
        height = pixels.shape[1]
        band = pixels[:, round(top * height) : round(bottom * height)]
        marks = np.abs(band - pixels[0, 0]).sum(-1)
        blurred.append(np.lib.stride_tricks.sliding_window_view(marks, (3, 3)).mean((2, 3)).ravel())
    return np.corrcoef(blurred)[0, 1]


@pytest.mark.parametrize(
    ("name", "least"),
    [
        # The earlier releases had other type, and that of format 1 smoothed its threads differently.
        ("poster-1.svg", 0.5),
        ("poster-1.png", 0.5),
        ("poster-1-prompt.png", 0.5),  # of which the model knows only some characters
        ("poster-2.svg", 0.97),
        ("poster-2-words.png", 0.97),  # which today's threads would set in the picture
        ("poster-3.pdf", 0.9999),
    ],
)
def test_a_poster_of_each_format_redraws_its_own_picture_even_after_it_is_saved_again(cli, name, least):
    again = redraw(cli, SAVED / name, name)
    assert likeness(again, SAVED / name) > least
    assert cli("info --json", again).records == cli("info --json", SAVED / name).records
    assert redraw(cli, again, f"third-{name}").read_bytes() == again.read_bytes()


@pytest.mark.parametrize("name", ["poster-1.svg", "poster-1.png", "poster-1-prompt.png"])
def test_a_poster_of_format_1_has_the_same_beads_below_its_bins(cli, name):
    assert likeness(redraw(cli, SAVED / name, name), SAVED / name, top=0.83, bottom=0.9) > 0.9


def test_a_private_poster_of_format_1_still_knows_its_words(cli):
    Path("words.txt").write_text("Noël’s café — “it’s open”, she said.", encoding="utf-8")
    words = "--prompt", "Ça", "--text", "words.txt"
    again = redraw(cli, SAVED / "poster-1-private.svg", "again.svg", *words)
    assert redraw(cli, again, "third.svg", *words).read_bytes() == again.read_bytes()


@pytest.mark.parametrize(("name", "first_format"), [("poster-1.svg", 1), ("poster-2.svg", 2), ("poster-3.pdf", 3)])
def test_a_poster_is_saved_again_in_todays_format_with_a_note_of_its_first(name, first_format):
    stored = json.loads(read_artwork(SAVED / name).to_json())
    assert (stored.pop("format"), stored.pop("first_format")) == (3, first_format)
    assert " ".join(stored) == "design length options theme model model_name public with_words withheld seal"
