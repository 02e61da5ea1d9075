"""Text in any script is shaped and broken into lines as its readers expect."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from galton.draw import fonts
from galton.draw.shaping import break_lines, is_rtl, next_stop, previous_stop, shape
from galton.export.vector.canvas import shorten
from galton.export.vector.figures import outline
from scripts import FAMILY, FLAG, RED, THUMB, WHITE, canvas, pixels
from scripts import system_fonts as system_fonts

PIECES = ["a", "fi", " ", " ", "12", "(", "-", "אב", "كتا", "\u064e", "क्षि", "น้ำ", "語", "。", FAMILY, THUMB, FLAG]
mixed = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
anything = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\u200d\xad\u0301\ufe0f\n\u2067\u202eשل"))
faces = st.sampled_from(["sans", "serif", "italic", "mono"])


def stops(text):
    found = [0]
    while found[-1] < len(text):
        found.append(next_stop(text, found[-1]))
    return found


@given(anything, faces)
@example("\ud800\u2067ל\u2029\0", "serif")
def test_no_character_can_crash_the_engine(text, face):
    canvas().text(text, 0, 20, WHITE, face=face)
    line = shape(text, face)
    assert 0 <= line.index_at(line.caret(len(text))) <= len(text)
    assert break_lines(text, face, 2)[0] == previous_stop(text, next_stop(text, 0)) == 0
    assert all(np.isfinite(outline(g.font, g.id).points).all() for g in shape(text, face, colour=False).glyphs)
    fonts.notice(text)


@pytest.mark.parametrize(
    ("written", "shown"),
    [  # capitals stand for Hebrew letters
        ("ABC DE.", ".ED CBA"),
        ("ABC 1948 DE", "ED 1948 CBA"),
        ("at AB 12 CD", "at DC 12 BA"),
        ("after “AB C”", "after “C BA”"),
        ("ABCDE at 3.5 AB", "BA at 3.5 EDCBA"),
    ],
)
def test_hebrew_runs_from_the_right_and_numbers_from_the_left(written, shown):
    line = shape(written.translate(str.maketrans("ABCDE", "אבגדה")), "sans")
    assert "".join(written[glyph.character] for glyph in sorted(line.glyphs, key=lambda glyph: glyph.x)) == shown


def test_a_line_runs_as_its_first_letter_does_unless_told():
    assert is_rtl("12 (אב) and more") and not is_rtl("a אבגד")
    assert shape("a!", "sans", True).span(1)[0] == pytest.approx(0)


def test_arabic_letters_join():
    assert len({glyph.id for glyph in shape("ههه ه", "serif").glyphs if glyph.character != 3}) == 4


def test_the_hindi_vowel_i_stands_before_its_consonant():
    (consonant,) = shape("व", "serif").glyphs
    assert [glyph.id == consonant.id for glyph in shape("वि", "serif").glyphs] == [False, True]


@pytest.mark.parametrize("emoji", [FAMILY, THUMB, FLAG, "1\ufe0f\u20e3"])
def test_an_emoji_sequence_is_one_picture_and_one_step(emoji):
    assert shape(emoji, "serif").width == pytest.approx(shape("😀", "serif").width)
    text = emoji * 101
    assert previous_stop(text, len(text)) == len(text) - len(emoji)
    assert next_stop(text, 50 * len(emoji) + 1) == 51 * len(emoji)


def test_a_closing_newline_takes_no_room_and_a_lone_joiner_shows():
    line = shape("ab\n", "serif")
    assert (line.width, len(line.glyphs), line.index_at(99)) == (shape("ab", "serif").width, 2, 2)
    assert shape("a\u200db", "mono").width == pytest.approx(2 * shape("\u200d", "mono").width)


@given(mixed, faces, st.booleans())
def test_the_characters_tile_their_line(text, face, rtl):
    line = shape(text, face, rtl)
    spans = sorted(span for span in map(line.span, range(len(text))) if span[1] - span[0] > 1e-9)
    assert [0, *(right for _, right in spans)] == pytest.approx([*(left for left, _ in spans), line.width])


@given(mixed, faces)
def test_a_click_on_a_caret_finds_it_and_never_splits_a_grapheme(text, face):
    line, whole = shape(text, face), stops(text)
    assert {line.index_at(line.caret(index)) for index in range(len(text) + 1)} <= set(whole)
    assert [line.caret(line.index_at(line.caret(stop))) for stop in whole] == [line.caret(stop) for stop in whole]


@given(mixed, faces, st.floats(3, 12))
def test_broken_lines_fit(text, face, room):
    starts = break_lines(text, face, room)
    assert starts == sorted(set(starts))
    for start, end in pairwise([*starts, len(text)]):  # kerning and joining across a break can add a little
        assert shape(text[start:end].rstrip(), face).width < room + 0.5


@pytest.mark.parametrize(
    ("lines", "widest"),
    [
        (["one two    ", "three"], "one two"),
        (["well-", "known"], "known-"),
        (["日本", "語。"], "日本語"),
        (["mm"] * 3, "mm"),
    ],
)
def test_lines_break_where_a_reader_expects(lines, widest):
    text = "".join(lines)
    starts = break_lines(text, "serif", shape(widest, "serif").width + 0.05)
    assert [text[start:end] for start, end in pairwise([*starts, len(text)])] == lines


def test_shortening_keeps_graphemes_whole():
    room = canvas().measure(FAMILY * 2 + "…") + 1
    assert canvas().shorten(FAMILY * 9, room) == shorten(FAMILY * 9, room, 14, "sans") == FAMILY * 2 + "…"


def test_each_character_has_its_own_colour():
    line, drawn = shape("אב", "sans"), canvas()
    drawn.line(line, 0, 45, (RED, WHITE), 40)
    middle = round(line.caret(1) * 40)
    assert pixels(drawn)[:middle].max(axis=(0, 1)).tolist() == [*WHITE]
    assert pixels(drawn)[middle:].max(axis=(0, 1)).tolist() == [*RED]
