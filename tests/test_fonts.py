"""Each character finds a font: the face's own, a packaged one, the system's or the user's."""

import shutil
import struct
from pathlib import Path

import numpy as np
import pygame
import pytest

from galton.draw import fonts
from galton.draw.canvas import as_png
from galton.draw.shaping import shape
from galton.draw.theme import bundled_themes
from galton.export.vector.canvas import PageSetup, VectorCanvas
from galton.export.vector.raster import rasterised
from galton.export.vector.sizes import Size
from galton_model.errors import Mistake
from scripts import FAMILY, RED, WHITE, canvas, pixels
from scripts import system_fonts as system_fonts


def with_tables(font, extra):
    """The bytes of a font file that has more tables than `font`."""
    face = font.harfbuzz.face
    tables = {tag: face.reference_table(tag).data for tag in face.table_tags} | extra
    directory, body = struct.pack(">IH6x", 0x10000, len(tables)), b""
    for tag, table in sorted(tables.items()):
        directory += struct.pack(">4s4xII", tag.encode(), 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body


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
    page = VectorCanvas(Size.of_pixels(300, 60), bundled_themes()["night"], PageSetup(transparent=True))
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
