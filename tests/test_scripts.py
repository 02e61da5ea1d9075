"""Text in any script is drawn as its readers expect."""

import shutil
import struct
from itertools import pairwise
from pathlib import Path

import numpy as np
import pygame
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from galton.draw import fonts, shaping
from galton.draw.canvas import Canvas, as_png
from galton.draw.shaping import break_lines, is_rtl, next_stop, previous_stop, shape
from galton.draw.theme import bundled_themes
from galton.export.poster.design import Design
from galton.export.vector.canvas import VectorCanvas, shorten
from galton.export.vector.figures import outline
from galton.export.vector.raster import rasterised
from galton.export.vector.sizes import Size
from galton.ui.entry import Entry
from galton_model.errors import Mistake

FAMILY, THUMB, FLAG = "👨\u200d👩\u200d👧", "👍🏽", "🇵🇹"
WHITE, RED = (255, 255, 255), (255, 0, 0)
PIECES = ["a", "fi", " ", " ", "12", "(", "-", "אב", "كتا", "\u064e", "क्षि", "น้ำ", "語", "。", FAMILY, THUMB, FLAG]
mixed = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
anything = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\u200d\xad\u0301\ufe0f\n\u2067\u202eשل"))
faces = st.sampled_from(["sans", "serif", "italic", "mono"])


@pytest.fixture(autouse=True)
def system_fonts(monkeypatch, tmp_path):
    """The folder of the system's fonts, which starts empty."""
    caches = (fonts._system_files, fonts._colour_emoji, shaping._style, shaping._word_widths, shape)
    monkeypatch.setattr(fonts, "_system_folders", lambda: [tmp_path])
    for cache in caches:
        cache.cache_clear()
    yield tmp_path
    for cache in caches:
        cache.cache_clear()


def with_tables(font, extra):
    """The bytes of a font file that has more tables than `font`."""
    face = font.harfbuzz.face
    tables = {tag: face.reference_table(tag).data for tag in face.table_tags} | extra
    directory, body = struct.pack(">IH6x", 0x10000, len(tables)), b""
    for tag, table in sorted(tables.items()):
        directory += struct.pack(">4s4xII", tag.encode(), 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body


def canvas():
    return Canvas(pygame.Surface((300, 60)), None, 1.0)


def pixels(canvas):
    return pygame.surfarray.array3d(canvas.surface)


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


@pytest.mark.parametrize("face", ["sans", "serif", "italic", "mono"])
def test_scripts_and_signs_have_glyphs_without_system_fonts(face):
    characters = "жλ龍あ한אبरกবதაԱ🥺␣↵⇥⍽▾×‹›←→↑↓⌘¶●■…"
    drawn = {shape(character, face).glyphs[0][:2] for character in characters}
    assert len(drawn) == len(characters)
    assert all(glyph for _, glyph in drawn)
    assert fonts.notice(characters + FAMILY + "\n\t\0") == ""


def test_a_notice_names_what_no_font_has():
    assert fonts.notice("a\U00013000a") == "No font here has Egyptian Hieroglyph A001, so it is drawn as a box."
    assert "U+40002 or 7,997 more" in fonts.notice("".join(map(chr, range(0x40000, 0x40000 + 8000))))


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


@pytest.mark.parametrize("name", ["seguiemj.ttf", "Apple Color Emoji.ttc"])
def test_the_systems_emoji_keep_their_colours_except_on_a_poster(system_fonts, name):
    outlines = fonts.font_for("😀", "sans", colour=False)
    glyph, count = outlines.harfbuzz.get_nominal_glyph(ord("😀")), outlines.harfbuzz.face.glyph_count
    if name == "seguiemj.ttf":  # one layer, in a palette of red
        layers = struct.pack(">2H2I6H", 0, 1, 14, 20, 1, glyph, 0, 1, glyph, 0)
        tables = {"COLR": layers, "CPAL": struct.pack(">4HIH4B", 0, 1, 1, 1, 14, 0, 0, 0, 255, 255)}
    else:  # one red bitmap, at 64 pixels to the em
        (square := pygame.Surface((64, 64))).fill(RED)
        record, start = bytes(4) + b"png " + as_png(square), 8 + 4 * count
        offsets = [start + len(record) * (number > glyph) for number in range(count + 1)]
        tables = {"sbix": struct.pack(f">2H2I2H{count + 1}I", 1, 1, 1, 12, 64, 72, *offsets) + record}
    (system_fonts / name).write_bytes(with_tables(outlines, tables))
    (drawn := canvas()).line(shape("😀", "sans"), 0, 45, (WHITE,), 40)
    assert pixels(drawn)[:50, :45].max(axis=(0, 1)).tolist() == pytest.approx(RED, abs=3)
    assert shape("😀", "sans", colour=False).glyphs[0].font is outlines


def test_a_system_font_fills_in_and_a_broken_one_is_passed_over(system_fonts):
    (system_fonts / "broken.ttf").write_bytes(b"")
    cmap = struct.pack(">4HI2H6I", 0, 1, 3, 10, 12, 12, 0, 28, 0, 1, 0x13000, 0x13000, 5)
    (system_fonts / "egyptian.ttf").write_bytes(with_tables(fonts.font_of("mono"), {"cmap": cmap}))
    assert shape("\U00013000", "serif").glyphs[0].font.path.name == "egyptian.ttf"
    assert fonts.notice("\U00013000") == ""


def test_a_poster_has_the_letters_that_the_window_has():
    text, drawn = "Ag रवि لا 語", canvas()
    drawn.line(shape(text, "serif"), 10, 45, (WHITE,) * len(text), 48)
    page = VectorCanvas(Size.of_pixels(300, 60), bundled_themes()["night"], Design(transparent=True))
    page.text(text, 10 / 0.06, 45 / 0.06, 48 / 0.06, WHITE, "serif")
    poster, window = rasterised(page, page.marks(), None)[..., 3].T, pixels(drawn)[..., 0]
    assert np.corrcoef(poster.ravel(), window.ravel())[0, 1] > 0.9


def test_a_font_file_is_used_first_and_a_bad_one_is_a_mistake():
    own = Path(shutil.copy(fonts.font_of("mono").path, "mój.ttf")).resolve()
    assert [glyph.font.path == own for glyph in shape("a語", own).glyphs] == [True, False]
    Path("words.ttf").write_text("not a font")
    for name in ("words.ttf", "absent.ttf"):
        with pytest.raises(Mistake, match=name):
            shape("a", Path(name))


@pytest.mark.parametrize(
    ("text", "keys", "left"),
    [
        ("a" + FAMILY, ["backspace"], "a"),
        (THUMB + FLAG + "b", ["left", "left", "delete"], THUMB + "b"),
        ("אבג", ["right", "backspace"], "אג"),
    ],
)
def test_a_field_moves_and_deletes_by_grapheme(text, keys, left):
    pygame.display.init()
    entry = Entry(text)
    for key in keys:
        entry.key(pygame.Event(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=0))
    assert entry.text == left
