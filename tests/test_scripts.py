"""Text in any script is drawn as its readers expect."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import galton
from galton.draw import lettering
from galton.draw.scripts import arranged, as_shown
from galton.draw.shaping import shape


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\u200d\u00ad\u0301\ufe0f\nשل")))
def test_no_character_can_crash_the_lettering(text):
    assert len(lettering.sprites(shape(text, "mono"), ((9, 9, 9),) * len(text), 17)) <= len(shape(text, "mono").glyphs)


def test_other_scripts_have_real_glyphs():
    drawn = {shape(c, "mono").glyphs[0][:2] for c in "\u0378жЖλ龍あ한א␣↵"}
    assert len(drawn) == 10


@pytest.mark.parametrize(
    ("written", "shown"),
    [  # capitals stand for Hebrew letters
        ("ABC DE.", ".ED CBA"),
        ("ABC 1948 DE", "ED 1948 CBA"),
        ("AB 12 34 CD", "DC 34 12 BA"),
        ("at AB 12 CD", "at DC 12 BA"),
        ("AB (CD)", "(DC) BA"),
        ("after “AB C”", "after “C BA”"),
        ("ABCDE at 3.5 AB", "BA at 3.5 EDCBA"),
    ],
)
def test_hebrew_runs_from_the_right_and_numbers_from_the_left(written, shown):
    hebrew = str.maketrans("ABCDE", "אבגדה")
    assert as_shown(written.translate(hebrew)) == shown.translate(hebrew)


def test_arabic_letters_join():
    forms = [unicodedata.name(form).split()[-2] for form in reversed(as_shown("كتاب"))]
    assert forms == ["INITIAL", "MEDIAL", "FINAL", "ISOLATED"]


@given(st.text("ab אב كتا\u064e12.("), st.booleans())
def test_every_character_is_shown_once(line, leftwards):
    assert sorted(place for place, _ in arranged(line, leftwards)) == list(range(len(line)))


def test_a_hebrew_page_is_written_from_the_right_and_can_be_clicked(open_window, tmp_path):
    galton.train("שלוםעולם" * 30, steps=1, width=8).save("hebrew.safetensors")
    window = open_window(tmp_path / "hebrew.safetensors")
    window.play(3)
    text, boxes = window.text, [box for box, _, _ in window.window.renderer.page.text_layout.shown()]
    assert boxes[-1].right == pytest.approx(window.window.renderer.layout.page.right, abs=boxes[0].width)
    window.click(boxes[-3].center)
    assert window.text == text[:2]
