"""Posters as PNG, SVG and PDF, for screens, printers and plotters."""

import json
import re
from itertools import cycle
from xml.etree import ElementTree

import numpy as np
import pygame
import pypdfium2
import pytest
from PIL import Image

from galton.draw.shaping import shape
from galton.export.poster.styles import STYLES
from galton.export.vector.canvas import Mark
from galton.export.vector.centrelines import centrelines
from galton.export.vector.figures import lines
from galton.export.vector.plotter import in_plotting_order
from posters import poster, restyled, shown


@pytest.fixture(scope="module")
def meadow(model):
    return poster(model, "meadow")


def test_a_png_has_its_size_and_dpi_and_an_svg_its_paper_and_pens(cli):
    for name in ("a.png", "a.svg"):
        cli(f"render --mode pairs --length 99 --size A5 -o {name}")
    with Image.open("a.png") as image:
        assert (image.size, round(image.info["dpi"][0])) == ((1748, 2480), 300)
    svg = ElementTree.parse("a.svg").getroot()
    assert (svg.get("width"), svg.get("height"), svg.find(".//{*}text")) == ("148mm", "210mm", None)
    pens = {
        (layer.get("{http://www.inkscape.org/namespaces/inkscape}label"), layer.get("stroke"))
        for layer in svg.iterfind("{*}g")
    }
    assert len(pens) == len({label for label, _ in pens}) == len({colour for _, colour in pens}) > 5


def test_markup_and_control_characters_leave_the_svg_valid(cli):
    nasty = "<b>&amp; ]]> \x01\x1b[31m \ufffe 龍"
    cli("render --mode pairs --style multiples --with-words -o a.svg --caption", nasty, "--prompt", nasty)
    assert json.loads(ElementTree.parse("a.svg").find("{*}metadata").text)["design"]["caption"].startswith(
        "<b>&amp; ]]>"
    )


def test_a_zoomed_part_is_that_part_of_the_whole(meadow):
    whole = pygame.surfarray.array3d(meadow.preview((480, 480))).astype(int)
    part = shown(meadow, (0.5, 0.25, 0.5, 0.5))
    left = round(len(whole) / 2)
    assert np.abs(whole[left:, 120:360] - part[: len(whole) - left]).mean() < 0.5 < part.std()


def test_bleed_lies_outside_the_trim_and_has_the_background(meadow):
    page = pypdfium2.PdfDocument(restyled(meadow, size="4x6in", bleed=6.35).pdf())[0]
    assert (page.get_mediabox(), page.get_trimbox()) == ((0, 0, 324, 468), (18, 18, 306, 450))
    assert page.render(scale=0.5, rev_byteorder=True).to_numpy()[0, 0, :3].tolist() == [0xF5, 0xF0, 0xE4]
    assert pypdfium2.raw.FPDF_PAGEOBJ_IMAGE not in {item.type for item in page.get_objects()}


def test_a_transparent_poster_has_no_paper(meadow):
    clear = restyled(meadow, size="300x420", transparent=True)
    with Image.open(clear.save("a.png")) as image:
        alpha = np.asarray(image.getchannel("A"))
    assert (alpha[0, 0], "<rect" in clear.svg()) == (0, False)
    assert alpha.max() > 200


@pytest.mark.parametrize(("style", "pens"), list(zip(STYLES, cycle((4, 1, 6, 12, 3, 2, 5, 4, 3)))))
def test_a_plot_has_exactly_its_pens_plain_strokes_and_about_an_hours_work(model, prose, style, pens):
    text = prose[: 1500 if style in ("threads", "tapestry") else 60]
    svg = poster(model, style, text, mode="pairs", with_words=True, pens=pens).svg()
    layers = ElementTree.fromstring(svg).findall("{*}g")
    assert len(layers) == len({layer.get("stroke") for layer in layers if len(layer)}) == pens
    paths = [path for layer in layers for path in layer]
    assert {(*path.attrib, path.get("stroke-width")) for path in paths} == {("d", "stroke-width", "1.43")}
    strokes = (np.array(re.findall(r"-?[\d.]+", path.get("d")), float).view(complex) for path in paths)
    assert sum(np.abs(np.diff(stroke)).sum() * 0.21 / 40 + 0.3 for stroke in strokes) < 3700


def test_a_plotted_letter_is_one_line_and_not_an_outline():
    (stem,) = centrelines((glyph := shape("l", "sans").glyphs[0]).font, glyph.id)
    assert np.abs(np.diff(stem.points)).sum() == pytest.approx(0.66, abs=0.06)


def test_a_pen_goes_on_to_the_nearest_end_of_a_stroke():
    strokes = lines([[20, 30], [10, 0], [50, 31]])
    ordered = in_plotting_order([Mark(level=1, colour=0, width=1, opacity=1, figures=strokes)])
    assert [mark.figures.points[0].tolist() for mark in ordered] == [[0, 10], [20, 30], [31, 50]]
