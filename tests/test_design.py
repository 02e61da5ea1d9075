"""The choices in a poster's design."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import galton
from galton.draw.fonts import font_of
from galton.export.poster.design import CHOICES
from galton.export.poster.styles import STYLES
from galton.export.vector.sizes import parse_size
from posters import poster, restyled, shown


@pytest.fixture(scope="module")
def meadow(model):
    return poster(model, "meadow")


@pytest.mark.parametrize(
    "choice",
    [
        {"variation": 1}, {"margin": 20}, {"theme": "night"}, {"background": "#ffc0c0"}, {"ink": "#0000ff"},
        {"accent": "#00a000"}, {"palette": "#000000,#0000ff"}, {"font": "mono"}, {"caption": "Dusk"},
        {"author": "Ann"}, {"small_print": False}, {"pens": 2},
    ],
    ids=str,
)  # fmt: skip
def test_each_choice_changes_the_picture(meadow, choice):
    assert np.abs(shown(restyled(meadow, **choice)) - shown(meadow)).max() > 30


def test_every_choice_is_an_option_and_every_style_a_choice(cli):
    assert set(CHOICES["style"].presets()) == set(STYLES)
    usage = cli("render --help").out
    assert [name for name in CHOICES if f"--{name.replace('_', '-')}" not in usage] == []


def test_a_photo_and_a_font_are_used_but_their_paths_are_not_saved(cli, refused):
    Path("secret").mkdir()
    shutil.copy(font_of("mono").path, "secret/own.ttf")
    Image.new("RGB", (9, 9), "#20a040").save("secret/garden.png")
    cli("render --mode pairs --length 30 --photo secret/garden.png --font secret/own.ttf -o a.svg")
    assert "secret" not in (svg := Path("a.svg").read_text(encoding="utf-8"))
    ramp = [
        bytes.fromhex(stop[1:])
        for stop in json.loads(ElementTree.parse("a.svg").find("{*}metadata").text)["theme"]["ramp"]
    ]
    assert all(green > max(red, blue) for red, green, blue in ramp)
    assert "own.ttf" in refused("render --from a.svg -o b.svg")
    cli("render --from a.svg -o b.svg --font secret/own.ttf")
    assert Path("b.svg").read_text(encoding="utf-8") == svg


@given(st.from_regex(r"[0-9.]{0,6}[x×]?[0-9.]{0,6}(mm|cm|in|-landscape)?|[aA][0-9]", fullmatch=True))
def test_any_size_is_sane_or_refused(text):
    try:
        width, height = parse_size(text, "poster").pixels
        assert 200**2 <= width * height <= 71e6
    except galton.Mistake as mistake:
        assert text in str(mistake)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--pens 99", "--pens"),
        ("--background red", "--background"),
        ("--palette #123456;", "--palette"),
        ("--margin nan", "--margin"),
        ("--photo notes.txt", "notes.txt"),
        ("--font notes.txt", "as a font"),
        ("--font fraktur", "serif, italic"),
        ("--from notes.pdf", "notes.pdf"),
    ],
)
def test_a_bad_choice_gets_one_line(refused, arguments, cause):
    for name in ("notes.txt", "notes.pdf"):
        Path(name).write_text("notes", encoding="utf-8")
    assert cause in refused(f"render -o a.pdf {arguments}")
