"""Designing prints and clips in the studio, and saving them."""

import operator
import shutil
from pathlib import Path

import av
import numpy as np
import pygame
import pytest
from PIL import Image

from galton import model_store
from galton.draw.fonts import font_of
from galton.draw.theme import bundled_themes
from galton.export.poster.artwork import read_artwork
from galton.export.poster.design import CHOICES

CONSENT = "Let the file carry my words"


@pytest.fixture
def studio(open_window, tmp_path):
    window = open_window()
    window.ui.gallery.set_folder(tmp_path)
    window.key("ctrl+s")
    window.click("Card")  # the quickest to draw
    return window


def picture(window):
    """The preview as it is on the screen, once it has caught up."""
    window.until(lambda: not (window.studio.stage.drawing or window.studio.words.busy))
    canvas = window.ui.widgets.canvas
    return pygame.surfarray.array3d(canvas.surface.subsurface(canvas.pixels(window.box("preview")))).astype(int)


def tab_to(window, name):
    controls = window.ui.widgets.controls
    assert name in [control.name for control in controls.all]
    while controls.focus != name:
        controls.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_TAB, mod=0))


def press(window, *names):
    for name in names:
        tab_to(window, name)
        window.key("return")


def test_a_print_is_designed_by_keyboard_and_saved_as_it_was_previewed(studio, cli, model_file):
    studio.state.type("Mine")
    page = studio.text
    studio.type("a tide " * 7)
    press(studio, "Threads", "Layout", "12×12 in", "Colours", "Paper")
    assert tuple(picture(studio)[3, 3]) == bundled_themes()["paper"].background
    press(studio, "background 1")
    tab_to(studio, "shade")
    studio.key("down", "right")
    picked = picture(studio)[3, 3]
    press(studio, "Type")
    tab_to(studio, "caption")
    studio.type("Ours")
    whole = picture(studio)
    press(studio, "Save SVG")
    studio.key("ctrl+=", "ctrl+=", "ctrl+n")
    assert np.abs(picture(studio)[: len(whole), : len(whole)] - whole).mean() > 1
    assert studio.text == page, "no key reaches the page"
    studio.ui.close()
    design = read_artwork(Path("galton-threads-7.svg")).design
    assert (design.size, design.theme, design.caption) == ("12x12in", "paper", "Ours")
    assert design.background == "#" + bytes(picked.tolist()).hex() != bundled_themes()["paper"].entries["background"]
    cli("render --from galton-threads-7.svg -o again.svg -m", model_file)
    assert Path("again.svg").read_bytes() == Path("galton-threads-7.svg").read_bytes()


def test_every_choice_has_a_control_inside_the_smallest_window(open_window):
    window, names = open_window(size=(900, 600)), set()
    window.key("ctrl+s")
    window.click("Card")
    for tab in ("Colours", "Style", "Layout", "Type", "Printing"):
        window.click(tab)
        if tab == "Colours":
            picture(window)
            window.click("palette 1")
        boxes = {control.name: control.box for control in window.ui.widgets.controls.all if control.name}
        assert all(window.ui.widgets.canvas.area.contains(box) for box in boxes.values())
        assert [name for name, box in boxes.items() if len(box.collidelistall([*boxes.values()])) > 1] == []
        names |= {word for name in boxes for word in (*name.lower().split(), name.lower().replace(" ", "_"))}
    assert CHOICES.keys() - names == set()
    window.until(lambda: not window.window.busy)  # though the board behind it is in mid-fall


def test_consent_ends_with_the_text_or_the_model_that_it_was_given_for(studio):
    def carries():
        return studio.studio.draft.print_request().artwork().with_words

    studio.type("my secret")
    studio.click("Threads")
    studio.click(CONSENT)
    assert carries()
    studio.type("s")
    studio.key("backspace")
    assert studio.studio.draft.area.text == "my secret"
    assert not carries()
    studio.click(CONSENT)
    studio.drop(model_store.find("english"))
    assert not carries()


def test_the_words_are_edited_as_in_any_editor(studio):
    area = studio.studio.draft.area
    for letter in "one two":
        studio.type(letter)
    studio.key("return")
    studio.type("👍🏽")
    studio.key("backspace", "up", "ctrl+shift+right", "ctrl+x", "ctrl+end", "ctrl+v")
    assert area.text == " two\none"
    studio.key("ctrl+z", "ctrl+z")
    assert area.text == "one two\n"
    studio.key("escape", "escape", "ctrl+s")
    assert studio.studio.draft.area.text == "one two\n"


def test_dropped_files_become_the_text_the_colours_and_the_font(studio):
    Path("note.html").write_text("<html><body><p>The <b>tide</b> is out.</p></body></html>", encoding="utf-8")
    Image.new("RGB", (9, 9), (20, 160, 40)).save("moss.png")
    Path("broken.ttf").write_bytes(b"no font")
    studio.drop("broken.ttf")
    assert "can't be read as a font" in studio.message.text
    for file in ("moss.png", shutil.copy(font_of("mono").path, "own.ttf"), "note.html"):
        studio.drop(file)
    red, green, blue = picture(studio).mean((0, 1))
    assert green > max(red, blue)
    assert (studio.studio.draft.area.text, studio.studio.draft.design.font) == ("The tide is out.", "own.ttf")
    assert not studio.training.run


def test_a_clip_plays_in_its_shape_and_is_saved(studio):
    studio.type("The tide is out.")
    for name in ("Clip", "Layout", "Square"):
        studio.click(name)
    clip = studio.studio.stage.clip
    studio.until(lambda: clip.frames and not studio.studio.stage.drawing and clip.frames.playback.written > 2, fps=5)
    assert clip.frames.surface.width == clip.frames.surface.height
    studio.studio.draft.seconds = 1
    studio.click("Save GIF")
    studio.ui.close()
    with av.open("galton-film-7.gif") as film:
        assert next(film.decode(video=0)).to_ndarray().shape[:2] == (600, 600)


def test_a_kept_line_becomes_a_card(open_window):
    window = open_window()
    window.ui.notebook.kept.add("The tide is out.", "small")
    window.key("ctrl+shift+k")
    window.click("Make a card of it")
    artwork = window.studio.draft.print_request().artwork()
    assert (artwork.design.style, artwork.options.words) == ("card", "The tide is out.")


def test_the_window_comes_to_rest_after_a_preview_is_abandoned(open_window):
    window = open_window()
    window.key("ctrl+p", "ctrl+s")
    assert window.ui.busy
    window.key("escape")
    window.until(lambda: not window.ui.busy)


def test_a_fault_in_one_export_is_named_and_spares_those_behind_it(open_window, tmp_path, caplog):
    window = open_window()
    window.ui.gallery.set_folder(tmp_path)
    window.play(1)
    window.ui.gallery.save(operator.attrgetter("nothing"))
    window.key("f12", "f12")
    window.until(lambda: window.message and window.message.trouble)
    assert "AttributeError" in window.message.text
    assert "Traceback" in caplog.text
    caplog.clear()
    window.ui.close()
    assert {file.name for file in tmp_path.glob("galton-*")} == {"galton-board.png", "galton-board-2.png"}


def test_a_panel_takes_the_studios_place_and_ends_its_work(open_window):
    window = open_window()
    window.key("ctrl+s")
    assert window.studio.stage.drawing
    window.key("ctrl+d")
    assert window.ui.screen is window.ui.board
    assert not window.studio.busy
